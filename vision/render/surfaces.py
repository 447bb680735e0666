"""Table tops: wood, paint, felt, weaves and patterned cloths."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture, Point
from vision.render.pen import Pen, any_ink, arc, around, clouds, ink, mix, shaded


def _mottled(rng: Generator, pen: Pen, *layers: tuple[float, float, float]) -> Picture:
    """Each layer is a strength, and the length of its bumps in millimetres each way."""
    rows, width = pen.picture.shape[:2]
    gain = np.ones((rows, width), np.float32)
    for strength, across, down in layers:
        gain += float(strength) * clouds(
            rng, width, rows, int(width / pen.scale / across), int(rows / pen.scale / down)
        )
    return shaded(pen.picture, gain)


def wood(rng: Generator, size: Point, scale: float) -> Picture:
    u = rng.uniform
    colour = ink(u(15, 40), u(0.3, 0.75), u(0.25, 0.88))
    pen, plank = Pen(size, scale, colour), u(70, 400)
    for y in np.arange(-u(0, plank), size[1], plank):
        pen.block(colour * u(0.9, 1.1), 0, y, size[0], y + plank)
        pen.stroke(colour * u(0.5, 1), 0.6, [(0, y), (size[0], y)])
    return _mottled(rng, pen, (u(0.03, 0.12), 350, u(6, 25)), (u(0.02, 0.07), 60, u(1.2, 3)))


def paint(rng: Generator, size: Point, scale: float) -> Picture:
    u = rng.uniform
    colour = ink(u(0, 360), u(0, 0.14), u(0.65, 0.93) if u() < 0.75 else u(0.08, 0.5))
    pen = Pen(size, scale, colour)
    for x in rng.uniform(0, size[0], 2):
        pen.stroke(colour * u(0.4, 1), u(0.5, 1.5), [(x, 0), (x, size[1])])
    for x, y in rng.uniform((0, 0), size, (6, 2)):
        pen.dot(colour * u(0.3, 0.9), x, y, u(0.4, 2.5))
    return _mottled(rng, pen, (0.012, 90, 90))


def felt(rng: Generator, size: Point, scale: float) -> Picture:
    return _mottled(rng, Pen(size, scale, any_ink(rng) * 0.8), (rng.uniform(0.01, 0.07), 1.3, 1.3), (0.03, 60, 60))


def weave(rng: Generator, size: Point, scale: float) -> Picture:
    u = rng.uniform
    pen, coarse = Pen(size, scale, ink(u(0, 360), u(0, 0.35), u(0.35, 0.8))), u(0.04, 0.16)
    return _mottled(rng, pen, (coarse, u(3, 12), 1.2), (coarse, 1.2, u(3, 12)))


def checks(rng: Generator, size: Point, scale: float) -> Picture:
    """Gingham, or stripes."""
    u = rng.uniform
    ground, dye, pitch = mix(any_ink(rng), (235, 235, 235), u(0.5, 1)), any_ink(rng), u(10, 80)
    sheets, width = [Pen(size, scale, ground), Pen(size, scale, ground)], pitch * rng.choice([0.5, 0.5, 0.2])
    for start in np.arange(-u(0, pitch), max(size), pitch):
        sheets[0].block(dye, start, 0, start + width, size[1])
        sheets[1].block(dye, 0, start, size[0], start + width)
    share = rng.choice([0.5, 0.5, 1.0])
    sheets[0].picture = cv2.addWeighted(sheets[0].picture, share, sheets[1].picture, 1 - share, 0)
    return _mottled(rng, sheets[0], (0.025, 1.5, 1.5), (0.02, 70, 70))


def flowers(rng: Generator, size: Point, scale: float, dyes: list[Array] | None = None) -> Picture:
    """A repeat of dots, leaves and blossoms."""
    u = rng.uniform
    pitch, dyes = u(35, 130), dyes or [any_ink(rng) for _ in range(3)]
    repeat = Pen((pitch, pitch), scale, mix(any_ink(rng), (230, 230, 230), u()))
    for _ in range(int(rng.integers(1, 7))):
        radius = u(3, min(pitch / 3, 24))
        x, y = rng.uniform(radius, pitch - radius, 2)
        petal = (arc(1.0, steps=12) * (0.45, u(0.12, 0.3)) + (0.55, 0)) * radius
        petals = int(rng.choice([0, 2, 5, 6, 8]))
        repeat.fill(dyes[rng.integers(3)], *(leaf + np.array([x, y]) for leaf in around(petal, petals, u(0, 360))))
        repeat.dot(dyes[rng.integers(3)], x, y, min(radius * 0.3, 5))
    pen = Pen(size, scale, dyes[0])
    rows, width = pen.picture.shape[:2]
    times = max(rows, width) // len(repeat.picture) + 1
    pen.picture = np.ascontiguousarray(np.tile(repeat.picture, (times, times, 1))[:rows, :width])
    return _mottled(rng, pen, (0.025, 1.5, 1.5), (0.02, 70, 70))


Surface = Callable[[Generator, Point, float], Picture]
UNPATTERNED: tuple[Surface, ...] = (wood, wood, paint, felt, weave)
PATTERNED: tuple[Surface, ...] = (checks, flowers)


def table_top(rng: Generator, size: Point, scale: float, patterned: bool) -> Picture:
    kinds = PATTERNED if patterned else UNPATTERNED
    return kinds[rng.integers(len(kinds))](rng, size, scale)
