"""Beam search for runs that finish the round, on a table where the tidying up or the next deal has already begun.

Emptied factories and full lines are no longer there to be seen, so runs are ranked by the tiles that the walls and
lines show each board must have taken.
"""

from collections.abc import Hashable, Iterator

from companion.rules import Phase, State, Tiles
from companion.tracker.model.fit import TableFit
from companion.tracker.model.tiles import without
from companion.tracker.search.runs import MoveRun, RunSearch


def closing_runs(search: RunSearch, root: MoveRun, ceiling: float) -> list[MoveRun]:
    found: list[MoveRun] = []
    level = [root] if root.expected.state.phase is Phase.DRAFT else []
    for _ in range(search.params.limit.longest_run):
        if search.budget.exhausted:
            break
        children: dict[Hashable, MoveRun] = {}
        for child in (child for run in level for child in _continuations(search, run, ceiling)):
            key = child.expected.state.key
            if key not in children or children[key].prior > child.prior:
                children[key] = child
        ranked = sorted(children.values(), key=lambda run: run.cost)[: search.params.limit.widening * search.beam.width]
        level = [run for run in ranked if run.expected.state.phase is Phase.DRAFT]
        for run in ranked:
            if run.expected.state.phase is Phase.TILING:
                found.append(search.scored(run.moves, search.fit.tiled(run.expected.state), run.prior, 0.0))
                ceiling = min(ceiling, found[-1].cost)
    return found


def _continuations(search: RunSearch, run: MoveRun, ceiling: float) -> Iterator[MoveRun]:
    """Their `cost` is only an estimate, for ranking."""
    for move in search.game.legal_moves(run.expected.state):
        search.budget.tried += 1
        prior = run.prior + search.priors.of_move(run.moves, move)
        state = search.game.apply(run.expected.state, move)
        shortfall, to_come = _outlook(search.fit, state)
        if prior + shortfall < ceiling + search.params.margin.clear:
            expected = run.expected._replace(state=state)
            yield MoveRun((*run.moves, move), expected, prior, 0.0, 0.0, prior + shortfall + to_come)


def _outlook(fit: TableFit, state: State) -> tuple[float, float]:
    """The boards' shortfall, and an estimate of what the rest of the round will cost."""
    shortfall = 0.0
    owed: Tiles = ()
    for player, seen in enumerate(fit.observation.boards):
        if seen:
            cost, tiles = fit.model.outlook(state, player, seen)
            shortfall, owed = shortfall + cost, owed + tiles
    left = [*state.centre, *(tile for tiles in state.factories for tile in tiles)]
    takes, unobtainable = len(set(left)) + sum(map(bool, state.factories)), len(without(owed, left))
    return shortfall, fit.params.plain.noticed * ((len(owed) + unobtainable) / 2 + unobtainable) + takes
