"""Views as JSON on their way to a page, and commands on their way back."""

import json
from dataclasses import MISSING, fields, is_dataclass
from functools import cache, lru_cache
from typing import Any

from ui.chart import charted
from ui.commands import Command, Drag, Fill, GoBack, Tap
from ui.model import Chart, Drawing, View
from ui.painter import painted
from ui.web import vector

# Each is sent only when it has changed.
PARTS = ("kind", "header", "body", "actions", "banner", "clocks", "own", "speech", "depth")
LONGEST_TEXT = 200


@cache
def _defaults(kind: type) -> tuple[tuple[str, object], ...]:
    """A true default is sent all the same, so that whatever is left out is nothing."""
    return tuple((field.name, MISSING if field.default else field.default) for field in fields(kind))


def to_json(value: Any) -> str:
    """Any part of the view model. Each object says its `type`, and leaves out the fields that are empty."""
    if isinstance(value, tuple):
        return f"[{','.join(map(to_json, value))}]"
    if not is_dataclass(value):
        return json.dumps(round(value, 4) if isinstance(value, float) else value)
    if isinstance(value, Drawing | Chart):
        return _figure(value)
    kind: type = type(value)
    given = ((name, getattr(value, name), default) for name, default in _defaults(kind))
    parts = "".join(f',"{name}":{to_json(part)}' for name, part, default in given if part != default)
    return f'{{"type":"{kind.__name__}"{parts}}}'


@lru_cache(maxsize=64)  # many pages show the same boards, and most of a view is boards
def _figure(value: Drawing | Chart) -> str:
    if isinstance(value, Chart):
        return json.dumps({**vector.fields(charted(value)), "spoken": value.spoken}, separators=(",", ":"))
    pieces = [] if value.spoken else [(cell.text, cell.piece) for cell in value.cells if cell.piece]
    return json.dumps(
        {**vector.fields(painted(value)), "spoken": value.spoken, "pieces": pieces}, separators=(",", ":")
    )


def changes(before: View | None, after: View) -> list[str]:
    return [part for part in PARTS if before is None or getattr(before, part) != getattr(after, part)]


def patch(before: View | None, after: View, **more: object) -> str:
    """What turns a page that shows one view into one that shows the other."""
    parts = [f'"{part}":{to_json(getattr(after, part))}' for part in changes(before, after)]
    return "{" + ",".join([*parts, *(f'"{key}":{json.dumps(value)}' for key, value in more.items())]) + "}"


def commands_of(message: object) -> list[Command]:
    """What a page's message asks for. Raises ValueError."""
    match message:
        case {"tap": str(id), "text": str(text)} if len(text) <= LONGEST_TEXT:
            return [Fill(text), Tap(id)]
        case {"tap": str(id), **rest} if "text" not in rest:
            return [Tap(id)]
        case {"back": True}:
            return [GoBack()]
        case {"drag": int(handle), "to": [int(x) | float(x), int(y) | float(y)]} if handle >= 0:
            if 0 <= x <= 1 and 0 <= y <= 1:
                return [Drag(handle, (x, y))]
    raise ValueError("not a command")
