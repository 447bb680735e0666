"""The beam that is carried from one observation to the next: what may have been played since the last entered move.

At a brisk table no one view shows every part. So each survivor keeps its regret, which is how badly it was beaten at
its worst moment, and a new hypothesis inherits the regret of the survivor that it goes on from. A second look at the
same table beats it no worse, so it is no new evidence.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from companion.rules import Move
from companion.tracker.params import Parameters

UNDER_WAY = -9  # as a move's destination: its tiles are not down yet, or not for good


class Survivor(NamedTuple):
    regret: float
    moves: tuple[Move, ...]  # the last may be under way


def under_way(move: Move) -> Move:
    return Move(*move.take, UNDER_WAY)


def _takes(moves: Sequence[Move]) -> list[Move]:
    return [move for move in moves if move.takes]


@dataclass(frozen=True)
class Survivors:
    params: Parameters
    each: tuple[Survivor, ...] = (Survivor(0.0, ()),)  # the likeliest first
    # By player, destination and colour: the misfit of an idle table that such a move would seem to explain.
    specks: Mapping[tuple[int | None, int, str], float] = field(default_factory=dict)
    _regrets: dict[tuple[Move, ...], float] = field(default_factory=dict, init=False, compare=False)

    @property
    def begun(self) -> bool:
        """Whether all agree that something has been played."""
        return all(own.moves for own in self.each)

    @cached_property
    def _takes(self) -> list[tuple[float, list[Move]]]:
        return [(regret, _takes(moves)) for regret, moves in self.each]

    def regret(self, moves: tuple[Move, ...]) -> float:
        """What earlier observations say against these moves, or against any play that begins with them."""
        if (known := self._regrets.get(moves)) is None:
            known, takes = math.inf, _takes(moves)
            for regret, own in self._takes:
                if regret < known:
                    known = min(known, regret + self._apart(own, takes))
            known += sum(self.specks.get((move.player, move.to, move.colour), 0.0) for move in moves)
            self._regrets[moves] = known
        return known

    def after(self, costs: Iterable[tuple[float, tuple[Move, ...]]], whole: bool) -> "Survivors":
        """With the cost of each line of play in a new observation. Unless that is whole, it disproves no take."""
        costs = sorted(costs, key=itemgetter(0))
        least, regrets = min(cost - self.regret(moves) for cost, moves in costs), dict[tuple[Move, ...], float]()
        for cost, moves in costs:
            if (
                cost > costs[0][0] + 2 * self.params.prior.out_of_order
                or len(regrets) > 3 * self.params.limit.survivors
            ):
                break
            inherited = self.regret(moves) if whole else self._regret_of_stopping(moves)
            regrets.setdefault(
                moves, max(inherited, self.params.limit.quick.heuristic_weight * (cost - self.regret(moves) - least))
            )
        if not whole or self.regret(costs[0][1]) >= self.params.prior.out_of_order:  # the search may have missed them
            regrets = {moves: regret for regret, moves in self.each if moves and moves not in regrets} | regrets
        least = min(regrets.values())
        kept = sorted((Survivor(regret - least, moves) for moves, regret in regrets.items()), key=itemgetter(0))
        kept = [own for own in kept if own.regret < self.params.prior.out_of_order][: self.params.limit.survivors]
        return Survivors(self.params, tuple(kept), self.specks)

    def _apart(self, moves: Sequence[Move], others: Sequence[Move]) -> float:
        """The cost of one line of takes having become the other, as far as both go."""
        cost = 0.0
        for move, other in zip(moves, others, strict=False):
            if (move.source, move.colour) != (other.source, other.colour):
                return self.params.prior.out_of_order
            if move.to != other.to and UNDER_WAY not in (move.to, other.to):
                cost = self.params.prior.change
        return cost

    def _regret_of_stopping(self, moves: tuple[Move, ...]) -> float:
        takes, dropped = _takes(moves), self.params.prior.out_of_order
        return min(regret + (dropped if own[len(takes) :] else self._apart(own, takes)) for regret, own in self._takes)

    def past(self, entered: tuple[Move, ...]) -> "Survivors":
        """Once these moves have been entered."""
        count = len(entered)
        rest = [
            Survivor(own.regret, own.moves[count:])
            for own in self.each
            if [move.take for move in own.moves[:count]] == [move.take for move in entered]
        ]
        kept = tuple(Survivor(regret - rest[0].regret, moves) for regret, moves in rest)
        specks = {key: cost for key, cost in self.specks.items() if all(key[0] != move.player for move in entered)}
        return Survivors(self.params, kept or (Survivor(0.0, ()),), specks)
