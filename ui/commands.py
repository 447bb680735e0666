"""What the screens send back."""

from dataclasses import dataclass
from typing import TypeAlias

from ui.model import Point


@dataclass(frozen=True)
class Tap:
    """The button, row or card with this id was touched."""

    id: str


@dataclass(frozen=True)
class DoubleTap:
    """A second tap came at once in the same place, and was dropped."""


@dataclass(frozen=True)
class GoBack:
    """The browser's own Back."""


@dataclass(frozen=True)
class ButtonPress:
    """A button of the appliance, or the key that stands for it: confirm, next, previous, undo, pause or shutdown."""

    button: str


@dataclass(frozen=True)
class Type:
    """Text from a real keyboard."""

    text: str


@dataclass(frozen=True)
class Fill:
    """The whole of an entry, from a phone's own keyboard."""

    text: str


@dataclass(frozen=True)
class Drag:
    """A handle on the live picture was let go here."""

    handle: int
    to: Point


Command: TypeAlias = Tap | DoubleTap | GoBack | ButtonPress | Type | Fill | Drag
