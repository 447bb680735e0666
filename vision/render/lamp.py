"""The lamp over a table: the shadows that it casts, and its image in whatever is glossy."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Point
from vision.geometry.plane import project, rigid


@dataclass(frozen=True)
class Reflection:
    """The lamp's image, where a mirror that lay on the table would show it. Lengths are in millimetres."""

    at: Point
    radii: Point  # a bulb is round, and a tube is long
    angle: float
    edge: float  # how quickly it falls off: 2 is a soft blob, and 8 a sharp one
    strength: float  # in a tile's top, against white print. Above 1 it washes the top out
    crown: float  # how many times as quickly the image passes over a top, for its being slightly domed
    scatter: float  # how far it is out of place in each top, since no two lie quite level
    on_card: float  # the share of `strength` that print shows, over a wider patch
    on_ink: float  # the same for the pattern on a tile, which may be duller or glossier than its resin
    colour: tuple[float, float, float]

    @staticmethod
    def any(rng: Generator, at: Point) -> "Reflection":
        u = rng.uniform
        radius, warmth = float(np.exp(u(np.log(14), np.log(110)))), rng.normal(0, 0.07)
        radii = radius, radius * (u(1, 1.4) if u() < 0.7 else u(3, 9))
        strength, colour = float(np.exp(u(np.log(0.2), np.log(3.5)))), (1 - warmth, 1.0, 1 + warmth)
        crown, on_card = 1 + 9 * u() ** 2, u(0, 0.45) ** 1.5
        return Reflection(at, radii, u(0, 180), u(1.5, 6), strength, crown, u(0, 22), on_card, u(0.5, 1.7) ** 2, colour)

    def light(self, points: Array, spread: float = 1.0) -> Array:
        """The light (... x BGR, where white is 1) that a level top sends back from these points of the table."""
        own = project(np.linalg.inv(rigid(*self.at, self.angle)), points.reshape(-1, 2)) / self.radii
        level = self.strength * np.exp(-((np.hypot(*own.T) / spread) ** (self.edge / spread)))
        return np.outer(level, self.colour).reshape(*points.shape[:-1], 3).astype(np.float32)


@dataclass(frozen=True)
class TableLamp:
    cast: Point  # how far a shadow falls for each millimetre of height
    softness: float  # millimetres
    depth: float  # the share of light that a shadow takes
    contact: float  # the same, for the dark seam round a base
    sides: float  # how bright upright faces are beside level ones
    relief: float  # how much a face's direction changes its brightness
    gloss: float  # the strength of highlights
    reflection: Reflection | None = None

    @staticmethod
    def any(rng: Generator) -> "TableLamp":
        u = rng.uniform
        turn, low = u(0, 2 * np.pi), u(0.05, 0.6)
        cast = (low * np.cos(turn), low * np.sin(turn))
        return TableLamp(cast, u(0.4, 1.8), u(0.15, 0.55), u(0.1, 0.5), u(0.55, 0.9), u(0.05, 0.3), u(0.1, 0.9))
