"""A frame as a rigid, plain camera would have taken it. Only the places that are asked for are worked out."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.geometry.optics import MAP_STEP, Optics
from vision.geometry.plane import project, rectangle, rigid

SPARE = 8  # pixels beyond an area that resampling it may draw on


class SteadyPicture:
    """`homography` leads from its pixels to those of the camera's picture, once `optics` has corrected that.

    A `canvas` of the picture's shape is painted on in place of a new one.
    `within` is `PartlyConvertible.picture_within`.
    """

    def __init__(
        self,
        picture: Callable[[], Picture],
        optics: Optics,
        homography: Array | None = None,
        canvas: Picture | None = None,
        within: Callable[[int, int, int, int], Picture] | None = None,
    ) -> None:
        self._within = within
        self._picture, self._optics, self._spare = picture, optics, canvas
        self._homography = np.eye(3) if homography is None else homography
        self._as_taken = homography is None and optics.plain
        self._whole = False

    @staticmethod
    def of(picture: Picture) -> "SteadyPicture":
        """A picture that needs no correction."""
        return SteadyPicture(lambda: picture, Optics((picture.shape[1], picture.shape[0])))

    def corrected(self) -> Picture:
        """The camera's own view, corrected but not steadied."""
        picture = self._picture()
        return replace(self._optics, size=picture.shape[1::-1]).corrected(picture)

    @cached_property
    def _canvas(self) -> Picture:
        return np.zeros_like(self._picture()) if self._spare is None else self._spare.view()

    def whole(self) -> Picture:
        picture = self.around(np.array([(0, 0), self._optics.size]))
        self._whole = True
        return picture

    def around(self, outline: Array, margin: float = 0.0) -> Picture:
        """The picture, right within `margin` pixels of this outline. Elsewhere it may be out of date."""
        if self._as_taken:
            return self._taken(outline, margin)
        left, top = np.clip(outline.min(axis=0) - margin, 0, self._optics.size).astype(int).tolist()
        right, bottom = np.clip(outline.max(axis=0) + margin + 1, 0, self._optics.size).astype(int).tolist()
        if right > left and bottom > top and not self._whole:
            self._sample(rigid(left, top), self._canvas[top:bottom, left:right], cv2.INTER_LINEAR)
        return self._canvas

    def coarse(self, homography: Array, size: tuple[int, int]) -> Picture:
        """A small view of a large area, whose pixels lead to ours by `homography`. Each is the mean of four samples."""
        samples = np.empty((2 * size[1], 2 * size[0], 3), np.uint8)
        self._sample(homography @ rigid(-0.25, -0.25, scale=0.5), samples, cv2.INTER_NEAREST)
        return cv2.resize(samples, size, interpolation=cv2.INTER_AREA)

    def _taken(self, points: Array, margin: float = 0.0) -> Picture:
        """The camera's picture, right within `margin` of these pixels of it."""
        if self._within is None:
            return self._picture()
        left, top = (points.min(axis=0) - margin - SPARE).clip(0).astype(int).tolist()
        right, bottom = (points.max(axis=0) + margin + SPARE).clip(0).astype(int).tolist()
        return self._within(left, top, right, bottom)

    def _sample(self, homography: Array, view: Picture, interpolation: int) -> None:
        """Paint a view whose pixels lead to ours by `homography`."""
        height, width = view.shape[:2]
        if self._optics.bend:
            xs, ys = ((np.arange(-1, side // MAP_STEP + 2) + 0.5) * MAP_STEP - 0.5 for side in (width, height))
            grid = np.stack(np.meshgrid(xs, ys), axis=-1)
            coarse = self.to_camera(project(homography, grid)).reshape(grid.shape).astype(np.float32)
            fine = cv2.resize(coarse, None, fx=MAP_STEP, fy=MAP_STEP)[MAP_STEP:, MAP_STEP:][:height, :width]
            cv2.remap(self._taken(coarse.reshape(-1, 2)), fine, None, interpolation, view)
        else:
            mirror = rigid(self._optics.size[0] - 1) @ np.diag([-1, 1, 1]) if self._optics.mirrored else np.eye(3)
            to_camera = mirror @ self._homography @ homography
            taken = self._taken(project(to_camera, rectangle(width, height)))
            cv2.warpPerspective(taken, to_camera, (width, height), view, interpolation | cv2.WARP_INVERSE_MAP)

    def to_camera(self, points: Array) -> Array:
        return points if self._as_taken else self._optics.to_camera(project(self._homography, points))

    def shows(self, points: Array) -> Array:
        """Which of these points are in the camera's view."""
        pixels = np.hstack([points, self.to_camera(points)])
        return np.asarray(((pixels >= 0) & (pixels < np.tile(self._optics.size, 2))).all(axis=1))
