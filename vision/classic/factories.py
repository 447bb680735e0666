"""Find classic factories: circles of a known size, with a reddish rim around a pale band of dark scrolls."""

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.classic import measures
from vision.classic.track import warmth
from vision.geometry import Plane
from vision.layout import Disc

RADIUS = measures.FACTORY / 2
RIM = 0.95 * RADIUS  # the middle of the rim
BAND = (0.68 * RADIUS, 0.85 * RADIUS)
COARSE = 0.5  # pixels a millimetre for the search
FINE = 1.5  # and for checking a find
MOST_CANDIDATES = 24
_ANGLES = np.linspace(0, 2 * np.pi, 60, endpoint=False)
_OUT = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_RADII = np.arange(20.0, 46.0, 1 / FINE)


def _votes(view: Picture) -> Array:
    """For each pixel, how much of a circle around it turns warmer outwards, as a band does into its rim."""
    warm = cv2.GaussianBlur(warmth(view).astype(np.float32), (0, 0), 0.7)
    slopes = [cv2.Sobel(warm, cv2.CV_32F, *order) / 8 for order in ((1, 0), (0, 1))]
    strength = cv2.magnitude(*slopes) + 2.5
    reach = round(RADIUS * COARSE) + 2
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1].astype(np.float32)
    radius = np.hypot(x, y) + 1e-6
    ring = np.exp(-(((radius / COARSE - 0.88 * RADIUS) / 1.8) ** 2))
    ring /= ring.sum() * radius
    votes: Array = cv2.filter2D(slopes[0] / strength, -1, ring * x) + cv2.filter2D(slopes[1] / strength, -1, ring * y)
    return votes


def _check(picture: Picture, table: Plane, centre: Array) -> tuple[float, Array]:
    """How much of a factory's rim shows around this point, and the middle of that rim."""
    reach = _RADII[-1] + 5
    corner = centre - reach
    view = table.flatten(picture, (corner[0], corner[1]), (2 * reach, 2 * reach), FINE)
    warm, blue = warmth(view), cv2.extractChannel(view, 0)
    rim = RIM
    for _ in range(2):
        grid = ((centre - corner + _OUT[:, None] * _RADII[None, :, None]) * FINE).astype(np.float32)
        polar = cv2.remap(warm, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR).astype(np.float32)
        polar = cv2.blur(polar, (3, 1))
        rise = np.zeros_like(polar)
        rise[:, 6:] = polar[:, 6:] - polar[:, :-6]
        rise *= np.exp(-(((_RADII - rim) / 5) ** 2))
        found, height = _RADII[rise.argmax(axis=1)], rise.max(axis=1)
        model = np.c_[_OUT, np.ones(len(_OUT))]
        circle = np.array([0, 0, rim])
        for spread in (3.0, 1.5, 1.0):
            weight = (height > 7) / (1 + ((found - model @ circle) / spread) ** 2) ** 2
            circle = np.linalg.solve(model.T * weight @ model + 1e-3 * np.eye(3), model.T * weight @ found)
        on_rim = (height > 7) & (np.abs(found - model @ circle) < 1.5)
        centre, rim = centre + circle[:2], float(circle[2])
        if on_rim.mean() < 0.3 or abs(rim - RIM) > 4:
            return 0.0, centre
    in_band = (_RADII > BAND[0]) & (_RADII < BAND[1])
    band = cv2.remap(blue, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR)[on_rim][:, in_band]
    dark, pale = np.percentile(band, (12, 80))
    # A plate or a mug may have such a rim, but not the scrolls.
    return float(on_rim.mean()) * bool(dark < 0.85 * pale - 2), centre


def find_factories(picture: Picture, table: Plane, corner: Point, size: Point) -> list[Disc]:
    margin = RADIUS + 8
    low = np.array(corner) - margin
    votes = _votes(table.flatten(picture, (low[0], low[1]), (size[0] + 2 * margin, size[1] + 2 * margin), COARSE))
    edge = round(margin * COARSE)
    peaks = (votes == cv2.dilate(votes, np.ones((21, 21), np.uint8))) & (votes > 0.14)
    rows, columns = np.nonzero(peaks[edge:-edge, edge:-edge])
    order = np.argsort(-votes[rows + edge, columns + edge])[:MOST_CANDIDATES]
    discs: list[Disc] = []
    for spot in np.c_[columns + edge, rows + edge][order] / COARSE + low:
        if any(np.linalg.norm(spot - disc.centre) < 1.6 * RADIUS for disc in discs):
            continue
        share, centre = _check(picture, table, spot)
        if share >= 0.5:
            discs.append(Disc((float(centre[0]), float(centre[1])), RADIUS))
    return discs
