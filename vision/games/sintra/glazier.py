"""On a busy cloth the glazier is hard to make out. But it moves only between two places that have both changed."""

import numpy as np

from vision.arrays import Array
from vision.games.sintra.lattice import STRIPS

CHANGED = 0.09  # of white, on top of twice what is usual among the eight places
NOT_THERE = 6.0  # log odds against a place that stayed as it was while the glazier moved
LEFT = 2.0  # and against the place that it had, once that has changed
STAYED = 3.0  # and for that place, when the whole ground has changed, as under a pushed board


class Footprints:
    """`grounds` are coarse views of the eight places, strips x rows x columns x 3."""

    def __init__(self) -> None:
        self._grounds: Array | None = None
        self._odds: Array = np.zeros(STRIPS)
        self.strip: int | None = None  # over which the glazier was last plainly seen

    def odds(self, grounds: Array) -> Array:
        """For each place, the log odds that what has changed gives to the glazier's being there."""
        if self._grounds is None:
            return self._odds
        change = np.abs(grounds - self._grounds)[:, 1:5, 2:5].max(axis=(1, 2, 3))
        usual, was = float(np.median(change)), np.arange(STRIPS) == self.strip
        changed = change > CHANGED + 2 * usual
        if usual > CHANGED:
            return np.where(was, STAYED, 0.0)
        if changed.sum() < 2 or not (changed[was].any() or np.ptp(np.flatnonzero(changed)) > 2):
            return self._odds  # something else has changed: a shadow, a hand beside the board
        odds: Array = np.where(changed, -LEFT * was, -NOT_THERE) + LEFT
        return odds

    def remember(self, grounds: Array, chances: Array) -> None:
        """From a view of the whole board, and the probability of each place."""
        self._odds, self._grounds = self.odds(grounds), grounds
        self.strip = int(chances.argmax()) if chances.max() > 0.9 else None
