"""Fitting a homography that moves its points only a little, quickly and robustly."""

from collections.abc import Iterable

import numpy as np

from vision.arrays import Array
from vision.geometry.fit import robust_fit


def small_homography(old: Array, new: Array, spreads: Iterable[float]) -> Array:
    """The homography that takes most of the `old` points (n x 2) to the `new` ones, given that it is near a shift."""
    middle, unit = old.mean(axis=0), float(np.ptp(old, axis=0).max()) / 2 + 1
    x, y = ((old - middle) / unit).T
    one, zero = np.ones(len(x)), np.zeros(len(x))
    across, down = (x, y, one, zero, zero, zero, -x * x, -x * y), (zero, zero, zero, x, y, one, -x * y, -y * y)
    shifts, start = (new - old).T, np.zeros(8)
    start[[2, 5]] = np.sort(shifts, axis=1)[:, len(x) // 2]
    change = robust_fit(np.hstack([across, down]).T, shifts.ravel(), spreads, damping=0.01, start=start)
    from_unit = np.array([[unit, 0, middle[0]], [0, unit, middle[1]], [0, 0, 1]])
    fitted: Array = from_unit @ (np.eye(3) + np.append(change / unit, 0).reshape(3, 3)) @ np.linalg.inv(from_unit)
    return fitted
