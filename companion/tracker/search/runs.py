"""Beam search for a run of legal moves that leads from a state to what is on the table.

Within a round boards only gain tiles and factories only empty, so a move whose tiles are not where it put them can be
dropped at once. That keeps the beam narrow, however many turns went unseen.
"""

import math
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from companion.rules import Game, Move, Phase, State
from companion.tracker.model.fit import Expectation, TableFit
from companion.tracker.params import Beam, Parameters
from companion.tracker.search.budget import Budget
from companion.tracker.search.priors import MovePriors


class MoveRun(NamedTuple):
    moves: tuple[Move, ...]
    expected: Expectation
    prior: float  # the cost of supposing these moves
    sunk: float  # the misfit of factories that they emptied
    bound: float  # no continuation can cost less
    cost: float  # of stopping here

    @property
    def mendable(self) -> float:
        """The most that further moves could take off the cost."""
        return self.cost - self.bound


class Exclusions(NamedTuple):
    """Runs that another search has covered."""

    prefix: tuple[Move, ...] = ()  # those that begin with these moves
    key: Hashable = None  # other ways than the recorded one of reaching the state with this key


NO_EXCLUSIONS = Exclusions()


def _passes(game: Game, state: State) -> list[Move]:
    """The legal turns that take nothing."""
    return game.legal_moves(state._replace(factories=(), centre=()))


class RunSearch:
    def __init__(self, fit: TableFit, priors: MovePriors, budget: Budget, beam: Beam) -> None:
        self.fit, self.game, self.priors, self.budget, self.beam = fit, fit.game, priors, budget, beam
        self.params = fit.params

    def start(self, expected: Expectation, prior: float = 0.0) -> MoveRun:
        return self.scored((), expected, prior, 0.0)

    def scored(self, moves: tuple[Move, ...], expected: Expectation, prior: float, sunk: float) -> MoveRun:
        cost, state = prior + self.priors.of_stopping(moves) + self.fit.total(expected), expected.state
        if state.phase is not Phase.DRAFT:
            return MoveRun(moves, expected, prior, sunk, cost, cost)
        shortfall = sum([self.fit.shortfall(state, player) for player in range(state.players)])
        return MoveRun(moves, expected, prior, sunk, min(cost, prior + sunk + shortfall), cost)

    def emptied(self, state: State, source: int, colour: str) -> float:
        """The cost of believing that this colour has left a factory."""
        row = self.fit.observation.factories[source] if source >= 0 else None
        return row.between((), tuple([t for t in state.factories[source] if t != colour])) if row else 0.0

    def runs(self, root: MoveRun, ceiling: float = math.inf, excluded: Exclusions = NO_EXCLUSIONS) -> list[MoveRun]:
        """The root, and every run found that could come within a clear margin of the best or of `ceiling`."""
        beam = self.beam
        if not all(self.fit.observation.boards):
            beam = beam._replace(width=beam.width * self.params.limit.widening)
        if root.mendable < 2 * self.params.trust.plain.cell:
            return self._search(root, ceiling, excluded, beam)
        # Most tables are read without fault. The run that this finds at once then rules out nearly every other.
        dive = self._search(
            root, ceiling, excluded, self.params.limit.dive._replace(heuristic_weight=beam.heuristic_weight)
        )
        found = self._search(root, min(ceiling, *(run.cost for run in dive)), excluded, beam)
        return list({run.moves: run for run in (*found, *dive)}.values())

    def along(self, run: MoveRun, moves: tuple[Move, ...]) -> Iterator[MoveRun]:
        """The run with each of these takes in turn, as far as they are legal."""
        for move in moves:
            state, (player, source, colour) = run.expected.state, move.take
            offered = state.phase is Phase.DRAFT and player == state.turn and (source, colour) in self.game.takes(state)
            if not offered or move not in self.game.placements(state, player, source, colour):
                return
            prior, sunk = self.priors.of_move(run.moves, move), self.emptied(state, source, colour)
            run = self.scored(
                (*run.moves, move), self.fit.after(run.expected, move), run.prior + prior, run.sunk + sunk
            )
            yield run

    def _search(self, root: MoveRun, ceiling: float, excluded: Exclusions, beam: Beam) -> list[MoveRun]:
        budget, recorded = self.budget, len(self.priors.recorded)
        found, level, best = [root], [root], min(ceiling, root.cost)
        share = min(
            budget.limit, budget.tried + self.params.limit.per_run * max(beam.width, self.params.limit.quick.width // 2)
        )
        most_misfit = root.bound - root.prior + beam.slack
        for depth in range(recorded + self.params.limit.longest_run):
            least_prior = 0.0 if depth < recorded else self.params.prior.move
            children: dict[Hashable, MoveRun] = {}
            for rank, run in enumerate(level):
                if run.expected.state.phase is not Phase.DRAFT or run.mendable <= least_prior:
                    continue
                if depth and budget.tried > (share if rank else budget.limit):  # the likeliest is followed to its end
                    break
                room = min(best + self.params.margin.clear - least_prior, most_misfit + run.prior) - run.bound
                best = self._extend(run, room, best, excluded, children)
            level = _kept(
                [run for run in children.values() if run.bound < best + self.params.margin.clear], beam, self.params
            )
            found += level
            if not level:
                break
        return found

    def _extend(
        self, run: MoveRun, room: float, best: float, excluded: Exclusions, children: dict[Hashable, MoveRun]
    ) -> float:
        """Add the run's continuations by one move to `children`, the likeliest for each state. Returns the new best."""
        state = run.expected.state
        last = not any(state.factories) and len(set(state.centre)) == 1  # its line may be tiled already
        for move, emptied, added in self._moves(state, math.inf if last else room):
            moves, prior = (*run.moves, move), self.priors.of_move(run.moves, move)
            if moves == excluded.prefix or (not last and run.bound + prior + added >= best + self.params.margin.clear):
                continue
            self.budget.tried += 1
            expected = self.fit.after(run.expected, move)
            key = expected.state.key
            if key == excluded.key and moves != self.priors.recorded:
                continue
            if (rival := children.get(key)) is None or rival.prior > run.prior + prior:
                child = children[key] = self.scored(moves, expected, run.prior + prior, run.sunk + emptied)
                best = min(best, child.cost)
        return best

    def _moves(self, state: State, room: float) -> Iterator[tuple[Move, float, float]]:
        """The legal moves that add less than `room` to the bound, with what the source adds and what all do."""
        for move in _passes(self.game, state):
            yield move, 0.0, 0.0
        for source, colour in self.game.takes(state):
            if (emptied := self.emptied(state, source, colour)) < room:
                for shortfall, move in self.fit.placements(state, source, colour):
                    if emptied + shortfall >= room:
                        break
                    yield move._replace(source=source), emptied, emptied + shortfall


def _kept(runs: list[MoveRun], beam: Beam, params: Parameters) -> list[MoveRun]:
    """The runs that explain most. A move from the centre explains little though it is true, so some room is kept for
    those against which least speaks."""
    runs.sort(key=lambda run: run.bound + beam.heuristic_weight * run.mendable)
    blameless = sorted((run for run in runs if run.moves[-1].takes), key=lambda run: run.bound)[
        : params.limit.also_kept
    ]
    return list({run.moves: run for run in (*runs[: beam.width], *blameless)}.values())
