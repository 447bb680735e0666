"""Pieces that light passes through. Nobody has measured the real ones, so every property has a wide range."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array
from vision.render.pen import Ink, clouds

MOULD = 64  # pixels across the top of a solid piece


@dataclass(frozen=True, eq=False)
class Glass:
    opacity: float  # the share of a piece's look that is its own; the rest is what lies beneath
    tint: Array  # BGR: the share of each colour that passes through
    frost: float  # millimetres of blur on what lies beneath
    relief: Array  # MOULD x MOULD x 2: which way its top falls, and how steeply
    outline: float  # the share of the light from beneath that sides and bevels turn away
    glow: float  # the share of its own colour that they show, from light that is piped to them

    @staticmethod
    def any(rng: Generator, shade: Ink, opacity: float) -> "Glass":
        """Of about this colour. The clearer it is, the more of the light its own colour lets through."""
        u, own = rng.uniform, np.asarray(shade) / 255
        tint = own * (u(0.82, 1.0) / own.max()) ** (1 - opacity)
        frost = u(0, 1.2) * (u() < 0.5)
        return Glass(opacity, tint ** u(0.75, 1.3), frost, _relief(rng), u(0, 0.75) ** 1.3, u(0, 0.6) ** 1.5)


def _relief(rng: Generator) -> Array:
    """A round dish or dome, with the ripples of a motif in it."""
    u = rng.uniform
    y, x = np.mgrid[-1 : 1 : MOULD * 1j, -1 : 1 : MOULD * 1j]
    far, radius = np.hypot(x, y), u(0.55, 0.92)
    dish = np.dstack([x, y]) / radius * np.clip((radius - far) * 14, 0, 1)[..., None] * u(-0.45, 0.15)
    bumps = int(rng.integers(4, 12))
    ripples = np.dstack([cv2.Sobel(clouds(rng, MOULD, MOULD, bumps, bumps), -1, *way) for way in ((1, 0), (0, 1))])
    relief: Array = dish + u(0, 0.5) ** 2 * ripples / bumps * (far < radius)[..., None]
    return relief.astype(np.float32)
