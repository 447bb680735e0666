"""The live picture, with outlines over it and corners to drag."""

import math
from typing import Any

from kivy.graphics import Color, Rectangle, SmoothEllipse, SmoothLine
from kivy.graphics.texture import Texture
from kivy.properties import ObjectProperty

from ui import theme
from ui.commands import Drag
from ui.model import Aim, Photo, Point
from ui.text import Painted, write
from ui.theme import u
from ui.touches import send
from ui.widgets import Box

LOUPE = 110  # units across; it shows what lies under the finger
LOUPE_ZOOM = 3


class AimBody(Box):
    model = ObjectProperty(None, rebind=True)  # the one body that stays while its model changes


class Viewfinder(Painted):
    aim = ObjectProperty(None, allownone=True)
    photo = ObjectProperty(None, allownone=True)
    held = ObjectProperty(None, allownone=True)  # the handle under a finger, and where it is
    watched = ("aim", "photo", "held")
    _texture: Any = None

    def on_photo(self, _self: Any, photo: Photo | None) -> None:
        if photo is None:
            return
        if self._texture is None or tuple(self._texture.size) != (photo.width, photo.height):
            self._texture = Texture.create(size=(photo.width, photo.height), colorfmt="rgb")
            self._texture.flip_vertical()
        self._texture.blit_buffer(photo.pixels, colorfmt="bgr")

    def frame(self) -> tuple[float, float, float, float]:
        """The picture's left, bottom, width and height."""
        shape = self.photo.width / self.photo.height if self.photo else 16 / 9
        width = min(self.width, self.height * shape)
        return self.center_x - width / 2, self.center_y - width / shape / 2, width, width / shape

    def on_screen(self, point: Point) -> Point:
        left, bottom, width, height = self.frame()
        return left + _clamp(point[0]) * width, bottom + (1 - _clamp(point[1])) * height

    def _in_picture(self, touch: Any) -> Point:
        left, bottom, width, height = self.frame()
        return _clamp((touch.x - left) / width), _clamp(1 - (touch.y - bottom) / height)

    def on_touch_down(self, touch: Any) -> bool:
        aim: Aim = self.aim
        if not self.collide_point(*touch.pos) or self.held:
            return False
        distances = [math.dist(self.on_screen(handle), touch.pos) for handle in aim.handles]
        if not distances or min(distances) > u(theme.TOUCH):
            return False
        self.held = (distances.index(min(distances)), self._in_picture(touch))
        touch.grab(self)
        return True

    def on_touch_move(self, touch: Any) -> None:
        if touch.grab_current is self:
            self.held = (self.held[0], self._in_picture(touch))

    def on_touch_up(self, touch: Any) -> None:
        if touch.grab_current is self:
            touch.ungrab(self)
            handle, self.held = self.held[0], None
            send(self, Drag(handle, self._in_picture(touch)))

    def paint(self) -> None:
        aim: Aim = self.aim
        left, bottom, width, height = self.frame()
        Color(*((1, 1, 1, 1) if self.photo else (0, 0, 0, 1)))
        Rectangle(texture=self._texture if self.photo else None, pos=(left, bottom), size=(width, height))
        for outline in aim.outlines:
            points = [self.on_screen(point) for point in outline.points]
            _loop(points, theme.TEXT_TONES[outline.tone])
            if outline.label:
                x, y = (sum(values) / len(points) for values in zip(*points, strict=True))
                _dot(x, y, u(17), theme.TEXT_TONES[outline.tone])
                Color(*theme.INK)
                write(outline.label, x, y, u(22), bold=True)
        handles = [self.held[1] if self.held and self.held[0] == at else point for at, point in enumerate(aim.handles)]
        for start in range(0, len(handles), 4):
            _loop([self.on_screen(point) for point in handles[start : start + 4]], theme.GOLD)
        for point in handles:
            _dot(*self.on_screen(point), u(15), (*theme.GOLD[:3], 0.6))
            _dot(*self.on_screen(point), u(4), theme.INK)
        if self.held and self.photo:
            self._loupe(self.held[1])

    def _loupe(self, at: Point) -> None:
        left, bottom, width, height = self.frame()
        side = u(LOUPE)
        x, y = (left if at[0] > 0.5 else left + width - side), bottom + height - side
        across, down = side / LOUPE_ZOOM / width / 2, side / LOUPE_ZOOM / height / 2
        (u0, u1), (v0, v1) = (at[0] - across, at[0] + across), (at[1] + down, at[1] - down)
        Color(1, 1, 1, 1)
        Rectangle(texture=self._texture, pos=(x, y), size=(side, side), tex_coords=(u0, v0, u1, v0, u1, v1, u0, v1))
        _loop([(x, y), (x + side, y), (x + side, y + side), (x, y + side)], theme.GOLD)
        _dot(x + side / 2, y + side / 2, u(3), theme.GOLD)


def _clamp(share: float) -> float:
    return min(1.0, max(0.0, share))


def _dot(x: float, y: float, radius: float, colour: theme.Colour) -> None:
    Color(*colour)
    SmoothEllipse(pos=(x - radius, y - radius), size=(2 * radius, 2 * radius))


def _loop(points: list[Point], colour: theme.Colour) -> None:
    Color(*colour)
    SmoothLine(points=[value for point in points for value in point], close=True, width=max(1.2, u(3) / 2))
