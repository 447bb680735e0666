"""The whole screen: it shows a view, and builds again only the parts that differ from the last one."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, product, repeat
from pathlib import Path
from typing import Any

from kivy.clock import Clock
from kivy.factory import Factory
from kivy.graphics import Color, SmoothLine
from kivy.lang import Builder

from ui import raster, theme
from ui.bodies import InvitationBody, PadBody, PickerBody, PromptBody, ResultsBody, RowsBody, ScoresBody
from ui.commands import Command
from ui.drawing import DrawingView, Graph, QrCode, place
from ui.model import Aim, Body, Drawing, Invitation, Pad, Picker, Prompt, Results, Rows, Scores, View
from ui.text import Painted, Text
from ui.theme import look, u
from ui.touches import Taps
from ui.viewfinder import AimBody, Viewfinder
from ui.widgets import Box, Column, Key, Touchable, natural_width, sketch_beside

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
        place(((raster.stamp("ground", side), x, y) for x, y in corners), 0, self.height)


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
        self.taps = Taps()
        self.littered = False  # widgets have been dropped
        self._table: Any = None  # the last ScoresBody, which is slow to build and soon wanted again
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
            self._frame, table, self._table = PageFrame(size=self.size), self._table, None
            _free([table] if table and not table.parent else [])
            _refill(self, [Ground(size=self.size), self._frame])
        parts, built = self._frame.ids, False
        if before is None or (before.header, before.banner) != (view.header, view.banner):
            lamp = [Lamp(model=view.header)] if view.header.lamp else []
            _refill(parts.header, [NoticeBar(model=view.banner) if view.banner else Heading(model=view.header), *lamp])
            built = True
        if before is None or (before.actions, _news(before)) != (view.actions, _news(view)):
            _refill(parts.actions, _bar(view))
            built = True
        if before is not None and isinstance(before.body, Aim) and isinstance(view.body, Aim):
            self.body.model = view.body  # the same widget, so that a drag goes on
        elif before is None or before.body != view.body:
            self._show_body(parts.body, view.body)
            built = True
        if built:
            self.littered = True
            for widget in self._frame.walk(restrict=True):  # from the top down, so that nothing is drawn twice
                if hasattr(widget, "do_layout"):
                    widget.do_layout()
        if built or before is None or before.focus != view.focus:
            self._ring(view.focus)
        if isinstance(view.body, Scores):
            for card, clock in zip(self.body.cards, chain(view.clocks, repeat("")), strict=False):
                card.ids.clock.text = clock
        if isinstance(view.body, Aim):
            self.body.ids.finder.photo = view.photo

    def _show_body(self, box: Box, body: Body) -> None:
        old, table = [*box.children], self._table
        if isinstance(body, Scores) and table and table.can_show(body):
            self.body = table
            table.show(body)
        else:
            self.body = BODIES[type(body)](model=body)
            if isinstance(body, Scores):
                old, self._table = [*old, *filter(None, [table])], self.body
        if box.children != [self.body]:
            box.clear_widgets()
            box.add_widget(self.body)
        _free(widget for widget in set(old) if widget is not self._table)

    def targets(self) -> Iterator[Any]:
        """Every widget that can be touched or can have the focus."""
        for widget in self.walk(restrict=True):
            yield from (
                widget.spots() if isinstance(widget, DrawingView) else [widget] * bool(getattr(widget, "target", ""))
            )

    def _ring(self, focus: str | None) -> None:
        self.canvas.after.clear()
        for widget in self.targets() if focus else ():
            if widget.target == focus:
                with self.canvas.after:
                    for colour, inset, width in ((theme.GROUND, u(2), u(2)), (theme.WHITE, -u(1), u(2))):
                        Color(*colour)
                        box = (widget.x + inset, widget.y + inset, widget.width - 2 * inset, widget.height - 2 * inset)
                        SmoothLine(rounded_rectangle=(*box, u(theme.RADIUS) - inset), width=width)


def _news(view: View) -> tuple[str, Drawing | None] | None:
    """The last move, where it shares the bar with the keys so that the table has the rest."""
    body = view.body
    return (body.last_move, body.last_pieces) if isinstance(body, Scores) and body.offer and not look.upright else None


def _bar(view: View) -> list[Any]:
    widths = [max(natural_width(key.label), u(170) * bool(key.detail)) for key in view.actions]
    if (news := _news(view)) is None:
        return [Key(model=key, size_hint_x=width + u(40)) for key, width in zip(view.actions, widths, strict=True)]
    text, pieces = news
    keys = [Key(model=key, size_hint_x=None, width=width) for key, width in zip(view.actions, widths, strict=True)]
    return [*([sketch_beside(pieces, 30, 120)] if pieces else []), Text(text=text), *keys]


def _free(widgets: Iterable[Any]) -> None:
    """Their graphics are freed now, not whenever the collector comes round."""
    for widget in (part for whole in widgets for part in whole.walk(restrict=True)):
        Builder.unbind_widget(widget.uid)
        widget.canvas.before.clear()
        widget.canvas.clear()


def _refill(box: Box, widgets: list[Any]) -> None:
    old = [*box.children]
    box.clear_widgets()
    _free(old)
    box.add(widgets)
