"""Which strip the glazier stands over. A cloth can look much like it, but if it has moved, two places have changed."""

import numpy as np

from vision.arrays import Array, Picture
from vision.games.sintra.measures import STRIPS

LIFTED, UNDER_A_HAND = 0.1, 0.4  # the odds for a glazier that is in no patch, and for one in a covered patch
PLAINLY = 0.9
CHANGED, USUAL = 0.09, 2.5  # a place has changed by this much in log brightness, and by so many times the others
MOST_EVIDENCE = 3.5  # log odds, from one place's having changed or not. With no earlier look, none has
ON_NEW_GROUND = -1.0  # the same from a change after the board has moved: most likely only the cloth is different


def _looks(patches: Picture) -> Array:
    """The middle of each patch, clear of its neighbours and of the strip's head, in coarse blocks."""
    blocks = patches[:, 6:26, 10:30].reshape(STRIPS, 5, 4, 5, 4, 3).mean(axis=(2, 4))
    looks: Array = np.log(blocks.reshape(STRIPS, -1, 3) + 15)
    return looks


class Glazier:
    def __init__(self) -> None:
        self._strip: int | None = None  # over which it last stood
        self._looks: Array | None = None  # of every place, then
        self._same_ground = False  # as in those looks
        self._likeness: Array = np.zeros(STRIPS)  # the highest log odds that each place has had while it was bare

    def forget_ground(self) -> None:
        """The board may lie elsewhere on the cloth, so a place can have changed with nothing come or gone."""
        self._same_ground, self._likeness = False, np.zeros(STRIPS)

    def chances(self, odds: Array, patches: Picture, seen: Array, unplayed: bool) -> Array:
        """For each strip, given the log odds of its patch alone. There is only one, and it starts over the first."""
        if self._strip is None and unplayed:
            self._strip = 0
        looks, evidence = _looks(patches), odds
        if self._strip is not None:
            changes = self._changes(looks)
            evidence = np.where(np.arange(STRIPS) == self._strip, odds - changes, odds - self._likeness + changes)
        weights = np.where(seen, np.exp(evidence), UNDER_A_HAND)
        chances: Array = weights / (weights.sum() + LIFTED)
        if seen.all() and (chances.max() > 0.5 or not self._same_ground):
            self._strip, self._looks, self._same_ground = int(chances.argmax()), looks, True
            if chances.max() > PLAINLY and odds[self._strip] > 0:
                bare = np.arange(STRIPS) != self._strip
                self._likeness = np.maximum(self._likeness, odds * bare)
        return chances

    def _changes(self, looks: Array) -> Array:
        """The log odds that something has come or gone at each place, light apart."""
        if self._looks is None:
            return np.full(STRIPS, -MOST_EVIDENCE)
        change = looks - self._looks
        sizes = np.sort(np.abs(change - np.median(change, axis=1, keepdims=True)).max(axis=2), axis=1)[:, -2]
        against_usual = sizes / max(CHANGED, USUAL * float(np.median(sizes)))
        evidence: Array = MOST_EVIDENCE * (2 * against_usual - 2).clip(-1, 1)
        return evidence if self._same_ground else np.minimum(evidence, ON_NEW_GROUND)
