"""What earlier observations tell a search about the moves since the last agreed one."""

from typing import NamedTuple


class Hints(NamedTuple):
    quiet_centre: bool = False  # it looks as it did when nothing was going on
    first_source: int | None = None  # this was seen to be taken from before any other
    first_colour: str | None = None  # and this colour, if that was plain
    true_centre: bool = False  # before the last take, it was counted without fault


NO_HINTS = Hints()
