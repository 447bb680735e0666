"""Draws any board or handful of pieces from its cells."""

import math
from collections import defaultdict
from functools import lru_cache
from typing import Any

from kivy.graphics import Color, Mesh, Rectangle, SmoothEllipse, SmoothLine, SmoothRoundedRectangle, Triangle
from kivy.graphics.texture import Texture
from kivy.properties import NumericProperty, ObjectProperty
from PIL import Image

from ui import pieces, theme
from ui.model import Drawing, Mark, Patch, Point
from ui.text import Painted, width_of, write
from ui.theme import u

BOARD_RIM = 0.3  # cells
QUIET_ZONE = 4  # modules of white round a QR code
LEGIBLE = 13  # pixels; the labels of smaller cells are left out


def texture_of(image: Image.Image) -> Any:
    texture = Texture.create(size=image.size, colorfmt="rgba")
    texture.blit_buffer(image.tobytes(), colorfmt="rgba")
    return texture


@lru_cache(maxsize=256)
def piece_texture(piece: str | None, printed: str | None, pixels: int) -> Any:
    return texture_of(pieces.picture(piece, printed, pixels))


def stamp(texture: Any, middles: list[Point]) -> None:
    """Draw a square texture at each of these points, as one mesh."""
    side, corners = texture.width, ((0, 0), (1, 0), (1, 1), (0, 1))
    vertices = [
        value
        for x, y in middles
        for right, up in corners
        for value in (x + (right - 0.5) * side, y + (up - 0.5) * side, right, 1 - up)
    ]
    indices = [4 * square + corner for square in range(len(middles)) for corner in (0, 1, 2, 2, 3, 0)]
    Color(1, 1, 1, 1)
    Mesh(vertices=vertices, indices=indices, mode="triangles", texture=texture)


def extent(drawing: Drawing) -> Point:
    """A drawing's width and height in cells, with its panel."""
    rim = 2 * BOARD_RIM * drawing.board
    return drawing.width + rim, drawing.height + rim


