"""The ways in which the table could have come to look as it does, each with its cost."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from companion.history import History, Moved, Tiled
from companion.rules import CENTRE, Move, Phase, State, Violation
from companion.tracker.deeds import IN_HAND, MISTAKE, Deed, Deeds
from companion.tracker.fit import Fit, Scene, fresh_scene, spilt
from companion.tracker.habits import Lag, Oddities
from companion.tracker.runs import CHANGE, MARGIN, QUICK, STEP, TAKE_BACK, Beam, Hints, Run, Search

SAME_TAKE_LEAD = 1.0  # the lead that a move needs over the same move under way
BUSIER_LEAD = 1.8  # and over a story in which the next player, too, has tiles in hand
DEED_REACH = 1.5  # deeds are tried that might come this near to the best story
RUNS_WITH_TAKES = 10  # how many runs are tried with tiles in a hand after them
RUNS_WITH_DEEDS = 3  # and with any other deed
MISTAKES_PLAYED_ON = 7  # of one kind, and twice as many in all
UNNOTICED = 0.6  # for each turn that was played after a mistake, with nobody minding it
HINT = 0.2  # the share of a mendable misfit that counts in choosing what to try
PLAYED_ON = 4.0  # a mistake that leaves this much unexplained may have been followed by more turns


class Story(NamedTuple):
    cost: float
    moves: tuple[Move, ...]  # legal, from the first move that is still open to revision
    scene: Scene  # the table that it ends with
    deed: Deed | None = None  # what came after the moves
    before: State | None = None  # the deed
    played_on: int = 0  # turns made after a mistake; the end of the round counts as two

    @property
    def violation(self) -> Violation | None:
        return self.deed.violation if self.deed else None

    @property
    def under_way(self) -> bool:
        return self.deed is not None and self.deed.violation is None


def common_length(moves: Sequence[Move], others: Sequence[Move]) -> int:
    return next(
        (i for i, (a, b) in enumerate(zip(moves, others, strict=False)) if a != b), min(len(moves), len(others))
    )


def open_moves(history: History) -> tuple[int, tuple[Move, ...]]:
    """The moves that the camera may still revise, after the index of the first: those since the last deal or
    anything that a person entered."""
    index, moves = len(history.entries), list[Move]()
    for entry in reversed(history.entries):
        if not isinstance(entry.step, Moved | Tiled) or entry.step.by_hand:
            break
        index -= 1
        if isinstance(entry.step, Moved):
            moves.append(entry.step.move)
    return index, tuple(reversed(moves))


class Teller:
    """Finds stories for one history and one view. Each method adds to `stories`, which is kept likeliest first."""

    def __init__(self, history: History, fit: Fit, lags: tuple[Lag | None, ...], hints: Hints) -> None:
        self.history, self.fit, self._lags, self.hints = history, fit, lags, hints
        self.base, self.recorded = open_moves(history)
        self.stories: list[Story] = []
        self._oddities: tuple[Scene, Oddities] | None = None
        self._done: set[str] = set()
        self._scenes: dict[int, Scene] = {}
        self._turn: int | None = None
        self._most = math.inf  # a story that costs much more is of no use
        self._searched: set[tuple[int, Beam, bool]] = set()

    @property
    def best(self) -> Story:
        return self.stories[0]

    @property
    def innocent(self) -> Story:
        return next(story for story in self.stories if not story.violation)

    @property
    def _ceiling(self) -> float:
        return min(self._most, self.best.cost) if self.stories else self._most

    def first_time(self, work: str) -> bool:
        """For work that is done only once for a view."""
        first = work not in self._done
        self._done.add(work)
        return first

    def retold(self, history: History, turn: int | None = None, ceiling: float = math.inf) -> "Teller":
        """For the same view and another history; with `turn`, as if it were that player's."""
        other = Teller(history, self.fit, self._lags, self.hints)
        other._turn, other._most = turn, ceiling
        return other

    def scene(self, back: int = 0) -> Scene:
        """The table as agreed, this many moves ago."""
        if back not in self._scenes:
            self._scenes[back] = self._scene(back)
        return self._scenes[back]

    def _scene(self, back: int) -> Scene:
        history, index = self.history, len(self.history.entries)
        state = history.state if self._turn is None else history.state._replace(turn=self._turn)
        if back:
            index = self.base + len(self.recorded) - back
            state = history.entries[index].before
        if state.phase is Phase.TILING:
            return self.fit.tiled(state, history.tiling)
        scene = fresh_scene(state)
        if state.round == history.state.round:
            scene = scene._replace(lags=self._lags)
        for entry in reversed(history.entries[:index]):
            move = getattr(entry.step, "move", None)
            if state.phase is not Phase.DRAFT or entry.before.phase is not Phase.DRAFT:
                break
            if move:
                scene = scene._replace(spill=spilt(scene.spill, entry.before, move))
        return scene

    def look(self, back: int = 0, beam: Beam = QUICK, closing: bool = False) -> "Teller":
        """Add the stories that start this many moves ago. `closing` ones end the round."""
        spent = self.stories and self.fit.effort > self.fit.allowance
        if spent or back > len(self.recorded) or (back, beam, closing) in self._searched:
            return self
        self._searched.add((back, beam, closing))
        kept = self.recorded[: len(self.recorded) - back]
        search = Search(self.fit, self.recorded[len(kept) :], self.hints, beam)
        root = search.start(self.scene(back))
        nearer = max((b for b, w, c in self._searched if b < back and w == beam and not c), default=back)
        searched = self.recorded[len(kept) : len(self.recorded) - nearer]
        agreed = self.scene().state if back else None
        if closing:
            runs = search.closing_runs(root, self._ceiling)
        else:
            runs = [root] if self._out_of_sight(root.scene) else search.runs(root, self._ceiling, searched, agreed)
        self._tell(search, runs, kept, with_deeds=not closing)
        return self

    def glance(self) -> "Teller":
        """Add only the story that nothing has happened."""
        search = Search(self.fit)
        self._tell(search, [search.start(self.scene())], self.recorded, with_deeds=False)
        return self

    def reconsider(self) -> None:
        """Add the stories that go on from moves which were once passed over."""
        for moves, replaced, behind in self.hints.passed_over:
            same = common_length(moves, self.recorded)
            if same >= len(self.recorded) or replaced > len(self.recorded):
                continue
            scene = self.scene(len(self.recorded) - same)
            for move in moves[same:]:
                if self.fit.game.refusal(scene.state, move):
                    break
                scene = self.fit.after(scene, move)
            else:
                search = Search(self.fit, self.recorded[replaced:], self.hints)
                self._tell(search, search.runs(search.start(scene, behind), self._ceiling), moves, with_deeds=True)

    def _tell(self, search: Search, runs: list[Run], kept: tuple[Move, ...], with_deeds: bool) -> None:
        self._add(Story(run.cost, kept + run.moves, run.scene) for run in runs)
        if with_deeds:
            runs = [run for run in runs if run.scene.state.phase is Phase.DRAFT and run.cost - run.bound > IN_HAND]
            runs.sort(key=lambda run: (bool(run.moves), self._but_for_a_deed(run)))
            mistakes = []
            for rank, run in enumerate(runs[:RUNS_WITH_TAKES]):
                deeds = self._deeds(search, run, kept, rank <= RUNS_WITH_DEEDS)
                self._add(deeds)
                self.fit.effort += len(deeds)
                mistakes += [story for story in deeds if story.violation]
            self._play_on(mistakes)

    def _out_of_sight(self, scene: Scene) -> bool:
        """Whether the next move would go on a covered board, and no other shows a later one."""
        fit, state = self.fit, scene.state
        gained = (fit.board(scene, p) - fit.shortfall(state, p) > MARGIN for p in range(state.players))
        return fit.view.boards[state.turn] is None and state == self.scene().state and not any(gained)

    def _but_for_a_deed(self, run: Run) -> float:
        """What a run would cost if one more deed explained the factories, the centre and most of one board."""
        state, fit = run.scene.state, self.fit
        mendable = max(fit.board(run.scene, p) - fit.shortfall(state, p) for p in range(state.players))
        return run.cost - (1 - HINT) * (fit.offer(run.scene) - run.sunk + mendable)

    def _add(self, stories: Iterable[Story]) -> None:
        self.stories = sorted([*self.stories, *stories], key=lambda story: story.cost)

    def _deeds(self, search: Search, run: Run, kept: tuple[Move, ...], placed: bool) -> list[Story]:
        fit, moves, state = self.fit, kept + run.moves, run.scene.state
        boards = [fit.board(run.scene, player) for player in range(state.players)]
        prior, stories = run.prior + search.dropped(run.moves), []
        for deed in Deeds(search, run).all(self._ceiling + DEED_REACH - run.prior - run.sunk, placed):
            player = deed.move.player
            cost = prior + deed.prior + sum(boards) - boards[player] + fit.offer(deed.scene)
            cost += fit.board(deed.scene, player) if deed.misfit is None else deed.misfit
            if self._resumes(moves, deed):
                cost -= TAKE_BACK - CHANGE / 2
            elif not (deed.in_hand and deed.move.source == CENTRE and self.hints.first_source is None):
                cost += search.doubt(run, deed.move.source, deed.move.colour)
            stories.append(Story(cost, moves, deed.scene, deed, state))
        return stories

    def _resumes(self, moves: tuple[Move, ...], deed: Deed) -> bool:
        """Whether the deed is the last recorded move, taken up again."""
        return bool(self.recorded) and moves == self.recorded[:-1] and deed.move[:3] == self.recorded[-1][:3]

    def _promise(self, story: Story) -> float:
        """What a mistake would cost if later turns explained the rest of the table."""
        assert story.deed is not None
        rest = self.fit.total(story.scene) - self.fit.shortfall(story.scene.state, story.deed.move.player)
        return story.cost - (1 - HINT / 2) * rest

    def _play_on(self, mistakes: list[Story]) -> None:
        best = self.best
        misfit = self.fit.total(best.scene)
        if best.deed and best.deed.misfit is not None and not best.deed.in_hand:
            misfit += best.deed.misfit - self.fit.board(best.scene, best.deed.move.player)
        if misfit < PLAYED_ON / 2 and best.cost < MISTAKE + STEP:
            return
        tried: Counter[object] = Counter()
        for story in sorted(mistakes, key=self._promise):
            kind = story.violation and story.violation[:2]
            if tried.total() >= 2 * MISTAKES_PLAYED_ON or self.fit.effort > self.fit.allowance:
                return
            if tried[kind] >= MISTAKES_PLAYED_ON:
                continue
            tried[kind] += 1
            misfit, state = self.fit.total(story.scene), story.scene.state
            if misfit < PLAYED_ON or story.cost - misfit > self._ceiling:
                continue
            if not state.centre and not any(state.factories):
                scene = self.fit.tiled(state._replace(phase=Phase.TILING))
                cost = story.cost - misfit + self.fit.total(scene) + MARGIN
                self._add([story._replace(cost=cost, scene=scene, played_on=2)])
                continue
            search = Search(self.fit)
            for run in search.runs(search.start(story.scene, story.cost - misfit), self._ceiling)[1:]:
                turns = len(run.moves) + (run.scene.state.phase is not Phase.DRAFT)
                self._add([story._replace(cost=run.cost + UNNOTICED * turns, scene=run.scene, played_on=turns)])

    def oddities(self, story: Story) -> Oddities:
        """What a story leaves unexplained. A row that is being worked on may look any way."""
        if self._oddities is None or self._oddities[0] is not story.scene:
            self._oddities = story.scene, self.fit.oddities(story.scene)
        found, deed = self._oddities[1], story.deed
        if deed and deed.misfit is not None and not deed.in_hand and not story.played_on:
            return {o: cost for o, cost in found.items() if (o.player, o.row) != (deed.move.player, deed.move.to)}
        return found

    # What the stories agree on

    def claim(self, story: Story) -> tuple[Move, ...]:
        """The moves that the game should hold if this story is true. A move that is being changed stays for now."""
        return self.recorded if story.deed and self._resumes(story.moves, story.deed) else story.moves

    def rivals(self, stories: Sequence[Story]) -> list[Story]:
        """The stories that come close to the first, and end with another table or other scores."""
        best = stories[0]

        def margin(story: Story) -> float:
            busier = story.deed and not best.deed and len(story.moves) >= len(best.moves) > len(self.recorded)
            alike = not story.deed and [move[:5] for move in story.moves] == [move[:5] for move in best.moves]
            return SAME_TAKE_LEAD if story.violation or (alike and not best.deed) else BUSIER_LEAD if busier else MARGIN

        return [
            story
            for story in stories[1:]
            if story.cost < best.cost + margin(story)
            and (story.scene.state[1:7] != best.scene.state[1:7] or bool(story.deed) != bool(best.deed))
        ]

    def agreed(self, stories: Sequence[Story]) -> tuple[Move, ...]:
        """The moves of the likeliest of these stories, as far as no rival disputes them."""
        best, recorded = stories[0], self.recorded
        target = self.claim(best)
        length, fork = len(target), common_length(target, recorded)
        for rival in self.rivals(stories):
            claim = self.claim(rival)
            if fork < len(recorded) and common_length(claim, recorded) > fork:
                return recorded
            same = common_length(claim, target)
            begun = rival.deed and same == len(claim) < len(target) and rival.deed.move[:3] == target[same][:3]
            length = min(length, same + bool(begun and rival.cost >= best.cost + SAME_TAKE_LEAD))
        return recorded if length <= fork and len(target) > fork else target[:length]
