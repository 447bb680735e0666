"""Events to and from JSON, as the journal stores them."""

import json
from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter

from companion.errors import StorageError
from companion.history.events import Corrected, Event, Step
from companion.history.migrations import from_version_4
from companion.history.seals import is_sealed, sealed

# 4 lacks the computer's seats and games with no box, and spells one game's own fields out: see `migrations`.
# 3 also lacks the checksums, the flags, the photos' readings and what people said of them, settled results and imports.
# 2 also lacks the games that are kept on the pad or from photos, adjusted scores, resignations and denied flags.
# 1 also lacks the questions, `inferred`, and the marks of a person's word other than on moves and columns.
VERSION = 5
FIRST_SEALED = 4
_KINDS: dict[str, type] = {kind.__name__.lower(): kind for kind in get_args(Event)}


@cache
def _adapter(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(_KINDS[kind])


def _fields(event: Event) -> dict[str, Any]:
    fields: dict[str, Any]
    if isinstance(event, Corrected):
        fields = {"time": event.time, "index": event.index, "step": _fields(event.step)}
        fields |= {"by_hand": True} if event.by_hand else {}
    else:
        fields = _adapter(type(event).__name__.lower()).dump_python(event, mode="json")
    return {"type": type(event).__name__.lower(), **fields}


def _event(fields: dict[str, Any]) -> Event:
    kind = _KINDS[fields["type"]]
    if kind is Corrected:
        step = _event(fields["step"])
        if not isinstance(step, Step):
            raise TypeError("only a step can be a correction")
        return Corrected(float(fields["time"]), int(fields["index"]), step, bool(fields.get("by_hand")))
    event: Event = _adapter(fields["type"]).validate_python(fields)
    return event


def _frozen(value: Any) -> Any:
    """Lists become tuples also within a game's own fields, whose types are not declared."""
    if isinstance(value, dict):
        return {key: _frozen(own) for key, own in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def to_json(event: Event) -> str:
    return sealed(json.dumps({"version": VERSION, **_fields(event)}, separators=(",", ":")))


def check(text: str) -> None:
    """Raises ValueError if it is garbled. This is much quicker than reading it."""
    if not is_sealed(text) and FIRST_SEALED <= json.loads(text)["version"] <= VERSION:
        raise ValueError("a checksum is missing")


def from_json(text: str) -> Event:
    """The event that `to_json` wrote, or StorageError."""
    try:
        fields = json.loads(text)
        if fields["version"] > VERSION:
            raise StorageError("This game was stored by a newer Azul Companion. Upgrade to read it.")
        check(text)
        return _event(_frozen(fields if fields["version"] >= 5 else from_version_4(fields)))
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise StorageError("A stored event is damaged.") from error
