"""A game's steps grouped into rounds, with the reason for every point."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.history.events import Counted, Dealt, Moved, Stood, Tiled
from companion.history.steps import Entry
from companion.rules import Game, Move, Phase, Reasons, State, Tiles, Tiling, Violation


class Turn(NamedTuple):
    """A move, or a mistake that was left standing. What explains it is worked out when it is asked for."""

    game: Game
    index: int  # type: ignore[assignment]  # among the game's steps: what `Match.correct` takes
    step: Moved | Stood
    before: State
    after: State  # before any wall tiling
    seconds: float  # since the step before
    violation: Violation | None = None  # a correction further back has made it illegal: it needs correcting too

    @property
    def time(self) -> float:
        return self.step.time

    @property
    def move(self) -> Move | None:
        """None only where `stood` is no move at all."""
        return self.step.move

    @property
    def stood(self) -> Stood | None:
        return self.step if isinstance(self.step, Stood) else None

    @property
    def by_hand(self) -> bool:
        return isinstance(self.step, Moved) and self.step.by_hand

    @property
    def inferred(self) -> bool:
        """The camera did not see it made, and worked it out."""
        return isinstance(self.step, Moved) and self.step.inferred

    @property
    def _made(self) -> Move | None:
        return self.move if self.before.phase is Phase.DRAFT else None

    @property
    def count(self) -> int:  # type: ignore[override]
        """Of the tiles taken."""
        return self.game.taken(self.before, self._made)[0] if self._made else 0

    @property
    def marker(self) -> bool:
        """The marker was taken too."""
        return self.game.taken(self.before, self._made)[1] if self._made else False

    @property
    def reasons(self) -> Reasons:
        """What it scored at once."""
        return self.game.move_reasons(self.before, self._made) if self._made else ()


class Round(NamedTuple):
    number: int
    factories: tuple[Tiles, ...]  # as dealt, or as they were when the game was joined
    deal_index: int | None  # the deal's place among the steps; None in the round that was joined
    turns: tuple[Turn, ...] = ()
    misdeal: Violation | None = None  # what was wrong with a deal that stood
    choices: tuple[tuple[int, Tiling], ...] = ()  # each column that was chosen, after its place among the steps
    counts: tuple[tuple[int, int], ...] = ()  # each player whose board was counted, after its place among the steps
    # The rest is filled in when the round ends.
    tiling: tuple[Tiling, ...] = ()  # forced columns too
    ended: State | None = None  # just before the walls were tiled
    after: State | None = None
    game: Game | None = None

    @property
    def scores(self) -> tuple[int, ...] | None:
        return self.after.scores if self.after else None

    @property
    def reasons(self) -> tuple[Reasons, ...]:
        """For each player, step by step."""
        if self.game is None or self.ended is None:
            return ()
        return tuple(self.game.round_reasons(self.ended, player, self.tiling) for player in range(self.ended.players))


def with_entry(game: Game, rounds: Sequence[Round], index: int, entry: Entry, since: float) -> tuple[Round, ...]:
    """The rounds after one more step. `since` is the time of the step before."""
    (step, before, after, ended, tiling), found = entry, list(rounds)
    if isinstance(step, Moved | Stood):
        violation = game.refusal(before, step.move) if isinstance(step, Moved) else None
        turn = Turn(game, index, step, before, ended or after, max(0.0, step.time - since), violation)
        last = found.pop() if found else Round(before.round, before.factories, None)
        found.append(last._replace(turns=(*last.turns, turn)))
    elif isinstance(step, Tiled) and found:
        found[-1] = found[-1]._replace(choices=(*found[-1].choices, (index, step.tiling)))
    elif isinstance(step, Counted) and after is not before:
        if not found or found[-1].scores is not None:
            found.append(Round((ended or after).round, (), None))
        found[-1] = found[-1]._replace(counts=(*found[-1].counts, (index, step.player)))
    if ended is not None and found:
        scored = game.end_round(ended, tiling) if isinstance(step, Dealt) else after
        found[-1] = found[-1]._replace(tiling=tiling, ended=ended, after=scored, game=game)
    if isinstance(step, Dealt) and after is not before:
        misdeal = game.deal_refusal(before, step.factories, bag=False)
        found.append(Round(after.round, after.factories, index, misdeal=misdeal))
    return tuple(found)
