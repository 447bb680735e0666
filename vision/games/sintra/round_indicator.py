"""The round indicator, known only as six evenly spaced pieces in a line, away from boards and factories.

Rounds 2 to 6 have one piece of each colour, and pieces leave from round 1's end. That tells which end is which.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from vision.arrays import Array, Picture
from vision.games.sintra import patches
from vision.games.sintra.board_evidence import hedged
from vision.games.sintra.colour_spots import hue_gap
from vision.games.sintra.colours import shares_of_white
from vision.games.sintra.network import COLOURS, FRAME, PIECES, judge
from vision.geometry.plane import Plane, rigid
from vision.nets import loose, network
from vision.reading import Zone

ROUNDS = 6
PITCH = (19.0, 40.0)  # nominal millimetres between pieces
STRAY = 3.5  # millimetres that a piece may lie off its place
REACH = 140.0  # millimetres around a likely place
MOST_PLACES, MOST_LINES = 4, 6
FITS = 0.05  # the least likelihood of the best story about a line, for that line to be the indicator


def _stories() -> Array:
    """Everything that the indicator can show, as indices into PIECES."""
    orders = np.array([(first, *rest) for first in range(len(COLOURS)) for rest in permutations(range(len(COLOURS)))])
    gone = np.arange(ROUNDS) < np.arange(ROUNDS + 1)[:, None, None]
    return np.unique(np.where(gone, len(PIECES) - 1, orders).reshape(-1, ROUNDS), axis=0)


_STORIES = _stories()
_LEFT = np.not_equal(_STORIES, len(PIECES) - 1).sum(axis=1)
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


def likely_places(spots: Array, hues: Array) -> list[Array]:
    """Where several hues lie near one another, the likeliest first."""
    near = np.linalg.norm(spots[:, None] - spots, axis=2) < REACH * 0.7
    wheel = np.arange(0, 360, 15)
    variety = (near @ (hue_gap(hues[:, None], wheel) < 15)).sum(axis=1) / 2
    free = variety >= 2
    places: list[Array] = []
    for index in np.argsort(-variety, kind="stable"):
        if free[index] and len(places) < MOST_PLACES:
            places.append(spots[near[index]].mean(axis=0))
            free &= ~near[index]
    return places


@dataclass(frozen=True, eq=False)
class IndicatorView:
    """One picture of the table, and how to bring its colours to what the networks expect."""

    picture: Picture
    table: Plane
    white: Array
    matrix: Array
    height: float  # of a piece

    def pieces(self, low: Array, high: Array) -> tuple[Array, Array]:
        """The loose pieces in a rectangle of the table: where each stands, and how surely it is one."""
        flat = self.table.flatten(self.picture, tuple(low), tuple(high - low), loose.SCALE, self.height)
        found = loose.find_pieces(network.balanced(flat, self.white), self.table.lean([(low + high) / 2])[0])
        return found.spots.reshape(-1, 2) / loose.SCALE + low, found.sure

    def along(self, line: Array, spots: Array, sure: Array) -> tuple[Array, Array]:
        """For each place in a line, the probability of each piece and that of a printed frame."""
        x, y = line[-1] - line[0]
        turn = rigid(angle=np.degrees(np.arctan2(y, x)) - 90)
        maps = patches.windows_onto(self.table.homography @ turn, line @ turn[:2, :2])
        verdicts = judge(shares_of_white(patches.cut(self.picture, maps), self.white, self.matrix))
        # Whether there is a piece is put to both networks, since a clear one can escape either.
        there = ((np.linalg.norm(line[:, None] - spots, axis=2) < 2 * STRAY) * sure).max(axis=1, initial=0)
        seen = verdicts.piece + 1e-4
        seen[:, :-1] *= 0.04 + there[:, None]
        seen[:, -1] *= 1.02 - there
        seen *= (1 - verdicts.covered[:, None]) / seen.sum(axis=1, keepdims=True)
        return seen + 2e-3, verdicts.print[:, FRAME]


class Indicator:
    def __init__(self) -> None:
        self._places: Array | None = None  # 6 x 2, in the table's millimetres
        self._forwards = 0.5  # the probability that round 1 is at the first of `_places`
        self._laid = np.ones((ROUNDS, len(PIECES)))  # what each place may hold, going by when all six were there

    def search(self, view: IndicatorView, places: Sequence[Array]) -> None:
        """Look around these points of the table."""
        for place in places:
            spots, sure = view.pieces(place - REACH, place + REACH)
            lines, fits = lines_through(spots[sure > 0.4]), []
            for line in lines:
                seen, frames = view.along(line, spots, sure)
                # Only a printed place tells of a piece that has gone; bare table would do for any three in a row.
                seen[:, -1] *= 0.7 * frames
                fits.append(_likelihoods(seen)[:, _LEFT >= 3].max())
            if fits and max(fits) > FITS:
                self._places, self._forwards = lines[int(np.argmax(fits))], 0.5
                self._laid[:] = 1
                return

    def read(self, view: IndicatorView) -> Zone | None:
        """None if it has not been found, or is not to be seen where it was."""
        if self._places is None:
            return None
        seen, frames = view.along(
            self._places, *view.pieces(self._places.min(axis=0) - 24, self._places.max(axis=0) + 24)
        )
        seen[:, -1] *= 0.1 + frames
        likelihoods = _likelihoods(seen * self._laid)
        if likelihoods.max() < FITS / 5:
            return None
        belief = likelihoods * _PRIOR * np.array([[self._forwards], [1 - self._forwards]])
        belief /= belief.sum()
        if (forwards := float(belief[0].sum())) > 0.98 or forwards < 0.02:
            self._forwards = float(np.clip(forwards, 0.002, 0.998))
        if belief[:, _LEFT == ROUNDS].sum() > 0.95:
            self._laid[:, :-1] = np.maximum(seen[:, :-1] / seen[:, :-1].max(axis=1, keepdims=True), 0.02)
        p = np.tensordot(belief.sum(axis=0), np.eye(len(PIECES))[_STORIES], 1)
        return Zone(PIECES, hedged(p)[None], np.ones((1, ROUNDS), bool))


def _likelihoods(seen: Array) -> Array:
    """Of each story, read forwards and backwards."""
    return np.array([view[np.arange(ROUNDS), _STORIES].prod(axis=1) for view in (seen, seen[::-1])])
