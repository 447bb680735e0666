"""Which side of a classic board is up, from whichever of its wall's cells have been seen."""

import numpy as np

from vision.arrays import Array, Picture
from vision.boards.light import colours_at
from vision.games.classic import measures as m
from vision.games.classic.cells import MIDDLES
from vision.geometry.plane import Plane

# Warmth is red less blue, over the brighter of them. Real prints have over 0.45 (red, yellow) or under -0.2 (blue);
# the grey wall has 0 to 0.2.
WARM, COOL, CLEARLY = 0.32, -0.1, 0.1
DARK = 0.5  # against the mortar round it, black print has 0.25 to 0.45 and the grey wall 0.55 to 0.9
WASHED_OUT = 1.0  # a cell whose darkest channel is as bright as white print is in glare
FITTING_TILE, STRAY_TILE = 0.15, -0.3  # beside a bare print's vote of 1: any tile may lie anywhere on the grey wall
ENOUGH = 0.7  # votes
NOT_PRINT = 0.05  # the odds left to a bare cell of the grey side that is clearly red, yellow or blue

_WALL = np.array([zone == "wall" for zone, _, _ in m.CELLS])
_PRINTED = np.array([m.COLOURS.index(m.printed_colour(row, column)) for _, row, column in m.CELLS])
_WARM = np.isin(_PRINTED, [m.COLOURS.index("red"), m.COLOURS.index("yellow")])
_COOL = np.isin(_PRINTED, [m.COLOURS.index("blue")])
_BLACK = np.isin(_PRINTED, [m.COLOURS.index("black")])
_MORTAR = MIDDLES[:, None] + np.delete(np.mgrid[-11:12:11, -11:12:11].reshape(2, -1).T, 4, axis=0)
_SPOTS = MIDDLES[:, None] + np.mgrid[-6:7:4, -6:7:4].reshape(2, -1).T


class Side:
    """Each wall cell's vote, from when it was last seen: up to 1 for the coloured side, down to -1 for the grey."""

    def __init__(self) -> None:
        self._votes = np.zeros(len(m.CELLS))
        self._vivid = np.zeros(len(m.CELLS))  # from 0 to 1

    @property
    def coloured(self) -> bool | None:
        """None while too little of the wall has been seen."""
        total = float(self._votes.sum())
        return total > 0 if abs(total) >= ENOUGH else None

    def see(self, picture: Picture, plane: Plane, white: Array, p: Array, seen: Array) -> None:
        """Take the votes of the `seen` cells. `p` is each cell's probabilities: the colours first, empty last."""
        which = np.flatnonzero(seen & _WALL)
        if not len(which):
            return
        colours = np.median(colours_at(picture, plane, _SPOTS[which]), axis=1) / (white + 1)
        blue, _, red = colours.T
        warmth = (red - blue) / (np.maximum(red, blue) + 0.01)
        level = red / (colours_at(picture, plane, _MORTAR[which])[..., 2].max(axis=1) / (white[2] + 1) + 0.01)
        leads = _WARM[which] * (warmth - WARM) + _COOL[which] * (COOL - warmth) + _BLACK[which] * (DARK - level)
        prints = (leads / CLEARLY).clip(-1, 1) * (colours.min(axis=1) < WASHED_OUT)
        self._vivid[which] = (np.maximum(warmth - WARM, COOL - warmth) / CLEARLY).clip(0, 1)
        fitting, empty = p[which, _PRINTED[which]], p[which, -1]
        self._votes[which] = empty * prints + fitting * FITTING_TILE + (1 - empty - fitting) * STRAY_TILE

    def weighed(self, p: Array) -> Array:
        """The network may take a tile for a picture on the wall, but the grey side has no pictures."""
        if self.coloured is False:
            p[:, -1] *= NOT_PRINT**self._vivid
        return p
