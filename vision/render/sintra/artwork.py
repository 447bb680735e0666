"""Our own artwork for Sintra's strips, palaces and pieces, on the measured structure of the real ones.

Shapes are in the steps of `measures`. Shades, line widths and gleam differ from one print run to the next.
"""

from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture
from vision.games.sintra import measures as m
from vision.games.sintra.measures import JOKER
from vision.render.pen import Ink, Pen, arc, around, clouds, mix, rounded, shaded

SCALE = 70  # pixels a step
FACE = 48  # pixels across a piece
HALF = m.COLUMN / 2
WHITE, BLACK = (250, 250, 250), (20, 20, 22)
GLASS = {  # BGR
    "pink": (148, 32, 221),
    "orange": (32, 84, 213),
    "yellow": (52, 192, 200),
    "blue": (171, 162, 82),
    "clear": (175, 178, 180),
    JOKER: (118, 115, 112),
}
PLAYERS = ((72, 45, 234), (40, 190, 228), (135, 135, 135), (158, 134, 76))  # red, yellow, grey, blue
VALUES = "43322112"


def varied(rng: Generator, colour: Ink, spread: float) -> Array:
    """Another printer's idea of the same colour."""
    own = np.asarray(colour, float)
    vivid = mix(np.full(3, own.mean()), own, rng.normal(1, 0.1 * spread))
    shade: Array = (vivid * rng.normal(1, 0.05 * spread) + rng.normal(0, 0.035 * spread * np.ptp(own) + 2, 3)).clip(
        0, 255
    )
    return shade


def diamond(radius: float, x: float = 0.0, y: float = 0.0) -> Array:
    return np.array([(x, y - radius), (x + radius, y), (x, y + radius), (x - radius, y)])


def glass(rng: Generator, name: str, colour: Array, relief: float, corner: float) -> Picture:
    """A square of glass in BGRA: a round dish with a motif for its colour, and gleams."""
    u = rng.uniform
    y, x = np.mgrid[-1 : 1 : FACE * 1j, -1 : 1 : FACE * 1j].astype(np.float32)
    far, turn, lamp = np.hypot(x, y), np.arctan2(y, x), u(0, 2 * np.pi)
    dish, along = np.clip((u(0.72, 0.92) - far) * 10, 0, 1), x * np.cos(lamp) + y * np.sin(lamp)
    petals, depth = (8, u(0.1, 0.45)) if name == "blue" else (6 + 2 * m.PRINTS.index(name), u(0, 0.18))
    motif = (np.cos(petals * turn) > -0.3) * np.clip((u(0.45, 0.7) - far) * 8, 0, 1)
    light = dish * (u(-0.15, 0.15) + u(0.05, 0.45) * along * far - depth * motif) - (1 - dish) * u(0, 0.25) * along
    light += u(0.02, 0.09) * clouds(rng, FACE, FACE, 14, 14) - u(0, 0.3) * dish * (1 - dish) * 4 * (along < 0)
    for side in (-1, 1):
        off, size = side * u(0.3, 0.6), u(0.1, 0.32)
        light += u(0, 0.9) * np.exp(-((x - off * np.cos(lamp)) ** 2 + (y - off * np.sin(lamp)) ** 2) / size**2)
    light = (relief * light).clip(-0.8, 1)[..., None]
    pen = Pen((2, 2), FACE / 2, colour, (1, 1))
    pen.picture = (colour + np.where(light > 0, 255 - colour, colour) * light).astype(np.uint8)
    return pen.cut(rounded(2, 2, corner))


def marker(rng: Generator) -> Picture:
    line = varied(rng, (95, 65, 45), 2)
    pen = Pen((2, 2), FACE / 2, varied(rng, (222, 218, 212), 1), (1, 1))
    pen.stroke(line, rng.uniform(0.07, 0.16), arc(0.64 + 0.07 * np.cos(np.linspace(0, 8 * np.pi, 40)), steps=40))
    pen.fill(line, *around(diamond(rng.uniform(0.06, 0.16), 0.75, 0.75), 4))
    pen.fill(line, rounded(rng.uniform(0.14, 0.28), 0.8, 0.04), *around([(-0.22, 0.3), (0.22, 0.3), (0, 0.45)], 2))
    return pen.cut(rounded(2, 2, 0.15))


