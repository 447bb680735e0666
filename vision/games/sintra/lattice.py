"""Strips among the spots: columns of five, side by side, each mostly of one colour."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.sintra import patches
from vision.games.sintra.colour_spots import Spots, find_spots, hue_gap
from vision.games.sintra.colours import shares_of_white
from vision.games.sintra.network import FRAME, judge
from vision.geometry.plane import Plane, project, rectangle, rigid

STRIPS, SPACES = 8, 5
SAME_HUE = 15.0  # degrees; orange and yellow, the nearest two, are about 30 apart
SNAP = 0.24  # how far a spot may lie from its place, in steps of the lattice. Strips are never quite in line
STRIPS_NEEDED = 3  # clear spaces and jokers give no spot, and late in a game several strips have gone
FILL = 0.2  # the least share of a strip that its spaces take up
PAST_THE_ENDS = ((-1, -2, -3), (5, 6, 7))  # a cloth's pattern goes on; a palace has only two rows
MOST_TRIES = 45
TRIES_A_BOARD = 4
PATCH_STEPS = (1.03, 1.18)  # about what a patch spans, in steps of the lattice
FLAT_SCALE = 0.8  # pixels a millimetre
TABLE_REACH = 1000.0  # millimetres from one board to the furthest of the others


@dataclass(frozen=True, eq=False)
class StripLattice:
    """Part of a board's spaces. Which end is the top, and which strip the first, are not known yet."""

    homography: Array  # (strip, space) to pixels, not mirrored
    cells: Array  # n x 2: the (strip, space) of each spot; spaces run from 0 to 4 and strips from 0
    pixels: Array  # n x 2: where each was seen

    def holds(self, pixels: Array) -> Array:
        """Which of these pixels may be on its strips."""
        place = project(np.linalg.inv(self.homography), pixels)
        spare = min(STRIPS - 1 - self.cells[:, 0].max(), 1)
        return np.asarray(((place > (-0.6 - spare, -0.6)) & (place < (STRIPS - 0.4, SPACES - 0.4))).all(axis=1))


def find_lattices(picture: Picture, spots: Spots, steps: Array | None = None) -> list[StripLattice]:
    """`steps` are those between strips and between spaces, if the spots are from a flat view and they are known."""
    candidates: list[StripLattice] = []
    tried = np.zeros(len(spots))  # a board gets a few tries, as one may start askew and find only part of it
    tries = 0
    for middle, along, across in _seeds(spots) if steps is None else _seeds_of_size(spots, steps):
        if tried[middle] >= TRIES_A_BOARD:
            continue
        if (tries := tries + 1) > MOST_TRIES:
            break
        ratio = spots.size / spots.size[middle]
        near = np.linalg.norm(spots.at - spots.at[middle], axis=1) < 9 * np.linalg.norm(across) + 1
        pool = np.flatnonzero(near & (ratio > 0.6) & (ratio < 1.6))
        cells, members = _grow(spots.at[pool], spots.at[middle], along, across, rigidly=steps is not None)
        members = pool[members]
        lattice = _board_within(spots, cells, members, STRIPS_NEEDED - (steps is not None))
        complete = lattice is not None and len(lattice.cells) >= max(26, 0.85 * len(members))
        tried[members] += TRIES_A_BOARD if complete or len(members) > 60 else 1
        candidates += [lattice] if lattice else []
    lattices: list[StripLattice] = []
    for lattice in sorted(candidates, key=lambda each: -len(each.cells)):
        if not any(better.holds(lattice.pixels).sum() > 1 for better in lattices):
            lattices += _confirmed(picture, lattice)
    return lattices


def _confirmed(picture: Picture, lattice: StripLattice) -> list[StripLattice]:
    """The lattice if the network too sees strips there, moved by a space if an end row had no spots to show it."""
    strips = np.argsort(-np.bincount(lattice.cells[:, 0]), kind="stable")[:3]
    ends = np.bincount(lattice.cells[:, 1], minlength=SPACES)[[0, -1]]
    rows = np.arange(SPACES) if ends.min() >= 3 else np.arange(-1, SPACES + 1)
    cells = np.stack(np.meshgrid(strips, rows), axis=-1).reshape(-1, 2)
    cut = patches.cut(picture, patches.windows_onto(lattice.homography, cells, PATCH_STEPS))
    prints = judge(shares_of_white(cut, patches.white_of(cut), np.eye(3))).print
    printed = prints[:, :FRAME].sum(axis=1) + 0.75 * prints[:, FRAME]  # a space on its own can pass for a frame
    spaces = np.convolve(printed.reshape(len(rows), -1).mean(axis=1), np.ones(SPACES), "valid")
    if spaces.max() < 0.55 * SPACES:
        return []
    first = rows[spaces.argmax()]
    kept = (lattice.cells[:, 1] >= first) & (lattice.cells[:, 1] < first + SPACES)
    corner = np.array([lattice.cells[kept, 0].min(), first])
    return [StripLattice(lattice.homography @ rigid(*corner), lattice.cells[kept] - corner, lattice.pixels[kept])]


