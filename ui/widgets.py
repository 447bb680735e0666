"""The parts that screens are made of. Their looks are in widgets.kv."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Any

from kivy.properties import BooleanProperty, ColorProperty, NumericProperty, ObjectProperty, StringProperty
from kivy.uix.behaviors import ButtonBehavior
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget

from ui import theme
from ui.drawing import DrawingView
from ui.model import Drawing
from ui.painter import extent
from ui.text import Text, width_of
from ui.theme import look, u
from ui.touches import tapped


class Box(BoxLayout):  # type: ignore[misc]
    """Lays its children out in reading order, and shows one part of the view model."""

    model = ObjectProperty(None, allownone=True)
    fill = ColorProperty(theme.NOTHING)
    backwards = ObjectProperty(None, allownone=True)  # True or False overrides the language's direction

    def do_layout(self, *arguments: Any) -> None:
        super().do_layout(*arguments)
        if look.right_to_left if self.backwards is None else self.backwards:
            for child in self.children:
                child.x = self.x + self.right - child.right

    def add(self, widgets: Iterable[Any]) -> None:
        for widget in widgets:
            self.add_widget(widget)

    def keep(self, **wanted: object) -> None:
        """Remove each named child that has nothing to show."""
        for name, content in wanted.items():
            if not content:
                self.ids[name].parent.remove_widget(self.ids[name])


class Column(Box):
    pass


class Stack(Column):
    """Shares its height by weight within each child's limits, and leaves the rest empty above and below."""

    above = NumericProperty(0.5)  # the share of the rest that is above

    def do_layout(self, *_arguments: Any) -> None:
        left, top, right, bottom = self.padding
        children = self.children[::-1]
        room = self.height - top - bottom - self.spacing * (len(children) - 1)

        def heights(share: float) -> list[int]:
            wanted = (min(share * child.size_hint_y, child.size_hint_max_y or room) for child in children)
            return [
                int(max(height, child.size_hint_min_y or 0)) for height, child in zip(wanted, children, strict=True)
            ]

        shares = range(1, 4 * int(self.height))
        fitting = heights(bisect_right(shares, room, key=lambda share: sum(heights(share))))
        y = self.top - top - int((room - sum(fitting)) * self.above)
        for child, height in zip(children, fitting, strict=True):
            child.size, child.pos = (self.width - left - right, height), (self.x + left, y - height)
            y -= height + self.spacing


class Touchable(ButtonBehavior, Box):  # type: ignore[misc]
    """A box that sends its target's id when touched."""

    target = StringProperty()

    def on_touch_down(self, touch: Any) -> bool:
        if Box.on_touch_down(self, touch):
            return True
        return bool(self.target and super().on_touch_down(touch))

    def on_release(self) -> None:
        tapped(self, self.target, self.last_touch, getattr(self.model, "repeats", False))


class Key(Touchable):
    """A button: any of a drawing, a label and a smaller line."""

    stacked = BooleanProperty(False)  # the drawing is above the words, not beside them

    def on_kv_post(self, _base: Any) -> None:
        button = self.model
        ink = theme.ON_FILL[button.tone] if button.enabled else theme.FADED
        words = Column(size_hint_y=0.62 if self.stacked and button.drawing else 1)
        align = "start" if button.drawing and not self.stacked else "centre"
        if button.label:
            font = theme.TITLE if self.stacked and len(button.label.strip("\u200e\u200f")) == 1 else theme.BODY
            font = theme.LARGE if button.drawing and not self.stacked else font
            words.add_widget(Text(text=button.label, font=font, bold=True, colour=ink, align=align))
        if button.detail:
            words.add_widget(Text(text=button.detail, font=theme.SMALL, colour=ink, align=align, size_hint_y=0.8))
        if button.drawing:
            beside = words.children and not self.stacked
            self.add_widget(
                sketch_beside(button.drawing, 36, 110 if look.upright else 150)
                if beside
                else DrawingView(drawing=button.drawing, largest=54)
            )
        if words.children:
            self.add_widget(words)


class Grid(Stack):
    """Rows of equally wide widgets."""

    def arrange(self, widgets: list[Any], columns: int, row_height: float) -> None:
        rows = [widgets[start : start + columns] for start in range(0, len(widgets), columns)]
        for row in rows:
            box = Box(
                backwards=self.backwards,
                spacing=u(theme.GAP),
                size_hint_min_y=u(theme.TOUCH),
                size_hint_max_y=u(row_height),
            )
            box.add([*row, *(Widget() for _ in range(columns - len(row)))])
            self.add_widget(box)
        self.size_hint_min_y = len(rows) * u(theme.TOUCH + theme.GAP) - u(theme.GAP)
        self.size_hint_max_y = len(rows) * u(row_height + theme.GAP) - u(theme.GAP)


def sketch_beside(drawing: Drawing, side: float, widest: float = 150) -> DrawingView:
    """A drawing that takes only the width it needs."""
    return DrawingView(drawing=drawing, largest=side, size_hint_x=None, width=u(min(widest, extent(drawing)[0] * side)))


def natural_width(label: str) -> int:
    return max(u(theme.TOUCH + 8), width_of(label, u(theme.BODY), True) + u(28))
