"""A wide lens's barrel distortion."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Array


@dataclass(frozen=True)
class Barrel:
    """What the picture shows at radius r, a pinhole camera shows at r (1 + strength r²). A corner's r is 1."""

    size: tuple[int, int]
    strength: float = 0.0

    def straightened(self, pixels: Array) -> Array:
        """From the picture to the pinhole camera's; x and y are the last axis."""
        middle = np.array(self.size) / 2
        off = pixels - middle
        straight: Array = pixels + off * self.strength * (off**2).sum(axis=-1, keepdims=True) / (middle @ middle)
        return straight

    def bent(self, pixels: Array) -> Array:
        """From the pinhole camera's picture to this lens's."""
        if not self.strength:
            return pixels
        middle = np.array(self.size) / 2
        off = pixels - middle
        curve = self.strength * (off**2).sum(axis=-1, keepdims=True) / (middle @ middle)
        share = np.ones_like(curve)
        for _ in range(4):  # Newton's method
            share -= (share + curve * share**3 - 1) / (1 + 3 * curve * share**2)
        bent: Array = middle + off * share
        return bent
