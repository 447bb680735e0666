"""How an unsteady camera moves its picture."""

import numpy as np
from numpy.random import Generator

from vision.arrays import Array
from vision.geometry.plane import project, rectangle, rigid
from vision.render.wander import Wander

SAMPLED_SECONDS = np.arange(0, 900, 3.7)  # at which a movement is tried, to see how far it goes


class Shake:
    """Six wandering amounts: slide across and down, roll, zoom, and keystone each way.

    Each is a share of half the picture's longer side. Together they move no corner much further than `room` pixels.
    """

    def __init__(self, rng: Generator, size: tuple[int, int], sways: bool, handheld: bool, room: float) -> None:
        u = rng.uniform
        self._from_unit = rigid(size[0] / 2, size[1] / 2, scale=max(size) / 2)
        self._to_unit = np.linalg.inv(self._from_unit)
        self._parts: list[tuple[Wander, Array]] = []
        if sways:  # 2 to 9 pixels in a picture 1920 wide, near the mount's own period
            period, swing = u(0.6, 3.0), u(0.002, 0.009)
            amounts = swing * np.array([u(0.5, 1), u(0.5, 1), u(0, 0.6), u(0, 0.2), 0, 0])
            self._parts.append((Wander(rng, 0.85 * period, 1.15 * period, 6), amounts))
        if handheld:
            drift = np.array([u(0.02, 0.06), u(0.015, 0.045), u(0.01, 0.05), u(0.01, 0.04), u(0, 0.03), u(0, 0.03)])
            self._parts.append((Wander(rng, 5, 40, 6), drift))
            self._parts.append((Wander(rng, 1.2, 4, 6), drift * u(0.08, 0.2)))
            self._parts.append((Wander(rng, 0.11, 0.5, 6), u(0.0007, 0.0025) * np.array([1, 1, 0.5, 0, 0, 0])))
        self._corners, self._scale = rectangle(*size), 1.0
        furthest = max(self._moved(np.eye(3), self(time)) for time in SAMPLED_SECONDS) if self._parts else 0.0
        self._scale = min(1.0, room / max(furthest, 1e-9))
        self.furthest = furthest * self._scale  # pixels

    def __call__(self, time: float) -> Array:
        """The homography from a steady camera's pixels to this one's."""
        if not self._parts:
            return np.eye(3)
        amounts = self._scale * np.sum([wander(time) * amounts for wander, amounts in self._parts], axis=0)
        x, y, roll, zoom, across, down = amounts.tolist()
        moved: Array = self._from_unit @ [[1 + zoom, -roll, x], [roll, 1 + zoom, y], [across, down, 1]] @ self._to_unit
        return moved

    def smear(self, time: float, seconds: float) -> float:
        """How many pixels the picture moves during an exposure this long."""
        return self._moved(self(time), self(time + seconds)) if self._parts else 0.0

    def _moved(self, before: Array, after: Array) -> float:
        return float(np.linalg.norm(project(after, self._corners) - project(before, self._corners), axis=1).max())
