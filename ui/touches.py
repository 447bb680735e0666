"""Touches on their way to the screen's owner. The second of a double tap does not get there."""

import math
import time
from typing import Any

from ui import theme
from ui.commands import Command, DoubleTap, Tap
from ui.model import DOUBLE_TAP_SECONDS, Point


class Taps:
    def __init__(self) -> None:
        self._id, self._at, self._until = "", (0.0, 0.0), -math.inf

    def command(self, id: str, at: Point, repeats: bool) -> Command:
        twice = time.monotonic() < self._until and math.dist(at, self._at) < theme.u(theme.TOUCH) / 2
        if twice and not (repeats and id == self._id):
            return DoubleTap()
        self._id, self._at, self._until = id, at, time.monotonic() + DOUBLE_TAP_SECONDS
        return Tap(id)


def _screen(widget: Any) -> Any:
    """The one that holds this widget, if one still does."""
    while widget is not None and not hasattr(widget, "on_command"):
        widget = widget.parent
    return widget


def send(widget: Any, command: Command) -> None:
    if (screen := _screen(widget)) is not None:
        screen.dispatch("on_command", command)


def tapped(widget: Any, id: str, touch: Any, repeats: bool = False) -> None:
    if (screen := _screen(widget)) is not None:
        send(screen, screen.taps.command(id, touch.pos, repeats))
