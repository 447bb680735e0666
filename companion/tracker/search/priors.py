"""The cost of supposing a move, given the moves already recorded and the hints of earlier observations."""

from collections.abc import Sequence

from companion.rules import Move
from companion.tracker.params import PRIOR
from companion.tracker.search.hints import NO_HINTS, Hints


class MovePriors:
    """`recorded` moves are already believed, so they cost nothing to suppose in their own places."""

    def __init__(self, players: int, recorded: Sequence[Move] = (), hints: Hints = NO_HINTS) -> None:
        self.recorded, self.hints, self._players = tuple(recorded), hints, players

    def of_move(self, earlier: tuple[Move, ...], move: Move) -> float:
        index, recorded = len(earlier), self.recorded
        if index < len(recorded):
            if move == recorded[index]:
                return 0.0
            return PRIOR.move + self._giving_up(index, move)
        cost = PRIOR.move + self.against_take(earlier, move.source, move.colour)
        if self.hints.too_late(earlier[len(recorded) :], move):
            cost += PRIOR.out_of_order
        own_last = index - self._players
        if own_last >= len(recorded) and not earlier[own_last].takes:
            cost += PRIOR.traceless_pass
        return cost

    def of_stopping(self, moves: tuple[Move, ...]) -> float:
        """The cost of giving up the recorded moves that these stop short of."""
        return sum(map(self._giving_up, range(len(moves), len(self.recorded))))

    def against_take(self, earlier: tuple[Move, ...], source: int, colour: str) -> float:
        """What speaks against this as the first take after the recorded moves. A turn with none may come before it."""
        hints, recorded = self.hints, self.recorded
        if len(earlier) < len(recorded) or any(move.takes for move in earlier[len(recorded) :]):
            return 0.0
        rewritten = not all(map(self._amends, earlier, recorded))
        not_first = hints.first_source not in (None, source) or hints.first_colour not in (None, colour)
        not_first |= rewritten and hints.first_colour is not None  # it was seen before any old move was changed
        return PRIOR.out_of_order * (not_first and bool(colour)) + PRIOR.older * rewritten

    def _amends(self, move: Move, old: Move) -> bool:
        """Whether it is the same take. The colour of one that no board shows rests on the count of the centre alone."""
        return move.take == old.take or (old in self.hints.unshown and move.source == old.source)

    def _giving_up(self, index: int, instead: Move | None = None) -> float:
        # A turn that took nothing leaves no sign once its player has moved again, so only its prior can keep it.
        older = index < len(self.recorded) - 1 or (self.hints.answered and not self.recorded[index].takes)
        if instead is not None and self._amends(instead, self.recorded[index]):
            return PRIOR.change + PRIOR.older * older
        return PRIOR.take_back + (PRIOR.older + PRIOR.unwound) * older
