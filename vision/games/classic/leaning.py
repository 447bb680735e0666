"""How tiles lean in a picture that one board fills.

The lean is worked out from the board's shape, with the lens's axis in the middle of the picture. Such a picture may
have been cropped from a larger one, and then only the tiles can tell: the network is surest at the right lean.
"""

import numpy as np

from vision.arrays import Array, Picture
from vision.games.classic import cells
from vision.games.classic import measures as m
from vision.geometry.plane import Plane, rectangle

FILLS = 0.6  # the share of the picture's longer side that the board spans
SURE_ENOUGH = 0.5  # doubt, in nats over all cells; a plain board has 0.2 to 0.5
CLEARLY = 0.7  # the share of the doubt that a better lean leaves
STEP = 0.35  # of lean: it moves a tile's top by 3 mm
MOST_STEPS = 4

_WAYS = STEP * np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])


def leaning(plane: Plane, extra: Array) -> Plane:
    """The same plane, on which everything leans by so much more."""
    return Plane(plane.homography, plane.up + plane.homography[:, :2] @ extra)


def extra_lean(picture: Picture, plane: Plane, which: Array) -> Array:
    """What to add to the plane's lean, judging by these cells. Nothing, unless it clearly helps."""
    none = np.zeros(2)
    if np.ptp(plane.pixels(rectangle(m.BOARD, m.BOARD)), axis=0).max() < FILLS * max(picture.shape):
        return none

    def doubt(extra: Array) -> float:
        p, _ = cells.CellView.of(picture, leaning(plane, extra)).name(which)
        return float(-np.log(p.max(axis=1)).sum())

    best, least = none, (first := doubt(none))
    for _ in range(MOST_STEPS if first > SURE_ENOUGH else 0):
        doubts = [doubt(best + way) for way in _WAYS]
        if min(doubts) >= least:
            break
        best, least = best + _WAYS[np.argmin(doubts)], min(doubts)
    return best if least < CLEARLY * first else none
