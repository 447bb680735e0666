"""Sampling a board's print, measuring the light on it, and evening that out."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.geometry.plane import Plane
from vision.nets.network import WHITE

DARKEST, BRIGHTEST = 0.3, 2.0  # shares of the white beyond which a place is taken for a thing, not for light
NOISE = 2  # levels
SHRINK = 4  # pixels of a view to one of its light
SPAN = 13  # such pixels: about 50 mm, in which even a full wall has something red, yellow or white


def colours_at(picture: Picture, plane: Plane, points: Array) -> Array:
    """The BGR values at these millimetres (rows x columns x 2). Off the picture they are black."""
    grid = cv2.perspectiveTransform(points.astype(np.float32), plane.homography)
    return cv2.remap(picture, grid, None, cv2.INTER_LINEAR).astype(np.float32)


def brighter(samples: Array, low: float = 0.55, high: float = 0.8) -> Array:
    """The mean of the colours between these ranks. The darker may be shaded, and the very brightest in glare."""
    if not len(samples):
        return np.zeros(3)
    order = np.argsort(samples.prod(axis=1))
    white: Array = samples[order[int(len(order) * low) : int(len(order) * high) + 1]].mean(axis=0, dtype=float)
    return white


class WhiteMeter(NamedTuple):
    """Pale spots of a board's print. Each counts while it stands out from dark print beside it, as no hand does."""

    pale: Array  # spots x samples x 2 millimetres
    dark: Array
    channel: int  # in which the two differ most
    contrast: float
    least: int  # spots that must show
    tint: tuple[float, float, float] = (1, 1, 1)  # of the pale print: BGR, as shares of white

    def white(self, picture: Picture, plane: Plane) -> Array | None:
        """The BGR value that white print has, or would have."""
        pale, dark = colours_at(picture, plane, self.pale), colours_at(picture, plane, self.dark)
        palest, darkest = (own[..., self.channel].min(axis=1) for own in (pale, dark))
        shows = (palest > self.contrast * darkest + NOISE) & dark[:, -1].any(axis=1)
        return brighter(pale[shows].mean(axis=1)) / self.tint if shows.sum() >= self.least else None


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
