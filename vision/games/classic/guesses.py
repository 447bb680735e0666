"""Each way in which a feature seen in a picture could be part of a board, mirrored or not."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.classic import measures as m
from vision.games.classic import track
from vision.games.classic.lattices import Lattice, parallelograms
from vision.geometry.plane import project

FLOOR_CELL = (m.FLOOR_Y - 0.5, 27.0)  # the middle and height of a floor space's pale print, in millimetres
MOST_REDS = 80
ON_GRID, NEAR_BEST = (
    0.75,
    0.2,
)  # shares of a lattice's cells: that must lie on a feature, and by which a guess may trail
ROW_ERROR, ORANGE_ERROR, RED_ERROR = 3.0, 4.0, 4.5  # millimetres by which each kind of guess may be out
NEXT_RED, SAME_SIZE = (1.25, 2.8), 0.5  # between two red squares, in their own sides; a logarithm
LEAST_REDNESS = 6  # levels of `track.logarithm`. Red print has 15 under glare and 50 without
_TURNS = [np.array([[a, 0], [0, b]])[::swap] for swap in (1, -1) for a in (1, -1) for b in (1, -1)]
_REDS = np.array([m.cell("wall", r, c) for r in range(5) for c in range(5) if m.printed_colour(r, c) == "red"])
_PITCH = m.WALL_X[1] - m.WALL_X[0]


@dataclass(frozen=True, eq=False)
class Guesses:
    """Homographies from a board's millimetres to pixels. Each is trusted only where its feature was seen."""

    homographies: Array  # n x 3 x 3
    seen: Array  # n x points x 2 pixels
    error: float  # millimetres, there


@dataclass(frozen=True)
class _Grid:
    xs: tuple[float, ...]
    ys: tuple[float, ...]
    staircase: bool = False


_TRACK, _WALL, _LINES = _Grid(m.TRACK_X, m.TRACK_Y), _Grid(m.WALL_X, m.ROW_Y), _Grid(m.LINE_X, m.ROW_Y, True)
_FLOOR = _Grid(m.FLOOR_X, FLOOR_CELL[:1])


@cache
def _steps(grid: _Grid) -> tuple[Array, Array]:
    """Which steps from its first cell hold a cell, and the map from millimetres to steps."""
    cells = np.ones((len(grid.xs), len(grid.ys)), np.float32)
    x, y = np.ptp(grid.xs) / (len(grid.xs) - 1), np.ptp(grid.ys) / (len(grid.ys) - 1) if grid.ys[1:] else FLOOR_CELL[1]
    to_steps = np.array([[1 / x, 0, -grid.xs[0] / x], [0, 1 / y, -grid.ys[0] / y], [0, 0, 1]])
    return np.tril(cells)[:, ::-1].copy() if grid.staircase else cells, to_steps


def from_lattice(lattice: Lattice) -> Guesses:
    """Every turn and shift that puts most of a lattice on the track, the lines, the wall or the floor."""
    grids = (_FLOOR,) if lattice.is_row else (_TRACK, _LINES, _WALL) if lattice.pale else (_WALL,)
    found = [np.zeros((0, 3, 3))]
    for turn in _TURNS[: 4 if lattice.is_row else 8]:
        nodes = (lattice.nodes @ turn.T).astype(int)
        low = nodes.min(axis=0)
        mask = np.zeros(np.ptp(nodes, axis=0) + 1, np.float32)
        mask[tuple((nodes - low).T)] = 1
        for grid in grids:
            cells, to_steps = _steps(grid)
            if (np.array(mask.shape) > np.add(cells.shape, 2)).any():
                continue
            hits = cv2.filter2D(np.pad(cells, 2), -1, mask, anchor=(0, 0), borderType=cv2.BORDER_CONSTANT)
            shifts = np.argwhere(hits > max(ON_GRID * len(nodes), hits.max() - NEAR_BEST * len(nodes)) - 0.1) - 2 - low
            back = np.tile(np.eye(3), (len(shifts), 1, 1))
            back[:, :2, :2], back[:, :2, 2] = turn.T, -shifts @ turn
            found.append(lattice.homography @ back @ to_steps)
    homographies = np.concatenate(found)
    seen = project(lattice.homography, lattice.nodes)
    if lattice.is_row:  # a row's height is known roughly, from its cells' shapes
        seen = project(lattice.homography, np.vstack([lattice.nodes + np.array([0, side]) for side in (-0.5, 0.5)]))
    error = ROW_ERROR if lattice.is_row else 0.8 + 6 / len(lattice.nodes)  # a few cells may be tiles' tops, which lean
    return Guesses(homographies, np.broadcast_to(seen, (len(homographies), *seen.shape)), error)


def lookalikes(homography: Array) -> Array:
    """The poses that a board's own repeats and symmetries could pass off as this one (n x 3 x 3)."""
    alike: Array = homography @ _lookalikes()
    return alike


