"""From strips to a whole board: which end the palace is at, where its frames are, and which strip is the first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.sintra import patches
from vision.games.sintra.cells import Measures
from vision.games.sintra.colours import shares_of_white
from vision.games.sintra.lattice import SPACES, STRIPS, StripLattice
from vision.games.sintra.network import FRAME, NOTHING, Verdicts, judge
from vision.games.sintra.table_scale import TableScale, survey
from vision.geometry.plane import Lens, project, rectangle, rigid

BEYOND = np.arange(22.0, 111.0, 8.0)  # millimetres past a strip's end space at which frames are looked for
FINE = np.arange(18.0, 115.0, 0.5)
BETWEEN_FRAMES = (19.0, 44.0)
STRAY_STRIPS = 4
PLAINLY_PLACED = 0.93
SMALLEST_MARKED = 40  # pixels across
USUAL_STRIP_STEP = 29.0  # millimetres, until the spaces themselves are found
USUAL_FRAMES = (42.0, 69.0)  # past the last space; only for marked corners, when no frame can be made out


@dataclass(frozen=True, eq=False)
class Probe:
    """Asks the network about any places on one board."""

    picture: Picture
    homography: Array  # millimetres from a strip's first space, to pixels
    white: Array

    def views(self, xs: Array, ys: Array) -> tuple[Array, Array]:
        places = np.stack(np.meshgrid(xs, ys, indexing="ij"), axis=-1).reshape(-1, 2)
        cut = patches.cut(self.picture, patches.windows_onto(self.homography, places))
        return shares_of_white(cut, self.white, np.eye(3)), places

    def ask(self, xs: Array, ys: Array) -> tuple[Verdicts, Array]:
        """The verdicts on a grid, column by column, and where each says that its space or frame really is."""
        views, places = self.views(xs, ys)
        verdicts = judge(views)
        return verdicts, places + verdicts.offset

    def moved(self, inner: Array) -> "Probe":
        return Probe(self.picture, self.homography @ inner, self.white)


def _probe(picture: Picture, homography: Array, spaces: Array) -> Probe:
    white = patches.white_of(patches.cut(picture, patches.windows_onto(homography, spaces)))
    return Probe(picture, homography, white)


def _printed(verdicts: Verdicts) -> Array:
    """How surely each patch shows a space or a frame."""
    sure: Array = (1 - verdicts.print[:, NOTHING]) * (1 - verdicts.covered)
    return sure


def _votes(levels: Array, weights: Array, where: Array) -> Array:
    votes: Array = np.exp(-0.5 * ((where[:, None] - levels) / 2) ** 2) @ weights
    return votes


def _frame_votes(probe: Probe, xs: Array, last_row: float) -> Array:
    """For each distance in FINE past the last space, the evidence of a row of frames there."""
    verdicts, found = probe.ask(xs, last_row + BEYOND)
    weights = _printed(verdicts) * (0.15 + 0.85 * verdicts.print[:, FRAME])
    return _votes(found[:, 1] - last_row, weights, FINE) / len(xs)


def _two_rows(votes: Array) -> tuple[float, float, float]:
    """The best pair of rows in these votes: its strength, and the distance of each."""
    apart = FINE - FINE[:, None]
    pairs = np.sqrt(np.outer(votes, votes)) * ((apart > BETWEEN_FRAMES[0]) & (apart < BETWEEN_FRAMES[1]))
    upper, lower = np.unravel_index(pairs.argmax(), pairs.shape)
    return float(pairs.max()), float(FINE[upper]), float(FINE[lower])


def assemble(picture: Picture, surveyed: TableScale, marked: bool = False) -> tuple[Measures, list[Probe]] | None:
    """The boards that these lattices belong to. Each probe's origin is the first space of the first strip.

    If a person `marked` them, they are boards whatever the network thinks.
    """
    cells, steps, maps, space = (
        [each.cells for each in surveyed.lattices],
        surveyed.steps,
        surveyed.maps,
        surveyed.space,
    )
    rows = np.arange(SPACES) * steps[1]
    probes, votes = [], []
    for homography, seen in zip(maps, cells, strict=True):
        strips = np.unique(seen[:, 0])
        everywhere = np.stack(np.meshgrid(np.arange(strips[-1] + 1) * steps[0], rows), axis=-1).reshape(-1, 2)
        probe = _probe(picture, homography, everywhere)
        ends = [probe, probe.moved(rigid(strips[-1] * steps[0], rows[-1], 180))]
        some = np.unique(np.round(np.linspace(0, strips[-1], 3))) * steps[0]
        probes.append(ends)
        votes.append([_frame_votes(end, some, rows[-1]) for end in ends])
    # Every palace is alike, so a clear view of one tells where to look on the others.
    strength, upper, lower = _two_rows(np.sum([max(pair, key=lambda end: _two_rows(end)[0]) for pair in votes], axis=0))
    if strength < 0.25:
        if not marked:
            return None
        upper, lower = USUAL_FRAMES
    levels = np.append(rows, rows[-1] + np.array([upper, lower]))
    at_frames = np.isin(FINE, (upper, lower))
    placed: list[tuple[Probe, Array, Array]] = []
    for ends, pair, seen in zip(probes, votes, cells, strict=True):
        probe = ends[int(pair[1][at_frames].sum() > pair[0][at_frames].sum())]
        _, probe, sure, found = _place(probe, int(seen[:, 0].max()), steps[0], levels)
        if any(_overlap(probe, other, steps[0]) for other, _, _ in placed):
            continue
        if marked or ((sure[:, :SPACES].mean(axis=1) > 0.6).sum() >= 3 and sure[:, SPACES:].mean() > 0.25):
            placed.append((probe, sure, found))
    return (
        _refined(picture, placed, space, Measures((steps[0], steps[1]), (levels[-2], levels[-1]))) if placed else None
    )


class PalacePose(NamedTuple):
    """A guess at where a board is."""

    worth: float  # 1 if every space and every frame is plainly there
    probe: Probe  # with its origin at the first space of the first strip
    sure: Array  # strips x levels: how surely each is printed there
    found: Array  # and where


def _eight_among(probe: Probe, last: int, spare: int, step: float, levels: Array) -> PalacePose:
    """Strips at either side may be clear, or gone; their windows are still there."""
    strips = np.arange(last + 1 - STRIPS - spare, STRIPS + spare)
    verdicts, found = probe.ask(strips * step, levels)
    sure, covered, frame = (
        values.reshape(len(strips), -1) for values in (_printed(verdicts), verdicts.covered, verdicts.print[:, FRAME])
    )
    fitting = np.where(np.arange(len(levels)) < SPACES, 1 - 0.5 * frame, 0.5 + 0.5 * frame)
    weights = np.append(np.full(SPACES, 0.3), (1, 1))
    worth = np.convolve((sure * fitting + 0.4 * covered) @ weights, np.ones(STRIPS), "valid") / STRIPS / weights.sum()
    start = int(worth.argmax())
    chosen, first = slice(start, start + STRIPS), strips[start] * step
    found = found.reshape(len(strips), -1, 2)[chosen] - (first, 0)
    return PalacePose(float(worth[start]), probe.moved(rigid(first, 0)), sure[chosen], found)


def _place(probe: Probe, last: int, step: float, levels: Array) -> PalacePose:
    """The lattice may have taken in a cloth's pattern, a neighbour's strips or a row of frames, and lie steps out."""
    best = _eight_among(probe, last, 1, step, levels)
    upside_down = rigid(last * step, levels[-1], 180)
    for move in (np.eye(3), rigid(0, -levels[1]), rigid(0, levels[1]), upside_down):
        if best.worth > PLAINLY_PLACED:
            break
        other = _eight_among(probe.moved(move), last, STRAY_STRIPS, step, levels)
        best = other if other.worth > best.worth + 0.02 else best
    return best


def _overlap(one: Probe, other: Probe, step: float) -> bool:
    middle = np.array([(STRIPS - 1) / 2, SPACES / 2]) * step
    apart = project(np.linalg.solve(other.homography, one.homography), middle)[0] - middle
    return bool(np.linalg.norm(apart) < STRIPS / 2 * step)


def _refined(
    picture: Picture, placed: Sequence[tuple[Probe, Array, Array]], space: Array, rough: Measures
) -> tuple[Measures, list[Probe]]:
    """Survey again from every space and frame that was seen, clear ones included."""
    probes = [probe for probe, _, _ in placed]
    sure, found = np.array([each[1] for each in placed]) > 0.8, np.array([each[2] for each in placed])
    if sure.sum(axis=(1, 2)).min() < 12 or sure[..., SPACES:].sum(axis=(0, 1)).min() < 2:
        return rough, probes
    frames = [float(np.median(found[:, :, row, 1][sure[:, :, row]])) / rough.steps[1] for row in (SPACES, SPACES + 1)]
    grid = np.stack(np.meshgrid(np.arange(STRIPS), [*range(SPACES), *frames], indexing="ij"), axis=-1)
    lattices = [
        StripLattice(probe.homography, grid[seen], project(probe.homography, at[seen]))
        for probe, at, seen in zip(probes, found, sure, strict=True)
    ]
    again = survey(picture.shape, lattices, space)
    steps, maps = again.steps, again.maps
    measures = Measures((steps[0], steps[1]), (frames[0] * steps[1], frames[1] * steps[1]))
    return measures, [Probe(picture, homography, probe.white) for homography, probe in zip(maps, probes, strict=True)]


def lattice_within(picture: Picture, corners: Array) -> StripLattice:
    """The likeliest five rows of eight spaces between marked corners, either way round. Needs no strong colour."""
    if abs(cv2.contourArea(corners.astype(np.float32))) < SMALLEST_MARKED**2 or not cv2.isContourConvex(
        corners.astype(np.float32)
    ):  # a slip of the finger
        low, high = corners.min(axis=0), corners.max(axis=0)
        corners = rectangle(*np.maximum(high - low, SMALLEST_MARKED)) + low
    unit = cv2.getPerspectiveTransform(rectangle(1, 1).astype(np.float32), corners.astype(np.float32))
    axes = np.linalg.solve(Lens.fit([], picture.shape[1], picture.shape[0]).matrix, unit)[:, :2]
    sides = np.linalg.norm(axes, axis=0)
    width = STRIPS * USUAL_STRIP_STEP
    xs = (np.arange(STRIPS) + 0.5) * USUAL_STRIP_STEP
    options = []
    for turn, ratio in ((np.eye(3), sides[1] / sides[0]), (rigid(1, 0, 90), sides[0] / sides[1])):
        height = width * float(np.clip(ratio, 0.5, 1.8))
        homography = unit @ turn @ np.diag([1 / width, 1 / height, 1])
        ys = np.arange(8, height - 4, 6.0)
        probe = _probe(picture, homography, np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
        verdicts, found = probe.ask(xs, ys)
        weights = verdicts.print[:, :FRAME].sum(axis=1) * (1 - verdicts.covered)
        where = np.arange(0, height + 180, 0.5)
        votes = _votes(found[:, 1], weights, where)
        firsts, pitches = np.meshgrid(np.arange(int(2 * height)), np.arange(38, 72))
        scores = np.sqrt(votes[firsts[..., None] + pitches[..., None] * np.arange(SPACES)]).sum(axis=-1)
        first, pitch = firsts.flat[scores.argmax()] / 2, pitches.flat[scores.argmax()] / 2
        to_pixels = homography @ np.array([[USUAL_STRIP_STEP, 0, xs[0]], [0, pitch, first], [0, 0, 1]])
        cells = np.stack(np.meshgrid(np.arange(STRIPS), np.arange(SPACES)), axis=-1).reshape(-1, 2)
        pixels, expected = project(to_pixels, cells), cells * (USUAL_STRIP_STEP, pitch) + (xs[0], first)
        agree = (np.abs(expected[:, None] - found).max(axis=2) < 7) * weights
        seen = agree.sum(axis=1) > 0.6
        pixels[seen] = project(homography, agree[seen] @ found / agree[seen].sum(axis=1, keepdims=True))
        # Along a strip colours repeat; across the strips they do not.
        kinds = agree @ verdicts.print[:, :FRAME] / (agree.sum(axis=1, keepdims=True) + 1e-3)
        runs = float((kinds[STRIPS:] * kinds[:-STRIPS]).sum())
        keep = seen if seen.sum() >= 16 else np.ones(len(cells), bool)
        cells = cells[keep]
        left = cells[:, 0].min()
        options.append((seen.sum() + runs, StripLattice(to_pixels @ rigid(left, 0), cells - (left, 0), pixels[keep])))
    return max(options, key=lambda option: option[0])[1]
