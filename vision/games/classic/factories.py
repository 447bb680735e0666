"""Find classic factories: circles of a known size, with a reddish rim around a pale band of dark scrolls."""

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.games.classic import measures
from vision.games.classic.track import logarithm, warmth
from vision.games.layout import Disc
from vision.geometry.plane import Plane

RADIUS = measures.FACTORY / 2
RIM = 0.95 * RADIUS  # the middle of the rim
COARSE = 0.5  # pixels a millimetre for the search
FINE = 1.5  # and for checking a find
MOST_CANDIDATES = 16
# A full factory scores 0.4 to 0.8 on each of two tests, its outline and its rim's colours; a busy cloth about 0.2.
LEAST_VOTE, LEAST_RIM, LEAST_TOGETHER = 0.25, 0.2, 0.7
_ANGLES = np.linspace(0, 2 * np.pi, 60, endpoint=False)
_OUT = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_ACROSS = np.array([-10, -9, -8, -7, -6, -5, -4, -0.5, 0.3])  # from the rim: the band, then the rim itself
_RADII = np.arange(20.0, 46.0, 1 / FINE)


def _votes(view: Picture) -> Array:
    """For each pixel, how much of a factory-sized circle around it runs along edges of colour and of brightness."""
    turns = np.zeros((2, *view.shape[:2]), np.float32)  # twice each edge's angle, so that its sign does not count
    for channel in (warmth(view), logarithm(cv2.extractChannel(view, 1))):
        dx, dy = (cv2.Sobel(channel, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
        strength = 2 * (dx * dx + dy * dy + 6)
        turns += np.stack([dx * dx - dy * dy, 2 * dx * dy]) / strength
    reach = round(RADIUS * COARSE) + 2
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1].astype(np.float32)
    ring = np.exp(-(((np.hypot(x, y) / COARSE - RIM) / 3.2) ** 4))
    ring /= ring.sum()
    angle = 2 * np.arctan2(y, x)
    votes: Array = cv2.filter2D(turns[0], -1, ring * np.cos(angle)) + cv2.filter2D(turns[1], -1, ring * np.sin(angle))
    return votes


def _check(picture: Picture, table: Plane, centre: Array) -> tuple[float, Array]:
    """How much of a factory's rim shows around this point, and the middle of that rim."""
    reach = _RADII[-1] + 5
    corner = centre - reach
    view = table.flatten(picture, (corner[0], corner[1]), (2 * reach, 2 * reach), FINE)
    warm = warmth(view)
    rim = RIM
    for _ in range(2):
        grid = ((centre - corner + _OUT[:, None] * _RADII[None, :, None]) * FINE).astype(np.float32)
        polar = cv2.blur(cv2.remap(warm, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR).astype(np.float32), (3, 1))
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
        if on_rim.mean() < 0.25 or abs(rim - RIM) > 4:
            return 0.0, centre
    grid = ((centre - corner + _OUT[:, None] * (rim + _ACROSS)[None, :, None]) * FINE).astype(np.float32)
    colours = np.log(cv2.remap(view, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR) + 10.0)
    ring, band = colours[:, -2:].mean(axis=1), colours[:, :-2]
    usual = np.median(ring[on_rim], axis=0)
    even = np.abs(ring - usual).max(axis=1) < 0.2  # the rim is one colour all the way round
    paler = band[..., 0].max(axis=1) > usual[0] + 0.2  # and the band is paler, in blue
    hits = on_rim & even & paler
    if hits.sum() < 10:
        return 0.0, centre
    # A plate or a mug may have such a rim, but it is plain inside.
    spots = ((centre - corner + _OUT[:, None] * np.arange(8, 29, 2)[None, :, None]) * FINE).astype(np.float32)
    dark, pale = np.percentile(cv2.remap(view, spots[..., 0], spots[..., 1], cv2.INTER_LINEAR)[..., 1], (10, 90))
    return float(hits.mean()) * bool(pale + 10 > 1.25 * (dark + 10)), centre


def find_factories(picture: Picture, table: Plane, corner: Point, size: Point) -> list[Disc]:
    margin = RADIUS + 8
    low = np.array(corner) - margin
    votes = _votes(table.flatten(picture, (low[0], low[1]), (size[0] + 2 * margin, size[1] + 2 * margin), COARSE))
    edge = round(margin * COARSE)
    peaks = (votes == cv2.dilate(votes, np.ones((21, 21), np.uint8))) & (votes > LEAST_VOTE)
    rows, columns = np.nonzero(peaks[edge:-edge, edge:-edge])
    heights = votes[rows + edge, columns + edge]
    order = np.argsort(-heights)[:MOST_CANDIDATES]
    discs: list[Disc] = []
    for spot, vote in zip(np.c_[columns + edge, rows + edge][order] / COARSE + low, heights[order], strict=True):
        if any(np.linalg.norm(spot - disc.centre) < 1.6 * RADIUS for disc in discs):
            continue
        share, centre = _check(picture, table, spot)
        if share >= LEAST_RIM and vote + share >= LEAST_TOGETHER:
            discs.append(Disc((float(centre[0]), float(centre[1])), RADIUS))
    return discs
