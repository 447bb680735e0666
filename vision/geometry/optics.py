"""What a camera does to its picture that no homography describes: mirroring it, and bending straight lines."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from vision.arrays import Array, Picture

MAP_STEP = 8  # pixels between the points at which a picture's map is worked out; it is smooth


@dataclass(frozen=True)
class Optics:
    """Maps between the camera's picture and the corrected one, which has the same size.

    Distortion follows the division model: a point at radius r, in half diagonals from the middle, belongs at
    r (1 + bend) / (1 + bend r^2). The corners stay where they are, so a wide lens's picture loses nothing, and gains
    black margins along its sides.
    """

    size: tuple[int, int]  # width and height in pixels
    mirrored: bool = False  # left to right
    bend: float = 0.0  # negative for a wide lens, whose straight lines bow outwards

    @property
    def plain(self) -> bool:
        """The camera's picture needs no correction."""
        return not self.mirrored and not self.bend

    def to_camera(self, points: Array) -> Array:
        """Pixels of the corrected picture (n x 2) in the camera's."""
        out = self._from_middle(points) / (1 + self.bend)
        squares = (out**2).sum(axis=1, keepdims=True)
        return self._to_pixels(out * 2 / (1 + np.sqrt(np.maximum(1 - 4 * self.bend * squares, 0))))

    def from_camera(self, points: Array) -> Array:
        out = self._from_middle(points)
        squares = (out**2).sum(axis=1, keepdims=True)
        return self._to_pixels(out * (1 + self.bend) / np.maximum(1 + self.bend * squares, 0.05))

    def corrected(self, picture: Picture) -> Picture:
        """The whole view at any size, in grey or colour, as a plain camera would show it."""
        if self.bend:
            return cv2.remap(picture, *_maps(self, picture.shape[1], picture.shape[0]), cv2.INTER_LINEAR)
        return cv2.flip(picture, 1) if self.mirrored else picture

    def _from_middle(self, points: Array) -> Array:
        out: Array = (np.asarray(points, float).reshape(-1, 2) - np.subtract(self.size, 1) / 2) / self._radius
        return out

    def _to_pixels(self, out: Array) -> Array:
        pixels: Array = out * (-self._radius if self.mirrored else self._radius, self._radius)
        return pixels + np.subtract(self.size, 1) / 2

    @property
    def _radius(self) -> float:
        return float(np.hypot(*self.size)) / 2


@lru_cache(maxsize=3)  # a film's full and small frames, and one to spare
def _maps(optics: Optics, width: int, height: int) -> tuple[Array, Array]:
    """Where each pixel of a corrected picture of this size comes from, in OpenCV's compact form."""
    scale = np.divide(optics.size, (width, height))
    xs, ys = ((np.arange(-1, side // MAP_STEP + 2) + 0.5) * MAP_STEP for side in (width, height))
    grid = np.stack(np.meshgrid(xs, ys), axis=-1)
    coarse = ((optics.to_camera(grid * scale - 0.5) + 0.5) / scale - 0.5).reshape(grid.shape).astype(np.float32)
    fine = cv2.resize(coarse, None, fx=MAP_STEP, fy=MAP_STEP)[MAP_STEP:, MAP_STEP:][:height, :width]
    return cv2.convertMaps(fine[..., 0].copy(), fine[..., 1].copy(), cv2.CV_16SC2)
