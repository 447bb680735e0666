"""Finding the factories and the centre's mat by their rims: a dark ring between two white ones, of a known size."""

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.geometry import Plane, project
from vision.layout import Disc
from vision.nine_row import measures as m
from vision.nine_row.colours import ring, sample

SCALE = 0.5  # pixels a millimetre in the search
DARK = (m.RIM[0] + m.RIM[1]) / 2  # from the edge to the middle of the dark ring
WHITE_RING = (m.RIM[1] + m.RIM[2]) / 2 - DARK  # from there inwards to the middle of the white one
LEAST_SHARE = 0.45  # of a rim that must show; pieces and fingers may hide the rest
CANDIDATES = 14
_RAYS = ring(48)
_STEP = 0.75
_DEPTHS = np.arange(-20, 14) * _STEP


def find_discs(picture: Picture, table: Plane, corner: Point, size: Point) -> list[Disc]:
    border = m.MAT_RADIUS + 6
    start = np.array(corner) - border
    flat = table.flatten(picture, (start[0], start[1]), (size[0] + 2 * border, size[1] + 2 * border), SCALE)
    grey = cv2.cvtColor(flat, cv2.COLOR_BGR2GRAY)
    filled = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    lines = cv2.resize((filled - grey) / (filled + np.float32(10)), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    discs: list[tuple[float, Disc]] = []
    for radius in (m.FACTORY_RADIUS, m.MAT_RADIUS):
        for spot in _rings(lines, (radius - DARK) * SCALE / 2):
            share, centre = _fit(picture, table, start + (2 * spot + 0.5) / SCALE, radius - DARK)
            if share >= LEAST_SHARE and (centre >= corner).all() and (centre <= np.add(corner, size)).all():
                discs.append((share, Disc((float(centre[0]), float(centre[1])), radius, radius == m.MAT_RADIUS)))
    kept: list[Disc] = []
    for _, disc in sorted(discs, key=lambda found: -found[0]):
        apart = (np.hypot(*np.subtract(disc.centre, other.centre)) / (disc.radius + other.radius) for other in kept)
        if min(apart, default=1.0) > 0.7:
            kept.append(disc)
    return kept


def _rings(lines: Array, radius: float) -> Array:
    """The middles of the likeliest dark rings of this radius, in pixels."""
    steps = np.arange(-int(radius) - 4, int(radius) + 5)
    off = np.hypot(*np.meshgrid(steps, steps)) - radius
    on, around = np.exp(-((off / (0.6 + 0.03 * radius)) ** 2)), np.exp(-((off / 3.0) ** 2))
    votes = cv2.filter2D(lines, cv2.CV_32F, on / on.sum() - around / around.sum())
    rows, columns = np.nonzero((votes >= cv2.dilate(votes, np.ones((9, 9), np.uint8))) & (votes > 0.012))
    best = np.argsort(-votes[rows, columns])[:CANDIDATES]
    return np.stack([columns[best], rows[best]], axis=1)


def _fit(picture: Picture, table: Plane, centre: Array, radius: float) -> tuple[float, Array]:
    """How much of a rim shows round about here, and its true middle."""
    share = 0.0
    for _ in range(2):
        spots = centre + _RAYS[:, None] * (radius + _DEPTHS)[:, None]
        levels = sample(picture, project(table.homography, spots).reshape(spots.shape))[..., 1:].mean(axis=2)
        near, far = round(WHITE_RING / _STEP), round(2 * WHITE_RING / _STEP)
        ground, white = levels[:, : -far - near], levels[:, far - near : -2 * near]
        dark, outer = levels[:, far:-near], levels[:, far + near :]
        contrast = np.minimum(np.minimum(white - dark, 2 * (outer - dark)), 4 * (white - ground)) / (white + 8)
        contrast = np.where(ground > dark, contrast, 0)
        where = (contrast + (white + outer - 2 * dark) / (white + 8) * (contrast > 0.1)).argmax(axis=1)
        shows, offsets = contrast[np.arange(len(_RAYS)), where] > 0.1, _DEPTHS[far + where]
        if shows.mean() < 0.7 * LEAST_SHARE:
            return 0.0, centre
        # A slight error in the table's plane leaves the ring a little oval.
        terms = np.column_stack([_RAYS, np.ones(len(_RAYS)), np.prod(_RAYS, axis=1), _RAYS[:, 0] ** 2 - 0.5])
        misses = np.zeros(len(_RAYS))
        for _ in range(4):
            weighted = terms.T * shows / (1 + misses**2) ** 2
            fitted = np.linalg.solve(weighted @ terms + np.diag([0.01, 0.01, 0.1, 1, 1]), weighted @ offsets)
            misses = offsets - terms @ fitted
        centre, share = centre + fitted[:2], float((shows & (np.abs(misses) < 1.1)).mean())
    return share, centre