@cache
def _lookalikes() -> Array:
    moves = []
    for grid, reach in ((_TRACK, (15, 2)), (_WALL, (2, 2)), (_LINES, (2, 2)), (_FLOOR, (3, 0))):
        cells, to_steps = _steps(grid)
        shifts = np.mgrid[-reach[0] : reach[0] + 1, -reach[1] : reach[1] + 1].reshape(2, -1).T
        for turn in _TURNS[: 8 if len(cells) == len(cells.T) else 4]:
            middle = (np.array(cells.shape) - 1) / 2
            move = np.tile(np.eye(3), (len(shifts), 1, 1))
            move[:, :2, :2], move[:, :2, 2] = turn, middle - turn @ middle + shifts
            moves.append(np.linalg.inv(to_steps) @ move @ to_steps)
    return np.concatenate(moves)


def from_orange(picture: Picture) -> Guesses:
    """From pairs of the track's orange columns. They show even where its lines are too fine to."""
    plain = track.guesses(track.orange_columns(picture))
    mirror = np.array([[-1, 0, track.COLUMN_X[0] + track.COLUMN_X[-1]], [0, 1, 0], [0, 0, 1]])
    homographies = np.concatenate([plain, plain @ mirror])
    seen = np.column_stack([track.SQUARES[[0, 4, -5, -1]], np.ones(4)]) @ homographies.swapaxes(1, 2)
    return Guesses(homographies, seen[..., :2], ORANGE_ERROR)


def from_reds(picture: Picture) -> Guesses:
    """From the coloured wall's diagonals: two red squares corner to corner, whether printed or tiled."""
    middles, shapes = _red_squares(picture)
    steps = (middles - middles[:, None]) @ np.linalg.inv(shapes)  # in each square's own sides
    sizes, apart = np.sqrt(np.linalg.det(shapes)), np.linalg.norm(steps, axis=2)
    near = (apart > NEXT_RED[0]) & (apart < NEXT_RED[1]) & (np.abs(np.log(sizes / sizes[:, None])) < SAME_SIZE)
    first, second = np.nonzero(near & near.T)
    shape, along = (shapes[first] + shapes[second]) / 2, middles[second] - middles[first]
    across = shape @ (np.array([[0, -1], [1, 0]]) @ np.linalg.solve(shape, along[..., None]))
    found = []
    for side in (1, -1):
        axes = np.concatenate([along[..., None] - side * across, along[..., None] + side * across], 2) / (2 * _PITCH)
        for start in _REDS[[0, 1, 3]]:
            affine = np.tile(np.eye(3), (len(first), 1, 1))
            affine[:, :2, :2], affine[:, :2, 2] = axes, middles[first] - axes @ start
            found.append(_snapped(affine, middles))
    homographies = np.concatenate(found)
    seen = np.column_stack([_REDS, np.ones(5)]) @ homographies.swapaxes(1, 2)
    return Guesses(homographies, seen[..., :2], RED_ERROR)


def _snapped(affine: Array, middles: Array) -> Array:
    """Guesses pulled onto any other red squares that are near where they put them."""
    if not len(affine):
        return affine
    flat = (middles - affine[:, None, :2, 2]) @ np.linalg.inv(affine[:, :2, :2]).swapaxes(1, 2)
    misses = flat[:, None] - _REDS[:, None]
    misses = np.take_along_axis(misses, (misses**2).sum(axis=3).argmin(axis=2)[..., None, None], 2)[:, :, 0]
    hits = np.linalg.norm(misses, axis=2) < 0.9 * _PITCH
    centred = np.array([[1, 0, -m.WALL_X[2]], [0, 1, -m.ROW_Y[2]], [0, 0, 1]])
    terms = hits[..., None] * (np.column_stack([_REDS, np.ones(5)]) @ centred.T)
    across = terms.swapaxes(1, 2)
    change = np.linalg.solve(across @ terms + np.diag([60, 60, 0.01]), across @ misses).swapaxes(1, 2) @ centred
    snapped: Array = affine + affine[:, :, :2] @ change
    return snapped


def _red_squares(picture: Picture) -> tuple[Array, Array]:
    """Red is where red leads green by more than green leads blue. That leaves out yellow tiles, wood and warm light."""
    blue, green, red = map(track.logarithm, cv2.split(cv2.blur(picture, (2, 2), anchor=(0, 0))))
    redness = cv2.subtract(cv2.subtract(red, green), cv2.subtract(green, blue))
    window = np.ones((9, 9), np.uint8)
    usual = int(np.median(redness[::5, ::5]))
    limit = cv2.max(cv2.convertScaleAbs(cv2.dilate(redness, window), alpha=0.5, beta=usual / 2), usual + LEAST_REDNESS)
    mask = cv2.erode(cv2.compare(redness, limit, cv2.CMP_GT), window[:3, :3])  # parts those that touch at a corner
    mask[[0, -1]] = mask[:, [0, -1]] = 0
    middles, shapes = parallelograms(cv2.bitwise_not(mask))
    return middles[:MOST_REDS], shapes[:MOST_REDS]
