"""The cost of supposing a move, given the moves already recorded and the survivors of earlier observations."""

from collections.abc import Sequence

from companion.rules import Move
from companion.tracker.search.survivors import Survivors


class MovePriors:
    """`recorded` moves are already believed, so they cost nothing to suppose in their own places.

    `unshown` are those of them that left nothing on a board, so that their colour rests on the centre's count alone.
    """

    def __init__(
        self, survivors: Survivors, players: int, recorded: Sequence[Move] = (), unshown: Sequence[Move] = ()
    ) -> None:
        self.recorded, self._survivors, self._players, self._unshown = tuple(recorded), survivors, players, unshown
        self.params = survivors.params

    def of_move(self, earlier: tuple[Move, ...], move: Move) -> float:
        index, recorded = len(earlier), self.recorded
        if index < len(recorded):
            return 0.0 if move == recorded[index] else self.params.prior.move + self._giving_up(index, move)
        own_last = index - self._players
        erases_a_pass = own_last >= len(recorded) and not earlier[own_last].takes
        return self.params.prior.move + self.against(earlier, move) + self.params.prior.traceless * erases_a_pass

    def of_stopping(self, moves: tuple[Move, ...]) -> float:
        """The cost of giving up the recorded moves that these stop short of."""
        return sum(map(self._giving_up, range(len(moves), len(self.recorded))))

    def against(self, earlier: tuple[Move, ...], move: Move) -> float:
        """What earlier observations say against this move, after the recorded ones and any others."""
        if len(earlier) < len(self.recorded):
            return 0.0
        new, survivors = earlier[len(self.recorded) :], self._survivors
        cost = survivors.regret((*new, move)) - survivors.regret(new)
        if not any(old.takes for old in new) and not all(map(self._amends, earlier, self.recorded)):
            cost += self.params.prior.older + self.params.prior.out_of_order * (
                move.takes and survivors.begun
            )  # before the past was changed
        return cost

    def _amends(self, move: Move, old: Move) -> bool:
        return move.take == old.take or (old in self._unshown and move.source == old.source)

    def _giving_up(self, index: int, instead: Move | None = None) -> float:
        # A turn that took nothing leaves no sign once its player has moved again, so only its prior can keep it.
        older = index < len(self.recorded) - 1 or (self._survivors.begun and not self.recorded[index].takes)
        if instead is not None and self._amends(instead, self.recorded[index]):
            return self.params.prior.change + self.params.prior.older * older
        return self.params.prior.take_back + (self.params.prior.older + self.params.prior.unwound) * older
