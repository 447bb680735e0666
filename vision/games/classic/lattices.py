"""Lattices of like cells in a picture, at any scale and in any light: a score track, a wall, sockets or a floor."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.classic.track import logarithm
from vision.geometry.plane import project

LINE_WIDTH = 5  # pixels; a line between cells is thinner than this
BOLD_LINE, FAINT_LINE, BLUE_PRINT = 8, 4, 24  # levels of `logarithm` by which each stands out: 14%, 7% and 50%
AREAS = (10.0, 1100.0)  # pixels, of a cell. A larger one is found in the next smaller picture
SOLID = 0.76  # the share of its hull that a cell fills, cracks and numbers apart
RIM = 1.8  # pixels by which a cell is wider than the outline through its own outermost pixels
MOST_CELLS = 1000
MOST_SEEDS = 16  # in one picture
NEIGHBOURS = 8
LEAST_CELLS = 4
MOST_SCATTER = 0.06  # steps, of cells about their nodes. Print has under 0.04, and the grain of wood about 0.1
OVER_NOISE, LINE_CUT = 1.5, 0.3  # a line must reach so many times the usual ridge, and this share of its own height
LEAST_FILL = 0.3  # of a cell's upright box
SAME_SIZE, SAME_SIZE_AFAR = 0.3, 0.4  # logarithms: between cells side by side, and anywhere in one lattice
NEXT_CELL = (0.9, 1.42)  # how far a cell's neighbour is, in the cell's own sides
OPPOSITE, RIGHT_ANGLE = 0.2, 0.22  # the most by which the steps to two neighbours may miss being so
ROW_SUPPORT, GRID_SUPPORT = 1.9, 2.5  # see `_axes`
ON_NODE = 0.2  # steps


@dataclass(frozen=True, eq=False)
class Lattice:
    homography: Array  # from steps along its two axes, to pixels
    nodes: Array  # n x 2: the steps at which cells were seen
    pale: bool  # its cells are paler than the lines between them

    @property
    def is_row(self) -> bool:
        """It has one row. Its second axis is then as long as its cells are."""
        return not self.nodes[:, 1].any()


def thin_lines(shade: Picture, dark: bool, faintest: int) -> Picture:
    """A mask of the dark, or pale, lines that stand out by at least `faintest` levels and by more than the noise."""
    window = np.ones((LINE_WIDTH, LINE_WIDTH), np.uint8)
    ridges = cv2.morphologyEx(shade, cv2.MORPH_BLACKHAT if dark else cv2.MORPH_TOPHAT, window)
    faintest = max(faintest, int(OVER_NOISE * np.median(ridges[::7, ::7])))
    # Cut each line at part of its own height, so that bold lines stay thin and faint ones still count.
    part = cv2.convertScaleAbs(cv2.dilate(ridges, window), alpha=LINE_CUT)
    return cv2.compare(ridges, cv2.max(part, faintest), cv2.CMP_GE)


def meshes(picture: Picture, fine: bool) -> Iterator[tuple[Picture, bool]]:
    """Masks of what lies between a board's cells, each with whether those cells are the paler.

    If `fine`, only the track's mesh is given: the other cells are twice the size, and show in a smaller picture.
    """
    red, window = logarithm(cv2.extractChannel(picture, 2)), np.ones((LINE_WIDTH, LINE_WIDTH), np.uint8)
    if fine:
        yield thin_lines(red, True, BOLD_LINE), True
        return
    blue_print = cv2.threshold(cv2.subtract(cv2.dilate(red, window), red), BLUE_PRINT, 255, cv2.THRESH_BINARY)[1]
    yield cv2.bitwise_or(thin_lines(red, True, BOLD_LINE), blue_print), True  # the track and the floor
    blue = logarithm(cv2.GaussianBlur(cv2.extractChannel(picture, 0), (3, 3), 0.6))
    yield cv2.dilate(thin_lines(blue, True, FAINT_LINE), window[:2, :2]), True  # the sockets' broken ochre outlines
    yield thin_lines(cv2.addWeighted(blue, 0.5, red, 0.5, 0), False, FAINT_LINE), False  # the wall's mortar


def lattices_in(picture: Picture, fine: bool) -> Iterator[Lattice]:
    for mesh, pale in meshes(picture, fine):
        yield from _lattices_of(*parallelograms(mesh), pale)


def parallelograms(mesh: Picture) -> tuple[Array, Array]:
    """The four-sided holes in a mask: their middles, and the symmetric 2 x 2 maps from a unit square onto each."""
    _, holes, measured, _ = cv2.connectedComponentsWithStats(cv2.bitwise_not(mesh), connectivity=4)
    width, height, pixels = measured[:, 2:].T
    likely = (pixels > AREAS[0]) & (pixels < AREAS[1]) & (pixels > LEAST_FILL * width * height)
    likely[0] = False
    rows = []
    for label in np.flatnonzero(likely)[np.argsort(-pixels[likely], kind="stable")][:MOST_CELLS].tolist():
        left, top, across, down, _ = measured[label].tolist()
        own = (holes[top : top + down, left : left + across] == label).view(np.uint8)
        outline = cv2.findContours(own, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(left, top))[0][0]
        each = cv2.moments(cv2.convexHull(outline))
        if cv2.contourArea(outline) > SOLID * each["m00"]:
            rows.append([each[name] for name in ("m00", "m10", "m01", "mu20", "mu11", "mu11", "mu02")])
    table = np.array(rows).reshape(-1, 7)
    area, middles = table[:, 0], table[:, 1:3] / table[:, :1]
    spread = 12 * table[:, 3:].reshape(-1, 2, 2) / area[:, None, None]
    size = np.sqrt(np.abs(np.linalg.det(spread)))
    trace = spread[:, 0, 0] + spread[:, 1, 1]
    kept = np.flatnonzero(trace < 5.5 * size)  # no more than five times as long as it is wide
    roots = (spread + size[:, None, None] * np.eye(2)) / np.sqrt(trace + 2 * size)[:, None, None]
    return middles[kept], roots[kept] + RIM * np.eye(2)


def _lattices_of(middles: Array, shapes: Array, pale: bool) -> Iterator[Lattice]:
    """Lattices among these cells, those with the best-surrounded cells first."""
    if len(middles) < LEAST_CELLS:
        return
    sizes = np.sqrt(np.linalg.det(shapes))
    axes, support = _axes(middles, shapes, sizes)
    free = np.ones(len(middles), bool)
    for _ in range(MOST_SEEDS):
        seed = int((support * free).argmax())
        if support[seed] * free[seed] < ROW_SUPPORT:
            return
        start = np.vstack([np.column_stack([axes[seed], middles[seed]]), (0, 0, 1)])
        alike = np.flatnonzero(np.abs(np.log(sizes / sizes[seed])) < SAME_SIZE_AFAR)
        homography, nodes, members = _grow(start, middles[alike], row=support[seed] < GRID_SUPPORT)
        free[seed] = free[alike[members]] = False
        misses = project(np.linalg.inv(homography), middles[alike[members]]) - nodes
        if len(nodes) >= LEAST_CELLS and np.sqrt((misses**2).sum() / (2 * len(nodes) - 6)) < MOST_SCATTER:
            yield Lattice(homography, nodes, pale)


def _axes(middles: Array, shapes: Array, sizes: Array) -> tuple[Array, Array]:
    """For each cell, the steps to the cells beside it (as columns), and how well its neighbours bear them out.

    The support is 2 for the middle of a row, and over 2.5 where there is a second axis.
    """
    points, count = middles.astype(np.float32), len(middles)
    _, nearest = cv2.batchDistance(points, points, cv2.CV_32F, normType=cv2.NORM_L2SQR, K=min(NEIGHBOURS + 1, count))
    near = nearest[:, 1:].astype(int)
    # In a cell's own frame it is a unit square, and those beside it lie a little over 1 away, at right angles.
    flat = (middles[near] - middles[:, None]) @ np.linalg.inv(shapes)
    steps = flat[..., 0] + 1j * flat[..., 1]
    alike = np.abs(np.log(sizes[near] / sizes[:, None])) < SAME_SIZE
    beside = alike & (np.abs(steps) > NEXT_CELL[0]) & (np.abs(steps) < NEXT_CELL[1])
    turns = steps[:, None] / np.where(beside, steps, 1)[:, :, None]
    both = beside[:, :, None] & beside[:, None]
    opposite = (both & (np.abs(turns + 1) < OPPOSITE)).any(axis=2)
    square = both & (np.abs(turns.real) < RIGHT_ANGLE) & (np.abs(np.log(np.abs(turns) + 1e-9)) < SAME_SIZE)
    support = beside * (1 + opposite + 1.6 * square.any(axis=2) + 0.5 * square.sum(axis=2)) - 0.2 * np.abs(steps) + 0.3
    rows = np.arange(count)
    first = support.argmax(axis=1)
    across = square[rows, first]
    one = steps[rows, first]
    other = np.where(across.any(axis=1), steps[rows, across.argmax(axis=1)], 1j * one / (np.abs(one) + 1e-9))
    pair = np.column_stack([one, other])
    return shapes @ np.stack([pair.real, pair.imag], axis=1), support[rows, first].round(1)


def _grow(homography: Array, middles: Array, row: bool) -> tuple[Array, Array, Array]:
    """Gather the cells that lie on a lattice, further and further out: its homography, their nodes and indices."""
    nodes, members = np.zeros((1, 2)), np.zeros(0, int)
    for _ in range(5):
        flat = project(np.linalg.inv(homography), middles)
        whole = flat.round()
        near = (whole >= nodes.min(axis=0) - 2).all(axis=1) & (whole <= nodes.max(axis=0) + 2).all(axis=1)
        found = np.flatnonzero(near & (np.abs(flat - whole).max(axis=1) < ON_NODE) & ~(row & (whole[:, 1] != 0)))
        if len(found) <= max(len(members), 2):
            break
        nodes, members = whole[found], found
        homography = _refit(homography, nodes, flat[found])
    return homography, nodes, members


def _refit(homography: Array, nodes: Array, seen: Array) -> Array:
    """Least squares, with what the nodes cannot tell left as it was."""
    (x, y), one, none = nodes.T, np.ones(len(nodes)), np.zeros(len(nodes))
    across = np.column_stack([x, y, one, none, none, none, -x * seen[:, 0], -y * seen[:, 0]])
    down = np.column_stack([none, none, none, x, y, one, -x * seen[:, 1], -y * seen[:, 1]])
    terms = np.vstack([across, down])
    held = np.diag([0.01] * 6 + [12.0] * 2)  # a node is 0.05 of a step out, and perspective is 1.5% a step
    change = np.linalg.solve(terms.T @ terms + held, terms.T @ (seen - nodes).T.ravel())
    refitted: Array = homography @ (np.eye(3) + np.append(change, 0).reshape(3, 3))
    return refitted
