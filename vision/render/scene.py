"""What lies on a simulated table at one moment. Millimetres, with the middle of the table at (0, 0)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from vision.arrays import Array, Point

Cell: TypeAlias = tuple[str, int, int]  # zone, row, column, as in `vision.reading`

# People from above, as ellipses: how far each lies behind the palm or the head's middle, and its half length and width.
HEAD, SHOULDERS = (0.0, 98.0, 78.0), (235.0, 155.0, 215.0)
FINGERTIPS, ARM_HALF_WIDTH = 90.0, 52.0  # millimetres from the palm, and from the arm's middle line


@dataclass(frozen=True)
class Push:
    """How far a thing has moved from where it started."""

    x: float = 0.0
    y: float = 0.0
    angle: float = 0.0  # degrees


@dataclass(frozen=True)
class Loose:
    """A piece in a heap, placed from the middle of what it lies on."""

    colour: str
    x: float
    y: float
    angle: float = 0.0


@dataclass(frozen=True)
class BoardScene:
    cells: Mapping[Cell, str] = field(default_factory=dict)  # only those that are not empty
    score: int = 0  # where its score cube stands
    push: Push = Push()
    marker: Point | None = None  # where the marker lies beside it, in the board's own millimetres
    printed: Mapping[Cell, str] = field(default_factory=dict)  # what the board shows of the set-up


@dataclass(frozen=True)
class FactoryScene:
    pieces: tuple[Loose, ...] = ()
    push: Push = Push()
    away: bool = False  # it is off the table


@dataclass(frozen=True)
class Hand:
    """A hand on an arm that reaches in from a seat."""

    seat: int
    at: Point  # the point of the table that the palm hides from the camera
    holding: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cover:
    """A hand that lies on the table, or a head that leans over it."""

    seat: int
    at: Point  # the point of the table that the palm or the head's middle hides
    towards: Point  # a point on the way to the elbow, or the back
    head: bool = False
    size: float = 1.0  # against life size at the table's level
    curl: int = 0  # millimetres by which the fingers are drawn in

    def hides(self, points: Array, margin: float = 0.0) -> Array:
        """Which points of the table it hides, or comes within `margin` of hiding."""
        way = np.subtract(self.towards, self.at)
        x, y = way / np.linalg.norm(way) / self.size
        along, across = ((points - self.at) @ [[x, -y], [y, x]]).T
        margin /= self.size
        if self.head:
            shapes = [np.hypot((along - at) / (a + margin), across / (b + margin)) for at, a, b in (HEAD, SHOULDERS)]
            hidden: Array = np.minimum(*shapes) < 1
        else:
            hidden = np.hypot(np.minimum(along + FINGERTIPS - ARM_HALF_WIDTH, 0), across) < ARM_HALF_WIDTH + margin
        return hidden


@dataclass(frozen=True)
class Light:
    level: float = 1.0
    warmth: float = 0.0  # -1 is much cooler than the table's own light, 1 much warmer
    glare: Point | None = None  # the middle of an added patch of glare


@dataclass(frozen=True)
class Scene:
    boards: tuple[BoardScene, ...]  # clockwise as seen from above
    factories: tuple[FactoryScene, ...]
    centre: tuple[Loose, ...] = ()
    discards: tuple[Loose, ...] = ()  # in the box's lid, if that is in view
    extras: Mapping[Cell, str] = field(default_factory=dict)  # what lies on a shared board
    hands: tuple[Hand, ...] = ()
    light: Light = Light()
    nudge: Push = Push()  # of the camera
    lens_covered: bool = False
    covers: tuple[Cover, ...] = ()  # hands first; only a restless table's footage draws them