def _seeds(spots: Spots) -> list[tuple[int, Array, Array]]:
    """Three spots of one hue in a row, with another beside them: (the middle one, a step along, one across)."""
    if len(spots) < 4 * STRIPS_NEEDED:
        return []
    at = (spots.at @ [1, 1j]).astype(np.complex64)
    apart = np.abs(at[:, None] - at)
    unlike = np.abs(np.log(spots.size, dtype=np.float32)[:, None] - np.log(spots.size, dtype=np.float32)) > 0.35
    apart[unlike | (apart == 0)] = np.inf
    near = np.argpartition(apart, 10, axis=1)[:, :10]
    length = np.take_along_axis(apart, near, axis=1)
    step = at[near] - at[:, None]
    same = hue_gap(spots.hue[near], spots.hue[:, None]) < SAME_HUE
    runs = same & (length > 0.85 * spots.size[:, None]) & (length < 2.4 * spots.size[:, None])
    opposite = np.abs(step[:, :, None] + step[:, None, :]) < 0.2 * length[:, :, None]
    middle, one, other = np.nonzero(np.triu(opposite & runs[:, :, None] & runs[:, None, :]))
    along = (step[middle, one] - step[middle, other]) / 2

    beside = step[middle] / along[:, None]  # the real part runs along the strip
    paired = (np.abs(np.abs(beside[:, :, None].real - beside[:, None, :].real) - 1) < 0.2) & (
        np.abs(beside[:, :, None].imag - beside[:, None, :].imag) < 0.2
    )
    fits = np.isfinite(length[middle]) & (np.abs(beside.real) < 0.6)
    fits &= (np.abs(beside.imag) > 0.55) & (np.abs(beside.imag) < 3.2)
    cost = np.where(fits, np.abs(beside) + 0.3 * ~paired.any(axis=2) + 0.3 * same[middle], np.inf)
    # Diagonals are longer than a strip's own step, and a tablecloth's spots are all of one hue.
    cost += (np.abs(along) / length[middle].min(axis=1) + 2 * (same[middle].mean(axis=1) > 0.75))[:, None]
    seeds = []
    for index in np.argsort(cost.min(axis=1))[: int(fits.any(axis=1).sum())]:
        side = beside[index, cost[index].argmin()]
        side /= 2 if abs(side.imag) > 2 else 1  # the strip between is clear, or gone
        u, v = along[index], along[index] * side * -np.sign(side.imag)
        seeds.append((int(middle[index]), np.array([u.real, u.imag]), np.array([v.real, v.imag])))
    return seeds


def _seeds_of_size(spots: Spots, steps: Array) -> list[tuple[int, Array, Array]]:
    """Spots of one hue, two to four spaces apart, with another between them."""
    at = (spots.at @ [1, 1j]).astype(np.complex64) / steps[1]
    spaces = np.abs(at[:, None] - at)
    same = hue_gap(spots.hue[:, None], spots.hue) < SAME_HUE
    whole = same & (np.abs(spaces - np.round(spaces)) < 0.15)
    next_to = whole & (np.round(spaces) == 1)
    one, other = np.nonzero(whole & (spaces > 1.5) & (spaces < 4.5) & next_to.any(axis=1)[:, None])
    one, other = one[:2000], other[:2000]
    along = (at[other] - at[one]) / spaces[one, other]
    between = np.abs((at[one] + along)[:, None] - at).min(axis=1, initial=1) < 0.15
    order = [index for index in np.argsort(-spaces[one, other]) if between[index]]
    return [
        (int(one[index]), np.array([u.real, u.imag]) * steps[1], np.array([u.imag, -u.real]) * steps[0])
        for index, u in zip(order, along[order], strict=True)
    ]


def _grow(points: Array, origin: Array, along: Array, across: Array, rigidly: bool) -> tuple[Array, Array]:
    """The points that lie on the lattice through `origin`, and their whole-number places in it."""
    to_lattice = np.linalg.inv(np.vstack([np.column_stack([across, along, origin]), [0, 0, 1]]))
    for reach in (1, 2, 3, 5, 7, 7):
        place = project(to_lattice, points)
        cells = np.round(place)
        on = (np.abs(place - cells) < SNAP).all(axis=1) & (np.abs(cells) <= (reach, min(reach + 1, 6))).all(axis=1)
        if on.sum() >= (9 if rigidly else 5) and np.ptp(cells[on], axis=0).min() >= 1:
            to_lattice = _fit(points[on], cells[on])
        elif reach >= 3 and not rigidly:
            break
    return cells[on].astype(int), np.flatnonzero(on)


