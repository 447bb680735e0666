"""A frame as a rigid, plain camera would have taken it. Only the places that are asked for are worked out."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.geometry.optics import Optics
from vision.geometry.plane import project, rigid

_FLAGS = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


class SteadyPicture:
    """`homography` leads from its pixels to those of the camera's picture, once `optics` has corrected that."""

    def __init__(
        self,
        picture: Callable[[], Picture],
        optics: Optics,
        homography: Array | None = None,
        canvas: Picture | None = None,
    ) -> None:
        """A `canvas` of the picture's shape is painted on in place of a new one."""
        self._picture, self._optics, self._homography, self._spare = picture, optics, homography, canvas
        self._whole = False

    @staticmethod
    def of(picture: Picture) -> "SteadyPicture":
        """A picture that needs no correction."""
        return SteadyPicture(lambda: picture, Optics((picture.shape[1], picture.shape[0])))

    @cached_property
    def corrected(self) -> Picture:
        """The camera's own view, corrected but not steadied."""
        picture = self._picture()
        return replace(self._optics, size=picture.shape[1::-1]).corrected(picture)

    @cached_property
    def _canvas(self) -> Picture:
        return np.zeros_like(self.corrected) if self._spare is None else self._spare.view()

    def whole(self) -> Picture:
        if self._homography is None:
            return self.corrected
        if not self._whole:
            self.around(np.array([(0, 0), self.corrected.shape[1::-1]]))
            self._whole = True
        return self._canvas

    def around(self, outline: Array, margin: float = 0.0) -> Picture:
        """The picture, right within `margin` pixels of this outline. Elsewhere it may be out of date."""
        if self._homography is None or self._whole:
            return self.whole()
        size = self.corrected.shape[1::-1]
        left, top = np.clip(outline.min(axis=0) - margin, 0, size).astype(int).tolist()
        right, bottom = np.clip(outline.max(axis=0) + margin + 1, 0, size).astype(int).tolist()
        if right > left and bottom > top:
            to_picture, size = self._homography @ rigid(left, top), (right - left, bottom - top)
            cv2.warpPerspective(self.corrected, to_picture, size, self._canvas[top:bottom, left:right], _FLAGS)
        return self._canvas

    def coarse(self, homography: Array, size: tuple[int, int]) -> Picture:
        """A small view of a large area, whose pixels lead to ours by `homography`. Each is the mean of four samples."""
        to_picture = homography @ rigid(-0.25, -0.25, scale=0.5)
        if self._homography is not None:
            to_picture = self._homography @ to_picture
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        samples = cv2.warpPerspective(self.corrected, to_picture, (2 * size[0], 2 * size[1]), flags=flags)
        return cv2.resize(samples, size, interpolation=cv2.INTER_AREA)

    def _in_corrected(self, points: Array) -> Array:
        return points if self._homography is None else project(self._homography, points)

    def to_camera(self, points: Array) -> Array:
        return self._optics.to_camera(self._in_corrected(points))

    def shows(self, points: Array) -> Array:
        """Which of these points are in the camera's view."""
        shown = np.ones(len(points), bool)
        for pixels in (points, self._in_corrected(points), self.to_camera(points)):
            shown &= ((pixels >= 0) & (pixels < self._optics.size)).all(axis=1)
        return shown
