"""Plain text that wraps and shrinks to fit its box, in any script. It knows no markup."""

from functools import lru_cache
from typing import Any

from kivy.clock import Clock
from kivy.core.text import Label
from kivy.graphics import Color, Rectangle
from kivy.properties import BooleanProperty, ColorProperty, NumericProperty, OptionProperty, StringProperty
from kivy.uix.widget import Widget

from ui import bidi, theme, typefaces
from ui.theme import look, u

LINE_PITCH = {False: 1.22, True: 1.42}  # of the font's size; Persian letters reach further up and down
MIDDLE = {False: 0.565, True: 0.535}  # how far up the font's tall line the eye puts the middle of the letters
SHRINK = 0.92


def _style(pixels: int, face: typefaces.Face) -> dict[str, Any]:
    """Kerning is off, since it would pair reordered Persian letters the wrong way round."""
    return {"font_name": face.path, "font_script_name": face.script, "font_size": pixels, "font_kerning": False}


@lru_cache(maxsize=64)
def _ruler(pixels: int, face: typefaces.Face) -> Any:
    """SDL measures with kerning until something has been drawn without it in that font."""
    ruler = Label(text="x", **_style(pixels, face))
    ruler.refresh()
    ruler.texture.bind()
    return ruler


@lru_cache(maxsize=4096)
def _run_width(run: str, pixels: int, face: typefaces.Face) -> int:
    return int(_ruler(pixels, face).get_extents(run)[0])


@lru_cache(maxsize=256)
def _metrics(pixels: int, face: typefaces.Face) -> tuple[int, int]:
    """A line's height, and how much of it is above the baseline."""
    ruler = _ruler(pixels, face)
    return ruler.get_extents("x")[1], ruler.get_ascent()


def _width(line: str, pixels: int, bold: bool) -> int:
    return sum(_run_width(run, pixels, face) for run, face in typefaces.runs(line, bold))


@lru_cache(maxsize=256)
def _label(line: str, pixels: int, face: typefaces.Face) -> Any:
    """With room to spare on the right, in case SDL has opened the font anew since the line was measured."""
    label = Label(text=line, padding=(2, 0, pixels, 0), **_style(pixels, face))
    label.refresh()
    return label


def width_of(line: str, pixels: int, bold: bool = False) -> int:
    return _width(bidi.drawn(line, look.right_to_left), pixels, bold)


def write(line: str, x: float, y: float, pixels: int, bold: bool = False, anchor: float = 0.5) -> None:
    """Draw one line on the open canvas, with its middle at height y. `anchor` is the share of it left of x."""
    line = bidi.drawn(line, look.right_to_left)
    left = x - _width(line, pixels, bold) * anchor - 2
    height, ascent = _metrics(pixels, typefaces.own_face(bold))
    baseline = y + height * (1 - MIDDLE[look.right_to_left]) - ascent
    for run, face in typefaces.runs(line, bold):
        if run.strip():
            texture = _label(run, pixels, face).texture
            bottom = baseline + _metrics(pixels, face)[1] - texture.height
            Rectangle(texture=texture, size=texture.size, pos=(round(left), round(bottom)))
        left += _run_width(run, pixels, face)


class Painted(Widget):  # type: ignore[misc]
    """A widget that draws itself once, just before the frame, however many of its properties changed."""

    watched: tuple[str, ...] = ()

    def __init__(self, **properties: Any) -> None:
        self._repaint = Clock.create_trigger(self._paint, -1)
        super().__init__(**properties)
        for name in ("pos", "size", *self.watched):
            self.fbind(name, self._repaint)
        self._repaint()

    def _paint(self, _elapsed: float) -> None:
        self.canvas.before.clear()
        if self.width > 1 and self.height > 1:
            with self.canvas.before:
                self.paint()

    def paint(self) -> None:
        raise NotImplementedError


class Text(Painted):
    text = StringProperty()
    font = NumericProperty(theme.BODY)  # the largest size, in units
    bold = BooleanProperty(False)
    colour = ColorProperty(theme.TEXT)
    align = OptionProperty("start", options=["start", "centre", "end"])
    from_top = BooleanProperty(False)
    watched = ("text", "font", "bold", "colour", "align")
    cut = False  # it did not fit even at the smallest size

    def paint(self) -> None:
        if not self.text:
            return
        pixels, lines = self._fitted()
        pitch = pixels * LINE_PITCH[look.right_to_left]
        anchor = 0.5 if self.align == "centre" else float((self.align == "end") != look.right_to_left)
        top = self.top if self.from_top else self.center_y + pitch * len(lines) / 2
        Color(*self.colour)
        for index, line in enumerate(lines):
            write(line, self.x + self.width * anchor, top - pitch * (index + 0.5), pixels, self.bold, anchor)

    def _fitted(self) -> tuple[int, list[str]]:
        pixels, smallest = u(self.font), u(min(self.font, theme.SMALLEST))

        def fits(line: str) -> bool:
            return bool(width_of(line, pixels, self.bold) <= self.width)

        while True:
            lines = bidi.wrap(self.text, fits)
            pitch = pixels * LINE_PITCH[look.right_to_left]
            room = int((self.height - pixels * 1.05) // pitch) + 1
            self.cut = len(lines) > room or not all(map(fits, lines))
            if not self.cut:
                return pixels, lines
            if pixels <= smallest:
                room = max(room, 1)
                lines = [*lines[: room - 1], " ".join(lines[room - 1 :])] if len(lines) > room else lines
                return pixels, [line if fits(line) else bidi.shorten(line, fits) for line in lines]
            pixels = max(smallest, int(pixels * SHRINK))
