"""Things as the camera sees them, each painted once and then laid over whatever is beneath."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane, project, rectangle, rigid
from vision.render.box import Print

Rect: TypeAlias = tuple[int, int, int, int]  # left, top, right, bottom, in pixels


class Refraction(NamedTuple):
    """How glass shows what lies beneath it."""

    shift: Array  # for each pixel, how far away the one that it shows is
    passed: Picture  # the share of that, of 255
    frost: float  # pixels of blur

    def of(self, under: Picture, part: tuple[slice, slice]) -> Picture:
        places = self.shift[part] + np.indices(under.shape[:2], np.float32)[::-1].transpose(1, 2, 0)
        soft = cv2.GaussianBlur(under, (0, 0), self.frost) if self.frost else under
        bent = cv2.remap(soft, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return cv2.multiply(bent, self.passed[part], scale=1 / 255)


@dataclass(frozen=True, eq=False)
class Sprite:
    """What lies beneath is multiplied by `keep` / 255, and `add` is added."""

    left: int
    top: int
    keep: Picture
    add: Picture | None = None
    refraction: Refraction | None = None

    @property
    def rect(self) -> Rect:
        return self.left, self.top, self.left + self.keep.shape[1], self.top + self.keep.shape[0]

    def paint(self, canvas: Picture, left: int = 0, top: int = 0) -> None:
        """Paint on a canvas whose first pixel is (left, top) of the picture."""
        x, y = self.left - left, self.top - top
        x0, y0 = max(x, 0), max(y, 0)
        x1, y1 = min(x + self.keep.shape[1], canvas.shape[1]), min(y + self.keep.shape[0], canvas.shape[0])
        if x0 < x1 and y0 < y1:
            under, part = canvas[y0:y1, x0:x1], np.s_[y0 - y : y1 - y, x0 - x : x1 - x]
            through = self.refraction.of(under, part) if self.refraction else None
            cv2.multiply(under, self.keep[part], under, 1 / 255)
            if self.add is not None:
                cv2.add(under, self.add[part], under)
            if through is not None:
                cv2.add(under, through, under)


def bounds(points: Array, margin: float) -> tuple[int, int, int, int]:
    """Left, top, width and height of the pixels round these points."""
    left, top = np.floor(points.min(axis=0) - margin).astype(int).tolist()
    right, bottom = np.ceil(points.max(axis=0) + margin).astype(int).tolist()
    return left, top, right - left + 1, bottom - top + 1


def fixed(points: Array) -> Array:
    """Points for OpenCV's drawing with `shift=4`."""
    return (points * 16).astype(np.int32)


def to_millimetres(picture: Picture, size: Point) -> Array:
    """From a picture's pixels to millimetres from its middle."""
    x, y = size[0] / picture.shape[1], size[1] / picture.shape[0]
    return np.array([[x, 0, (x - size[0]) / 2], [0, y, (y - size[1]) / 2], [0, 0, 1]])


def lay(art: Print, plane: Plane, at: Point, angle: float) -> Sprite:
    """A print by its middle."""
    flat = plane.homography @ rigid(*at, angle)
    left, top, width, height = bounds(project(flat, rectangle(*art.size) - np.array(art.size) / 2), 2)
    picture, wanted = art.picture, plane.resolution(at)[0]
    while picture.shape[1] / art.size[0] > 2.4 * wanted:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    if picture.shape[1] / art.size[0] > 1.35 * wanted:
        picture = cv2.GaussianBlur(picture, (3, 3), 0.38 * picture.shape[1] / art.size[0] / wanted)
    to_sprite = rigid(-left, -top) @ flat @ to_millimetres(picture, art.size)
    seen = cv2.warpPerspective(cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA), to_sprite, (width, height))
    keep = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(seen, 3)), cv2.COLOR_GRAY2BGR)
    return Sprite(left, top, keep, cv2.cvtColor(seen, cv2.COLOR_BGRA2BGR))
