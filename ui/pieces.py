"""How pieces and spaces look: glazed tiles and cut glass, each colour with its symbol."""

import math
from collections.abc import Iterable, Mapping
from functools import cache

from ui import theme
from ui.figures import Plain, Polygon, Slab, Stroke, around, disc, faint, mixed
from ui.model import Point
from ui.theme import INK, WHITE, Colour

Outline = tuple[Point, ...]
CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


def _bar(turn: float, length: float, width: float) -> Outline:
    cos, sin = math.cos(turn), math.sin(turn)
    return tuple((x * length * cos - y * width * sin, x * length * sin + y * width * cos) for x, y in CORNERS)


def _round(radius: float, x: float = 0.0, y: float = 0.0) -> Outline:
    return around([radius] * 28, x, y)


# Within -1 to 1.
SYMBOLS: dict[str, list[Outline]] = {
    "circle": [_round(0.82)],
    "square": [_bar(0, 0.72, 0.72)],
    "triangle": [((0, -0.88), (0.95, 0.76), (-0.95, 0.76))],
    "diamond": [around([1.05, 0.85] * 2)],
    "star": [around([1.15, 0.48] * 5, 0, 0.08)],
    "cross": [_bar(math.pi / 4, 1.0, 0.22), _bar(-math.pi / 4, 1.0, 0.22)],
    "heart": [_round(0.5, -0.44, -0.3), _round(0.5, 0.44, -0.3), ((-0.82, 0.03), (0, -0.3), (0.82, 0.03), (0, 0.92))],
    "moon": [(*_round(0.92)[9:], (0, -0.92), *_round(0.72, 0.42, -0.2)[25:11:-1])],
    "ring": [(*_round(0.88), (0, -0.88), (0, -0.52), *_round(0.52)[::-1])],
    "asterisk": [_bar(math.pi / 2 + math.pi * index / 3, 0.95, 0.16) for index in range(3)],
    "one": [((-0.5, -0.6), (0, -0.95), (0.3, -0.95), (0.3, 0.95), (-0.12, 0.95), (-0.12, -0.42), (-0.5, -0.2))],
}
PAWN = [_round(0.55, 0, -0.95), ((-0.25, -0.7), (0.25, -0.7), (0.95, 1.5), (-0.95, 1.5))]


def _filled(outlines: Iterable[Outline], colour: Colour, reach: float, y: float = 0.5) -> list[Polygon]:
    return [Polygon(tuple((0.5 + a * reach, y + b * reach) for a, b in each), colour) for each in outlines]


def _tile(colour: Colour, symbol: str, ink: Colour) -> list[Plain]:
    petals = (around([0.16, 0.06] * 4, 0.56 * x, 0.54 * y) for x, y in CORNERS)
    return [
        Slab(0.5, 0.51, 0.95, 0.95, 0.17, mixed(colour, share=0.45)),
        Slab(0.5, 0.475, 0.9, 0.86, 0.14, colour),
        Slab(0.5, 0.475, 0.86, 0.82, 0.12, faint(WHITE, 0.3), 0.03),
        Polygon(((0.09, 0.6), (0.09, 0.14), (0.15, 0.08), (0.72, 0.08)), faint(WHITE, 0.15)),
        *_filled(petals, faint(ink, 0.6), 0.5, 0.475),
        *_filled(SYMBOLS[symbol], ink, 0.24, 0.475),
    ]


def _glass(colour: Colour, symbol: str, ink: Colour) -> list[Plain]:
    outer, inner = ([(0.5 + x * half, 0.5 + y * half) for x, y in CORNERS] for half in (0.43, 0.3))
    lights = (faint(WHITE, 0.5), faint(INK, 0.12), faint(INK, 0.28), faint(WHITE, 0.25))
    return [
        Slab(0.5, 0.5, 0.95, 0.95, 0.1, mixed(colour, share=0.6)),
        Slab(0.5, 0.5, 0.87, 0.87, 0.06, colour),
        *(Polygon((outer[at], outer[at - 3], inner[at - 3], inner[at]), light) for at, light in enumerate(lights)),
        Polygon(((0.2, 0.52), (0.2, 0.36), (0.36, 0.2), (0.52, 0.2)), faint(WHITE, 0.25)),
        *_filled(SYMBOLS[symbol], ink, 0.23),
    ]


def _printed(colour: Colour, symbol: str, ink: Colour) -> list[Plain]:
    pale = min(colour[:3]) > 0.8
    return [
        Slab(0.5, 0.5, 0.9, 0.9, 0.13, theme.SPACE),
        Slab(0.5, 0.5, 0.84, 0.84, 0.1, mixed(colour, theme.BOARD, 0.76)),
        *_filled(SYMBOLS[symbol], mixed(ink if pale else colour, theme.BOARD, 0.5 if pale else 0.3), 0.19),
    ]


@cache
def stamps() -> Mapping[str, tuple[Plain, ...]]:
    """By name, each within a square from 0 to 1."""
    pawn = _filled(PAWN, INK, 0.28)
    halo = [Stroke((*part.points, part.points[0]), theme.BOARD, 0.09) for part in pawn]
    drawn: dict[str, list[Plain]] = {"space": [Slab(0.5, 0.5, 0.9, 0.9, 0.13, theme.SPACE)], "pawn": [*halo, *pawn]}
    for name, look in (theme.PIECES | {"tile": theme.UNKNOWN_PIECE}).items():
        drawn |= {f"tile-{name}": _tile(*look), f"glass-{name}": _glass(*look), f"printed-{name}": _printed(*look)}
    drawn["ground"] = [
        Slab(0.5, 0.5, 1.1, 1.1, 0, theme.GROUND),
        Polygon(around([0.4, 0.28] * 8, 0.5, 0.5), theme.PATTERN),
        disc(0.5, 0.5, 0.14, theme.GROUND),
        *(Polygon(around([0.15] * 4, 0.5 + x / 2, 0.5 + y / 2), theme.PATTERN) for x, y in CORNERS),
    ]
    return {name: tuple(shapes) for name, shapes in drawn.items()}
