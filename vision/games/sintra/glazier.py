"""Which strip the glazier stands over. A cloth can look much like it, but a cloth's look does not come and go."""

import numpy as np

from vision.arrays import Array
from vision.games.sintra.measures import STRIPS

LIFTED, UNDER_A_HAND = 0.1, 0.4  # the odds for a glazier that is in no patch, and for one in a covered patch
USUAL_RISE = 5.0  # in log odds: what a glazier that is hard to see adds to a patch
PLAINLY = 0.9


class Glazier:
    def __init__(self) -> None:
        self._bare: Array = np.full(STRIPS, np.inf)  # each patch's log odds with no glazier in it, once seen
        self._strip: int | None = None  # over which it last plainly stood

    def forget_ground(self) -> None:
        """The board lies elsewhere on the cloth."""
        self._bare[:] = np.inf

    def chances(self, odds: Array, seen: Array, unplayed: bool) -> Array:
        """For each strip, given the log odds of its patch alone. There is only one, and it starts over the first."""
        if self._strip is None and unplayed:
            self._strip = 0
        new = seen & np.isinf(self._bare) & (np.arange(STRIPS) == self._strip)
        self._bare = np.where(seen, np.minimum(self._bare, odds - USUAL_RISE * new), self._bare)
        weights = np.where(seen, np.exp(odds + (odds - self._bare).clip(0, USUAL_RISE)), UNDER_A_HAND)
        chances: Array = weights / (weights.sum() + LIFTED)
        if chances.max() > PLAINLY and (strip := int(chances.argmax())) != self._strip:
            if self._strip is not None and seen[self._strip]:
                self._bare[self._strip] = odds[self._strip]
            self._strip = strip
        return chances
