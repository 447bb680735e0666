"""The events that bring a history into line with what is now believed."""

from collections.abc import Sequence

from companion.history import Corrected, Event, History, Moved, Placed, Step, Stood, Undone
from companion.rules import Cells, Code, Game, Move, State
from companion.tracker.stories import common_length, open_moves


def moves_events(history: History, moves: Sequence[Move], now: float) -> list[Event]:
    """Make these the open moves. One that was already announced keeps its time."""
    base, recorded = open_moves(history)
    same = common_length(moves, recorded)
    if same == len(recorded):
        return [Moved(now, move) for move in moves[same:]]
    if (
        same < len(recorded) - 1
        and len(moves) >= len(recorded)
        and history.state.round == history.entries[base].before.round
    ):
        pairs = enumerate(zip(moves, recorded, strict=False), base)
        changed = [Corrected(now, index, Moved(now, move)) for index, (move, old) in pairs if move != old]
        return [*changed, *(Moved(now, move) for move in moves[len(recorded) :])]
    return [Undone(now, base + same), *(Moved(now, move) for move in moves[same:])]


def replacing(history: History, index: int, count: int, steps: Sequence[Step], now: float) -> list[Event]:
    """Put these steps in the place of `count` others. Later steps stay."""
    old = history.steps
    if len(steps) == count:
        return [Corrected(now, at, step) for at, step in enumerate(steps, index) if step != old[at]]
    return [Undone(now, index), *steps, *old[index + count :]]


def differences(player: int, had: Cells, has: Cells) -> list[Placed]:
    return [Placed(player, cell, has.get(cell, "")) for cell in sorted({*had, *has}) if had.get(cell) != has.get(cell)]


def standing(
    game: Game, before: State, after: State, code: Code, player: int | None, move: Move | None, now: float
) -> Stood:
    """The step that leads from one state to the other. `move` is left out if it would score what was not scored."""
    applied = game.apply(before, move) if move else before
    if applied.scores != after.scores:
        move, applied = None, before
    position = game.position(after)
    changes = [c for p, cells in enumerate(position.boards) for c in differences(p, game.cells(applied, p), cells)]
    return Stood(now, code, player, move, tuple(changes), position.factories, position.centre, after.turn)