def _pointed_arch(half: float, spring: float, apex: float) -> Array:
    share = np.linspace(0, 1, 9)
    left = np.column_stack([-half * (1 - share**3), spring + (apex - spring) * share])
    return np.vstack([left, left[::-1] * (-1, 1)])


class PalaceArt:
    """One print run of the strips and palaces. `spread` is how far it may be from the rulebook's."""

    def __init__(self, rng: Generator, spread: float = 1.0) -> None:
        u, self._seed = rng.uniform, int(rng.integers(1 << 31))
        self.inks = {name: varied(rng, colour, spread) for name, colour in GLASS.items()}
        self._lead, self._stone = varied(rng, (58, 66, 78), 2 * spread), varied(rng, (172, 192, 210), spread)
        self._gold = varied(rng, (105, 150, 185), 2 * spread)
        self._pane, self._teal = varied(rng, (206, 231, 223), 0.5 * spread), varied(rng, (172, 182, 85), spread)
        self._space, self._frame = 0.41 + spread * u(-0.015, 0.015), 0.385 + spread * u(-0.02, 0.02)
        self._lead_width, self._shine, self._stroke = u(0.18, 0.23), u(0.15, 0.5), u(0.022, 0.05)
        self._mottle, self._relief, self._icon = u(0.02, 0.07), u(0.7, 1.5), u(0.06, 0.095)

    def _leaded(self, pen: Pen, y: float, inner: float) -> None:
        """A diamond of lead, with light along its ridge and most at its joints."""
        ridge = inner + self._lead_width / 2
        pen.fill(self._lead, diamond(inner + self._lead_width, 0, y))
        pen.stroke(mix(self._lead, self._stone, self._shine), 0.04, diamond(ridge, 0, y), closed=True)
        pen.stroke(self._lead * 0.65, 0.03, diamond(inner + 0.015, 0, y), closed=True)

    def _joints(self, pen: Pen, heights: list[float]) -> None:
        for y in heights:
            crossed = np.array([[(-0.08, y - 0.08), (0.08, y + 0.08)], [(0.08, y - 0.08), (-0.08, y + 0.08)]])
            pen.stroke(mix(self._lead, self._stone, 0.4 + self._shine), 0.04, *crossed)

    def _glazed(self, pen: Pen, tealness: Array) -> None:
        """Fill a sheet with glass that goes from pale to teal."""
        share = tealness.clip(0, 1.15)[..., None]
        pen.picture = (self._pane + (self._teal - self._pane) * share).clip(0, 255).astype(np.uint8)

    def _mottled(self, pen: Pen, rng: Generator) -> None:
        rows, width = pen.picture.shape[:2]
        pen.picture = shaded(pen.picture, 1 + self._mottle * clouds(rng, width, rows, width // 5, rows // 5))

    @cached_property
    def _spaces(self) -> dict[str, Picture]:
        """A space is printed as a smaller picture of its piece."""
        rng, side = np.random.default_rng(self._seed), round(2 * self._space * SCALE)
        turn = cv2.getRotationMatrix2D((FACE / 2 - 0.5,) * 2, 45, side / FACE / 2**0.5)
        turn = turn + np.array([0, 0, (side - FACE) / 2])
        faces = {name: glass(rng, name, colour, self._relief, 0.02) for name, colour in self.inks.items()}
        return {name: cv2.warpAffine(face, turn, (side, side), flags=cv2.INTER_NEAREST) for name, face in faces.items()}

    @cached_property
    def _blank_strip(self) -> Picture:
        rng = np.random.default_rng(self._seed)
        pen = self._strip_pen()
        y, x = np.mgrid[m.HEAD : m.FOOT : len(pen.picture) * 1j, -HALF : HALF : pen.picture.shape[1] * 1j]
        self._glazed(pen, (y - rng.uniform(1, 2)).clip(0) / 3 * (0.1 + 2.2 * np.abs(x)) + (y > 4) * 0.3)
        head = [(-HALF, m.HEAD), (HALF, m.HEAD), (HALF, -1.0), (0, -0.45), (-HALF, -1.0)]
        pen.fill(mix(self._lead, self._gold, rng.uniform(0.1, 0.5)), head)
        for dx, dy in (*m.ICON_DIAMONDS, (0, 0.28), (0, -0.28), (-0.3, 0), (0.3, 0)):
            pen.stroke(mix(self._gold, self._pane, self._shine), 0.03, diamond(0.145, dx, m.ICON + dy), closed=True)
            pen.fill(self._pane * (0.95 if dy >= 0 else 0.6), diamond(0.07, dx, m.ICON + dy))
        for row in range(m.SPACES):
            self._leaded(pen, row, self._space)
        self._joints(pen, [row - 0.5 for row in range(m.SPACES)])
        for side in (-1, 1):
            pen.stroke(self._lead, 0.17, [(side * 0.57, -0.8), (side * 0.57, m.LEDGE)])
            pen.stroke(mix(self._lead, self._stone, self._shine), 0.03, [(side * 0.54, -0.8), (side * 0.54, 4.1)])
            pen.stroke(mix(self._lead, self._stone, 0.5), 0.05, [(side * 0.47, 4.2), (side * HALF, 4.2)])
        pen.block(self._lead * 0.6, -HALF, m.LEDGE, HALF, m.BAND)
        for left in np.arange(-HALF, HALF, 0.12):
            pen.block(self._stone * 0.7, left, m.LEDGE + 0.05, left + 0.07, m.LEDGE + 0.09)
        self._mottled(pen, rng)
        return pen.picture

    @staticmethod
    def _strip_pen() -> Pen:
        return Pen((m.COLUMN, m.FOOT - m.HEAD), SCALE, BLACK, (HALF, -m.HEAD))

    def strip(self, face: tuple[str, ...], back: tuple[str, ...], player: Array) -> Picture:
        pen, arch = self._strip_pen(), _pointed_arch(0.55, -0.6, m.HEAD + 0.06)
        pen.picture = self._blank_strip.copy()
        pen.fill(player, [(-HALF, -0.6), *arch, (HALF, -0.6), (HALF, m.HEAD), (-HALF, m.HEAD)])
        pen.stroke(self._lead, 0.15, arch)
        pen.stroke(self._gold, 0.05, arch)
        pen.block(player, -HALF, m.BAND, HALF, m.FOOT)
        pen.fill(self._lead * 0.5, diamond(0.1, -0.38, m.SPIRE), diamond(0.1, 0.38, m.SPIRE))
        for row, name in enumerate(face):
            pen.paste(self._spaces[name], 0, row)
        for (x, y), name in zip(m.ICON_DIAMONDS, m.icon(back) if back else (), strict=False):
            pen.fill(self.inks[name], diamond(self._icon, x, m.ICON + y))
        return pen.cut([(-HALF, m.HEAD), (HALF, m.HEAD), (HALF, m.FOOT), (0, m.SPIRE), (-HALF, m.FOOT)])

    def _window(self, rng: Generator, player: Array) -> Pen:
        pen = Pen((m.COLUMN, m.BOTTOM - m.SPIRE), SCALE, BLACK, (HALF, -m.SPIRE))
        y, x = np.mgrid[m.SPIRE : m.BOTTOM : len(pen.picture) * 1j, -HALF : HALF : pen.picture.shape[1] * 1j]
        self._glazed(pen, rng.uniform(0.3, 0.6) + 0.45 * np.abs(y - m.ORNAMENT) + 0.5 * np.abs(x))
        teal, ink = pen.picture.copy(), mix(self._lead, self._teal, rng.uniform(0, 0.3))
        pen.block(mix(self._teal, self._lead, 0.55), -HALF, m.SPIRE, HALF, m.FRAMES[0] - 0.1)
        pen.stroke(mix(self._teal, self._lead, 0.6), 0.015, *([(-HALF, y), (HALF, y)] for y in (m.ORNAMENT, 7.15)))
        for middle in m.FRAMES:
            self._leaded(pen, middle, self._frame)
        for middle in m.FRAMES:
            np.copyto(pen.picture, teal, where=(np.abs(x) + np.abs(y - middle) < self._frame)[..., None])
        self._joints(pen, [m.ORNAMENT])
        # A turning arrow in the top frame, and a strip that leaves in the bottom one.
        top, low = m.FRAMES
        pen.stroke(ink, self._stroke, arc(rng.uniform(0.19, 0.23), rng.uniform(80, 110), 360) + np.array([0, top]))
        pen.fill(ink, [(0.12, top - 0.04), (0.32, top - 0.04), (0.22, top + 0.09)])
        leaving = [(-0.15, low - 0.16), (0, low - 0.16), (0, low + 0.16), (-0.075, low + 0.1), (-0.15, low + 0.16)]
        pen.fill(mix(self._teal, self._pane, rng.uniform(0.4, 1)), leaving)
        pen.stroke(ink, self._stroke * 1.2, leaving, closed=True)
        pen.stroke(ink, self._stroke, [(0.07, low), (0.27, low)], [(0.2, low - 0.07), (0.28, low), (0.2, low + 0.07)])
        arch = _pointed_arch(0.55, 6.0, 4.96)
        pen.fill(player, [(-HALF, 6.0), *arch, (HALF, 6.0), (HALF, m.SPIRE), (-HALF, m.SPIRE)])
        pen.stroke(self._lead, 0.18, arch + np.array([0, 0.03]))
        pen.stroke(self._stone, 0.08, arch)
        for side in (-1, 1):
            pen.stroke(self._lead, 0.19, [(side * 0.59, 6.0), (side * 0.59, 7.3)])
            pen.stroke(self._stone * 0.9, 0.11, [(side * 0.59, 6.0), (side * 0.59, 7.3)])
            pen.stroke(self._stone, 0.09, *([(side * 0.52, y), (side * HALF, y)] for y in (6.05, 7.2)))
        pen.block(self._lead, -HALF, 7.28, HALF, m.BOTTOM)
        pen.block(mix(self._stone, self._gold, 0.3), -HALF, 7.33, HALF, 7.48)
        pen.block(player * 0.7, -HALF, 7.56, HALF, m.BOTTOM)
        plaque = _pointed_arch(0.25, 7.6, 7.2)
        pen.fill(mix(self._stone, WHITE, 0.4), plaque)
        pen.stroke(mix(self._lead, self._gold, 0.3), 0.05, plaque, closed=True)
        return pen

    def palace(self, player: Array, side: str) -> Picture:
        rng = np.random.default_rng(self._seed)
        pen = Pen((m.STRIPS * m.COLUMN, m.BOTTOM - m.SPIRE), SCALE, BLACK, (0, -m.SPIRE))
        pen.picture = np.tile(self._window(rng, player).picture, (1, m.STRIPS, 1))
        for window, value in enumerate(VALUES):
            pen.write(BLACK, value, (window + 0.5) * m.COLUMN, m.VALUE, 0.2, 2)
        pen.write(self._lead, side, 0.24, m.ORNAMENT, 0.2)
        for x in np.arange(1, m.STRIPS, 2) * m.COLUMN if side == "A" else ():
            for colour, radius in ((self._lead, 0.27), (self._stone, 0.23), (BLACK, 0.175)):
                pen.fill(colour, diamond(radius, x, m.ORNAMENT))
            pen.square(WHITE, x, m.ORNAMENT, 0.08)
        self._mottled(pen, rng)
        spires = [(half * HALF, m.SPIRE if half % 2 else m.FOOT) for half in range(2 * m.STRIPS + 1)]
        return pen.cut([*spires, (m.STRIPS * m.COLUMN, m.BOTTOM), (0, m.BOTTOM)])
