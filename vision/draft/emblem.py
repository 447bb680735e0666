"""An emblem printed in the middle of every factory can pass for a piece, above all for a clear one."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from vision.arrays import Array
from vision.reading import less_likely

MIDDLE_MM = 4.0
LEFT = 0.15  # the probability that is left to a piece of the emblem's colour in the very middle


class Emblem:
    """Learns it from the factories that show it: three at once, or two that hold nothing else."""

    def __init__(self) -> None:
        self._lone: defaultdict[int, set[int]] = defaultdict(set)
        self._classes: set[int] = set()

    def learn(self, heaps: Mapping[int, tuple[Array, Array]]) -> None:
        """`heaps` has, for each factory, how far each piece is from its middle, and the pieces' probabilities."""
        now: defaultdict[int, set[int]] = defaultdict(set)
        for factory, (apart, p) in heaps.items():
            likely = p[:, -1] < 0.7
            for kind in p[likely & (apart < MIDDLE_MM), :-1].argmax(axis=1).tolist():
                now[kind].add(factory)
                if likely.sum() == 1:
                    self._lone[kind].add(factory)
        self._classes |= {kind for kind, factories in now.items() if len(factories) >= 3 or len(self._lone[kind]) >= 2}

    def doubted(self, apart: Array, p: Array) -> Array:
        """The probabilities, with what may be the emblem made unlikely."""
        suspect = (apart < MIDDLE_MM) & np.isin(p[:, :-1].argmax(axis=1), list(self._classes))
        return less_likely(p, suspect, LEFT) if suspect.any() else p
