"""Small changes to a board's homography, as eight numbers, and how well a guess tells them."""

import numpy as np

from vision.arrays import Array
from vision.games.classic import measures as m
from vision.geometry.plane import project

_UNIT = np.array([[2 / m.BOARD, 0, -1], [0, 2 / m.BOARD, -1], [0, 0, 1]])  # the board, from -1 to 1
_BACK = np.linalg.inv(_UNIT)
_LOOSELY = np.diag([1 / 0.12**2] * 6 + [1 / 0.08**2] * 2)  # a guess may be 12% out of shape, and lack perspective


def changed(homography: Array, change: Array) -> Array:
    """A homography after one change, or after each of n x 8."""
    steps = np.concatenate([change, np.zeros((*change.shape[:-1], 1))], axis=-1).reshape(*change.shape[:-1], 3, 3)
    result: Array = homography @ _BACK @ (np.eye(3) + steps) @ _UNIT
    return result


def slopes(at: Array, across: Array) -> Array:
    """How each of the eight numbers moves each of these points in its direction, in millimetres."""
    (x, y), (u, v) = project(_UNIT, at).T, across.T
    out = x * u + y * v
    moves: Array = np.stack([u * x, u * y, u, v * x, v * y, v, -out * x, -out * y], axis=1) * m.BOARD / 2
    return moves


def knowledge(anchors: Array, error: float) -> Array:
    """The inverse covariance of the eight, for a guess that is about `error` millimetres out at these points."""
    held = np.vstack([slopes(anchors, np.tile(way, (len(anchors), 1))) for way in np.eye(2)])
    known: Array = held.T @ held * (4 / len(anchors)) / error**2 + _LOOSELY
    return known
