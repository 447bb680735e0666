"""The round indicator, known only as six evenly spaced pieces in a line, away from boards and factories.

Rounds 2 to 6 have one piece of each colour, and pieces leave from round 1's end. That tells which end is which.
"""

from itertools import permutations

import numpy as np

from vision.arrays import Array, Picture
from vision.geometry import Plane, rigid
from vision.reading import Zone
from vision.sintra import patches
from vision.sintra.colours import balanced
from vision.sintra.network import COLOURS, FRAME, PIECES, judge

ROUNDS = 6
PITCH = (19.0, 40.0)  # nominal millimetres between pieces
STRAY = 3.5  # millimetres that a piece may lie off its place
MOST_LINES = 10
FITS = 0.05  # the least likelihood of the best story about a line, for that line to be the indicator


def _stories() -> Array:
    """Everything that the indicator can show, as indices into PIECES."""
    orders = np.array([(first, *rest) for first in range(len(COLOURS)) for rest in permutations(range(len(COLOURS)))])
    gone = np.arange(ROUNDS) < np.arange(ROUNDS + 1)[:, None, None]
    return np.unique(np.where(gone, len(PIECES) - 1, orders).reshape(-1, ROUNDS), axis=0)


_STORIES = _stories()
_LEFT = (len(PIECES) - 1 != _STORIES).sum(axis=1)
_PRIOR = 1 / np.bincount(_LEFT)[_LEFT]


def lines_through(spots: Array) -> Array:
    """lines x 6 x 2: even rows of places that hold three or more of these spots, the fullest first."""
    at = spots @ [1, 1j]
    apart = np.abs(at[:, None] - at)
    one, other = np.nonzero(np.triu((apart > PITCH[0]) & (apart < PITCH[1])))
    ranks = np.arange(ROUNDS)
    steps = ranks - np.arange(ROUNDS - 1)[:, None]
    lines = (at[one, None, None] + (at[other] - at[one])[:, None, None] * steps).reshape(-1, ROUNDS)[:3000]
    for reach in (2 * STRAY, STRAY):
        if len(lines) == 0:
            return np.zeros((0, ROUNDS, 2))
        gaps = np.abs(lines[..., None] - at)
        held = gaps.min(axis=2) < reach
        enough = held.sum(axis=1) >= 3
        nearest, held = at[gaps.argmin(axis=2)][enough], held[enough]
        count = held.sum(axis=1, keepdims=True)
        centred = ranks - (held * ranks).sum(axis=1, keepdims=True) / count
        step = (held * centred * nearest).sum(axis=1, keepdims=True) / (held * centred**2).sum(axis=1, keepdims=True)
        lines = (held * nearest).sum(axis=1, keepdims=True) / count + centred * step
    kept: list[Array] = []
    for line in lines[np.argsort(-count[:, 0], kind="stable")[: 12 * MOST_LINES]]:
        if all(abs(line.mean() - seen.mean()) > 2 * STRAY for seen in kept):
            kept.append(line)
    return np.array(kept[:MOST_LINES], complex).reshape(-1, ROUNDS, 1).view(float)


class Indicator:
    def __init__(self, height: float) -> None:
        self._height = height
        self._places: Array | None = None  # 6 x 2, in the table's millimetres
        self._forwards = 0.5  # the probability that round 1 is at the first of `_places`

    def search(self, picture: Picture, table: Plane, spots: Array, white: Array, matrix: Array) -> None:
        """Look among these spots, which are in the table's millimetres."""
        lines = lines_through(spots)
        if len(lines) == 0:
            return
        seen, frames = self._look(picture, table, lines, white, matrix)
        # Only a printed place is evidence of a piece that has gone; bare table would do for any three pieces in a row.
        seen[..., -1] *= 0.7 * frames
        fits = [_likelihoods(line)[:, _LEFT >= 3].max() for line in seen]
        if max(fits) > FITS:
            self._places, self._forwards = lines[int(np.argmax(fits))], 0.5

    def read(self, picture: Picture, table: Plane, white: Array, matrix: Array) -> Zone | None:
        """None if it has not been found, or is not to be seen where it was."""
        if self._places is None:
            return None
        seen, frames = self._look(picture, table, self._places[None], white, matrix)
        seen[..., -1] *= 0.02 + frames
        likelihoods = _likelihoods(seen[0])
        if likelihoods.max() < FITS / 5:
            return None
        belief = likelihoods * _PRIOR * np.array([[self._forwards], [1 - self._forwards]])
        belief /= belief.sum()
        if (forwards := float(belief[0].sum())) > 0.98 or forwards < 0.02:
            self._forwards = float(np.clip(forwards, 0.002, 0.998))
        p = np.einsum("s,src->rc", belief.sum(axis=0), np.eye(len(PIECES))[_STORIES]) + 1e-3
        return Zone(PIECES, (p / p.sum(axis=1, keepdims=True))[None], np.ones((1, ROUNDS), bool))

    def _look(self, picture: Picture, table: Plane, lines: Array, white: Array, matrix: Array) -> tuple[Array, Array]:
        """For each place, the probability of each piece and that of a printed frame."""
        maps = []
        for line in lines:
            x, y = line[-1] - line[0]
            turn = rigid(angle=np.degrees(np.arctan2(y, x)) - 90)
            maps.append(patches.windows_onto(table.raised(self._height) @ turn, line @ turn[:2, :2]))
        verdicts = judge(balanced(patches.cut(picture, np.concatenate(maps)), white, matrix))
        seen = verdicts.piece * (1 - verdicts.covered[:, None]) + 2e-3
        return seen.reshape(len(lines), ROUNDS, -1), verdicts.print[:, FRAME].reshape(len(lines), ROUNDS)


def _likelihoods(seen: Array) -> Array:
    """Of each story, read forwards and backwards."""
    return np.array([view[np.arange(ROUNDS), _STORIES].prod(axis=1) for view in (seen, seen[::-1])])
