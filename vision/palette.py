"""The colours of people's own counters, as taught from a picture of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

VERSION = 1

Shade: TypeAlias = tuple[int, int, int]  # red, green, blue, with the lamp's colour taken out and white paper at 235


class NotTaught(Exception):
    def __init__(self, code: str, *colours: str) -> None:
        super().__init__(code)
        self.code = code  # no-board, covered, missing, mixed or alike
        self.colours = colours  # those that the code is about


@dataclass(frozen=True)
class Palette:
    """How each of the game's colours looks. A colour that is left out keeps the look of the kit's own pieces."""

    shades: Mapping[str, Shade]

    def fields(self) -> dict[str, Any]:
        colours = {name: f"#{bytes(shade).hex()}" for name, shade in self.shades.items()}
        return {"version": VERSION, "colours": colours}

    @staticmethod
    def from_fields(stored: Mapping[str, Any]) -> "Palette":
        """Raises ValueError, or what any other shape leads to."""
        colours = stored.get("colours", stored.get("colors"))
        if stored["version"] != VERSION or not colours:
            raise ValueError("another version, or no colours")
        levels = {name.strip().lower(): bytes.fromhex(text.strip().removeprefix("#")) for name, text in colours.items()}
        return Palette({name: (red, green, blue) for name, (red, green, blue) in levels.items()})
