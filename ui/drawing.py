"""Shows figures on the touchscreen: boards, pieces and charts, and the QR code."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from kivy.graphics import Color, Mesh, Rectangle
from kivy.graphics.texture import Texture
from kivy.properties import NumericProperty, ObjectProperty
from PIL import Image

from ui import raster, theme
from ui.chart import charted
from ui.figures import Figure
from ui.model import Point
from ui.painter import painted
from ui.text import Painted
from ui.theme import look, u
from ui.touches import tapped

QUIET_ZONE = 4  # modules of white round a QR code
CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))


def _texture_of(image: Image.Image) -> Any:
    texture = Texture.create(size=image.size, colorfmt="rgba")
    texture.blit_buffer(image.tobytes(), colorfmt="rgba")
    return texture


@lru_cache(maxsize=256)
def _texture(sprite: raster.Sprite) -> Any:
    return _texture_of(sprite.image)


def place(sprites: Iterable[tuple[raster.Sprite, int, int]], left: float, top: float) -> None:
    """On the open canvas, with one mesh for each run of the same sprite."""
    Color(1, 1, 1, 1)
    for sprite, alike in groupby(sprites, itemgetter(0)):
        width, height = sprite.image.size
        vertices = [
            value
            for _, x, y in alike
            for right, down in CORNERS
            for value in (left + x + right * width, top - y - down * height, right, down)
        ]
        indices = [4 * square + corner for square in range(len(vertices) // 16) for corner in (0, 1, 2, 2, 3, 0)]
        Mesh(vertices=vertices, indices=indices, mode="triangles", texture=_texture(sprite))


@dataclass
class Spot:
    """Where one of a figure's targets lies on the screen."""

    target: str
    touchable: bool
    x: float
    y: float
    width: float
    height: float

    @property
    def center(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def distance(self, x: float, y: float) -> float:
        return max(self.x - x, x - self.x - self.width, self.y - y, y - self.y - self.height)


class DrawingView(Painted):
    drawing = ObjectProperty(None, allownone=True)
    largest = NumericProperty(48)  # a cell's side, in units
    watched = ("drawing",)

    def _fit(self, figure: Figure) -> tuple[int, float, float]:
        """A cell's side, and the figure's left and top."""
        side = max(2, int(min(self.width / figure.width, self.height / figure.height, u(self.largest))))
        return side, round(self.center_x - figure.width * side / 2), round(self.center_y + figure.height * side / 2)

    def spots(self) -> list[Spot]:
        if self.drawing is None:
            return []
        side, left, top = self._fit(figure := painted(self.drawing))
        left, top = left - figure.left * side, top + figure.top * side
        return [
            Spot(id, bool(spoken), left + (x - wide / 2) * side, top - (y + high / 2) * side, wide * side, high * side)
            for id, spoken, x, y, wide, high in figure.targets
        ]

    def on_touch_down(self, touch: Any) -> bool:
        """A tile may be smaller than a finger, so the nearest is taken."""
        spots = [spot for spot in self.spots() if spot.touchable] if self.collide_point(*touch.pos) else []
        nearest = min(spots, key=lambda spot: spot.distance(*touch.pos), default=None)
        if nearest is None or nearest.distance(*touch.pos) > u(theme.TOUCH) / 3:
            return False
        tapped(self, nearest.target, touch)
        return True

    def paint(self) -> None:
        if self.drawing is not None:
            side, left, top = self._fit(figure := painted(self.drawing))
            place(raster.sprites(figure, side, look.right_to_left), left, top)


class Graph(Painted):
    chart = ObjectProperty(None, allownone=True)
    watched = ("chart",)

    def _figure(self) -> Figure:
        return charted(self.chart, self.width / u(15), self.height / u(15))

    def on_touch_down(self, touch: Any) -> bool:
        if not (self.chart and self.collide_point(*touch.pos) and (targets := self._figure().targets)):
            return False
        tapped(self, min(targets, key=lambda target: abs(self.x + target.x * u(15) - touch.x)).id, touch)
        return True

    def paint(self) -> None:
        place(raster.sprites(self._figure(), u(15), look.right_to_left), round(self.x), round(self.top))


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
        texture = _texture_of(image.convert("RGBA"))
        texture.flip_vertical()
        texture.mag_filter = "nearest"
        Color(1, 1, 1, 1)
        Rectangle(
            texture=texture, size=(side, side), pos=(round(self.center_x - side / 2), round(self.center_y - side / 2))
        )
