"""A rough sketch of a board, as pairs of spots of which the first is paler or warmer than the second.

Only near spots are compared, and only by their ratio, so neither the lamp nor a shadow matters. A pair under a hand or
off the picture says nothing either way.
"""

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.games.classic import measures as m
from vision.games.classic import pose
from vision.games.classic.track import COLUMN_X, logarithm, warmth

PALER, WARMER = 0, 1
CLEAR = 14.0  # levels of `logarithm` (26%) at which a pair counts in full
FINEST = 0.8  # pixels a millimetre; a finer picture is halved, so that a spot is the mean of a few millimetres
CLOUDS, CLOUD, ELITE = 5, 80, 10
PARTLY = 0.7  # with 1, a board mostly off the picture would match by luck; with 0, half a board would never match
GLANCE = 3  # a glance takes one pair in so many


def _pairs() -> list[tuple[Point, Point, int]]:
    pairs: list[tuple[Point, Point, int]] = []
    for x in COLUMN_X:
        pairs += [((x, y), (x + side, y), WARMER) for y in m.TRACK_Y[::2] for side in (-11.4, 11.4)]
    pairs += [((x, m.TRACK_Y[0]), (x, 6), PALER) for x in m.TRACK_X[2::3]]
    for y in m.TRACK_Y[::2]:
        pairs += [((m.TRACK_X[0], y), (3, y), PALER), ((m.TRACK_X[-2], y), (246, y), PALER)]
    pairs += [((x, 91), (x, 84), WARMER) for x in (15, 72, 84, 96)]
    pairs += [((13, y), (2.5, y), kind) for y in (92, 138, 152, 166, 200) for kind in (PALER, WARMER)]
    pairs += [((m.ARROW_X, y + 11), (m.ARROW_X - 1, y), PALER) for y in m.ROW_Y]
    beside = {"yellow": (-1, WARMER), "red": (1, PALER), "white": (-1, PALER)}  # blue, black and black
    for row, y in enumerate(m.ROW_Y):
        for column, x in enumerate(m.WALL_X):
            step, kind = beside.get(m.printed_colour(row, column), (9, 0))
            if 0 <= column + step < 5:
                pairs.append(((x, y), (m.WALL_X[column + step], y), kind))
            if 0 <= row - step < 5:
                pairs.append(((x, y), (x, m.ROW_Y[row - step]), kind))
    pairs += [((x, y), (m.WALL_X[0], y), PALER) for x, y in ((86, m.ROW_Y[0]), (42, m.ROW_Y[2]))]
    pairs += [((x, 228), (x, 245), PALER) for x in m.FLOOR_X]
    pairs += [((x + 12, 201), (x + 12, 211), PALER) for x in m.FLOOR_X[:-1]]
    pairs += [((m.FLOOR_X[-1], y), (185, y), kind) for y in (220, 232) for kind in (PALER, WARMER)]
    pairs += [((x + 6, 228), (x + 12, 228), PALER) for x in m.FLOOR_X]
    pairs += [((x - 60, 201), (x, 216), WARMER) for x in (186, 220)]
    return pairs


_PAIRS = _pairs()
_SPOTS = np.array([[(*first, 1), (*second, 1)] for first, second, _ in _PAIRS], np.float32)
_SCATTER = np.random.default_rng(0).standard_normal((CLOUDS, CLOUD, 8))
_ON_WALL = np.array([first[0] in m.WALL_X and first[1] in m.ROW_Y for first, _, _ in _PAIRS])
_KINDS = np.array([kind for _, _, kind in _PAIRS])


class Sketchbook:
    """A picture at every size, ready to be compared with the sketch."""

    def __init__(self, picture: Picture) -> None:
        red = logarithm(cv2.extractChannel(picture, 2))
        self._sizes = [cv2.merge([red, warmth(picture), np.full_like(red, 1)])]
        while min(self._sizes[-1].shape[:2]) > 40:
            self._sizes.append(cv2.pyrDown(self._sizes[-1]))

    def likeness(self, guesses: Array) -> Array:
        """How like the sketch the picture is under each homography, from -1 to 1."""
        return self._compare(guesses, 1)

    def glance(self, guesses: Array, count: int) -> Array:
        """The indices of so many of the likeliest guesses, judged by a few of the pairs."""
        if len(guesses) <= count:
            return np.arange(len(guesses))
        return np.argsort(-self._compare(guesses, GLANCE), kind="stable")[:count]

    def align(self, guess: Array, known: Array) -> Array:
        """The pose most like the sketch among those that a guess allows, given the `pose.knowledge` of it.

        By the cross-entropy method: try a cloud of poses, move to the mean of the best, and narrow the cloud.
        """
        middle, spread = np.zeros(8), np.linalg.inv(known)
        for scatter in _SCATTER:
            changes = middle + scatter @ np.linalg.cholesky(spread).T
            best = changes[np.argsort(-self.likeness(pose.changed(guess, changes)))[:ELITE]]
            spread = 0.25 * spread + 0.75 * (best - middle).T @ (best - middle) / ELITE
            middle = best.mean(axis=0)
        return pose.changed(guess, middle)

    def _compare(self, guesses: Array, every: int) -> Array:
        spots, kinds = _SPOTS[::every].reshape(-1, 3), _KINDS[::every]
        depths = guesses[:, 2] @ (m.BOARD / 2, m.BOARD / 2, 1)
        scales = np.sqrt(np.abs(np.linalg.det(guesses) / (depths**3 + 1e-12)))
        halvings = np.ceil(np.log2(scales / FINEST + 1e-9)).clip(0, len(self._sizes) - 1).astype(int)
        likeness = np.zeros(len(guesses))
        for count in np.unique(halvings):
            own = halvings == count
            x, y, depth = guesses[own].astype(np.float32).transpose(1, 0, 2) @ spots.T
            depth = np.maximum(depth, 1e-6) * np.float32(2**count)
            seen: Array = cv2.remap(self._sizes[count], x / depth, y / depth, cv2.INTER_LINEAR)
            first, second, shown = seen[:, ::2], seen[:, 1::2], seen[:, ::2, 2] & seen[:, 1::2, 2]
            pairs = np.arange(len(kinds))
            leads = (first[:, pairs, kinds].astype(np.float32) - second[:, pairs, kinds]).clip(-CLEAR, CLEAR)
            either_side = (shown, shown * ~_ON_WALL[::every])  # the grey wall has tiles of any colour anywhere
            sums = [(leads * each).sum(axis=1) / (each.mean(axis=1) + 0.01) ** PARTLY for each in either_side]
            likeness[own] = np.maximum(*sums) / (CLEAR * len(kinds))
        return likeness
