"""What one step does to the state. Every step applies to any state, so that a correction never breaks a game."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from companion.history.events import Dealt, Ended, Moved, Placed, Step, Stood, Tiled
from companion.rules import Cell, Cells, Game, Phase, Position, State, Tiling


class Entry(NamedTuple):
    """A step with the states round it."""

    step: Step
    before: State
    after: State  # with the round ended, if this step ended it
    ended: State | None = None  # if it ended the round: the state just before the walls were tiled
    tiling: tuple[Tiling, ...] = ()  # the columns chosen so far in this round


def overlaid(boards: Sequence[Cells], changes: Iterable[Placed]) -> tuple[dict[Cell, str], ...]:
    cells = tuple(dict(board) for board in boards)
    for player, cell, tile in changes:
        if tile:
            cells[player][cell] = tile
        else:
            cells[player].pop(cell, None)
    return cells


def standing(game: Game, state: State, step: Stood) -> State:
    if step.move is not None:
        state = game.apply(state, step.move)
    state = state._replace(scores=step.scores or state.scores)
    boards = overlaid(game.position(state).boards, step.changes)
    return game.adopt(state, Position(boards, step.factories, step.centre), step.turn)


def settled(game: Game, step: Step, before: State, state: State, tiling: tuple[Tiling, ...] = ()) -> Entry:
    """The entry for a step that led to `state`. The round ends as soon as nobody has a choice left to make."""
    if state.phase is not Phase.TILING:
        return Entry(step, before, state)
    forced = tiling
    for player in range(state.players):
        while choice := game.next_choice(state, player, forced):
            if len(choice.columns) > 1:
                return Entry(step, before, state, None, tiling)
            forced += (Tiling(player, choice.line, choice.columns[0]),)
    tiling = tuple(sorted(forced))
    return Entry(step, before, game.end_round(state, tiling), state, tiling)


def take_step(game: Game, state: State, step: Step, tiling: tuple[Tiling, ...] = ()) -> Entry:
    """`tiling` holds the columns already chosen, while the walls are being tiled."""
    unscored = state if state.phase in (Phase.DRAFT, Phase.TILING) else None
    match step:
        case Moved() if state.phase is Phase.DRAFT:
            return settled(game, step, state, game.apply(state, step.move))
        case Tiled() if state.phase is Phase.TILING:
            others = tuple(old for old in tiling if (old.player, old.line) != (step.tiling.player, step.tiling.line))
            return settled(game, step, state, state, (*others, step.tiling))
        case Stood():
            return settled(game, step, state, standing(game, state, step), tiling)
        case Dealt():
            ready = game.end_round(state, tiling) if unscored else state
            if ready.round != game.rounds:
                return Entry(step, state, game.deal(ready, step.factories), unscored, tiling)
        case Ended():
            return Entry(step, state, game.end_by_hand(state, tiling), unscored, tiling)
    return Entry(step, state, state, None, tiling)
