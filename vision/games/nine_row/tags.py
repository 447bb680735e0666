"""The ArUco markers in the corners of a board. Every board has the same four, so any two sheets can be joined."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.nine_row import measures as m
from vision.geometry.plane import project

NUMBERS = tuple(number for sheet in m.SHEETS for number in sheet.tags)
MODULES = 6


@dataclass(frozen=True, eq=False)
class Tag:
    number: int
    corners: Array  # 4 x 2 pixels

    @property
    def sheet(self) -> m.Sheet:
        return m.LINES if self.number in m.LINES.tags else m.WINDOW

    @property
    def printed(self) -> Array:
        """Its corners in the board's millimetres."""
        return self.sheet.tag_corners(self.number)

    def lies_on(self, homography: Array, within: float) -> bool:
        """Whether it is about where, and about as, this board would have it."""
        offsets = project(np.linalg.inv(homography), self.corners) - self.printed
        shift = offsets.mean(axis=0)
        return bool(np.linalg.norm(shift) < within and np.abs(offsets - shift).max() < 0.3 * m.TAG)


@cache
def modules(number: int) -> Array:
    """6 x 6: which of a marker's squares are white."""
    return cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50).generateImageMarker(number, MODULES) > 0


@cache
def _detector(window: int, contrast: int) -> cv2.aruco.ArucoDetector:
    codes = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50).bytesList[list(NUMBERS)]
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = window
    settings.adaptiveThreshConstant = contrast
    settings.minMarkerPerimeterRate = 0.025
    settings.polygonalApproxAccuracyRate = 0.05
    settings.minMarkerDistanceRate = 0.05  # the dark table round a sheet's corner is no double of the marker in it
    settings.perspectiveRemovePixelPerCell = 5
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.2
    settings.maxErroneousBitsInBorderRate = 0.2
    settings.errorCorrectionRate = 1.0
    return cv2.aruco.ArucoDetector(cv2.aruco.Dictionary(codes, 4, 1), settings)


def find_tags(grey: Picture, window: int = 21, contrast: int = 10) -> list[Tag]:
    """Markers whose border is `contrast` levels darker than the `window` of pixels round it."""
    corners, found, _ = _detector(window, contrast).detectMarkers(grey)
    indices = [int(index) for index in np.ravel(found)] if len(corners) else []
    return [
        Tag(NUMBERS[index], spots.reshape(4, 2).astype(float)) for index, spots in zip(indices, corners, strict=True)
    ]
