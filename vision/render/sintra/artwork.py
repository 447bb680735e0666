"""Our own artwork for a simulated Sintra box. Nobody measured the published one, so most of it is drawn by lot."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture, Point
from vision.reading import JOKER

Ink: TypeAlias = tuple[float, float, float]  # BGR

SCALE = 3.0  # pixels a millimetre
SHAPES = ("square", "square", "rounded", "rounded", "octagon", "round", "arch")
# Hue in degrees, saturation and value: the range of each.
SHADES = {
    "pink": ((318, 350), (0.48, 0.80), (0.80, 0.97)),
    "orange": ((14, 29), (0.72, 0.95), (0.85, 0.98)),
    "yellow": ((46, 58), (0.62, 0.92), (0.86, 0.98)),
    "blue": ((188, 220), (0.55, 0.90), (0.68, 0.93)),
    "clear": ((170, 250), (0.00, 0.09), (0.86, 0.97)),
}


def ink(hue: float, saturation: float, value: float) -> Ink:
    red, green, blue = colorsys.hsv_to_rgb(hue / 360 % 1, min(max(saturation, 0), 1), min(max(value, 0), 1))
    return 255 * blue, 255 * green, 255 * red


def shaded(colour: Ink, amount: float) -> Ink:
    """Towards white for an amount above 0, towards black below."""
    blue, green, red = (part + (255 - part) * amount if amount > 0 else part * (1 + amount) for part in colour)
    return blue, green, red


def contrasting(colour: Ink, amount: float) -> Ink:
    return shaded(colour, -amount if sum(colour) > 380 else amount)


def outline(shape: str, size: float) -> Array:
    """A shape `size` across, about (0, 0)."""
    if shape == "square":
        return np.array([(x * size / 2, y * size / 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))])
    if shape == "octagon":
        turn = (np.arange(8) + 0.5) * np.pi / 4
        corners: Array = np.stack([np.cos(turn), np.sin(turn)], axis=1) * size / 2 / np.cos(np.pi / 8)
        return corners
    turn = np.arange(48) * np.pi / 24
    ring = np.stack([np.cos(turn), np.sin(turn)], axis=1)
    power = {"round": 1.0, "rounded": 0.35, "arch": np.where(ring[:, 1:] < 0, 0.9, 0.15)}[shape]
    points: Array = np.sign(ring) * np.abs(ring) ** power * size / 2
    return points


def star(points: int, outer: float, inner: float, turn: float = 0.0) -> Array:
    angles = np.arange(2 * points) * np.pi / points + turn
    reach = np.tile([outer, inner], points)
    return np.stack([reach * np.cos(angles), reach * np.sin(angles)], axis=1)


class ArtSheet:
    """Card to draw on, in millimetres."""

    def __init__(self, size: Point, ground: Ink) -> None:
        self.size = size
        self.colour = np.empty((round(size[1] * SCALE), round(size[0] * SCALE), 3), np.uint8)
        self.colour[:] = np.clip(ground, 0, 255)
        self._stretch = np.array(self.colour.shape[1::-1]) / size

    def _fixed(self, points: Array, at: Point) -> list[Array]:
        return [np.round(((points + at) * self._stretch - 0.5) * 16).astype(np.int32)]

    def fill(self, points: Array, colour: Ink, at: Point = (0, 0)) -> None:
        cv2.fillPoly(self.colour, self._fixed(points, at), colour, cv2.LINE_AA, 4)

    def line(self, points: Array, colour: Ink, width: float, at: Point = (0, 0)) -> None:
        thickness = max(1, round(width * SCALE))
        cv2.polylines(self.colour, self._fixed(points, at), len(points) > 2, colour, thickness, cv2.LINE_AA, 4)

    def text(self, words: str, colour: Ink, height: float, at: Point) -> None:
        font, scale = cv2.FONT_HERSHEY_SIMPLEX, height * SCALE / 22
        (width, rise), _ = cv2.getTextSize(words, font, scale, 1)
        corner = (round(at[0] * SCALE - width / 2), round(at[1] * SCALE + rise / 2))
        cv2.putText(self.colour, words, corner, font, scale, colour, 1, cv2.LINE_AA)

    def mottle(self, rng: Generator, strength: float, grain: float) -> None:
        rows, columns = self.colour.shape[:2]
        coarse = rng.normal(128, 128 * strength, (int(self.size[1] / grain) + 2, int(self.size[0] / grain) + 2))
        gain = cv2.resize(np.clip(coarse, 0, 255).astype(np.uint8), (columns, rows))
        self.colour = cv2.multiply(self.colour, cv2.merge([gain] * 3), scale=1 / 128).astype(np.uint8)

    def cut(self, points: Array | None = None, at: Point = (0, 0)) -> Picture:
        """The sheet in BGRA, cut to this outline."""
        alpha = np.full(self.colour.shape[:2], 255 if points is None else 0, np.uint8)
        if points is not None:
            cv2.fillPoly(alpha, self._fixed(points, at), (255,), cv2.LINE_AA, 4)
        return np.dstack([self.colour, alpha])


def ornament(sheet: ArtSheet, kind: int, at: Point, size: float, colour: Ink) -> None:
    """One of eight motifs, the first of which is nothing."""
    half = size / 2
    if kind == 1:
        sheet.line(star(2, 0.8 * half, 0.8 * half), colour, 0.5, at)
    elif kind == 2:
        sheet.fill(star(4, 0.75 * half, 0.25 * half, np.pi / 4), colour, at)
    elif kind == 3:
        sheet.line(outline("round", 0.6 * size), colour, 0.7, at)
    elif kind == 4:
        for arm in ([[-1, -1], [1, 1]], [[-1, 1], [1, -1]]):
            sheet.line(np.array(arm) * 0.65 * half, colour, 0.5, at)
    elif kind == 5:
        sheet.line(star(8, 0.8 * half, 0.45 * half), colour, 0.4, at)
    elif kind == 6:
        for x, y in star(2, 0.42 * half, 0.42 * half):
            sheet.fill(outline("round", 0.24 * size), colour, (at[0] + x, at[1] + y))
    elif kind == 7:
        sheet.line(outline("square", 0.55 * size), colour, 0.5, at)


@dataclass(frozen=True)
class Style:
    """The sizes (millimetres) and shades of one box."""

    piece: float
    space: float
    row_pitch: float
    strip_width: float
    column_pitch: float
    head: float  # from a strip's top end to the middle of its first space
    foot: float  # from the middle of its last space to its lower end
    frames: tuple[float, float]  # from the palace's top edge to the middle of each frame
    palace_height: float
    glass: dict[str, Ink]
    printed: dict[str, Ink]
    motifs: dict[str, int]
    motif_shade: float
    stone: Ink
    wall: Ink
    pane: Ink
    lead: float  # the width of the line round a space
    space_shape: str
    frame_shape: str
    points: tuple[float, float]  # how far a strip's two ends come to a point
    mottle: float
    trim: int

    @property
    def strip_length(self) -> float:
        return self.head + 4 * self.row_pitch + self.foot

    @staticmethod
    def drawn(rng: Generator) -> "Style":
        between = rng.uniform
        piece = between(17.8, 20.4)
        space = piece * between(1.0, 1.1)
        width = space + between(5, 10)
        shades = {name: [between(*limits) for limits in ranges] for name, ranges in SHADES.items()}
        dark = rng.random() < 0.4
        stone = ink(between(0, 360), between(0, 0.16), between(0.18, 0.42) if dark else between(0.5, 0.76))
        wall = ink(between(0, 360), between(0.02, 0.3), between(0.3, 0.92))
        points = (between(4, 11) * (rng.random() < 0.7), between(3, 7) * (rng.random() < 0.4))
        first = space / 2 + between(4, 17)
        second = first + space + between(3.5, 11)
        same_motif = int(rng.integers(8)) if rng.random() < 0.5 else None
        return Style(
            piece=piece,
            space=space,
            row_pitch=space + between(3.8, 7.5),
            strip_width=width,
            column_pitch=width + between(1.2, 3.5),
            head=space / 2 + between(3, 6) + points[0],
            foot=space / 2 + between(3, 7) + points[1],
            frames=(first, second),
            palace_height=second + space / 2 + between(11, 22),
            glass={name: ink(*shade) for name, shade in shades.items()},
            printed={
                name: ink(hue + between(-3, 3), saturation * between(0.78, 1.03), value * between(0.93, 1.04))
                for name, (hue, saturation, value) in shades.items()
            },
            motifs={name: int(rng.integers(8)) if same_motif is None else same_motif for name in (*SHADES, JOKER)},
            motif_shade=between(0.1, 0.32) * rng.choice([-1, 1]),
            stone=stone,
            wall=wall,
            pane=contrasting(wall, between(0.3, 0.75)),
            lead=between(0.4, 1.2) * (rng.random() < 0.7),
            space_shape=str(rng.choice(SHAPES)),
            frame_shape=str(rng.choice(SHAPES)),
            points=points,
            mottle=between(0.005, 0.045),
            trim=int(rng.integers(1 << 16)),
        )


def strip(style: Style, face: Sequence[str], accent: Ink, rng: Generator) -> Picture:
    width, length = style.strip_width, style.strip_length
    sheet = ArtSheet((width, length), style.stone)
    top, bottom = style.points
    left = [[width / 2, length], [0, length - bottom], [0, top]]
    edge = np.array([*left, [width / 2, 0], [width, top], [width, length - bottom]])
    if style.trim & 1:
        sheet.line(edge, contrasting(style.stone, 0.3), 1.4)
    if style.trim & 2 and top:
        sheet.fill(star(4, 2.6, 1.4), accent, (width / 2, top * 0.75))
    shape = outline(style.space_shape, style.space)
    for row, name in enumerate(face):
        at = (width / 2, style.head + row * style.row_pitch)
        if name == JOKER:
            _joker(sheet, style, shape, at)
        else:
            sheet.fill(shape, style.printed[name], at)
            shade = -abs(style.motif_shade) * 0.7 if name == "clear" else style.motif_shade
            ornament(sheet, style.motifs[name], at, style.space, shaded(style.printed[name], shade))
        if style.lead:
            sheet.line(shape, shaded(style.stone, 0.55 if style.trim & 12 == 12 else -0.6), style.lead, at)
    sheet.mottle(rng, style.mottle, 4)
    return sheet.cut(edge)


def _joker(sheet: ArtSheet, style: Style, shape: Array, at: Point) -> None:
    """A dark or grey space, bare or with a dot of each colour."""
    ground = ink(style.trim % 360, 0.12, 0.55 if sum(style.stone) < 340 else 0.27)
    sheet.fill(shape, ground, at)
    if style.trim & 16:
        for (x, y), colour in zip(star(5, 0.28 * style.space, 0)[::2], style.printed.values(), strict=True):
            sheet.fill(outline("round", 0.2 * style.space), colour, (at[0] + x, at[1] + y))
    else:
        ornament(sheet, style.motifs[JOKER], at, style.space, shaded(ground, 0.3))


def palace(style: Style, margin: float, accent: Ink, rng: Generator) -> Picture:
    width, height = 8 * style.column_pitch + 2 * margin, style.palace_height
    sheet = ArtSheet((width, height), style.wall)
    if style.trim & 32:
        for y in np.arange(3, height, 5 + style.trim % 5):
            sheet.line(np.array([[0, y], [width, y]]), contrasting(style.wall, 0.1), 0.4)
    sheet.fill(np.array([[0, height - 3], [width, height - 3], [width, height], [0, height]]), accent)
    shape = outline(style.frame_shape, style.space)
    for column, value in enumerate((4, 3, 3, 2, 2, 1, 1, 2)):
        x = margin + (column + 0.5) * style.column_pitch
        if style.trim & 64:
            pillar = np.array([[style.column_pitch / 2, 1], [style.column_pitch / 2, height - 4]])
            sheet.line(pillar, contrasting(style.wall, 0.2), 1.6, (x, 0))
        for y in style.frames:
            sheet.fill(shape, style.pane, (x, y))
            ornament(sheet, style.trim >> 7 & 7, (x, y), style.space, contrasting(style.pane, 0.18))
            if style.trim & 1024:
                sheet.line(shape, shaded(accent, -0.3) if style.trim & 2048 else shaded(style.pane, -0.5), 0.9, (x, y))
        above = style.trim & 4096 and style.frames[0] - style.space / 2 > 10
        label = (x, 5.0 if above else style.frames[1] + style.space / 2 + 5)
        if style.trim & 8192:
            sheet.fill(outline("round", 7), contrasting(style.wall, 0.25), label)
        sheet.text(str(value), contrasting(style.wall, 0.85), 4.5, label)
    sheet.mottle(rng, style.mottle, 7)
    return sheet.cut()


def factory(diameter: float, rng: Generator) -> Picture:
    """A rose window."""
    between = rng.uniform
    hue, vivid = between(0, 360), between(0.08, 0.5)
    ground = ink(hue, vivid * between(0.2, 0.8), between(0.4, 0.93))
    sheet = ArtSheet((diameter, diameter), ink(hue + between(-60, 60), between(0.1, 0.7), between(0.2, 0.9)))
    middle, inside = (diameter / 2, diameter / 2), diameter - between(4, 12)
    sheet.fill(outline("round", inside), ground, middle)
    petals = int(rng.integers(5, 13))
    for reach in sorted(between(0.12, 0.48, int(rng.integers(2, 5))) * inside, reverse=True):
        colour = ink(between(0, 360), vivid * between(0.4, 1), between(0.45, 0.95))
        rose = star(petals, reach, reach * between(0.45, 0.85), np.pi / petals * rng.integers(2))
        sheet.fill(rose, colour, middle)
        if rng.random() < 0.5:
            sheet.line(rose, shaded(colour, -0.45), 0.5, middle)
    sheet.line(outline("round", diameter - 1), contrasting(ground, between(0.3, 0.8)), between(1, 2.5), middle)
    sheet.mottle(rng, 0.02, 5)
    return sheet.cut(outline("round", diameter), middle)


def piece(size: float, colour: Ink, motif: int, relief: float) -> Picture:
    """A moulded top: a bevel and a motif that catch the light on one side."""
    sheet = ArtSheet((size, size), colour)
    middle, edge = (size / 2, size / 2), outline("rounded", size)
    sheet.line(edge, shaded(colour, -relief), 1.2, middle)
    sheet.line(edge * 0.86, shaded(colour, 1.3 * relief), 0.7, middle)
    ornament(sheet, motif, (middle[0] + 0.35, middle[1] + 0.35), 0.8 * size, shaded(colour, -0.7 * relief))
    ornament(sheet, motif, (middle[0] - 0.25, middle[1] - 0.25), 0.8 * size, shaded(colour, relief))
    return sheet.cut(edge, middle)


def marker(size: float, rng: Generator) -> Picture:
    ground = ink(rng.uniform(0, 360), rng.uniform(0, 0.2), rng.uniform(0.8, 0.97))
    sheet, middle = ArtSheet((size, size), ground), (size / 2, size / 2)
    drawn = ink(rng.uniform(0, 360), rng.uniform(0.2, 0.8), rng.uniform(0.1, 0.4))
    sheet.line(outline(str(rng.choice(SHAPES)), 0.8 * size), drawn, rng.uniform(0.8, 1.8), middle)
    sheet.fill(
        np.array([[-2.6, -2.5], [-0.8, -5], [1.4, -5], [1.4, 5], [-1.2, 5], [-1.2, -2]]) * size / 19, drawn, middle
    )
    return sheet.cut(outline("rounded", size), middle)


def token(size: float, colour: Ink, shape: str) -> Picture:
    """The top of a pawn or a cube."""
    sheet, middle = ArtSheet((size, size), colour), (size / 2, size / 2)
    sheet.fill(outline(shape, 0.5 * size), shaded(colour, 0.2), middle)
    return sheet.cut(outline(shape, size), middle)