def _fit(source: Array, target: Array) -> Array:
    """From pixels to places in a lattice; with perspective only if there are enough strips to show it."""
    if (np.unique(target[:, 0], return_counts=True)[1] >= 3).sum() >= 4:
        homography: Array | None = cv2.findHomography(source.astype(float), target.astype(float))[0]
        if homography is not None:
            return homography
    affine = np.linalg.lstsq(np.column_stack([source, np.ones(len(source))]), target, rcond=None)[0]
    return np.vstack([affine.T, [0, 0, 1]])


def _board_within(spots: Spots, cells: Array, members: Array, strips: int) -> StripLattice | None:
    """The fullest eight by five of a lattice, if it looks like strips. The first step across may have been askew."""
    if len(members) < 4 * strips:
        return None
    best = (0.0, cells)
    for shear in (0, 1, -1):
        placed = cells + np.outer(cells[:, 0], (0, shear))
        placed -= placed.min(axis=0)
        grid = np.zeros(placed.max(axis=0) + np.array([STRIPS, SPACES]), np.float32)
        grid[tuple(placed.T)] = 1
        counts = cv2.boxFilter(
            grid, -1, (SPACES, STRIPS), anchor=(0, 0), normalize=False, borderType=cv2.BORDER_CONSTANT
        )
        if counts.max() > best[0]:
            best = (float(counts.max()), placed - np.unravel_index(counts.argmax(), counts.shape))
    count, placed = best
    beside = (placed[:, 0] >= 0) & (placed[:, 0] < STRIPS)
    inside = beside & (placed[:, 1] >= 0) & (placed[:, 1] < SPACES)
    beyond = beside & np.isin(placed[:, 1], (-1, SPACES))
    runs_on = any(min((beside & (placed[:, 1] == row)).sum() for row in rows) > count / 10 for rows in PAST_THE_ENDS)
    if count < 4 * strips or beyond.sum() > 0.25 * count or runs_on:
        return None
    cells, members = placed[inside] - (placed[inside, 0].min(), 0), members[inside]
    if not _striped(cells, spots.hue[members], strips):
        return None
    pixels = spots.at[members]
    to_lattice = _fit(pixels, cells)
    corner = project(to_lattice, pixels.mean(axis=0) + np.median(spots.size[members]) * np.eye(3, 2))
    if abs(np.linalg.det(corner[:2] - corner[2])) < FILL:
        return None
    return StripLattice(np.linalg.inv(to_lattice), cells, pixels)


def _striped(cells: Array, hues: Array, strips: int) -> bool:
    """On every face without jokers three or more spaces share a colour. A classic wall has no two alike in a line."""
    alike = hue_gap(hues[:, None], hues) < SAME_HUE
    together = cells[:, :1] == cells[:, 0]
    in_run = (alike & together).sum(axis=1) >= 3
    varied = (alike & ~together).sum() < 0.65 * (~together).sum()
    return bool(in_run.mean() > 0.14 * strips and len(set(cells[in_run, 0])) >= strips - 1 and varied)


def more_lattices(picture: Picture, table: Plane, steps: Array, known: Sequence[StripLattice]) -> list[StripLattice]:
    """Once one board has given the table's plane, a flattened view shows far, slanted and half-empty ones too."""
    border = np.linspace(0, 1, 12)[:, None, None] * (rectangle(*picture.shape[1::-1]) - known[0].pixels[0])
    rays = (
        np.column_stack([(border + known[0].pixels[0]).reshape(-1, 2), np.ones(48)]) @ np.linalg.inv(table.homography).T
    )
    ground = rays[rays[:, 2] * rays[0, 2] > 0]  # the rest is above the horizon
    ground = (ground[:, :2] / ground[:, 2:]).clip(-TABLE_REACH, TABLE_REACH)
    low, high = ground.min(axis=0), ground.max(axis=0)
    view = table.flatten(picture, tuple(low), tuple(high - low), FLAT_SCALE)
    spots = find_spots(view, whole=True)
    pixels = table.pixels(spots.at / FLAT_SCALE + low)
    free = np.abs(np.log(spots.size / FLAT_SCALE / (0.72 * steps[1]))) < 0.45
    for lattice in known:
        free &= ~lattice.holds(pixels)
    to_pixels = table.homography @ rigid(low[0], low[1], scale=1 / FLAT_SCALE)
    found = find_lattices(view, Spots(spots.at[free], spots.size[free], spots.hue[free]), steps * FLAT_SCALE)
    return [StripLattice(to_pixels @ each.homography, each.cells, project(to_pixels, each.pixels)) for each in found]
