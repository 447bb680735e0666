"""Finding the factories and the centre's mat by their rims: a dark ring between two white ones, of a known size."""

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.games.layout import Disc
from vision.games.nine_row import measures as m
from vision.games.nine_row.colours import ring, sample
from vision.geometry.plane import Plane, project

SCALE = 0.5  # pixels a millimetre in the search
DARK = (m.RIM[0] + m.RIM[1]) / 2  # from the edge to the middle of the dark ring
WHITE_RING = (m.RIM[1] + m.RIM[2]) / 2 - DARK  # from there inwards to the middle of the white one
LEAST_SHARE = 0.52  # of a rim that must show; pieces and fingers may hide the rest
CANDIDATES = {m.FACTORY_RADIUS: 12, m.MAT_RADIUS: 3}  # the rings of each size that are looked at closely
_RAYS = ring(48)
_STEP = 0.75
_DEPTHS = np.arange(-22, 18) * _STEP


def find_discs(picture: Picture, table: Plane, corner: Point, size: Point) -> list[Disc]:
    border = m.MAT_RADIUS + 6
    start = np.array(corner) - border
    flat = table.flatten(picture, (start[0], start[1]), (size[0] + 2 * border, size[1] + 2 * border), SCALE)
    lines = _dark_lines(cv2.cvtColor(flat, cv2.COLOR_BGR2GRAY))
    discs: list[tuple[float, Disc]] = []
    for radius, most in CANDIDATES.items():
        for spot in _rings(lines, (radius - DARK) * SCALE / 2)[:most]:
            share, centre = _fit(picture, table, start + (2 * spot + 0.5) / SCALE, radius - DARK)
            if share >= LEAST_SHARE and (centre >= corner).all() and (centre <= np.add(corner, size)).all():
                discs.append((share, Disc((float(centre[0]), float(centre[1])), radius, radius == m.MAT_RADIUS)))
    kept: list[Disc] = []
    for _, disc in sorted(discs, key=lambda found: -found[0]):
        apart = (np.hypot(*np.subtract(disc.centre, other.centre)) / (disc.radius + other.radius) for other in kept)
        if min(apart, default=1.0) > 0.7:
            kept.append(disc)
    return kept


def _dark_lines(grey: Picture) -> list[Array]:
    """Thin dark lines at half the size, as the cosine and sine of twice the angle across them."""
    filled = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    depth = np.minimum((filled - grey) / (filled + np.float32(10)), 0.15)  # a faint line counts as much as a bold one
    xx, yy, xy = (cv2.Sobel(grey, cv2.CV_32F, *order, ksize=5) for order in ((2, 0), (0, 2), (1, 1)))
    cosine, sine = xx - yy, 2 * xy
    depth /= cv2.magnitude(cosine, sine) + 1
    return [cv2.resize(part * depth, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for part in (cosine, sine)]


def _rings(lines: list[Array], radius: float) -> Array:
    """The middles of dark rings of about this radius, in pixels, likeliest first."""
    steps = np.arange(-int(radius) - 4, int(radius) + 5)
    spots = steps + 1j * steps[:, None]
    band = np.exp(-(((np.abs(spots) - radius) / (0.6 + 0.06 * radius)) ** 2))
    kernel = band / band.sum() * np.exp(2j * np.angle(spots))
    votes = cv2.filter2D(lines[0], -1, kernel.real) + cv2.filter2D(lines[1], -1, kernel.imag)
    rows, columns = np.nonzero((votes >= cv2.dilate(votes, np.ones((9, 9), np.uint8))) & (votes > 0.004))
    best = np.argsort(-votes[rows, columns])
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
        # The inner ring is lighter than the ground too, unless blur has evened them out.
        lighter = white - 0.93 * ground - 0.2 * (white - dark)
        contrast = np.minimum(np.minimum(white - dark, 2 * (outer - dark)), 3 * lighter) / (white + 8)
        contrast = np.where(ground > dark, contrast, 0)
        where = (contrast + (white + outer - 2 * dark) / (white + 8) * (contrast > 0.1)).argmax(axis=1)
        shows, offsets = contrast[np.arange(len(_RAYS)), where] > 0.1, _DEPTHS[far + where]
        if shows.mean() < 0.6 * LEAST_SHARE:
            return 0.0, centre
        # A slight error in the table's plane leaves the ring a little oval.
        terms = np.column_stack([_RAYS, np.ones(len(_RAYS)), np.prod(_RAYS, axis=1), _RAYS[:, 0] ** 2 - 0.5])
        misses = np.zeros(len(_RAYS))
        for tolerance in (4.0, 2.5, 1.5, 1.0):
            weighted = terms.T * shows / (1 + (misses / tolerance) ** 2) ** 2
            fitted = np.linalg.solve(weighted @ terms + np.diag([0.01, 0.01, 0.05, 0.1, 0.1]), weighted @ offsets)
            misses = offsets - terms @ fitted
        centre, share = centre + fitted[:2], float((shows & (np.abs(misses) < 1.1)).mean())
    return share, centre
