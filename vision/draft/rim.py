"""Is a factory still where it was, and uncovered? Its rim tells, whatever its artwork."""

import cv2
import numpy as np

from vision.arrays import Array, Picture

_ANGLES = np.linspace(0, 2 * np.pi, 36, endpoint=False)
OUTWARD = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_DEPTHS = np.arange(-8.0, 1.1, 1.0)  # millimetres from the edge
_SPREAD = np.radians([-3.5, 0.0, 3.5])
_RAYS = np.stack([np.cos(_ANGLES[:, None] + _SPREAD), np.sin(_ANGLES[:, None] + _SPREAD)], axis=2).reshape(-1, 1, 2)
TELLING = 0.3  # of a rim must look alike for it to have a look of its own
ALIKE = 0.5  # the correlation above which a stretch of rim looks as it did


def profiles(picture: Picture, homography: Array, centre: Array, radius: float) -> Array:
    """The colours across the rim at each angle, with brightness and tint taken out, each of length 1 at most."""
    spots = (centre + _RAYS * (radius + _DEPTHS)[None, :, None]).astype(np.float32)
    grid = cv2.perspectiveTransform(spots, homography)
    seen = cv2.remap(picture, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR)
    levels = np.log(seen.reshape(len(_ANGLES), len(_SPREAD), len(_DEPTHS), 3).mean(axis=1) + 8)
    flat = (levels - levels.mean(axis=1, keepdims=True)).reshape(len(_ANGLES), -1)
    unit: Array = flat / np.hypot(np.linalg.norm(flat, axis=1, keepdims=True), 0.2)
    return unit


class Rim:
    """The look that a disc's rim has all the way round, and at each angle, since no print is quite even."""

    def __init__(self, seen: Array) -> None:
        usual = np.median(seen, axis=0)
        self._usual = usual / (np.linalg.norm(usual) + 1e-9)
        self._own = np.zeros_like(seen)
        self.telling = bool(self.matches(seen).mean() > TELLING)
        self._own = seen.copy()

    def matches(self, seen: Array) -> Array:
        """At which angles the rim shows."""
        alike: Array = np.maximum(seen @ self._usual, (seen * self._own).sum(axis=1) - 0.1) > ALIKE
        return alike

    def remember(self, seen: Array, angles: Array) -> None:
        self._own[angles] = seen[angles]
