"""A figure as small pictures with smooth edges. Each is drawn once and kept, and then only placed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from PIL import Image, ImageDraw

from ui import lettering
from ui.figures import Figure, Label, Plain, Polygon, Slab, Stamp, Stroke
from ui.pieces import stamps
from ui.theme import Colour

FINER = 3  # shapes are drawn this much too large
LEGIBLE = 7  # pixels. A smaller label is enlarged if it would still fit in a cell, as a count does, or else left out


@dataclass(frozen=True, eq=False)
class Sprite:
    image: Image.Image


def _coloured(mask: Image.Image, colour: Colour) -> Image.Image:
    image = Image.new("RGBA", mask.size, tuple(round(255 * part) for part in colour))
    image.putalpha(mask if colour[3] == 1 else mask.point([round(level * colour[3]) for level in range(256)]))
    return image


def _mask(shape: Plain, size: tuple[int, int], side: float) -> Image.Image:
    image, scale = Image.new("L", (size[0] * FINER, size[1] * FINER)), side * FINER
    pen = ImageDraw.Draw(image)
    if isinstance(shape, Slab):
        x, y, width, height, radius = (value * scale for value in shape[:5])
        box = [round(edge) for edge in (x - width / 2, y - height / 2, x + width / 2, y + height / 2)]
        thickness = math.ceil(shape.outline * scale)
        pen.rounded_rectangle(box, radius, None if thickness else 255, 255, thickness or 1)
    elif isinstance(shape, Stroke):
        pen.line([(x * scale, y * scale) for x, y in shape.points], 255, math.ceil(shape.thickness * scale), "curve")
    else:
        pen.polygon([(x * scale, y * scale) for x, y in shape.points], 255)
    return image.reduce(FINER)


@lru_cache(maxsize=192)
def _shapes(shapes: tuple[Plain, ...], size: tuple[int, int], side: float) -> Sprite:
    image, *layers = (_coloured(_mask(shape, size, side), shape.colour) for shape in shapes)
    for layer in layers:
        image.alpha_composite(layer)
    return Sprite(image)


@lru_cache(maxsize=192)
def stamp(name: str, side: int) -> Sprite:
    return _shapes(stamps()[name], (side, side), side)


@lru_cache(maxsize=256)
def _label(text: str, pixels: int, colour: Colour, right_to_left: bool) -> Sprite:
    return Sprite(_coloured(lettering.mask(text, pixels, right_to_left), colour))


def _cornered(shape: Plain) -> tuple[Plain, float, float, float, float]:
    """Moved to the top left, so that one picture serves wherever it lies; then where it was, and its size."""
    if isinstance(shape, Slab):
        x, y, width, height = shape[:4]
        return shape._replace(x=width / 2, y=height / 2), x - width / 2, y - height / 2, width, height
    spare = 0.0 if isinstance(shape, Polygon) else shape.thickness
    (left, right), (top, bottom) = ((min(axis) - spare, max(axis) + spare) for axis in zip(*shape.points, strict=True))
    points = tuple((round(x - left, 3), round(y - top, 3)) for x, y in shape.points)
    return shape._replace(points=points), left, top, round(right - left, 3), round(bottom - top, 3)


def sprites(figure: Figure, side: int, right_to_left: bool) -> Iterator[tuple[Sprite, int, int]]:
    """From the bottom up, each with its top left corner in pixels, where a cell is `side` of them."""
    for shape in figure.shapes:
        if isinstance(shape, Stamp):
            sprite, x, y = stamp(shape.name, side), shape.x, shape.y
        elif isinstance(shape, Label):
            pixels = int(shape.size * side)
            if pixels < LEGIBLE and lettering.fitted(shape._replace(size=1), 1).size * side < LEGIBLE:
                continue
            sprite = _label(shape.text, max(pixels, LEGIBLE), shape.colour, right_to_left)
            x, y = shape.x - sprite.image.width / 2 / side, shape.y - sprite.image.height / 2 / side
        else:
            cornered, x, y, width, height = _cornered(shape)
            sprite = _shapes((cornered,), (int(width * side) + 1, int(height * side) + 1), side)
        yield sprite, round((x - figure.left) * side), round((y - figure.top) * side)
