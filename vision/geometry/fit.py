"""Least squares that outliers do not spoil."""

from collections.abc import Iterable

import numpy as np

from vision.arrays import Array


def robust_fit(
    terms: Array,
    values: Array,
    spreads: Iterable[float],
    trust: Array | float = 1.0,
    damping: Array | float = 1e-3,
    start: Array | None = None,
    axes: int = 1,
) -> Array:
    """The numbers x for which `terms @ x` is nearest to most of the `values`.

    Each pass weighs a value by how far the last pass missed it, against that pass's spread (Geman-McClure), so give
    the spreads from wide to narrow. `trust` weighs the values beforehand, and `damping` holds each number to 0.
    With two `axes`, the values are all the x of some points and then all their y, and a point is weighed as a whole.
    """
    fitted = np.zeros(terms.shape[1]) if start is None else start
    held = np.eye(terms.shape[1]) * damping
    for spread in spreads:
        squares = ((values - terms @ fitted) / spread) ** 2
        if axes > 1:
            squares = np.tile(squares.reshape(axes, -1).sum(axis=0), axes)
        weighted = terms.T * (trust / (1 + squares) ** 2)
        fitted = np.linalg.solve(weighted @ terms + held, weighted @ values)
    return fitted
