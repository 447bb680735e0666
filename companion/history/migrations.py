"""Events as earlier releases stored them."""

from typing import Any

RENAMED = {"round_colours": "table_layout", "strips": "board_layouts"}


def from_version_4(value: Any, key: str = "") -> Any:
    """Until then, every move, entry on the pad and set-up had the fields of Sintra's."""
    if isinstance(value, dict):
        names = RENAMED if key == "setup" else {}
        return {names.get(name, name): from_version_4(own, name) for name, own in value.items()}
    if not isinstance(value, list):
        return value
    if key == "move":
        return [*value[:4], value[4:] if value[4:] != [None, None] else []]
    if key == "jotting":
        return [*value[:3], value[3:] if value[3] else []]
    return [from_version_4(own, "move" if key == "moves" else "") for own in value]
