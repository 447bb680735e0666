"""What earlier observations tell a search about the moves since the last agreed one."""

from typing import NamedTuple


class Hints(NamedTuple):
    first_source: int | None = None  # this was seen to be taken from before any other
    first_colour: str | None = None  # and this colour, if that was plain
    counted: frozenset[str] = frozenset()  # colours, and the marker, that it showed rightly before the last take
    unpushed: frozenset[tuple[int, str]] = frozenset()  # the last mover, with each leftover not yet seen in the centre


NO_HINTS = Hints()
