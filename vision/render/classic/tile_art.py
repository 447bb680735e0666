"""Our own designs for the classic tiles and the marker. Each seed is another print run."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture
from vision.reading import MARKER
from vision.render.pen import Pen, arc, around, ink, mix, rounded

SIDE = 20.0  # designs are drawn on a square of this size, about the origin
SCALE = 5.0


@dataclass(frozen=True, eq=False)
class Glaze:
    body: Array  # the colour of the resin
    pattern: Array  # the colour printed on it


def glazes(rng: Generator) -> dict[str, Glaze]:
    """Colours as cameras show them beside white print at about 230."""
    u = rng.uniform
    blue, red = ink(u(194, 220), u(0.7, 1), u(0.5, 0.9)), ink(u(-10, 9), u(0.68, 0.92), u(0.62, 0.98))
    return {
        "blue": Glaze(blue, blue),
        "yellow": Glaze(ink(u(29, 47), u(0.62, 0.95), u(0.8, 1)), ink(u(-8, 16), u(0.65, 0.9), u(0.7, 0.95))),
        "red": Glaze(red, red),
        "black": Glaze(ink(u(170, 260), u(0, 0.4), u(0.04, 0.2)), ink(u(170, 220), u(0.05, 0.7), u(0.3, 0.72))),
        "white": Glaze(ink(u(168, 206), u(0.45, 0.9), u(0.55, 0.88)), ink(u(160, 220), u(0, 0.17), u(0.82, 1))),
        MARKER: Glaze(ink(u(0, 360), u(0, 0.09), u(0.66, 1)), ink(u(195, 265), u(0.45, 0.9), u(0.25, 0.7))),
    }


def patterned(plain: dict[str, Glaze], rng: Generator) -> dict[str, Glaze]:
    """The same glazes in an edition whose red and blue tiles have patterns too, darker or paler than their ground."""
    changed = dict(plain)
    for name in ("red", "blue"):
        body = plain[name].body
        towards, share = (
            ((0, 0, 0), rng.uniform(0.2, 0.6)) if rng.random() < 0.45 else ((240,) * 3, rng.uniform(0.15, 0.8))
        )
        changed[name] = Glaze(body, mix(body, towards, share))
    return changed


def as_printed(glaze: Glaze, rng: Generator, fade: float) -> Glaze:
    """Ink on card: duller than resin by `fade`, and a little off in hue."""
    drift, share = rng.normal(0, 7, 3), fade * rng.uniform(0.5, 1.3)
    grey = rng.uniform(130, 255)
    body, pattern = (mix(c, [(grey + c.mean()) / 2] * 3, share) + drift for c in (glaze.body, glaze.pattern))
    return Glaze(body.clip(0, 255), pattern.clip(0, 255))


def _scrolls(pen: Pen, glaze: Glaze, rng: Generator) -> None:
    u, weight = rng.uniform, rng.uniform(0.4, 1.0)
    for middle in ((3.6, 1.6), (6.8, 1.7), (6.6, 4.6)):
        start = u(0, 360)
        curl = arc(np.linspace(u(1.2, 2.1), 0.6, 10), start, start + u(160, 400), 10) + rng.normal(middle, 0.45)
        pen.stroke(glaze.pattern, weight, *around(curl, 4), *around(curl * (1, -1), 4))
    tip, girth = u(9.5, 11.5), u(0.5, 1.3)
    pen.fill(glaze.pattern, *around([(u(2, 6), 0), (tip - 2.5, girth), (tip, 0), (tip - 2.5, -girth)], 4, 45))
    pen.stroke(glaze.pattern, weight, *around([(0, 0), (u(1, 2.5), 0)], 4, rng.choice([0, 45])))


def _lace(pen: Pen, glaze: Glaze, rng: Generator) -> None:
    u, pitch, weight = rng.uniform, rng.uniform(6.8, 9), rng.uniform(0.35, 0.95)
    ring = arc(u(1.5, 2.5) + u(0, 0.5) * np.cos(np.linspace(0, 16 * np.pi, 33)), steps=33)
    cross = around([(0.6, 0), (u(1.8, 3.4), 0)], 4, rng.choice([45, 45, 0]))
    phase, eye = int(rng.integers(2)), u(0.4, 0.9)
    for row in range(-2, 3):
        for column in range(-2, 3):
            at = np.array([column, row]) * pitch / 2
            if (row + column) % 2:
                continue
            if (row + phase) % 2:
                pen.stroke(glaze.pattern, weight, *(arm + at for arm in cross))
            else:
                pen.stroke(glaze.pattern, weight, ring + at)
                pen.dot(glaze.pattern, at[0], at[1], eye)
    margin = 8 - u(0.3, 1.5)
    pen.stroke(glaze.body, 16, rounded(SIDE + 2 * margin, SIDE + 2 * margin, 0), closed=True)


def _flower(pen: Pen, glaze: Glaze, rng: Generator) -> None:
    u, field = rng.uniform, rng.uniform(16.4, 19.2)
    pen.fill(glaze.pattern, rounded(field, field, u(1.5, 4.5), int(rng.choice([2, 4]))))
    petals = int(rng.choice([8, 8, 8, 8, 6, 10, 12]))
    tip, waist = u(8, 10.2), u(4.2, 6.5)
    girth = waist * np.tan(np.pi / petals) * u(0.55, 0.88)
    petal = [(u(0.3, 1.2), 0), (waist, girth), (tip, 0), (waist, -girth)]
    pen.fill(glaze.body, *around(petal, petals, 180 / petals * (rng.random() < 0.75)))
    if rng.random() < 0.6:
        pen.stroke(glaze.body, 0.3, *around([(tip - 1, 0), (12, 0)], petals, 180 / petals))


def _rosette(pen: Pen, glaze: Glaze, rng: Generator) -> None:
    u, weight, arms = rng.uniform, rng.uniform(0.35, 0.9), int(rng.choice([4, 4, 8]))
    for radius in rng.uniform(1.5, 8.5, rng.integers(1, 4)):
        outline = arc(radius * (1 + u(-0.2, 0.2) * np.cos(np.linspace(0, 2 * np.pi * arms, 49))), steps=49)
        pen.stroke(glaze.pattern, weight, outline)
    leaf = arc(1, steps=10) * (u(1, 2.8), u(0.4, 1.3)) + np.array([u(3, 7), 0])
    pen.fill(glaze.pattern, *around(leaf, arms, rng.choice([0, 45])))
    pen.stroke(glaze.pattern, weight, *around(arc(u(1.5, 5), 180, 270, 6) + 8.8, 4))


def _numeral(pen: Pen, glaze: Glaze, rng: Generator) -> None:
    u, lobes = rng.uniform, rng.choice([4, 4, 4, 6, 8])
    frame = arc(u(6.3, 7.6) + u(0, 1.2) * np.cos(np.linspace(0, 2 * np.pi * lobes, 49)), steps=49)
    pen.stroke(glaze.pattern, u(0.6, 1.5), frame)
    half, stem = u(3.8, 5.4), u(0.6, 1.2)
    pen.block(glaze.pattern, -stem, -half, stem, half)
    pen.stroke(glaze.pattern, 0.7, [(0, -half), (-2.4, 1.6 - half)], [(-2, half), (2, half)])
    if rng.random() < 0.85:
        pen.fill(glaze.pattern, *around(arc(u(0.6, 1.2), steps=9) + np.array([u(8.5, 10), 0]), 4, 45))
        pen.stroke(glaze.pattern, u(0.4, 0.9), *around([(u(3.5, 6), 8.3), (8.3, 8.3), (8.3, u(3.5, 6))], 4))


def face(colour: str, glaze: Glaze, design: int, corner: float, zoom: float = 1.0) -> Picture:
    """A tile's top in BGRA. The same `design` gives the same pattern in any glaze, `zoom` times as large."""
    side = SIDE / zoom
    pen = Pen((side, side), SCALE * zoom, glaze.body, (side / 2, side / 2))
    pattern = {"yellow": _scrolls, "black": _lace, "white": _flower, MARKER: _numeral}.get(colour)
    if pattern is None and not np.array_equal(glaze.body, glaze.pattern):
        design += colour == "red"
        pattern = (_rosette, _rosette, _scrolls, _lace)[design % 4]
    if pattern:
        pattern(pen, glaze, np.random.default_rng(design))
    return pen.cut(rounded(side, side, corner / zoom))
