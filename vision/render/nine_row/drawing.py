"""Flat artwork as filled outlines and labels, in millimetres, so that paper and pixels show the same thing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Literal, TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import project, rigid
from vision.palette import Shade

CAPITAL_HEIGHT = 0.73  # of the font's size


@dataclass(frozen=True, eq=False)
class FilledShape:
    outline: Array  # n x 2
    fill: Shade


@dataclass(frozen=True)
class Label:
    text: str
    at: Point  # level with the middle of its capitals
    size: float
    fill: Shade
    bold: bool = False
    align: Literal["left", "middle", "right"] = "middle"
    angle: float = 0.0  # degrees clockwise, about `at`


Mark: TypeAlias = FilledShape | Label


@dataclass(frozen=True, eq=False)
class VectorArt:
    """A thing to cut out: its paper's outline, and the marks on it from the bottom up."""

    outline: Array
    marks: Sequence[Mark]

    @property
    def corner(self) -> Point:
        x, y = self.outline.min(axis=0)
        return float(x), float(y)

    @property
    def size(self) -> Point:
        width, height = np.ptp(self.outline, axis=0)
        return float(width), float(height)


def circle(at: Point, radius: float, corners: int = 0, angle: float = 0.0) -> Array:
    """A circle, or a regular polygon with its first corner at the top."""
    turns = np.radians(angle) + np.linspace(0, 2 * np.pi, corners or int(24 + 2.5 * radius), endpoint=False)
    return np.stack([at[0] + radius * np.sin(turns), at[1] - radius * np.cos(turns)], axis=1)


def box(left: float, top: float, width: float, height: float, rounding: float | Sequence[float] = 0.0) -> Array:
    """A rectangle, with one radius for its corners or one each, clockwise from the top left."""
    arcs = []
    for index, radius in enumerate(np.broadcast_to(rounding, 4)):
        x = left + radius if index in (0, 3) else left + width - radius
        y = top + radius if index < 2 else top + height - radius
        turns = np.pi / 2 * (index + 2 + np.linspace(0, 1, 9 if radius else 1))
        arcs.append(np.stack([x + radius * np.cos(turns), y + radius * np.sin(turns)], axis=1))
    return np.concatenate(arcs)


def square(at: Point, side: float, rounding: float = 0.0) -> Array:
    return box(at[0] - side / 2, at[1] - side / 2, side, side, rounding)


def placed(marks: Iterable[Mark], at: Point, angle: float = 0.0, scale: float = 1.0) -> list[Mark]:
    """The marks moved so that their origin lies `at`. Labels turn with them."""
    move = rigid(*at, angle, scale)
    return [
        FilledShape(project(move, mark.outline), mark.fill)
        if isinstance(mark, FilledShape)
        else replace(mark, at=tuple(project(move, [mark.at])[0]), size=mark.size * scale, angle=mark.angle + angle)
        for mark in marks
    ]


def mixed(first: Shade, second: Shade, share: float) -> Shade:
    """`first` with a share of `second` stirred in."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def font_file(bold: bool) -> str:
    """Bitstream Vera, which comes with ReportLab."""
    return str(files("reportlab") / "fonts" / ("VeraBd.ttf" if bold else "Vera.ttf"))


@cache
def _font(bold: bool, pixels: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(bold), max(pixels, 1))


def _write(image: Image.Image, label: Label, at: Array, scale: float) -> None:
    font = _font(label.bold, round(label.size * scale))
    reach = round(font.getlength(label.text) + font.size)
    mask = Image.new("L", (2 * reach, 2 * reach))
    base = reach, reach + label.size * scale * CAPITAL_HEIGHT / 2
    ImageDraw.Draw(mask).text(base, label.text, fill=255, font=font, anchor=label.align[0] + "s")
    image.paste((*label.fill, 255), (round(at[0]) - reach, round(at[1]) - reach), mask.rotate(-label.angle))


def rasterise(drawing: VectorArt, scale: float) -> Picture:
    """BGRA at `scale` pixels a millimetre, clear outside the paper."""
    finer = 3
    width, height = (round(side * scale) * finer for side in drawing.size)
    stretch = np.array([width, height]) / drawing.size
    image = Image.new("RGBA", (width, height), (255, 255, 255, 0))
    pen = ImageDraw.Draw(image)
    for mark in (FilledShape(drawing.outline, (255, 255, 255)), *drawing.marks):
        if isinstance(mark, FilledShape):
            pen.polygon(((mark.outline - drawing.corner) * stretch).ravel().tolist(), fill=mark.fill)
        else:
            _write(image, mark, (np.array(mark.at) - drawing.corner) * stretch, scale * finer)
    return np.dstack([np.asarray(band.reduce(finer)) for band in map(image.getchannel, "BGRA")])
