"""What a camera does to its picture that no homography describes: mirroring it, and bending straight lines."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture


@dataclass(frozen=True)
class Optics:
    """Maps between the camera's picture and the corrected one, which has the same size."""

    size: tuple[int, int]  # width and height in pixels
    mirrored: bool = False  # left to right

    @property
    def plain(self) -> bool:
        """The camera's picture needs no correction."""
        return not self.mirrored

    def to_camera(self, points: Array) -> Array:
        """Pixels of the corrected picture (n x 2) in the camera's."""
        points = np.array(points, float).reshape(-1, 2)
        if self.mirrored:
            points[:, 0] = self.size[0] - 1 - points[:, 0]
        return points

    def from_camera(self, points: Array) -> Array:
        return self.to_camera(points)

    def corrected(self, picture: Picture) -> Picture:
        """The whole view at any size, in grey or colour, as a plain camera would show it."""
        return cv2.flip(picture, 1) if self.mirrored else picture
