"""A tile too many, laid on the plaster beyond the open end of a full line."""

import cv2
import numpy as np

from vision.arrays import Array
from vision.boards.changes import Looks
from vision.games.classic import cells
from vision.games.classic import measures as m
from vision.nets import loose

LINES = 4  # the fifth ends at the board's border
CORNER, SIDE = (2.0, 82.0), 104  # millimetres: the square that holds their open ends
IN_LINE = 8.0  # millimetres from where the next space would be
LIKELY_ENOUGH = 0.7
SECOND_OPINION = 0.02  # the least that the cells' network, which is also asked, can leave to a colour
HAND_REACH = 34.0  # millimetres: nearer than this to a covered cell, a tile may be in the fingers, or be a finger

_ENDS = np.array([m.CELLS.index(("lines", row, 0)) for row in range(LINES)])
_BEYOND = np.array([m.cell("lines", row, row + 1) for row in range(LINES)])


class Overflow:
    def __init__(self) -> None:
        self.tiles: dict[int, Array] = {}  # for each line that has one, its probabilities
        self._looks = Looks()
        self._rows: list[int] = []

    def read(self, view: cells.CellView, full: list[int], covered: Array) -> bool:
        """Bring `tiles` up to date for these full lines, and say whether it may have changed.

        `covered` holds the middles of the cells that something hides.
        """
        rows = [row for row in full if (np.linalg.norm(covered - _BEYOND[row], axis=1) > HAND_REACH).all()]
        changed = rows and self._looks.changed(view.patches(_ENDS, _BEYOND[:, 0] - cells.MIDDLES[_ENDS, 0]))[rows].any()
        if not changed and rows == self._rows:
            return False
        before, self._rows = self.tiles, rows
        self.tiles = _tiles_beyond(view, rows) if rows else {}
        return bool(before or self.tiles)


def _tiles_beyond(view: cells.CellView, rows: list[int]) -> dict[int, Array]:
    to_view = np.column_stack([np.eye(2) / loose.SCALE, np.subtract(CORNER, cells.CORNER)]) * cells.SCALE
    size = (round(SIDE * loose.SCALE),) * 2
    square = cv2.warpAffine(view.picture, to_view, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    pieces, hands = loose.search(square, view.leans[_ENDS].mean(axis=0))
    tiles = {}
    for spot, sure, tile in zip(pieces.spots, pieces.sure, pieces.tiles, strict=True):
        misses = np.abs(_BEYOND[rows] - CORNER - spot / loose.SCALE).max(axis=1)
        bare = hands[int(spot[1]), int(spot[0])] < 0.5
        if not bare or misses.min() >= IN_LINE:
            continue
        row = rows[misses.argmin()]
        as_cell = view.name(_ENDS[[row]], _BEYOND[row, 0] - cells.MIDDLES[_ENDS[row], 0])[0][0, : len(tile)]
        both = tile * (as_cell + SECOND_OPINION)
        p = max(sure, as_cell.sum()) * both / both.sum()
        if p[: len(m.COLOURS)].max() > LIKELY_ENOUGH:
            tiles[row] = np.append(p, 1 - p.sum())
    return tiles