class Sketch(Painted):
    drawing = ObjectProperty(None, allownone=True)
    largest = NumericProperty(48)  # a cell's side, in units
    watched = ("drawing",)

    def paint(self) -> None:
        drawing: Drawing | None = self.drawing
        if drawing is None or not (drawing.cells or drawing.patches):
            return
        across, down = extent(drawing)
        side = max(2, int(min(self.width / across, self.height / down, u(self.largest))))
        left = round(self.center_x - drawing.width * side / 2)
        top = round(self.center_y + drawing.height * side / 2)

        def middle(x: float, y: float) -> Point:
            return left + round(x * side) + side / 2, top - round(y * side) - side / 2

        if drawing.board:
            Color(*theme.BOARD)
            corner = (round(self.center_x - across * side / 2), round(self.center_y - down * side / 2))
            SmoothRoundedRectangle(pos=corner, size=(round(across * side), round(down * side)), radius=[side * 0.35])
        for patch in drawing.patches:
            if not patch.label:
                _patch(patch, *middle(patch.x - 0.5, patch.y - 0.5), side)
        alike = defaultdict(list)
        for cell in drawing.cells:
            if cell.piece or cell.space:
                alike[cell.piece, None if cell.piece else cell.printed].append(middle(cell.x, cell.y))
        for (piece, printed), middles in alike.items():
            stamp(piece_texture(piece, printed, side), middles)
        for cell in drawing.cells:
            if cell.text and not cell.piece and side >= LEGIBLE:
                Color(*(theme.BOARD_TEXT if drawing.board or cell.space else theme.TEXT))
                pixels = round(side * 0.62)
                pixels = min(pixels, pixels * side // max(1, width_of(cell.text, pixels, True)))
                write(cell.text, *middle(cell.x, cell.y), pixels, bold=True)
            elif cell.text and cell.piece:
                x, y = middle(cell.x + 0.33, cell.y + 0.33)
                Color(*theme.TEXT)
                SmoothEllipse(pos=(x - side * 0.25, y - side * 0.25), size=(side * 0.5, side * 0.5))
                Color(*theme.INK)
                write(cell.text, x, y, round(side * 0.44), bold=True)
            if cell.framed and not cell.piece:
                x, y = middle(cell.x - 0.41, cell.y + 0.41)
                Color(*theme.BOARD_TEXT[:3], 0.9 if side >= LEGIBLE else 0.4)
                SmoothLine(
                    rounded_rectangle=(x, y, side * 0.82, side * 0.82, side * 0.12), width=max(1.05, side * 0.04)
                )
            if cell.mark:
                _ring(cell.mark, *middle(cell.x, cell.y), side)
        for patch in drawing.patches:
            if patch.label:
                _patch(patch, *middle(patch.x - 0.5, patch.y - 0.5), side)
        for start, end in drawing.arrows:
            _arrow(middle(*start), middle(*end), side)
        for cell in drawing.cells:
            if cell.mark in ("wrong", "right"):
                _badge(cell.mark, *middle(cell.x + 0.33, cell.y - 0.33), side)


class QrCode(Painted):
    modules = ObjectProperty(())
    watched = ("modules",)

    def paint(self) -> None:
        count = len(self.modules)
        across = count + 2 * QUIET_ZONE
        side = across * max(1, int(min(self.size) // across))  # whole pixels a module, for sharp edges
        image = Image.new("L", (across, across), 255)
        dark = bytes(0 if module == "1" else 255 for row in self.modules for module in row)
        image.paste(Image.frombytes("L", (count, count), dark), (QUIET_ZONE, QUIET_ZONE))
        texture = texture_of(image.convert("RGBA"))
        texture.flip_vertical()
        texture.mag_filter = "nearest"
        Color(1, 1, 1, 1)
        Rectangle(
            texture=texture, size=(side, side), pos=(round(self.center_x - side / 2), round(self.center_y - side / 2))
        )


def _patch(patch: Patch, x: float, y: float, side: int) -> None:
    width, height = patch.width * side, patch.height * side
    number = patch.seat is None and patch.label
    radius = height / 2 if patch.seat is None else side * 0.35
    fill = theme.SEATS[patch.seat] if patch.seat is not None else theme.BOARD_TEXT if number else theme.SPACE
    layers = [(theme.MARKS[patch.mark], 0.28 * side)] if patch.mark and not number else []
    for colour, rim in (*layers, (theme.MARKS[patch.mark] if patch.mark and number else fill, 0.0)):
        Color(*colour)
        corner, size = (x - width / 2 - rim, y - height / 2 - rim), (width + 2 * rim, height + 2 * rim)
        if patch.seat is None:
            SmoothEllipse(pos=corner, size=size)
        else:
            SmoothRoundedRectangle(pos=corner, size=size, radius=[radius + rim])
    if patch.label:
        pixels = max(1, round(side * 1.1))
        Color(*(theme.TEXT if number else theme.INK))
        fitting = int(pixels * 0.92 * width / max(1, width_of(patch.label, pixels, True)))
        write(patch.label, x, y, max(1, min(pixels, fitting)), bold=True)


def _ring(mark: Mark, x: float, y: float, side: int) -> None:
    thick, half = max(1.1, side * 0.05), side * 0.45
    ring = (x - half, y - half, 2 * half, 2 * half, side * 0.16)
    Color(1, 1, 1, 1)
    SmoothLine(rounded_rectangle=ring, width=thick * 1.7)
    Color(*theme.MARKS[mark])
    SmoothLine(rounded_rectangle=ring, width=thick)


def _badge(mark: Mark, x: float, y: float, side: int) -> None:
    """Wrong and right differ in shape too: a cross, or a tick."""
    radius = side * 0.23
    Color(*theme.MARKS[mark])
    SmoothEllipse(pos=(x - radius, y - radius), size=(2 * radius, 2 * radius))
    cross, tick = [(-1, -1, 1, 1), (-1, 1, 1, -1)], [(-1.1, 0, -0.3, -0.8), (-0.3, -0.8, 1.1, 0.9)]
    Color(1, 1, 1, 1)
    for stroke in cross if mark == "wrong" else tick:
        points = [origin + step * radius * 0.45 for origin, step in zip((x, y, x, y), stroke, strict=True)]
        SmoothLine(points=points, width=max(1.2, side * 0.035))


def _arrow(start: Point, end: Point, side: int) -> None:
    length = math.dist(start, end)
    if length < side * 1.5:
        return
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length

    def along(distance: float, aside: float = 0.0) -> Point:
        return start[0] + dx * distance - dy * aside, start[1] + dy * distance + dx * aside

    neck = length - side * 0.75
    Color(*theme.INK)
    SmoothLine(points=[*along(side * 0.5), *along(neck)], width=max(1.2, side * 0.055))
    Triangle(points=[*along(neck, side * 0.2), *along(neck, -side * 0.2), *along(length - side * 0.35)])
