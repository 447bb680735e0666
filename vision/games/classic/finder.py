"""Find classic boards from their measured structure, with no markers and none of their artwork.

Features suggest poses, the sketch ranks them, and the fit proves or refuses the best.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.classic import guesses as features
from vision.games.classic import measures as m
from vision.games.classic import pose
from vision.games.classic.fit import Fit, fit
from vision.games.classic.guesses import Guesses
from vision.games.classic.lattices import lattices_in
from vision.games.classic.mini import is_mini
from vision.games.classic.sketch import Sketchbook
from vision.geometry.plane import Plane, project, rectangle, shrink

SEARCH_SIDE = 1600
SMALLEST_SIDE = 80  # pixels; at this size a board that overflows the picture still has cells that can be found
TINY = 16  # pixels across, of a picture that can hold nothing
FINE_SIDE = 1000  # in a larger picture only the track is sought: the other features are twice its size
MOST_BOARDS = 4
MOST_LATTICES = 16
TRIES_IN_VAIN = 5  # for each kind of feature
WORTH_A_SECOND_LOOK = 12.0  # evidence, of the best feature
SECOND_LOOKS = 2
WELL_PLACED, CORE_ERROR = 3.0, 1.0  # millimetres: the most that a lattice is out, and a fit where it is at its best
SHORTLIST = 40  # guesses that are compared with the whole sketch
WORTH_A_TRY, WORTH_A_FIT = 0.22, 0.33  # likeness to the sketch, of a guess as it comes and once it is aligned
GUESSED_MM, WORTH_MOVING_MM = 6.0, 1.5  # how far out a board's hidden part may be, and what the network minds
LEAST_IN_VIEW = 0.3  # the share of a board's cells; with fewer in the picture, it is somebody else's or a spare
OUTCLASSED, TRIED_NEARBY = 0.25, 0.85  # likeness by which a guess on a found board may trail it; and keeps after a try
BETTER = 0.02  # what a second look must gain, in likeness or in score

_OUTLINE = rectangle(m.BOARD, m.BOARD)
_ALIGNED = pose.knowledge(_OUTLINE, 8.0)
_MIDDLE = (m.BOARD / 2, m.BOARD / 2)
_SPREAD = np.mgrid[25:226:40, 25:226:40].reshape(2, -1).T
_CELLS = np.array([m.cell(*cell) for cell in m.CELLS])


class PoseGrade(NamedTuple):
    likeness: float
    evidence: float  # of all features but the best, since any one of them also fits a few cells out
    dissent: float  # at most


# Whole real boards have 0.7 to 1, 20 to 130 and under 0.1. One under two hands has 0.44, 9 and under 0.2. Other games
# and tablecloths have evidence under 5, and a pose that is a cell askew mostly has dissent over 0.25.
GOOD = PoseGrade(0.36, 8.5, 0.21)  # it is a board
EXACT = PoseGrade(0.7, 19.0, 0.12)  # and no other guess there need be tried
FLAWLESS = PoseGrade(0.7, 35.0, 0.1)  # and a second look would find nothing
BY_CHANCE = 6.0  # the evidence that a checked cloth can reach, however little of the supposed board is in view
OTHER_SIZE = 1.6  # a board that is larger or smaller by this much than a certain one is not on the same table


@dataclass(frozen=True, eq=False)
class Sighting:
    fit: Fit
    likeness: float
    top: float = 0.0  # millimetres: where the board begins

    @property
    def mirrored(self) -> bool:
        homography = self.fit.homography
        return bool(np.linalg.det(homography) * (homography[2] @ (*_MIDDLE, 1)) < 0)

    @property
    def score(self) -> float:
        return self.likeness + float(self.fit.evidence.sum()) / 250 - self.fit.dissent

    def is_at_least(self, grade: PoseGrade) -> bool:
        enough = self.fit.evidence[1:].sum() > max(grade.evidence * self.fit.shown.mean() ** 0.5, BY_CHANCE)
        return bool(enough and self.likeness > grade.likeness and self.fit.dissent < grade.dissent)

    def shares_a_table_with(self, other: "Sighting") -> bool:
        outline = project(np.linalg.solve(other.fit.homography, self.fit.homography), _OUTLINE)
        size = np.sqrt(cv2.contourArea(outline.astype(np.float32))) / m.BOARD
        return bool(1 / OTHER_SIZE < size < OTHER_SIZE)

    def covers(self, pixels: Array) -> Array:
        flat = project(np.linalg.inv(self.fit.homography), pixels)
        return np.asarray(((flat > (0, self.top)) & (flat < m.BOARD)).all(axis=1))


@dataclass(frozen=True, eq=False)
class _Candidate:
    guess: Array
    likeness: float
    anchors: Array  # the board's millimetres at which its feature was seen
    error: float  # millimetres, there


class _Search:
    """Everything is in the pixels of the picture at SEARCH_SIDE, except fits, which are in the original's."""

    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        small, self._back = shrink(picture, SEARCH_SIDE)
        self._sketch = Sketchbook(small)
        self._sizes = [(small, np.eye(3))]
        while max(small.shape) >= 2 * SMALLEST_SIDE and min(small.shape[:2]) >= 2 * TINY:
            small, back = shrink(small, max(small.shape) // 2)
            self._sizes.append((small, self._sizes[-1][1] @ back))
        self._found: list[Sighting] = []

    def run(self) -> list[Sighting]:
        for feature in (self._from_orange, self._from_reds, self._from_lattices):  # the cheapest first
            if len(self._exact) < MOST_BOARDS:
                self._follow_up(list(feature()))
        exact = self._exact
        return [
            each
            for each in self._found
            if not exact or each in exact or any(each.shares_a_table_with(other) for other in exact)
        ]

    def near(self, homography: Array, error: float) -> Sighting | None:
        """The board that is within about `error` millimetres of this pose."""
        sighting = self._prove(np.linalg.solve(self._back, homography), _OUTLINE, error)
        return sighting and self._second_look(sighting)

    @property
    def _exact(self) -> list[Sighting]:
        return [each for each in self._found if each.is_at_least(EXACT)]

    def _from_orange(self) -> Iterator[_Candidate]:
        return self._shortlist(features.from_orange(self._sizes[0][0]), np.eye(3), MOST_BOARDS * SHORTLIST)

    def _from_reds(self) -> Iterator[_Candidate]:
        for small, back in self._rest():
            if max(small.shape) <= FINE_SIDE:
                yield from self._shortlist(features.from_reds(small), back, SHORTLIST)

    def _from_lattices(self) -> Iterator[_Candidate]:
        found = [
            (each, back) for small, back in self._rest() for each in lattices_in(small, max(small.shape) > FINE_SIDE)
        ]
        found.sort(key=lambda each: -len(each[0].nodes))
        guesses = ((features.from_lattice(lattice), back) for lattice, back in found)
        for each, back in islice((pair for pair in guesses if len(pair[0].homographies)), MOST_LATTICES):
            yield from self._shortlist(each, back, SHORTLIST)

    def _rest(self) -> Iterator[tuple[Picture, Array]]:
        """The picture at each size, with the boards that are certain painted out."""
        for small, back in self._sizes:
            rest = small.copy() if self._exact else small
            for each in self._exact:
                outline = project(np.linalg.solve(self._back @ back, each.fit.homography), _OUTLINE)
                cv2.fillConvexPoly(rest, outline.clip(-1e4, 1e4).astype(np.int32), (0, 0, 0))
            yield rest, back

    def _shortlist(self, guesses: Guesses, back: Array, count: int) -> Iterator[_Candidate]:
        homographies = back @ guesses.homographies
        best = self._likeliest(homographies, count)
        for index, likeness in zip(best, self._sketch.likeness(homographies[best]), strict=True):
            if likeness > WORTH_A_TRY:
                anchors = project(np.linalg.inv(guesses.homographies[index]), guesses.seen[index])
                yield _Candidate(homographies[index], likeness, anchors, guesses.error)

    def _likeliest(self, poses: Array, count: int) -> Array:
        """Their indices. A pose that has little in the picture is easy to fit, and would crowd the right one out."""
        in_view = np.flatnonzero(_share_in_view(poses, self._sizes[0][0]) >= LEAST_IN_VIEW / 2)
        likeliest: Array = in_view[self._sketch.glance(poses[in_view], count)]
        return likeliest

    def _follow_up(self, candidates: list[_Candidate]) -> None:
        """Prove the likeliest guesses, leaving out those that lie on a board which is better known already."""
        likeness = np.array([each.likeness for each in candidates])
        places = np.array(
            [project(self._back @ each.guess, [each.anchors.mean(axis=0), _MIDDLE]) for each in candidates]
        )
        in_vain = 0
        while in_vain < TRIES_IN_VAIN and len(candidates):
            for each in self._found:
                on_it = each.covers(places).reshape(-1, 2).any(axis=1)
                likeness[on_it & (each.is_at_least(EXACT) | (likeness < each.likeness - OUTCLASSED))] = -1
            if likeness.max() < 0:
                return
            index = likeness.argmax()
            best = candidates[index]
            sighting = self._prove(best.guess, best.anchors, best.error)
            if sighting and not sighting.is_at_least(FLAWLESS) and sighting.fit.evidence[0] > WORTH_A_SECOND_LOOK:
                sighting = self._second_look(sighting)
            in_vain += not (sighting and sighting.is_at_least(GOOD) and self._keep(sighting))
            # Give other places a turn before this one has another.
            reach = np.linalg.norm(np.subtract(*project(self._back @ best.guess, [(80, 125), (170, 125)])))
            likeness[np.linalg.norm(places[:, 0] - places[index, 0], axis=1) < reach] *= TRIED_NEARBY
            likeness[index] = -1

    def _prove(self, guess: Array, anchors: Array, error: float) -> Sighting | None:
        """Fit outwards from a feature that is well placed. Failing that, align the whole sketch first."""
        known = pose.knowledge(anchors, error)
        direct = self._fit(guess, known) if error <= WELL_PLACED else None
        if direct and direct.is_at_least(FLAWLESS):
            return direct
        aligned = self._sketch.align(guess, known)
        if self._sketch.likeness(aligned[None])[0] < WORTH_A_FIT:
            return direct
        return max(
            filter(None, (direct, self._fit(aligned, known / 2 + _ALIGNED))), key=lambda each: each.score, default=None
        )

    def _fit(self, guess: Array, known: Array) -> Sighting | None:
        found = fit(self._picture, self._back @ guess, known) if _could_be_seen(self._back @ guess) else None
        if found is None or not _could_be_seen(found.homography):
            return None
        likeness = self._sketch.likeness(np.linalg.solve(self._back, found.homography)[None])[0]
        if is_mini(self._picture, found.homography):
            return Sighting(found.without_track(), likeness, m.MINI_TOP)
        return Sighting(found, likeness)

    def _second_look(self, sighting: Sighting) -> Sighting:
        """One feature fits, but perhaps askew, a few cells out, turned or mirrored. Start again where it fits best."""
        for _ in range(SECOND_LOOKS):
            own = np.linalg.solve(self._back, sighting.fit.homography)
            poses = features.lookalikes(own)
            poses = poses[self._likeliest(poses, SHORTLIST)]
            likeness = self._sketch.likeness(poses)
            guess = poses[likeness.argmax()] if likeness.max(initial=-1) > sighting.likeness + BETTER else own
            other = self._prove(guess, project(np.linalg.inv(self._back @ guess), sighting.fit.core()), CORE_ERROR)
            if other is None or other.score < sighting.score + BETTER:
                break
            sighting = other
            if sighting.is_at_least(EXACT):
                break
        return sighting

    def _keep(self, sighting: Sighting) -> bool:
        """Boards do not overlap, so of two sightings that do, only the better is kept."""
        spots = project(sighting.fit.homography, _SPREAD[_SPREAD[:, 1] > sighting.top])
        rivals = [each for each in self._found if each.covers(spots).any()]
        if any(each.score > sighting.score - BETTER / 2 for each in rivals):
            return False
        self._found = [each for each in self._found if each not in rivals] + [sighting]
        return True


def _could_be_seen(homography: Array) -> bool:
    """No camera that can read a board has one corner four times as far as another, or sees it at over 78 degrees."""
    depths = _OUTLINE @ homography[2, :2] + homography[2, 2]
    best, worst = Plane(homography, np.zeros(3)).resolution(_MIDDLE)
    return bool((depths / depths[np.abs(depths).argmax()]).min() > 0.25 and worst > max(0.2 * best, 0.2))


def _share_in_view(homographies: Array, picture: Picture) -> Array:
    """Of a board's cells, for one homography or for each of many."""
    x, y, depth = np.moveaxis(homographies @ np.vstack([_CELLS.T, np.ones(len(_CELLS))]), -2, 0)
    x, y = x / depth, y / depth
    share: Array = ((x >= 0) & (y >= 0) & (x < picture.shape[1]) & (y < picture.shape[0])).mean(axis=-1)
    return share


def find_either_way(picture: Picture) -> tuple[list[Array], bool]:
    """The homography, millimetres to pixels, of each board, and whether the picture is mirrored."""
    if min(picture.shape[:2]) < TINY:
        return [], False
    found = sorted(_Search(picture).run(), key=lambda each: -each.score)
    mirrored = sum(each.score * (1 if each.mirrored else -1) for each in found) > 0
    boards = [each.fit.homography for each in found if each.mirrored == mirrored]
    return [board for board in boards if _share_in_view(board, picture) >= LEAST_IN_VIEW], mirrored


def find_boards(picture: Picture) -> list[Array]:
    """The homography of each board that is the right way round."""
    boards, mirrored = find_either_way(picture)
    return [] if mirrored else boards


def refitted(picture: Picture, homography: Array) -> Array | None:
    """A better homography for a board that was partly hidden when it was found, if it needs one."""
    sighting = _Search(picture).near(homography, GUESSED_MM)
    if sighting is None or not sighting.is_at_least(GOOD):
        return None
    moves = project(np.linalg.solve(homography, sighting.fit.homography), _CELLS) - _CELLS
    return sighting.fit.homography if np.abs(moves).max() > WORTH_MOVING_MM else None


def from_corners(picture: Picture, corners: Array, top: float = 0.0) -> Array:
    """The homography of the board with these corners, whichever of them is its top left."""
    small, back = shrink(picture, SEARCH_SIDE)
    square = np.maximum(_OUTLINE, (0, top)).astype(np.float32)
    turns = np.array(
        [cv2.getPerspectiveTransform(square, np.roll(corners, turn, axis=0).astype(np.float32)) for turn in range(4)]
    )
    likeness = Sketchbook(small).likeness(np.linalg.inv(back) @ turns)
    marked: Array = turns[likeness.argmax()]
    found = fit(picture, marked, pose.knowledge(_OUTLINE, 3.0))
    return found.homography if found and Sighting(found, likeness.max()).is_at_least(GOOD) else marked
