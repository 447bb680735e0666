"""Flat shapes, in cells with y downwards. Whatever is painted is made of these, so a screen only shows them."""

import math
from typing import NamedTuple, TypeAlias

from ui.model import Point
from ui.theme import INK, Colour


class Slab(NamedTuple):
    """A rounded rectangle about its middle."""

    x: float
    y: float
    width: float
    height: float
    radius: float
    colour: Colour
    outline: float = 0.0  # if given, only a line so thick is drawn, inside its edge


class Polygon(NamedTuple):
    points: tuple[Point, ...]
    colour: Colour


class Stroke(NamedTuple):
    points: tuple[Point, ...]
    colour: Colour
    thickness: float


class Label(NamedTuple):
    """One line about its middle."""

    text: str
    x: float
    y: float
    size: float
    colour: Colour


class Stamp(NamedTuple):
    """One of `pieces.stamps()`, a cell wide, from its top left corner."""

    name: str
    x: float
    y: float
    arrived: bool = False  # it may be shown travelling here


class Target(NamedTuple):
    """A place that can be touched, about its middle. One with no words is only there for the buttons' focus."""

    id: str
    spoken: str
    x: float
    y: float
    width: float
    height: float


Plain: TypeAlias = Slab | Polygon | Stroke
Shape: TypeAlias = Plain | Label | Stamp


class Figure(NamedTuple):
    left: float
    top: float
    width: float
    height: float
    shapes: tuple[Shape, ...]
    targets: tuple[Target, ...] = ()
    origin: Point | None = None  # from where the last move's pieces came


def mixed(colour: Colour, towards: Colour = INK, share: float = 0.0) -> Colour:
    red, green, blue, alpha = (own + (other - own) * share for own, other in zip(colour, towards, strict=True))
    return red, green, blue, alpha


def faint(colour: Colour, alpha: float) -> Colour:
    return (*colour[:3], alpha)


def disc(x: float, y: float, radius: float, colour: Colour, outline: float = 0.0) -> Slab:
    return Slab(x, y, 2 * radius, 2 * radius, radius, colour, outline)


def around(radii: list[float], x: float = 0.0, y: float = 0.0) -> tuple[Point, ...]:
    """Points at even angles, clockwise from the top."""
    angles = (math.tau * index / len(radii) for index in range(len(radii)))
    return tuple((x + r * math.sin(angle), y - r * math.cos(angle)) for r, angle in zip(radii, angles, strict=True))
