"""What lies on a simulated table at one moment. Millimetres, with the middle of the table at (0, 0)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from vision.arrays import Point

Cell: TypeAlias = tuple[str, int, int]  # zone, row, column, as in `vision.reading`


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


@dataclass(frozen=True)
class FactoryScene:
    pieces: tuple[Loose, ...] = ()
    push: Push = Push()


@dataclass(frozen=True)
class Hand:
    """A hand on an arm that reaches in from a seat."""

    seat: int
    at: Point  # the point of the table that the palm hides from the camera
    holding: tuple[str, ...] = ()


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
    extras: Mapping[Cell, str] = field(default_factory=dict)  # Sintra: ("round", 0, i)
    hands: tuple[Hand, ...] = ()
    light: Light = Light()
    nudge: Push = Push()  # of the camera
    lens_covered: bool = False
