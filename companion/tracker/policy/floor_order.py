"""Who made which take, when several went wholly to floors that the camera does not see.

Every order leaves the same table, so the search cannot tell them apart. Only earlier views of the factories and the
centre can, or else the players.
"""

from collections.abc import Iterator
from itertools import permutations

from companion.history import Moved
from companion.rules import FLOOR, Move, Phase, State
from companion.tracker.model.fit import Expectation, TableFit
from companion.tracker.model.observation import Observation
from companion.tracker.open_moves import common_length
from companion.tracker.search.hypotheses import HypothesisSearch

Moves = tuple[Move, ...]
MOST_TAKES = 5  # whose every order is tried: a centre has no more colours


def _reordered(search: HypothesisSearch, moves: Moves) -> Iterator[Moves]:
    """These moves first. One that was seen made keeps its take, and each other order changes a new move."""
    kept, steps = common_length(moves, search.recorded), search.history.steps[search.base :]
    seen = {at for at, step in enumerate(steps[:kept]) if not (isinstance(step, Moved) and step.inferred)}
    places = [at for at, move in enumerate(moves) if move.takes and move.to == FLOOR and at not in seen][-MOST_TAKES:]
    yield moves
    for order in permutations(moves[at] for at in places):
        other = list(moves)
        for at, take in zip(places, order, strict=True):
            other[at] = moves[at]._replace(source=take.source, colour=take.colour)
        if tuple(other[kept:]) != moves[kept:]:
            yield tuple(other)


def _states(search: HypothesisSearch, moves: Moves) -> list[State]:
    """Before and after each of these open moves. None, if one is illegal."""
    game, states = search.fit.game, [search.agreed(len(search.recorded)).state]
    for move in moves:
        if states[-1].phase is not Phase.DRAFT or game.refusal(states[-1], move):
            return []
        states.append(game.apply(states[-1], move))
    return states


class FloorOrder:
    def __init__(self) -> None:
        self._views: dict[object, Observation] = {}  # of this round's factories and centre, each different
        self._round: object = None

    def note(self, search: HypothesisSearch) -> None:
        seen, round_ = search.observation, search.history.state.round
        if round_ != self._round:
            self._views, self._round = {}, round_
        key = seen.seen[len(seen.boards) :]
        self._views.setdefault(key, Observation((), seen.factories, seen.centre))
        if len(self._views) > search.params.limit.longest_run * 2:
            del self._views[next(iter(self._views))]

    def weighed(self, search: HypothesisSearch, options: list[Moves]) -> list[Moves]:
        """The first option gives way to its order that fits best, and to close ones that score otherwise."""
        fit, game, moves = search.fit, search.fit.game, options[0]
        if len(orders := list(_reordered(search, moves))) == 1 or not (played := _states(search, moves)):
            return options
        views, costs = [TableFit(fit.model, view) for view in self._views.values()], []
        earlier = [turn.before for turn in search.history.rounds[-1].turns]
        for order in orders:
            if (states := _states(search, order)) and (end := states[-1]).centre == played[-1].centre:
                # A view is explained by any moment of the round.
                tables = [Expectation.of(state) for state in (*earlier[: -len(search.recorded) or None], *states)]
                cost = sum(min(map(view.offer, tables)) for view in views)
                cost += fit.total(fit.tiled(end) if end.phase is Phase.TILING else Expectation.of(end))
                owed = tuple((len(game.cells(end, p)), *game.gauges(end, p).values()) for p in range(end.players))
                costs.append((cost + search.params.margin.narrow * (order != moves), (owed, end.marker), order))
        costs.sort(key=lambda own: own[0])
        close: dict[object, Moves] = {}
        for cost, outcome, order in costs:
            if cost < costs[0][0] + search.params.margin.clear:
                close.setdefault(outcome, order)
        return [*close.values(), *(other for other in options if other not in orders)]
