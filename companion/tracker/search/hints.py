"""What earlier observations tell a search about the moves since the last agreed one."""

from typing import NamedTuple

from companion.rules import Move


class Hints(NamedTuple):
    first_source: int | None = None  # this was seen to be taken from before any other
    first_colour: str | None = None  # and this colour, if that was plain
    awaited: tuple[Move, ...] = ()  # the likeliest new moves at the last whole view, too unsure then to be entered
    placed: tuple[tuple[int, str], ...] = ()  # players and colours of the next moves, in some order, as boards showed
    counted: frozenset[str] = frozenset()  # colours, and the marker, that it showed rightly before the last take
    unpushed: frozenset[tuple[int, str]] = frozenset()  # the last mover, with each leftover not yet seen in the centre
    unshown: frozenset[Move] = frozenset()  # the players' last takes, where no board tells their colour
    answered: bool = False  # the next player's move has been under way for a while

    def awaits(self, moves: tuple[Move, ...]) -> bool:
        """Whether these are the first of the awaited takes, wherever their tiles went."""
        return [move.take for move in moves] == [move.take for move in self.awaited[: len(moves)]]


NO_HINTS = Hints()
