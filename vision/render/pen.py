"""Drawing artwork in millimetres."""

from collections.abc import Sequence
from typing import TypeAlias

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import project, rigid

Ink: TypeAlias = Array | Sequence[float]  # BGR
Shape: TypeAlias = Array | Sequence[Point]
SUBPIXEL = 4  # bits


def ink(hue: float, saturation: float, value: float) -> Array:
    """BGR from a hue in degrees, and a saturation and value from 0 to 1."""
    sector = (np.array([1.0, 3.0, 5.0]) + hue / 60) % 6
    fade = np.clip(np.minimum(sector, 4 - sector), 0, 1)
    colour: Array = 255 * min(max(value, 0), 1) * (1 - min(max(saturation, 0), 1) * fade)
    return colour


def any_ink(rng: Generator) -> Array:
    return ink(rng.uniform(0, 360), rng.uniform(0, 1) ** 0.8, rng.uniform(0.08, 1))


def mix(first: Ink, second: Ink, share: float) -> Array:
    blend: Array = np.asarray(first, float) * (1 - share) + np.asarray(second, float) * share
    return blend


def clouds(rng: Generator, width: int, height: int, across: int, down: int) -> Array:
    """Smooth noise of about unit spread, with so many bumps each way."""
    bumps = rng.standard_normal((max(down, 2), max(across, 2)), np.float32)
    return cv2.resize(bumps, (width, height), interpolation=cv2.INTER_CUBIC)


def shaded(picture: Picture, gain: Array) -> Picture:
    """A picture times a gain between 0 and 2 for each pixel."""
    levels = cv2.cvtColor(cv2.convertScaleAbs(gain, alpha=128), cv2.COLOR_GRAY2BGR)
    return cv2.multiply(picture, levels, scale=1 / 128)


def rounded(width: float, height: float, radius: float, steps: int = 4) -> Array:
    """The outline of a rectangle with round corners, about the origin."""
    turns = (np.arange(4)[:, None] + np.linspace(0, 1, steps)) * np.pi / 2
    middles = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * (width / 2 - radius, height / 2 - radius)
    outline: Array = (middles[:, None] + radius * np.stack([np.cos(turns), np.sin(turns)], -1)).reshape(-1, 2)
    return outline


def arc(radius: float | Array, start: float = 0.0, end: float = 360.0, steps: int = 24) -> Array:
    """Points about the origin; a spiral if there is a radius for each step."""
    turns = np.radians(np.linspace(start, end, steps))
    return np.column_stack([radius * np.cos(turns), radius * np.sin(turns)])


def around(shape: Shape, count: int, start: float = 0.0) -> list[Array]:
    """Copies of a shape, turned evenly about the origin."""
    return [project(rigid(angle=start + 360 * step / count), shape) for step in range(count)]


class Pen:
    """A BGR sheet. Shapes are given in millimetres from `origin`."""

    def __init__(self, size: Point, scale: float, ground: Ink, origin: Point = (0.0, 0.0)) -> None:
        self.scale, self.origin = scale, np.array(origin)
        self.picture: Picture = np.empty((round(size[1] * scale), round(size[0] * scale), 3), np.uint8)
        cv2.rectangle(self.picture, (0, 0), self.picture.shape[1::-1], _scalar(ground), -1)

    def _fixed(self, shape: Shape) -> Array:
        points: Array = (((self.origin + shape) * self.scale - 0.5) * (1 << SUBPIXEL)).astype(np.int32)
        return points

    def fill(self, colour: Ink, *shapes: Shape) -> None:
        for shape in shapes:
            cv2.fillPoly(self.picture, [self._fixed(shape)], _scalar(colour), cv2.LINE_8, SUBPIXEL)

    def stroke(self, colour: Ink, width: float, *shapes: Shape, closed: bool = False) -> None:
        lines = [self._fixed(shape) for shape in shapes]
        thickness = max(1, round(width * self.scale - 0.5))
        cv2.polylines(self.picture, lines, closed, _scalar(colour), thickness, cv2.LINE_8, SUBPIXEL)

    def block(self, colour: Ink, left: float, top: float, right: float, bottom: float) -> None:
        x, y = self.origin
        first = round((x + left) * self.scale), round((y + top) * self.scale)
        last = round((x + right) * self.scale) - 1, round((y + bottom) * self.scale) - 1
        cv2.rectangle(self.picture, first, last, _scalar(colour), -1)

    def square(self, colour: Ink, x: float, y: float, side: float) -> None:
        self.block(colour, x - side / 2, y - side / 2, x + side / 2, y + side / 2)

    def dot(self, colour: Ink, x: float, y: float, radius: float) -> None:
        middle = self._fixed([(x, y)])[0].tolist()
        fixed = round(radius * self.scale * (1 << SUBPIXEL))
        cv2.circle(self.picture, middle, fixed, _scalar(colour), -1, cv2.LINE_8, SUBPIXEL)

    def write(self, colour: Ink, text: str, x: float, y: float, height: float, weight: int = 1) -> None:
        font, size = cv2.FONT_HERSHEY_COMPLEX, height * self.scale / 22
        (width, rows), _ = cv2.getTextSize(text, font, size, weight)
        left, base = (self.origin + np.array([x, y])) * self.scale + (-width / 2, rows / 2)
        cv2.putText(self.picture, text, (round(left), round(base)), font, size, _scalar(colour), weight, cv2.LINE_AA)

    def paste(self, face: Picture, x: float, y: float) -> None:
        """A BGRA picture at this sheet's scale, by its middle."""
        rows, width = face.shape[:2]
        left, top = np.round((self.origin + np.array([x, y])) * self.scale - (width / 2, rows / 2)).astype(int)
        under = self.picture[top : top + rows, left : left + width]
        under[:] = cv2.copyTo(cv2.cvtColor(face, cv2.COLOR_BGRA2BGR), cv2.extractChannel(face, 3), under.copy())

    def cut(self, outline: Shape | None = None) -> Picture:
        """The sheet in BGRA, cut to an outline."""
        sheet = cv2.cvtColor(self.picture, cv2.COLOR_BGR2BGRA)
        if outline is not None:
            alpha = np.zeros(sheet.shape[:2], np.uint8)
            cv2.fillPoly(alpha, [self._fixed(outline)], (255,), cv2.LINE_8, SUBPIXEL)
            sheet[..., 3] = alpha
        return sheet


def _scalar(colour: Ink) -> tuple[float, ...]:
    return float(colour[0]), float(colour[1]), float(colour[2])
