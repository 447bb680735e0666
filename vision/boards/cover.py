"""Which of a board's cells can be seen, given the chance that a network sees a hand or a head over each."""

import numpy as np

from vision.arrays import Array, Picture

COVERED = 0.5
UNCOVERED = 6  # cells that must come into sight for a board's pose to be fitted again


def in_picture(picture: Picture, pixels: Array) -> Array:
    """For any array of points."""
    return np.asarray(((pixels >= 0) & (pixels < picture.shape[1::-1])).all(axis=-1))


class CellCover:
    """A fingertip passes for a piece. So within `reach` of a covered cell, more doubt than `edge` hides a cell too."""

    def __init__(self, middles: Array, reach: float, edge: float) -> None:
        self._neighbours, self.edge = np.linalg.norm(middles[:, None] - middles, axis=2) < reach, edge

    def beside(self, hand: Array, alone: Array | bool = False) -> Array:
        """The cells that are covered or next to one. Those marked `alone`, as beyond the picture, hide no other."""
        return np.asarray(self._neighbours[(hand > COVERED) & np.logical_not(alone)].any(axis=0))

    def visible(self, hand: Array, alone: Array | bool = False, doubt: Array | None = None) -> Array:
        """The `doubt` is the chance of a hand, unless it is given."""
        return ~((hand > COVERED) | self.beside(hand, alone) & ((hand if doubt is None else doubt) > self.edge))
