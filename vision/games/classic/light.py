"""The light on a classic board, from its own pale print: one colour for the board, and a level for each place."""

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.classic import measures as m
from vision.geometry.plane import Plane
from vision.nets.network import WHITE

PLASTER = np.array([0.9, 0.93, 0.97])  # BGR, as shares of the track's white: typical of the real boards
LEAST_SQUARES = 10  # of the track's 80 white ones, for it to give the white
SQUARE_CONTRAST = 1.12  # in red, of a square against the bar below it. A hand or a sleeve has none
DARKEST, BRIGHTEST = 0.3, 2.0  # shares of the white beyond which a place is taken for a thing, not for light
SHRINK = 4  # pixels of a view to one of its light
SPAN = 13  # such pixels: 47 mm, in which even a full wall has something red, yellow or white

_SQUARES = np.array([(x, y) for y in m.TRACK_Y for column, x in enumerate(m.TRACK_X) if column % 5 != 4])
_TRACK = _SQUARES[:, None] + np.array([(-1.2, -1.2), (1.2, 1.2), (0, 5.9), (0, 6.9)])
_PLASTER = np.array(
    [(x, y) for row, y in enumerate(m.ROW_Y[2:], 2) for x in m.LINE_X[: 4 - row]]
    + [(x, y) for x in (14, 30, 46, 62, 78, 92) for y in (90.5,)]
    + [(x, y) for x in (76, 84, 92) for y in (97, 105)]
    + [m.cell(*cell) for cell in m.CELLS if cell[0] != "wall"]
)


def colours_at(picture: Picture, plane: Plane, points: Array) -> Array:
    """The BGR values at these millimetres (rows x columns x 2). Off the picture they are black."""
    grid = cv2.perspectiveTransform(points.astype(np.float32), plane.homography)
    return cv2.remap(picture, grid, None, cv2.INTER_LINEAR).astype(np.float32)


def white_of(picture: Picture, plane: Plane) -> Array:
    """The BGR value of white print: from the score track where it shows, or else from the plaster round the lines."""
    track = colours_at(picture, plane, _TRACK)
    squares = track[:, :2].mean(axis=1)
    showing = (track[:, :2, 2].min(axis=1) > SQUARE_CONTRAST * track[:, 2:, 2].min(axis=1) + 2) & track[:, 3].any(
        axis=1
    )
    if showing.sum() >= LEAST_SQUARES:
        return _brighter(squares[showing], 0.55, 0.8)
    plaster = colours_at(picture, plane, _PLASTER[None])[0] / PLASTER
    return _brighter(plaster[plaster.any(axis=1)], 0.7, 0.95)  # tiles and hands are darker, in some channel


def _brighter(samples: Array, low: float, high: float) -> Array:
    """The mean of the samples between these ranks. The very brightest may be in glare."""
    if not len(samples):
        return np.zeros(3)
    order = np.argsort(samples.prod(axis=1))
    white: Array = samples[order[int(len(order) * low) : int(len(order) * high) + 1]].mean(axis=0, dtype=float)
    return white


def evenly_lit(view: Picture, white: Array) -> Picture:
    """A flattened board as it would look under even, white light. Its sides are multiples of SHRINK.

    The light at a place is the upper envelope of the print's brightest channel. A morphological closing gives that: it
    fills in dark tiles and print, and leaves the edge of a wide shadow where it is.
    """
    scales = (1 / np.maximum(white, 8)).astype(np.float32)
    small = cv2.resize(view, None, fx=1 / SHRINK, fy=1 / SHRINK, interpolation=cv2.INTER_AREA) * scales
    level = np.maximum(np.maximum(small[..., 0], small[..., 1]), small[..., 2])
    # Only windows wholly on the view count, or a row of black tiles along its edge would pass for a shadow.
    half, window = SPAN // 2, np.ones((SPAN, SPAN), np.uint8)
    peaks = cv2.dilate(level, window)
    peaks[:half] = peaks[-half:] = peaks[:, :half] = peaks[:, -half:] = BRIGHTEST
    envelope = cv2.morphologyEx(cv2.erode(peaks, window), cv2.MORPH_OPEN, window[:5, :5])  # less its highlights
    gain = WHITE / cv2.blur(envelope, (3, 3)).clip(DARKEST, BRIGHTEST)
    gains = cv2.resize(gain[..., None] * scales, view.shape[1::-1])
    return cv2.multiply(view, gains, dtype=cv2.CV_8U)
