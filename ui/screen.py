"""The whole screen: it shows a view, and builds again only the parts that differ from the last one."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from kivy.clock import Clock
from kivy.factory import Factory
from kivy.graphics import Color, SmoothLine
from kivy.lang import Builder

from ui import pieces, theme
from ui.bodies import InvitationBody, PadBody, PickerBody, PromptBody, ResultsBody, RowsBody, ScoresBody
from ui.chart import Graph
from ui.commands import Command
from ui.drawing import QrCode, stamp, texture_of
from ui.model import Aim, Invitation, Pad, Picker, Prompt, Results, Rows, Scores, View
from ui.text import Painted
from ui.theme import look, u
from ui.viewfinder import AimBody, Viewfinder
from ui.widgets import Box, Column, Key, Touchable, natural_width

BODIES = {
    Scores: ScoresBody,
    Prompt: PromptBody,
    Rows: RowsBody,
    Picker: PickerBody,
    Pad: PadBody,
    Invitation: InvitationBody,
    Aim: AimBody,
    Results: ResultsBody,
}


class Heading(Column):
    def on_kv_post(self, _base: Any) -> None:
        self.keep(sketch=self.model.drawing, second=self.model.subtitle)


class NoticeBar(Touchable):
    pass


class Lamp(Box):
    pass


class Ground(Painted):
    def paint(self) -> None:
        side = u(80)
        corners = product(range(0, int(self.width), side), range(0, int(self.height), side))
        stamp(texture_of(pieces.pattern(side)), [(x + side / 2, y + side / 2) for x, y in corners])


@cache
def _load_layouts() -> None:
    for widget in (Graph, QrCode, Viewfinder):
        Factory.register(widget.__name__, cls=widget)
    for name in ("widgets", "bodies", "screen"):
        Builder.load_file(str(Path(__file__).with_name(f"{name}.kv")))


class PageFrame(Column):
    """Header, body and actions, for one size and direction."""


class Screen(Box):
    __events__ = ("on_command",)

    def __init__(self, **properties: Any) -> None:
        _load_layouts()
        super().__init__(**properties)
        self.view: View | None = None
        self.body: Any = None
        self._frame: Any = None
        self.fbind("size", Clock.create_trigger(self._resized, -1))

    def on_command(self, command: Command) -> None:
        """Sent for each touch that means something."""

    def _resized(self, _elapsed: float) -> None:
        if self.view is not None and self._frame.size != self.size:
            view, self.view = self.view, None
            self.show(view)

    def do_layout(self, *_arguments: Any) -> None:
        """The frame is made to measure."""

    def show(self, view: View) -> None:
        before, self.view = self.view, view
        if view is before:
            return
        if before is None or before.right_to_left != view.right_to_left:
            before = None
            look.fit(self.width, self.height, view.right_to_left)
            self._frame = PageFrame(size=self.size)
            _refill(self, [Ground(size=self.size), self._frame])
        parts, built = self._frame.ids, False
        if before is None or (before.header, before.banner) != (view.header, view.banner):
            lamp = [Lamp(model=view.header)] if view.header.lamp else []
            _refill(parts.header, [NoticeBar(model=view.banner) if view.banner else Heading(model=view.header), *lamp])
            built = True
        if before is None or before.actions != view.actions:
            _refill(
                parts.actions, [Key(model=key, size_hint_x=natural_width(key.label) + u(40)) for key in view.actions]
            )
            built = True
        if before is not None and isinstance(before.body, Aim) and isinstance(view.body, Aim):
            self.body.model = view.body  # the same widget, so that a drag goes on
        elif before is None or before.body != view.body:
            self.body = BODIES[type(view.body)](model=view.body)
            _refill(parts.body, [self.body])
            built = True
        if built:
            for widget in self._frame.walk(restrict=True):  # from the top down, so that nothing is drawn twice
                if hasattr(widget, "do_layout"):
                    widget.do_layout()
        if built or before is None or before.focus != view.focus:
            self._ring(view.focus)
        if isinstance(view.body, Scores):
            for card, clock in zip(self.body.cards, view.clocks, strict=False):
                card.ids.clock.text = clock
        if isinstance(view.body, Aim):
            self.body.ids.finder.photo = view.photo

    def targets(self) -> Iterator[Any]:
        """Every widget that can be touched or can have the focus."""
        return (widget for widget in self.walk(restrict=True) if getattr(widget, "target", ""))

    def _ring(self, focus: str | None) -> None:
        self.canvas.after.clear()
        for widget in self.targets() if focus else ():
            if widget.target == focus:
                with self.canvas.after:
                    for colour, inset, width in ((theme.GROUND, u(2), u(2)), (theme.FOCUS, -u(1), u(2))):
                        Color(*colour)
                        box = (widget.x + inset, widget.y + inset, widget.width - 2 * inset, widget.height - 2 * inset)
                        SmoothLine(rounded_rectangle=(*box, u(theme.RADIUS) - inset), width=width)


def _refill(box: Box, widgets: list[Any]) -> None:
    old = [widget for child in box.children for widget in child.walk(restrict=True)]
    box.clear_widgets()
    for widget in old:  # their graphics are freed now, not whenever the collector comes round
        Builder.unbind_widget(widget.uid)
        widget.canvas.clear()
    box.add(widgets)
