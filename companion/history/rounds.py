"""A game's steps grouped into rounds, with the reason for every point."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.history.events import Counted, Dealt, Moved, Stood, Tiled
from companion.history.steps import Entry
from companion.rules import Game, Move, Phase, Reasons, State, Tiles, Tiling, Violation


@dataclass(frozen=True)
class Turn:
    """A move, or a mistake that was left standing."""

    index: int  # among the game's steps: what `Tracker.correct` takes
    time: float
    move: Move | None  # None only where `stood` is no move at all
    before: State
    after: State  # before any wall tiling
    count: int = 0  # tiles taken
    marker: bool = False  # the marker was taken too
    reasons: Reasons = ()  # what it scored at once
    seconds: float = 0.0  # since the step before
    by_hand: bool = False
    stood: Stood | None = None
    violation: Violation | None = None  # a correction further back has made it illegal: it needs correcting too
    inferred: bool = False  # the camera did not see it made, and worked it out


@dataclass(frozen=True)
class Round:
    number: int
    factories: tuple[Tiles, ...]  # as dealt, or as they were when the game was joined
    deal_index: int | None  # the deal's place among the steps; None in the round that was joined
    misdeal: Violation | None = None  # what was wrong with a deal that stood
    turns: tuple[Turn, ...] = ()
    choices: tuple[tuple[int, Tiling], ...] = ()  # each column that was chosen, after its place among the steps
    # The rest is filled in when the round ends.
    tiling: tuple[Tiling, ...] = ()  # forced columns too
    ended: State | None = None  # just before the walls were tiled
    after: State | None = None
    reasons: tuple[Reasons, ...] = ()  # for each player, step by step
    scores: tuple[int, ...] | None = None
    counts: tuple[tuple[int, int], ...] = ()  # each player whose board was counted, after its place among the steps


def _turn(game: Game, index: int, entry: Entry, step: Moved | Stood, since: float) -> Turn:
    before, move = entry.before, step.move
    turn = Turn(index, step.time, move, before, entry.ended or entry.after, seconds=max(0.0, step.time - since))
    if isinstance(step, Stood):
        turn = replace(turn, stood=step)
    else:
        turn = replace(turn, by_hand=step.by_hand, inferred=step.inferred, violation=game.refusal(before, step.move))
    if move is None or before.phase is not Phase.DRAFT:
        return turn
    count, marker = game.taken(before, move)
    return replace(turn, count=count, marker=marker, reasons=game.move_reasons(before, move))


def with_entry(game: Game, rounds: Sequence[Round], index: int, entry: Entry, since: float) -> tuple[Round, ...]:
    """The rounds after one more step. `since` is the time of the step before."""
    step, found = entry.step, list(rounds)
    if isinstance(step, Moved | Stood):
        found = found or [Round(entry.before.round, entry.before.factories, None)]
        found[-1] = replace(found[-1], turns=(*found[-1].turns, _turn(game, index, entry, step, since)))
    elif isinstance(step, Tiled) and found:
        found[-1] = replace(found[-1], choices=(*found[-1].choices, (index, step.tiling)))
    elif isinstance(step, Counted) and entry.after is not entry.before:
        if not found or found[-1].scores is not None:
            found.append(Round((entry.ended or entry.after).round, (), None))
        found[-1] = replace(found[-1], counts=(*found[-1].counts, (index, step.player)))
    if entry.ended is not None and found:
        after = game.end_round(entry.ended, entry.tiling) if isinstance(step, Dealt) else entry.after
        reasons = tuple(game.round_reasons(entry.ended, player, entry.tiling) for player in range(after.players))
        found[-1] = replace(
            found[-1], tiling=entry.tiling, ended=entry.ended, after=after, reasons=reasons, scores=after.scores
        )
    if isinstance(step, Dealt) and entry.after is not entry.before:
        misdeal = game.deal_refusal(entry.before, step.factories, bag=False)
        found.append(Round(entry.after.round, entry.after.factories, index, misdeal))
    return tuple(found)
