"""Sampling a board's print, and evening out the light on it."""

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.geometry.plane import Plane
from vision.nets.network import WHITE

DARKEST, BRIGHTEST = 0.3, 2.0  # shares of the white beyond which a place is taken for a thing, not for light
SHRINK = 4  # pixels of a view to one of its light
SPAN = 13  # such pixels: about 50 mm, in which even a full wall has something red, yellow or white


def colours_at(picture: Picture, plane: Plane, points: Array) -> Array:
    """The BGR values at these millimetres (rows x columns x 2). Off the picture they are black."""
    grid = cv2.perspectiveTransform(points.astype(np.float32), plane.homography)
    return cv2.remap(picture, grid, None, cv2.INTER_LINEAR).astype(np.float32)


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
