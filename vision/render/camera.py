"""From evenly lit paint to a camera's picture: uneven light, glare, blur and noise."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane
from vision.render.pen import clouds
from vision.render.scene import Light
from vision.render.sprites import Rect

GRAINS = 3  # noise fields, used in turn
COARSE = 16  # light is worked out on a grid of this many pixels
BLUR_REACH = 4  # pixels


class Conditions(NamedTuple):
    """The range of each."""

    blur: Point  # pixels
    level: Point  # of the light
    warmth: Point
    sheen: Point  # grey levels, as the noise is
    noise: Point


USUAL = Conditions((0.45, 0.8), (0.75, 1.02), (-0.4, 0.5), (0, 22), (1, 2.5))
HARD = Conditions((0.7, 1.4), (0.4, 0.9), (-0.8, 1), (0, 90), (2.5, 5))


class SimulatedCamera:
    def __init__(self, rng: Generator, size: tuple[int, int], conditions: Conditions) -> None:
        u = rng.uniform
        self._size = width, height = size
        self._blur, self._level, self._warmth = u(*conditions.blur), u(*conditions.level), u(*conditions.warmth)
        columns, rows = np.meshgrid(np.arange(0, width, COARSE), np.arange(0, height, COARSE))
        self._grid = np.stack([columns, rows], -1) + COARSE / 2
        off_lamp = np.linalg.norm(self._grid - rng.uniform(0.3, 0.7, 2) * size, axis=-1) / max(size)
        self._falloff = 1 - u(0.2, 0.9) * off_lamp**2 + 0.02 * clouds(rng, columns.shape[1], len(rows), 5, 4)
        self._sheen = self._patch(rng.uniform(0.1, 0.9, 2) * size, u(0.04, 0.1) * width) * u(*conditions.sheen)
        spread = u(*conditions.noise)
        grain = rng.standard_normal((384, 384, 1)) + 0.5 * rng.standard_normal((384, 384, 3))
        self._grain = (grain * spread + 128.5).clip(0, 255).astype(np.uint8)
        grain = self.noise(width + 384, height + 384)
        self._grains = [grain[y : y + height, x : x + width] for x, y in rng.integers(0, 384, (GRAINS, 2))]
        self._gain: Picture = np.empty(0, np.uint8)
        self._glare: Picture = np.empty(0, np.uint8)
        self.tint = np.ones(3)

    def noise(self, width: int, height: int) -> Picture:
        """A field of this camera's noise, about 128."""
        return np.tile(self._grain, (height // 384 + 1, width // 384 + 1, 1))[:height, :width]

    def _patch(self, middle: Array, radius: float) -> Array:
        patch: Array = np.exp(-0.5 * (np.linalg.norm(self._grid - middle, axis=-1) / radius) ** 2)
        return patch

    def relight(self, light: Light, plane: Plane) -> None:
        warmth = self._warmth + light.warmth
        self.tint = self._level * light.level * np.array([1 - 0.17 * warmth, 1 - 0.03 * abs(warmth), 1 + 0.1 * warmth])
        glare = self._sheen
        if light.glare is not None:
            glare = glare + 120 * self._patch(plane.pixels([light.glare])[0], 42 * plane.resolution(light.glare)[0])
        gain = self._falloff[..., None] * self.tint * (1 - glare[..., None] / 330) * 128
        self._gain = cv2.resize(cv2.convertScaleAbs(gain), self._size)
        self._glare = cv2.resize(cv2.convertScaleAbs(glare[..., None] * self.tint), self._size)

    def expose(self, paint: Picture, rect: Rect) -> Picture:
        """This rectangle of the picture, lit and blurred. Its outer BLUR_REACH pixels lack their neighbours."""
        part = np.s_[rect[1] : rect[3], rect[0] : rect[2]]
        reach = min(int(2 * self._blur + 0.6), BLUR_REACH)
        soft = cv2.GaussianBlur(paint, (2 * reach + 1,) * 2, self._blur)
        return cv2.add(cv2.multiply(soft, self._gain[part], soft, 1 / 128), self._glare[part], soft)

    def noisy(self, exposed: Picture, grain: int) -> Picture:
        return cv2.addWeighted(exposed, 1, self._grains[grain], 1, -128)

    def covered(self, grain: int) -> Picture:
        """What a covered lens sees."""
        return cv2.convertScaleAbs(self._grains[grain], beta=-116)
