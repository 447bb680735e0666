"""The search for a run of legal moves that leads from a state to what is on the table.

Within a round boards only gain tiles and factories only empty, so a move whose tiles are not where it put them can be
dropped at once. That keeps a beam search narrow, however many turns went unseen.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from companion.rules import CENTRE, Move, Phase, State
from companion.tracker.evidence import without
from companion.tracker.fit import Fit, Scene

STEP = 1.5  # the cost of each move that is supposed
CHANGE = 1.0  # of giving up a recorded move for the same take on another line
TAKE_BACK = 2.0  # of giving it up altogether
OLDER = 1.5  # on top of either, once the next player has moved
UNWOUND = 2.5  # on top of that for another take, since later moves would have had to be undone as well
SOFT = 0.6  # of exchanging a move that was only inferred for another
MARGIN = 2.5  # the lead that makes one explanation clear
UNTOUCHED_CENTRE = 2.5  # a take from a centre that looks just as it did
UNTOUCHED_FACTORY = 4.5
OUT_OF_ORDER = 3.0  # a take from one source, when another was seen to be taken from first
TRACELESS = 1.1  # a turn that took nothing, and of which the player's next has left no sign
SAME_DEAL = 4.0  # a factory was emptied, and then dealt the same tiles again
OWED = 2.0  # steers the search past a round's end towards the tiles that the boards are seen to have gained
WORTH_A_DIVE = 12.0  # the least misfit that moves might mend
ALSO_KEPT = 3
LONGEST = 14
EFFORT = 40  # the moves that one search may try, for each run that its beam holds


class Run(NamedTuple):
    moves: tuple[Move, ...]
    scene: Scene
    prior: float  # the cost of supposing these moves
    sunk: float  # the misfit of factories that they emptied
    bound: float  # no continuation can cost less
    cost: float  # of stopping here


class Alternative(NamedTuple):
    """Moves that came close to being entered in the place of the first `replaced` open ones."""

    moves: tuple[Move, ...]
    replaced: int
    behind: float


class Hints(NamedTuple):
    """What earlier views tell about the moves since the last agreed one."""

    quiet_centre: bool = False  # it looks as it did when nothing was going on
    first_source: int | None = None  # this was seen to be taken from before any other
    first_colour: str | None = None  # and this colour, if that was plain
    soft: frozenset[Move] = frozenset()  # recorded moves that were inferred and never plainly seen
    passed_over: tuple[Alternative, ...] = ()
    true_centre: bool = False  # before the last take, it was counted without fault
    unchanged: frozenset[int] = frozenset()  # factories that were misread before the last move, and look the same now


NO_HINTS = Hints()


class Beam(NamedTuple):
    width: int  # runs kept of each length
    slack: float  # the most misfit that a run may add which no later move can mend
    hope: float  # in ranking runs: the share of the mendable misfit that counts


QUICK = Beam(10, 13.0, 0.5)
THOROUGH = Beam(250, 3.5, 0.05)
LENIENT = Beam(40, 9.0, 0.2)
DIVE = Beam(2, 3.0, 0.5)


class Search:
    def __init__(self, fit: Fit, recorded: Sequence[Move] = (), hints: Hints = NO_HINTS, beam: Beam = QUICK) -> None:
        """`recorded` moves are already believed, so cost nothing to suppose in their own places."""
        self.fit, self.game, self.beam = fit, fit.game, beam
        self._recorded, self.hints = tuple(recorded), hints

    def start(self, scene: Scene, prior: float = 0.0) -> Run:
        return self._run((), scene, prior, 0.0)

    def _run(self, moves: tuple[Move, ...], scene: Scene, prior: float, sunk: float) -> Run:
        cost = prior + self.dropped(moves) + self.fit.total(scene)
        if scene.state.phase is not Phase.DRAFT:
            return Run(moves, scene, prior, sunk, cost, cost)
        short = sum([self.fit.shortfall(scene.state, player) for player in range(scene.state.players)])
        return Run(moves, scene, prior, sunk, min(cost, prior + sunk + short), cost)

    def _giving_up(self, index: int, instead: Move | None = None) -> float:
        same_take = instead is not None and instead[:3] == self._recorded[index][:3]
        older = index < len(self._recorded) - 1
        return CHANGE + OLDER * older if same_take else TAKE_BACK + (OLDER + UNWOUND) * older

    def dropped(self, moves: tuple[Move, ...]) -> float:
        """The cost of giving up the recorded moves that a run stops short of."""
        return sum(map(self._giving_up, range(len(moves), len(self._recorded))))

    def step(self, run: Run, move: Move) -> float:
        index, recorded = len(run.moves), self._recorded
        if index < len(recorded):
            if move == recorded[index]:
                return 0.0
            return SOFT if recorded[index] in self.hints.soft else STEP + self._giving_up(index, move)
        cost = STEP + self.doubt(run, move.source, move.colour)
        earlier = index - run.scene.state.players
        if earlier >= len(recorded) and not run.moves[earlier].takes:
            cost += TRACELESS
        return cost

    def doubt(self, run: Run, source: int, colour: str) -> float:
        """What speaks against a take from this source as the first thing after the recorded moves."""
        if len(run.moves) != len(self._recorded):
            return 0.0
        quiet, first, first_colour, soft, *_ = self.hints
        rewritten = any(
            move[:3] != old[:3] and old not in soft for move, old in zip(run.moves, self._recorded, strict=True)
        )
        other = first not in (None, source) or first_colour not in (None, colour)
        cost = UNTOUCHED_CENTRE * (quiet and source == CENTRE) + OUT_OF_ORDER * other
        return cost + OLDER * rewritten + UNTOUCHED_FACTORY * (source in self.hints.unchanged)

    def emptied(self, state: State, source: int, colour: str) -> float:
        """The cost of believing that this colour has left a factory."""
        row = self.fit.view.factories[source] if source >= 0 else None
        return row.between((), tuple([t for t in state.factories[source] if t != colour])) if row else 0.0

    def _passes(self, state: State) -> list[Move]:
        return self.game.legal_moves(state._replace(factories=(), centre=()))

    def _moves(self, state: State, limit: float) -> Iterator[tuple[Move, float, float]]:
        """The legal moves that add less than `limit` to the bound, with what the source adds and what all do."""
        for move in self._passes(state):
            yield move, 0.0, 0.0
        for source, colour in self.game.takes(state):
            if (emptied := self.emptied(state, source, colour)) < limit:
                for short, move in self.fit.placements(state, source, colour):
                    if emptied + short >= limit:
                        break
                    yield move._replace(source=source), emptied, emptied + short

    def _closing_moves(self, state: State) -> Iterator[tuple[Move, float]]:
        for move in self._passes(state):
            yield move, 0.0
        for source, colour in self.game.takes(state):
            cost = self._dealt_again(state, source)
            for move in self.game.placements(state, state.turn, source, colour):
                yield move, cost

    def _dealt_again(self, state: State, source: int) -> float:
        row = self.fit.view.factories[source] if source >= 0 else None
        return max(0.0, SAME_DEAL - row.cost(state.factories[source])) if row else 0.0

    def runs(
        self, root: Run, ceiling: float = math.inf, searched: tuple[Move, ...] = (), agreed: State | None = None
    ) -> list[Run]:
        """The root, and every run found that could come within MARGIN of the best or of `ceiling`.

        Runs that begin with the `searched` moves are left out, and so are other ways of reaching the `agreed` state.
        """
        width = self.beam.width * (1 if all(self.fit.view.boards) else 3)  # a covered board tells no lines apart
        if root.cost - root.bound < WORTH_A_DIVE:
            return self._beam(root, ceiling, searched, agreed, width, self.beam.slack)
        # Most tables are read without fault. The run that this finds at once then rules out nearly every other.
        dive = self._beam(root, ceiling, searched, agreed, DIVE.width, DIVE.slack)
        found = self._beam(root, min(ceiling, *(run.cost for run in dive)), searched, agreed, width, self.beam.slack)
        return list({run.moves: run for run in (*found, *dive)}.values())

    def _beam(
        self, root: Run, ceiling: float, searched: tuple[Move, ...], agreed: State | None, width: int, slack: float
    ) -> list[Run]:
        fit, found, level, best = self.fit, [root], [root], min(ceiling, root.cost)
        spent = min(fit.allowance, fit.effort + EFFORT * max(width, QUICK.width // 2))
        worst = root.bound - root.prior + slack
        for depth in range(len(self._recorded) + LONGEST):
            least = 0.0 if depth < len(self._recorded) else STEP
            children: dict[object, Run] = {}
            for rank, run in enumerate(level):
                state = run.scene.state
                if state.phase is not Phase.DRAFT or run.cost - run.bound <= least:
                    continue
                if depth and fit.effort > (spent if rank else fit.allowance):  # the likeliest is followed to its end
                    break
                last = not any(state.factories) and len(set(state.centre)) == 1  # its line may be tiled already
                limit = min(best + MARGIN - least, worst + run.prior) - run.bound
                for move, emptied, added in self._moves(state, math.inf if last else limit):
                    moves, step = (*run.moves, move), self.step(run, move)
                    if moves == searched or (not last and run.bound + step + added >= best + MARGIN):
                        continue
                    scene = fit.after(run.scene, move)
                    rival = children.get(key := scene.state[1:7])
                    if agreed and key == agreed[1:7] and moves != self._recorded:
                        continue
                    if rival is None or rival.prior > run.prior + step:
                        child = children[key] = self._run(moves, scene, run.prior + step, run.sunk + emptied)
                        best = min(best, child.cost)
            level = self._keep([run for run in children.values() if run.bound < best + MARGIN], level, width)
            found += level
            if not level:
                break
        return found

    def _keep(self, runs: list[Run], parents: list[Run], width: int) -> list[Run]:
        """The runs that explain most. A move from the centre, or one that takes nothing, explains little though it
        is true, so some room is kept for those against which least speaks."""
        runs.sort(key=lambda run: run.bound + self.beam.hope * (run.cost - run.bound))
        leaders = [run.moves for run in parents[:ALSO_KEPT]]
        passes = [run for run in runs[width:] if not run.moves[-1].takes and run.moves[:-1] in leaders]
        blameless = sorted((run for run in runs if run.moves[-1].takes), key=lambda run: run.bound)[:ALSO_KEPT]
        return list({run.moves: run for run in (*runs[:width], *passes, *blameless)}.values())

    @staticmethod
    def _is_new(children: dict[object, Run], child: Run) -> bool:
        key = child.scene.state[1:7]
        if key in children and children[key].prior <= child.prior:
            return False
        children[key] = child
        return True

    def closing_runs(self, root: Run, ceiling: float) -> list[Run]:
        """Runs that finish the round, for a table on which the tidying up or the next deal has already begun."""
        found: list[Run] = []
        level = [root] if root.scene.state.phase is Phase.DRAFT else []
        for _ in range(LONGEST):
            if self.fit.effort > self.fit.allowance:
                break
            children: dict[object, Run] = {}
            for run in level:
                for move, dealt_again in self._closing_moves(run.scene.state):
                    prior, state = (
                        run.prior + self.step(run, move) + dealt_again,
                        self.game.apply(run.scene.state, move),
                    )
                    short, hope = self._outlook(state)
                    self.fit.effort += 1
                    if prior + short < ceiling + MARGIN:
                        scene = run.scene._replace(state=state)
                        self._is_new(children, Run((*run.moves, move), scene, prior, 0.0, 0.0, prior + short + hope))
            ranked = sorted(children.values(), key=lambda run: run.cost)[: 3 * self.beam.width]
            level = [run for run in ranked if run.scene.state.phase is Phase.DRAFT]
            for run in ranked:
                if run.scene.state.phase is Phase.TILING:
                    found.append(self._run(run.moves, self.fit.tiled(run.scene.state), run.prior, 0.0))
                    ceiling = min(ceiling, found[-1].cost)
        return found

    def _outlook(self, state: State) -> tuple[float, float]:
        short, owed = 0.0, tuple[str, ...]()
        for player, view in enumerate(self.fit.view.boards):
            if view:
                cost, tiles = self.fit.habits.outlook(state, player, view)
                short, owed = short + cost, owed + tiles
        left = [*state.centre, *(tile for tiles in state.factories for tile in tiles)]
        takes = len(set(left)) + sum(map(bool, state.factories))
        return short, OWED * (len(owed) + len(without(owed, left))) / 2 + OWED * len(without(owed, left)) + takes
