"""What earlier observations tell a search about the moves since the last agreed one."""

from typing import NamedTuple

from companion.rules import Move


class PassedOver(NamedTuple):
    """Moves that came close to being entered in the place of the first `replaced` open ones."""

    moves: tuple[Move, ...]
    replaced: int
    behind: float  # by how much they lost


class Hints(NamedTuple):
    quiet_centre: bool = False  # it looks as it did when nothing was going on
    first_source: int | None = None  # this was seen to be taken from before any other
    first_colour: str | None = None  # and this colour, if that was plain
    unconfirmed: frozenset[Move] = frozenset()  # recorded moves that the whole table has not yet borne out
    passed_over: tuple[PassedOver, ...] = ()
    true_centre: bool = False  # before the last take, it was counted without fault
    misread_factories: frozenset[int] = frozenset()  # they were misread before the last move, and look the same now


NO_HINTS = Hints()
