"""The colours of people's own counters, as taught from a picture of them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

VERSION = 1
MAX_CHARACTERS = 100_000  # a real palette has a few hundred

Shade: TypeAlias = tuple[int, int, int]  # red, green, blue, with the lamp's colour taken out and white paper at 235


class PaletteError(ValueError):
    """A stored palette cannot be loaded. The message is one line that says what to do."""


class NotTaught(Exception):
    def __init__(self, code: str, *colours: str) -> None:
        super().__init__(code)
        self.code = code  # no-board, covered, missing, mixed or alike
        self.colours = colours  # those that the code is about


@dataclass(frozen=True)
class Palette:
    """How each of the game's colours looks. A colour that is left out keeps the look of the kit's own pieces."""

    shades: Mapping[str, Shade]

    def to_json(self) -> str:
        colours = {name: "#{:02x}{:02x}{:02x}".format(*shade) for name, shade in self.shades.items()}
        return json.dumps({"version": VERSION, "colours": colours}, indent=2) + "\n"

    @staticmethod
    def from_json(text: str | bytes) -> "Palette":
        if len(text) > MAX_CHARACTERS:
            raise PaletteError("This is too long to be a palette. Teach the colours again.")
        try:
            stored = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
        except (ValueError, RecursionError) as error:
            raise PaletteError("The palette is not JSON. Teach the colours again.") from error
        if not isinstance(stored, dict) or "version" not in stored:
            raise PaletteError("The palette has no version. Teach the colours again.")
        if stored["version"] != VERSION:
            raise PaletteError(f"The palette is not of version {VERSION}. Upgrade, or teach the colours again.")
        colours = stored.get("colours", stored.get("colors"))
        if not isinstance(colours, dict) or not colours:
            raise PaletteError("The palette lists no colours. Teach the colours again.")
        return Palette({name.strip().lower(): _shade(name, value) for name, value in colours.items()})


def _shade(name: str, value: Any) -> Shade:
    try:
        red, green, blue = bytes.fromhex(value.strip().removeprefix("#"))
    except (AttributeError, ValueError) as error:
        raise PaletteError(f"The palette's colour {name[:20]!r} is not of the form #rrggbb.") from error
    return red, green, blue
