"""Smooth chance: a value that wanders with time."""

import numpy as np
from numpy.random import Generator

from vision.arrays import Array

WAVES = 4  # enough that the sum does not visibly repeat


class Wander:
    """`count` values between -1 and 1, each a sum of waves with periods in this range of seconds."""

    def __init__(self, rng: Generator, shortest: float, longest: float, count: int = 1) -> None:
        self._rates = 2 * np.pi / np.exp(rng.uniform(np.log(shortest), np.log(longest), (count, WAVES)))
        self._phases = rng.uniform(0, 2 * np.pi, (count, WAVES))
        self._weights = rng.dirichlet(np.full(WAVES, 1.5), count)

    def __call__(self, time: float) -> Array:
        values: Array = (self._weights * np.sin(self._rates * time + self._phases)).sum(axis=1)
        return values
