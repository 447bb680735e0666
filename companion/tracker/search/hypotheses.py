"""The search for hypotheses: runs of legal moves, each perhaps with one irregular move and more turns after it."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self

from companion.history import History, Moved, Stood
from companion.rules import FLOOR, Move, Phase
from companion.tracker.model.boards import Tidying
from companion.tracker.model.fit import Expectation, TableFit, leftovers_after
from companion.tracker.model.mismatches import Area, Mismatches
from companion.tracker.open_moves import open_moves
from companion.tracker.params import Beam
from companion.tracker.search.budget import Budget
from companion.tracker.search.closing import closing_runs
from companion.tracker.search.hypothesis import Hypothesis, resumes
from companion.tracker.search.irregular import IrregularMove, IrregularMoves
from companion.tracker.search.priors import MovePriors
from companion.tracker.search.runs import Exclusions, MoveRun, RunSearch
from companion.tracker.search.survivors import UNDER_WAY, Survivors, under_way


class Scope(NamedTuple):
    """What one call of `explore` covers."""

    back: int
    beam: Beam
    closing: bool


class HypothesisSearch:
    """For one history and one observation. Each search adds to `hypotheses`, which is kept likeliest first."""

    def __init__(
        self, history: History, fit: TableFit, tidying: tuple[Tidying | None, ...], survivors: Survivors, budget: Budget
    ) -> None:
        self.history, self.fit, self.observation, self.budget = history, fit, fit.observation, budget
        self.base, self.recorded = open_moves(history)
        self.hypotheses: list[Hypothesis] = []
        self._tidying, self._survivors, self.params = tidying, survivors, fit.params
        self._turn: int | None = None
        self._most = math.inf  # a hypothesis that costs much more is of no use
        self._explored: set[Scope] = set()
        self._done: set[str] = set()
        self._agreed: dict[int, Expectation] = {}
        self._mismatches: tuple[Expectation, Mismatches] | None = None

    def supposing(self, history: History, turn: int | None = None, ceiling: float = math.inf) -> "HypothesisSearch":
        """For the same observation and budget, and another history; with `turn`, as if it were that player's."""
        same_deal = history.state.factories == self.history.state.factories  # the survivors' colours rest on it
        survivors = self._survivors if same_deal else Survivors(self.params)
        other = HypothesisSearch(history, self.fit, self._tidying, survivors, self.budget)
        other._turn, other._most = turn, ceiling
        return other

    def first_time(self, work: str) -> bool:
        """For work that is done only once for an observation."""
        first = work not in self._done
        self._done.add(work)
        return first

    # Results

    @property
    def best(self) -> Hypothesis:
        return self.hypotheses[0]

    @property
    def innocent(self) -> Hypothesis:
        """The likeliest in which no rule was broken."""
        return next(hypothesis for hypothesis in self.hypotheses if not hypothesis.violation)

    @property
    def idle(self) -> bool:
        """Most likely, nothing has happened."""
        return self.best.moves == self.recorded and not self.best.irregular

    @property
    def only_glanced(self) -> bool:
        """No other hypothesis was tried, so `idle` says nothing."""
        return not self._explored

    @cached_property
    def unshown(self) -> list[Move]:
        """The players' last takes, where no board tells their colour."""
        return [
            step.move
            for step, before, after, *_ in self.history.entries[-self.history.players :]
            if isinstance(step, Moved)
            and step.move.takes
            and self.fit.model.holds_the_same(before, after, step.move.player)
        ]

    def claim(self, hypothesis: Hypothesis) -> tuple[Move, ...]:
        """The open moves that the game should hold if this is true. A move that is being changed stays for now."""
        changing = hypothesis.irregular and resumes(self.recorded, hypothesis.moves, hypothesis.irregular)
        return self.recorded if changing else hypothesis.moves

    def out_of_order(self, move: Move) -> bool:
        """Whether earlier observations speak against this as the next move."""
        return self._survivors.regret((move,)) >= self.params.prior.out_of_order

    def survivors(self) -> Survivors:
        """For the next observation."""
        count, before = len(self.recorded), self._survivors
        costs = [
            (each.cost, each.moves[count:] + ((under_way(each.irregular.move),) if each.irregular else ()))
            for each in self.hypotheses
            if each.moves[:count] == self.recorded
        ]
        if self.only_glanced or self.best.moves[:count] != self.recorded:
            return before
        survivors = before.after(costs, self.observation.whole)
        return replace(survivors, specks=self._specks()) if self.idle and self.observation.whole else survivors

    def _specks(self) -> dict[tuple[int | None, int, str], float]:
        """A tile too many in a row, or a misfit that is no tile's, as of a pawn that is seen out of its place."""
        mismatches, specks = self.mismatches(self.best), dict[tuple[int | None, int, str], float]()
        for player in range(self.history.players):
            own = {each: cost for each, cost in mismatches.items() if each.player == player}
            specks[player, FLOOR, ""] = max(self.fit.board(self.best.expected, player) - sum(own.values()), 0.0)
            rows = (each for each in own if each.area is Area.ROW and len(each.extra) == 1)
            specks |= {(player, row.number, row.extra[0]): own[row] for row in rows}
        return specks

    def mismatches(self, hypothesis: Hypothesis) -> Mismatches:
        """What a hypothesis leaves unexplained."""
        if self._mismatches is None or self._mismatches[0] is not hypothesis.expected:
            self._mismatches = hypothesis.expected, self.fit.mismatches(hypothesis.expected)
        found, irregular = self._mismatches[1], hypothesis.irregular
        if irregular and irregular.in_flux and not hypothesis.played_on:
            busy = irregular.move.player, irregular.move.to
            return {mismatch: cost for mismatch, cost in found.items() if (mismatch.player, mismatch.number) != busy}
        return found

    def agreed(self, back: int = 0) -> Expectation:
        """The table as the history has it, this many moves ago."""
        if back not in self._agreed:
            self._agreed[back] = self._expectation(back)
        return self._agreed[back]

    def _expectation(self, back: int) -> Expectation:
        history, index = self.history, len(self.history.entries)
        state = history.state if self._turn is None else history.state._replace(turn=self._turn)
        if back:
            index = self.base + len(self.recorded) - back
            state = history.entries[index].before
        if state.phase is Phase.TILING:
            return self.fit.tiled(state, history.tiling)
        expected = Expectation.of(state)
        leftovers = expected.leftovers
        for entry in reversed(history.entries[:index]):
            if state.phase is not Phase.DRAFT or entry.before.phase is not Phase.DRAFT:
                break
            if isinstance(entry.step, Moved | Stood) and entry.step.move:
                leftovers = leftovers_after(leftovers, entry.before, entry.step.move)
        return Expectation(state, leftovers, self._tidying if state.round == history.state.round else expected.tidying)

    # Searches

    def glance(self) -> Self:
        """Add only the hypothesis that nothing has happened."""
        self._add_runs([self._run_search().start(self.agreed())], self.recorded)
        return self

    def explore(self, back: int = 0, beam: Beam | None = None, closing: bool = False) -> Self:
        """Add the hypotheses that start this many moves ago. `closing` ones end the round."""
        scope = Scope(back, beam := beam or self.params.limit.quick, closing)
        if (self.hypotheses and self.budget.exhausted) or back > len(self.recorded) or scope in self._explored:
            return self
        self._explored.add(scope)
        kept = self.recorded[: len(self.recorded) - back]
        priors = MovePriors(
            self._survivors, self.history.players, self.recorded[len(kept) :], self.unshown if back else ()
        )
        search = RunSearch(self.fit, priors, self.budget, beam)
        root = search.start(self.agreed(back))
        if closing:
            self._add_runs(closing_runs(search, root, self._ceiling), kept)
            return self
        runs = [root] if self._out_of_sight(root.expected) else search.runs(root, self._ceiling, self._covered(scope))
        for survivor in self._survivors.each[: self.params.limit.dive.width] if not back else ():
            runs = list({run.moves: run for run in (*search.along(root, survivor.moves), *runs)}.values())
        self._add_runs(runs, kept)
        self._add_irregular(search, runs, kept)
        return self

    @property
    def _ceiling(self) -> float:
        return min(self._most, self.best.cost) if self.hypotheses else self._most

    def _run_search(self) -> RunSearch:
        """One that knows nothing of the past."""
        return RunSearch(
            self.fit, MovePriors(Survivors(self.params), self.history.players), self.budget, self.params.limit.quick
        )

    def _covered(self, scope: Scope) -> Exclusions:
        """The runs that a search from a later move has found already."""
        later = (old.back for old in self._explored if old.back < scope.back and old == scope._replace(back=old.back))
        start, end = len(self.recorded) - scope.back, len(self.recorded) - max(later, default=scope.back)
        return Exclusions(self.recorded[start:end], self.agreed().state.key if scope.back else None)

    def _out_of_sight(self, expected: Expectation) -> bool:
        """Whether the next move would go on a covered board, and no other shows a later one."""
        state = expected.state
        gained = (self.fit.mendable(expected, player) > self.params.margin.clear for player in range(state.players))
        return self.observation.boards[state.turn] is None and state == self.agreed().state and not any(gained)

    def _add(self, hypotheses: Iterable[Hypothesis]) -> None:
        self.hypotheses = sorted([*self.hypotheses, *hypotheses], key=lambda hypothesis: hypothesis.cost)

    def _add_runs(self, runs: list[MoveRun], kept: tuple[Move, ...]) -> None:
        self._add(Hypothesis(run.cost, kept + run.moves, run.expected) for run in runs)

    # Irregular moves

    def _add_irregular(self, search: RunSearch, runs: list[MoveRun], kept: tuple[Move, ...]) -> None:
        runs = [
            run for run in runs if run.expected.state.phase is Phase.DRAFT and run.mendable > self.params.prior.in_hand
        ]
        runs.sort(key=self._cost_with_one_more)
        likeliest = [move.take for move in self._survivors.each[0].moves if move.to != UNDER_WAY]
        runs.sort(
            key=lambda run: len(run.moves) if [m.take for m in run.moves] == likeliest[: len(run.moves)] else math.inf
        )
        mistakes = []
        for rank, run in enumerate(runs[: self.params.limit.quick.width]):
            most = self._ceiling + self.params.prior.move - run.prior - run.sunk
            irregular = IrregularMoves(search, run).within(most, placed=rank < self.params.limit.runs_with_mistakes)
            found = self._scored(search.priors, run, kept + run.moves, irregular)
            self._add(found)
            self.budget.tried += len(found)
            mistakes += [hypothesis for hypothesis in found if hypothesis.violation]
        if self._may_have_played_on():
            self._play_on(mistakes)

    def _cost_with_one_more(self, run: MoveRun) -> float:
        """What a run would cost if one irregular move explained the offer and most of one board."""
        board = max(self.fit.mendable(run.expected, player) for player in range(self.history.players))
        return run.cost - (1 - self.params.limit.mendable_share) * (self.fit.offer(run.expected) - run.sunk + board)

    def _scored(
        self, priors: MovePriors, run: MoveRun, moves: tuple[Move, ...], candidates: Iterable[IrregularMove]
    ) -> list[Hypothesis]:
        fit, prior, found = self.fit, run.prior + priors.of_stopping(run.moves), []
        boards = [fit.board(run.expected, player) for player in range(self.history.players)]
        for irregular in candidates:
            player = irregular.move.player
            cost = prior + irregular.prior + sum(boards) - boards[player] + fit.offer(irregular.expected)
            cost += fit.board(irregular.expected, player) if irregular.misfit is None else irregular.misfit
            if resumes(self.recorded, moves, irregular):  # half a change, and no taking back
                cost -= self.params.prior.take_back - self.params.prior.change / 2
            else:
                cost += priors.against(run.moves, under_way(irregular.move))
            found.append(Hypothesis(cost, moves, irregular.expected, irregular))
        return found

    # Turns played after a mistake

    def _may_have_played_on(self) -> bool:
        """Not if the best hypothesis fits well, or costs less than any mistake with a move after it."""
        best, irregular = self.best, self.best.irregular
        misfit = self.fit.total(best.expected)
        if irregular and irregular.in_flux:
            misfit += (irregular.misfit or 0.0) - self.fit.board(best.expected, irregular.move.player)
        return (
            misfit >= self.params.plain.played_on / 2 or best.cost >= self.params.prior.mistake + self.params.prior.move
        )

    def _cost_if_played_on(self, mistake: Hypothesis) -> float:
        """What a mistake would cost if later turns explained the rest of the table."""
        assert mistake.irregular is not None
        rest = self.fit.total(mistake.expected) - self.fit.shortfall(mistake.state, mistake.irregular.move.player)
        return mistake.cost - (1 - self.params.limit.mendable_share / 2) * rest

    def _play_on(self, mistakes: list[Hypothesis]) -> None:
        tried: Counter[Hashable] = Counter()
        for mistake in sorted(mistakes, key=self._cost_if_played_on):
            kind = mistake.violation and (mistake.violation.code, mistake.violation.player)
            if tried.total() >= 2 * self.params.limit.mistakes_played_on or self.budget.exhausted:
                return
            if tried[kind] < self.params.limit.mistakes_played_on:
                tried[kind] += 1
                self._add(self._played_on_from(mistake))

    def _played_on_from(self, mistake: Hypothesis) -> list[Hypothesis]:
        misfit, state = self.fit.total(mistake.expected), mistake.state
        prior = mistake.cost - misfit
        if misfit < self.params.plain.played_on or prior > self._ceiling:
            return []
        if not state.centre and not any(state.factories):
            expected = self.fit.tiled(state._replace(phase=Phase.TILING))
            cost = prior + self.fit.total(expected) + self.params.margin.clear
            return [mistake._replace(cost=cost, expected=expected, played_on=2)]
        search, found = self._run_search(), []
        for run in search.runs(search.start(mistake.expected, prior), self._ceiling):
            if run.moves:
                turns = len(run.moves) + (run.expected.state.phase is not Phase.DRAFT)
                unshown = sum(move.takes and not self.fit.gains(mistake.expected, move.player) for move in run.moves)
                cost = run.cost + self.params.prior.unnoticed * turns + self.params.prior.traceless * unshown
                found.append(mistake._replace(cost=cost, expected=run.expected, played_on=turns))
        return found
