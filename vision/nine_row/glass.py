"""The broken glass: any number of pieces, lying anyhow on a plain ground."""

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.geometry import Plane
from vision.layout import Pieces
from vision.nets import loose
from vision.nets.network import balanced
from vision.nine_row import measures as m
from vision.nine_row.colours import SKIN, Colours, chroma, sample
from vision.nine_row.view import BoardView
from vision.reading import Zone

STEP = 3.0  # millimetres between the samples that say whether anything lies there
CONTEXT = 18.0  # what the finder needs to see round a piece
OVERHANG = 4.0  # a piece whose middle is this far off the ground still counts
CHANGED = 30  # levels that a sample must move by before the pieces are counted again
HAND_AREA = 700.0  # square millimetres of something that is no piece: about two fingertips

_LOW = m.GLASS.min(axis=0)
_ACROSS, _DOWN = (np.arange(low, high, STEP) for low, high in zip(_LOW, m.GLASS.max(axis=0), strict=True))
_GRID = np.stack(np.meshgrid(_ACROSS, _DOWN), axis=-1)


def _depth(points: Array) -> Array:
    """How far inside the ground each point is."""
    outline = m.GLASS.astype(np.float32)
    return np.array([cv2.pointPolygonTest(outline, point, True) for point in points.reshape(-1, 2).tolist()])


_INSIDE = (_depth(_GRID) > 2.5).reshape(_GRID.shape[:2])
_POINTS = _GRID[_INSIDE]


def hidden_glass() -> Zone:
    """A heap has no cells to be hidden, so one hidden cell stands for all of it."""
    return Zone(m.CLASSES, np.full((1, 1, len(m.CLASSES)), 1 / len(m.CLASSES)), np.zeros((1, 1), bool))


class Glass:
    def __init__(self, colours: Colours) -> None:
        self._colours = colours
        self._last: tuple[Array, Zone] | None = None
        self.spots: Array = np.zeros((0, 2))  # the pieces, in the sheet's millimetres

    def read(self, picture: Picture, sheet: Plane, view: BoardView) -> Zone:
        seen = view.balance(view.raw(_POINTS), _POINTS)
        if self._last is None or np.sort(np.abs(seen - self._last[0]).max(axis=1))[-4] > CHANGED:
            self._last = seen, self._count(picture, sheet, view, seen)
        return self._last[1]

    def _count(self, picture: Picture, sheet: Plane, view: BoardView, seen: Array) -> Zone:
        self.spots = np.zeros((0, 2))
        grey = seen.mean(axis=1)
        plain = (chroma(seen) < 25) & (np.abs(np.log((grey + 1) / view.ground_level)) < 0.35)
        ground = float(np.median(grey[plain])) if plain.mean() > 0.1 else view.ground_level
        marked = _wide((chroma(seen) > 30) | (grey < 0.78 * ground) | (grey > 1.18 * ground), 2)
        if not marked.any():
            return Zone.heap(m.CLASSES, np.zeros((0, len(m.CLASSES))))
        low, high = _POINTS[marked].min(axis=0) - CONTEXT, _POINTS[marked].max(axis=0) + CONTEXT
        middle = ((low + high) / 2)[None]
        size = np.ceil((high - low) * loose.SCALE / loose.STRIDE) * loose.STRIDE / loose.SCALE
        flat = sheet.flatten(picture, (low[0], low[1]), (size[0], size[1]), loose.SCALE, m.USUAL_HEIGHT)
        white = view.white_at(middle)[0] * ground / view.ground_level
        lean = sheet.lean(middle)[0]
        found, hands = loose.search(balanced(flat, white), lean)
        spots = found.spots / loose.SCALE + low
        own = _depth(spots) > -OVERHANG
        p = self._colours.name(Pieces(found.view, found.scale, found.spots[own], found.sure[own], found.tiles[own]))
        tops = spots[own][p[:, -1] < 0.7] + m.USUAL_HEIGHT * lean
        reach = 15.0 + m.USUAL_HEIGHT * float(np.linalg.norm(lean))
        apart = np.linalg.norm(_POINTS[:, None] - tops, axis=2).min(axis=1, initial=np.inf)
        foreign = (apart > reach) & ((chroma(seen) > 30) | (grey < 0.5 * ground))
        skin = self._colours.likelihoods(seen).argmax(axis=1) == SKIN
        hand = sample(hands, (_POINTS - m.USUAL_HEIGHT * lean - low) * loose.SCALE)[:, 0] > 0.5
        if _wide(foreign | marked & skin & hand, 3).sum() * STEP**2 > HAND_AREA:
            return hidden_glass()
        self.spots = spots[own]
        return Zone.heap(m.CLASSES, p)


def _wide(chosen: Array, samples: int) -> Array:
    """Those of the chosen samples that are part of something so many samples wide."""
    grid = np.zeros(_INSIDE.shape, np.uint8)
    grid[_INSIDE] = chosen
    wide: Array = cv2.morphologyEx(grid, cv2.MORPH_OPEN, np.ones((samples, samples), np.uint8))[_INSIDE] > 0
    return wide
