"""One classic board, read cell by cell. Only cells that look different from last time go to the network."""

from collections.abc import Mapping

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.draft.patch import Patch
from vision.games.classic import cells
from vision.games.classic import measures as m
from vision.games.layout import Layout
from vision.geometry.plane import Plane
from vision.reading import EMPTY, MARKER, Zone

CLASSES = (*m.COLOURS, MARKER, EMPTY)
CHANGED = 20  # levels, after balancing, that a spot 4 mm across must move by before its cell is read again
COVERED = 0.5
NEXT_TO_COVERED = 0.08  # beside a covered cell, this much doubt is taken for the hand's edge
SHAPES = {"lines": (5, 5), "wall": (5, 5), "floor": (1, 7)}

_ZONES = np.array([zone for zone, _, _ in m.CELLS])
_ROWS, _COLUMNS = np.array([(row, column) for _, row, column in m.CELLS]).T
_NEIGHBOURS = np.linalg.norm(cells.MIDDLES[:, None] - cells.MIDDLES, axis=2) < 40
_BEYOND = np.array([m.cell("lines", row, row + 1) for row in range(4)])
# Which wall cells the coloured side prints warm (1) and cool (-1).
_PRINTED = np.array(
    [{"red": 1, "yellow": 1, "blue": -1}.get(m.printed_colour(r, c), 0) * (zone == "wall") for zone, r, c in m.CELLS]
)


class ClassicBoard:
    size = (m.BOARD, m.BOARD)

    def __init__(self, homography: Array, layout: Layout) -> None:
        self.homography, self._layout = homography, layout
        self.game = "classic"
        self._white = np.full(3, 230.0)
        self._looks: Array | None = None
        self._p = np.zeros((len(m.CELLS), len(cells.CLASSES)))
        self._zones: Mapping[str, Zone] = {}
        self._plane: Plane | None = None

    def cell(self, zone: str, row: int, column: int) -> Point:
        return m.cell(zone, row, column)

    def white(self) -> Array:
        return self._white

    def read(self, picture: Picture, plane: Plane) -> Mapping[str, Zone]:
        if plane is not self._plane:
            self._plane, self._looks = plane, None
            self._margin = Patch(self._layout, plane, (2.0, 82.0), (102.0, 102.0))
        cut = cells.cut_cells(picture, plane)
        self._white = cut.white
        strip = np.ascontiguousarray(cut.patches).reshape(-1, cells.PATCH, 3)
        looks = cv2.resize(strip, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA).reshape(len(m.CELLS), -1)
        if self._looks is None:
            self._looks, changed = looks, np.arange(len(m.CELLS))
        else:
            changed = np.flatnonzero(cv2.absdiff(looks, self._looks).max(axis=1) > CHANGED)
        self._looks[changed] = looks[changed]
        self._p[changed] = cells.name_cells(cut.patches, cut.leans, changed)
        taken = self._p[:, : len(m.COLOURS)].sum(axis=1) > 0.5
        full = [row for row in range(len(_BEYOND)) if taken[(_ZONES == "lines") & (row == _ROWS)].all()]
        if not (full and self._margin.read(picture, cut.white)) and not len(changed):
            return self._zones
        covered = self._p[:, -1] > COVERED
        covered |= _NEIGHBOURS[covered].any(axis=0) & (self._p[:, -1] > NEXT_TO_COVERED)
        # What the network leaves to "covered" on a cell that counts as visible is doubt about every class.
        p = self._p[:, :-1] + self._p[:, -1:] / len(CLASSES)
        self._zones = {name: self._zone(name, p, ~covered) for name in SHAPES}
        if not covered.any():
            self._add_tiles_too_many(self._zones["lines"], full)
            self._tell_side(picture, plane, p[:, -1] > 0.5)
        return self._zones

    @staticmethod
    def _zone(name: str, p: Array, visible: Array) -> Zone:
        own = name == _ZONES
        zone = Zone(CLASSES, np.zeros((*SHAPES[name], len(CLASSES))), np.ones(SHAPES[name], bool))
        zone.p[..., -1] = 1
        zone.p[_ROWS[own], _COLUMNS[own]] = p[own]
        zone.visible[_ROWS[own], _COLUMNS[own]] = visible[own]
        return zone

    def _add_tiles_too_many(self, lines: Zone, full: list[int]) -> None:
        """A tile laid beyond the open end of a full line goes into that line's next column."""
        for spot, p in zip(self._margin.spots, self._margin.p, strict=True):
            row = int(np.linalg.norm(_BEYOND - spot, axis=1).argmin())
            if row in full and np.abs(_BEYOND[row] - spot).max() < 8 and p[:-2].max() > 0.7:
                lines.p[row, row + 1] = p

    def _tell_side(self, picture: Picture, plane: Plane, empty: Array) -> None:
        """The coloured side shows warm and cool prints on the wall's free cells, and the grey side neither."""
        telling = empty & (_PRINTED != 0)
        if telling.sum() >= 3:
            spots = cells.MIDDLES[telling, None] + np.mgrid[-6:7:4, -6:7:4].reshape(2, -1).T
            grid = cv2.perspectiveTransform(spots.astype(np.float32), plane.homography)
            seen = cv2.remap(picture, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR).mean(axis=1) / (self._white + 1)
            as_printed = (seen[:, 2] - seen[:, 0]) * _PRINTED[telling] > 0.17
            self.game = "classic" if as_printed.mean() > 0.55 else "classic-grey"
