"""Fit a board exactly, by pulling its long edges and dark lines onto those in the picture.

It looks at red alone, in which all the pale print is bright and all the blue print dark.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.classic import measures as m
from vision.geometry.plane import project

STEP = 0.5  # millimetres between samples across an edge
_ALONG = np.array([-2.4, -1.2, 0.0, 1.2, 2.4])
_OFFSETS = np.arange(-6, 7) * STEP
_SHAPES = np.stack(
    [
        np.tanh(_OFFSETS / 0.5) * np.exp(-((_OFFSETS / 2.6) ** 2)),  # dark, then pale
        -np.exp(-((_OFFSETS / 0.9) ** 2)),  # a thin dark line
        -np.exp(-((_OFFSETS / 1.9) ** 2)),  # a dark bar
    ]
)
_SHAPES -= _SHAPES.mean(axis=1, keepdims=True)
_SHAPES /= np.linalg.norm(_SHAPES, axis=1, keepdims=True)
EDGE, LINE, BAR = range(3)


def _probes() -> tuple[Array, int]:
    """Rows of x, y, direction x, direction y, shape; and how many of them, from the first, are on the track."""
    between = (np.array(m.TRACK_X[:-1]) + m.TRACK_X[1:]) / 2
    track = [(x, y, 1, 0, LINE) for y in m.TRACK_Y[::2] for x in between]
    track += [(x, y, 0, 1, BAR) for y in (np.array(m.TRACK_Y[:-1]) + m.TRACK_Y[1:]) / 2 for x in m.TRACK_X[::2]]
    left, top, right, _ = m.PLAY_PANEL
    rest: list[tuple[float, ...]] = [(x, top, 0, 1, EDGE) for x in range(15, 95, 10)]
    rest += [(left, y, 1, 0, EDGE) for y in range(92, 200, 9)]
    rest += [(right, y, -1, 0, EDGE) for y in range(92, 200, 9)]
    rest += [(x, 200.8, 0, -1, EDGE) for x in range(186, 238, 7)]
    rest += [((a + b) / 2, y, 1, 0, BAR) for a, b in zip(m.FLOOR_X, m.FLOOR_X[1:], strict=False) for y in (222, 231)]
    rest += [(x + side, m.FLOOR_Y + m.FLOOR_SPACE[1] / 2, 0, -1, EDGE) for x in m.FLOOR_X for side in (-4, 4)]
    return np.array(track + rest, float), len(track)


_PROBES, _ON_TRACK = _probes()
_AT, _ACROSS, _SHAPE = _PROBES[:, :2], _PROBES[:, 2:4], _SHAPES[_PROBES[:, 4].astype(int)]
_IS_TRACK = np.arange(len(_PROBES)) < _ON_TRACK
_UNIT = np.array([[2 / m.BOARD, 0, -1], [0, 2 / m.BOARD, -1], [0, 0, 1]])


def _slopes() -> Array:
    """How each of a homography's eight numbers moves each probe across its edge, in millimetres."""
    (x, y), (u, v) = project(_UNIT, _AT).T, _ACROSS.T
    out = x * u + y * v
    slopes: Array = np.stack([u * x, u * y, u, v * x, v * y, v, -out * x, -out * y], axis=1) * m.BOARD / 2
    return slopes


_SLOPES = _slopes()


@dataclass(frozen=True, eq=False)
class Fit:
    homography: Array
    track: float  # the share of the track's lines that are where they should be
    rest: float  # the same for the edges below it

    @property
    def good(self) -> bool:
        return self.track > 0.4 and self.rest > 0.45 and self.track + self.rest > 1.1

    @property
    def exact(self) -> bool:
        return self.track > 0.8 and self.rest > 0.62


def _misses(red: Picture, homography: Array, reach: float) -> tuple[Array, Array]:
    """How far each probe is from its best match within reach, and how well that matches (0 to 1)."""
    steps = round(reach / STEP)
    across = np.arange(-steps - 6, steps + 7) * STEP
    spots = (
        _AT[:, None, None]
        + _ACROSS[:, None, None] * across[None, None, :, None]
        + _ACROSS[:, None, None, ::-1] * _ALONG[None, :, None, None]
    )
    grid = cv2.perspectiveTransform(spots.reshape(-1, len(across), 2).astype(np.float32), homography)
    profile = cv2.remap(red, grid, None, cv2.INTER_LINEAR).reshape(len(_AT), len(_ALONG), -1).mean(axis=1)
    windows = np.lib.stride_tricks.sliding_window_view(profile, len(_OFFSETS), axis=1)
    response = np.einsum("pwk,pk->pw", windows, _SHAPE)
    best = (response * (1 - 0.3 * np.linspace(-1, 1, 2 * steps + 1) ** 2)).argmax(axis=1)
    rows, inner = np.arange(len(_AT)), np.clip(best, 1, 2 * steps - 1)
    before, peak, after = (response[rows, inner + shift] for shift in (-1, 0, 1))
    between = np.clip((after - before) / (2 * np.maximum(2 * peak - before - after, 1e-3)), -1, 1)
    chosen = windows[rows, inner]
    noise = 0.03 * chosen.mean(axis=1) + 0.7
    match = peak / (np.sqrt(len(_OFFSETS)) * np.hypot(chosen.std(axis=1), noise))
    return (inner + between - steps) * STEP, np.clip(match, 0, 1)


def fit(red: Picture, guess: Array) -> Fit:
    """The board nearest to a guess that is within a few millimetres on the track."""
    homography = guess
    for reach, whole in ((4.0, False), (3.0, False), (9.0, True), (5.0, True), (2.5, True)):
        raw, match = _misses(red, homography, reach)
        miss = np.where(_IS_TRACK & (reach > 5), 0, raw)  # so long a reach would jump a square of the track
        trust = np.clip(match - 0.4, 0, 1) * (_IS_TRACK | whole)
        if trust.sum() < 6 or (whole and ((np.abs(raw) < 1.5) & (match > 0.5))[_IS_TRACK].mean() < 0.3):
            return Fit(homography, 0, 0)
        change: Array = np.zeros(8)
        for spread in (reach, reach / 2, reach / 4, 0.7, 0.6):
            weight = trust / (1 + ((miss - _SLOPES @ change) / spread) ** 2) ** 2
            weighted = _SLOPES.T * weight
            change = np.linalg.solve(weighted @ _SLOPES + 40 * np.eye(8), weighted @ miss)
        homography = homography @ np.linalg.inv(_UNIT) @ (np.eye(3) + np.append(change, 0).reshape(3, 3)) @ _UNIT
    right = (np.abs(miss - _SLOPES @ change) < 1.0) & (match > 0.5)
    return Fit(homography / homography[2, 2], float(right[_IS_TRACK].mean()), float(right[~_IS_TRACK].mean()))
