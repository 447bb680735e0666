"""Light that will not hold still: shadows, sun, flicker, and a camera that hunts for its exposure and focus."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vision.arrays import Array
from vision.render.restless import Restless
from vision.render.wander import Wander

DEEPEST_SHADE = 0.36  # the light that is left where shadows overlap


def _ramp(inside: Array) -> Array:
    """0 below -0.5 and 1 above 0.5, smoothly."""
    share = np.clip(inside + 0.5, 0, 1)
    smooth: Array = share * share * (3 - 2 * share)
    return smooth


@dataclass(frozen=True, eq=False)
class PersonShadow:
    """A head and shoulders that cross the table, and may stop on the way."""

    times: Array
    path: Array  # where the head is at each of those times
    facing: float  # radians
    radius: float  # of the head, in millimetres
    penumbra: float
    depth: float  # the share of the light that it takes
    sway: Wander

    @staticmethod
    def any(rng: Generator, start: float, places: Array) -> "PersonShadow":
        u = rng.uniform
        radius, stop = u(80, 240), places[rng.integers(len(places))] + rng.normal(0, 70, 2)
        far = float(np.abs(places).max()) * 2 + 4 * radius
        comes = u(0, 2 * np.pi)
        goes = comes + np.pi + u(-1, 1) if u() < 0.7 else comes
        ends = [stop + far * np.array([np.cos(way), np.sin(way)]) for way in (comes, goes)]
        walk, stay = far / u(200, 1000), u(3, 25) if u() < 0.5 else 0.0
        times = start + np.array([0, walk, walk + stay, 2 * walk + stay])
        path = np.array([ends[0], stop, stop, ends[1]])
        return PersonShadow(times, path, u(0, 2 * np.pi), radius, u(12, 70), u(0.25, 0.6), Wander(rng, 1.5, 8, 2))

    def gain(self, x: Array, y: Array, time: float) -> Array:
        at = [np.interp(time, self.times, way) for way in self.path.T] + 30 * self.sway(time)
        c, s = float(np.cos(self.facing)), float(np.sin(self.facing))
        x, y = x - float(at[0]), y - float(at[1])
        along, across = x * c + y * s, y * c - x * s
        head = along**2 + across**2
        shoulders = (along * 0.8 + 1.4 * self.radius) ** 2 + (across * 0.55) ** 2
        return 1 - self.depth * _ramp((self.radius - np.sqrt(np.minimum(head, shoulders))) / self.penumbra)


class SunPatch:
    """A window's panes of sunlight, which creep, and fade as clouds pass."""

    def __init__(self, rng: Generator, places: Array) -> None:
        u = rng.uniform
        self._at, self._creep = places[rng.integers(len(places))] + rng.normal(0, 60, 2), rng.normal(0, 0.25, 2)
        turn, skew = u(0, np.pi), u(-0.5, 0.5)
        self._axes = [(float(np.cos(way)), float(np.sin(way))) for way in (turn, turn + np.pi / 2 + skew)]
        self._halves, self._bar = (u(90, 260), u(120, 400)), u(8, 25)
        self._penumbra, self._strength, self._clouds = u(10, 25), u(0.3, 0.8), Wander(rng, 15, 90)

    def gain(self, x: Array, y: Array, time: float) -> Array:
        left, top = (self._at + self._creep * time).tolist()
        inside = []
        for (c, s), half in zip(self._axes, self._halves, strict=True):
            off = np.abs((x - left) * c + (y - top) * s)
            inside.append(np.minimum(half - off, off - self._bar))
        strength = self._strength * float(_ramp(0.55 + 1.5 * self._clouds(time))[0])
        # The camera gives back most of it, to keep the patch from burning out.
        return (1 + strength * _ramp(np.minimum(*inside) / self._penumbra)) / float((1 + strength) ** 0.65)


class Hunting:
    """Bouts in which a camera's control swings to and fro, and settles."""

    def __init__(self, rng: Generator, seconds: float, lengths: tuple[float, float]) -> None:
        count = int(seconds / 4) + 2
        self._starts = np.cumsum(rng.uniform(4, rng.uniform(10, 25), count)) - 3
        self._lengths, self._swings = rng.uniform(*lengths, count), rng.uniform(1, 3, count)
        self._heights = rng.uniform(0.4, 1, count) * rng.choice([-1, 1], count)

    def __call__(self, time: float) -> float:
        """Between -1 and 1, and 0 between bouts."""
        bout = int(np.searchsorted(self._starts, time)) - 1
        share = (time - self._starts[bout]) / self._lengths[bout]
        if bout < 0 or share >= 1:
            return 0.0
        return float(self._heights[bout] * np.sin(np.pi * self._swings[bout] * share) * (1 - share**2))


class Lighting:
    """`places` are the middles of what matters on the table, where shadows and sun are made to fall."""

    def __init__(self, rng: Generator, restless: Container[Restless], places: Array, seconds: float) -> None:
        u = rng.uniform
        self._shadows = list(self._people(rng, places, seconds)) if Restless.SHADOWS in restless else []
        self._sun = SunPatch(rng, places) if Restless.SUN in restless else None
        self._flicker, self._bands = (u(0.01, 0.05), u(0.02, 0.09)) if Restless.FLICKER in restless else (0.0, 0.0)
        self._band_count, self._band_rate, self._beat = u(1.5, 6), u(0.15, 2.2), Wander(rng, 0.07, 0.6)
        self._stops = u(0.25, 0.55) if Restless.EXPOSURE in restless else 0.0
        self._exposure, self._drift = Hunting(rng, seconds, (1, 4)), Wander(rng, 4, 30, 2)
        self._defocus = u(1.0, 2.6) if Restless.FOCUS in restless else 0.0
        self._focus = Hunting(rng, seconds, (0.6, 2.2))
        self.steady = not (self._shadows or self._sun or self._flicker or self._stops)

    @staticmethod
    def _people(rng: Generator, places: Array, seconds: float) -> Iterator[PersonShadow]:
        for _ in range(int(rng.integers(1, 4))):
            time = rng.uniform(-6, 4)
            while time < seconds:
                yield (shadow := PersonShadow.any(rng, time, places))
                time = shadow.times[-1] + rng.uniform(-2, 5)

    def gain(self, grid: Array, time: float) -> Array:
        """The light, against its usual level, at a grid of the picture's pixels, given in the table's millimetres."""
        x, y = np.ascontiguousarray(grid.transpose(2, 0, 1))
        gain = np.ones(x.shape, np.float32)
        for shadow in self._shadows:
            if shadow.times[0] < time < shadow.times[-1]:
                gain *= shadow.gain(x, y, time)
        if self._sun:
            gain *= self._sun.gain(x, y, time)
        np.maximum(gain, DEEPEST_SHADE, out=gain)
        rows = np.linspace(0, self._band_count, len(gain))[:, None] + self._band_rate * time
        lamp = 1 + self._flicker * self._beat(time)[0] + self._bands * np.sin(2 * np.pi * rows)
        gain *= lamp * 2 ** (self._stops * (self._exposure(time) + 0.4 * self._drift(time)[0] - 0.2))
        return gain

    def warmth(self, time: float) -> float:
        """The share by which the camera's white balance adds red and takes away blue."""
        return float(0.18 * self._stops * self._drift(time)[1])

    def defocus(self, time: float) -> float:
        """The blur's standard deviation on the table, in millimetres."""
        return self._defocus * abs(self._focus(time))
