"""What earlier observations tell a search about the moves since the last agreed one."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from companion.rules import Move


class Sign(NamedTuple):
    """Of a move: a factory has been taken from, or a player's line has gained tiles."""

    player: int | None
    number: int


Order: TypeAlias = frozenset[tuple[Sign, Sign]]  # each pair was seen to come in this order


def signs_of(move: Move) -> tuple[Sign, ...]:
    return (Sign(None, move.source), Sign(move.player, move.to)) if move.takes else ()


class Hints(NamedTuple):
    first_source: int | None = None  # this was seen to be taken from before any other
    first_colour: str | None = None  # and this colour, if that was plain
    awaited: tuple[Move, ...] = ()  # the likeliest new moves at the last whole view, too unsure then to be entered
    order: Order = frozenset()  # of the moves that are not entered yet
    counted: frozenset[str] = frozenset()  # colours, and the marker, that it showed rightly before the last take
    unpushed: frozenset[tuple[int, str]] = frozenset()  # the last mover, with each leftover not yet seen in the centre
    unshown: frozenset[Move] = frozenset()  # the players' last takes, where no board tells their colour
    answered: bool = False  # the next player's move has been under way for a while

    def too_late(self, earlier: Sequence[Move], move: Move) -> bool:
        """Whether a move shows something that was seen before it, or one of the earlier ones, could have been made."""
        if not self.order:
            return False
        before, own = {sign for old in earlier for sign in signs_of(old)}, signs_of(move)
        return any((first, then) in self.order for first in own if first not in before for then in (*before, *own))

    def awaits(self, moves: tuple[Move, ...]) -> bool:
        """Whether these are the first of the awaited takes, wherever their tiles went."""
        return [move.take for move in moves] == [move.take for move in self.awaited[: len(moves)]]


NO_HINTS = Hints()
