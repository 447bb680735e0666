"""What one step does to the state. Every step applies to any state, so that a correction never breaks a game."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from companion.history.events import (
    Adjusted,
    Counted,
    Dealt,
    Ended,
    Jotted,
    Moved,
    Placed,
    Resigned,
    Step,
    Stood,
    Tiled,
    Totalled,
)
from companion.rules import Cell, Cells, Code, Game, Phase, Position, State, Tiling, Violation
from companion.rules.draft import replaced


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


def with_board(game: Game, state: State, step: Counted) -> State:
    """The state with this player's board as it was counted, ready to be tiled."""
    boards = list(game.position(state).boards)
    boards[step.player] = {c: t for c, t in boards[step.player].items() if c[0] == game.wall_zone and not step.whole}
    if step.before is not None:
        state = state._replace(scores=replaced(state.scores, step.player, step.before))
    state = state._replace(round=state.round if step.round is None else step.round)
    return game.adopt(state, Position(overlaid(boards, step.cells), state.factories))._replace(phase=Phase.TILING)


def _best(state: State, step: Totalled) -> int:
    return max(score for player, score in enumerate(step.scores) if player not in state.resigned)


def sheet_refusal(game: Game, entry: Entry) -> Violation | None:
    """Why this entry on the score pad cannot be. A photo shows what it shows, and is never refused."""
    step, before = entry.step, entry.before
    if before.phase is Phase.OVER and not (isinstance(step, Counted) and step.whole):
        return Violation(Code.OUT_OF_TURN, kind="game-over")
    match step:
        case Counted(whole=False):
            state = entry.ended or entry.after
            problems = game.problems(game.cells(state, step.player), state.setup.options)
            if problem := next((each for each in problems if each.cells[0][0] != game.wall_zone), None):
                return problem._replace(player=step.player)
            return game.tiling_refusal(state, entry.tiling)
        case Jotted() if entry.after is before:
            return Violation(Code.UNEXPLAINED, step.jotting.player, "no-such-move")
        case Totalled() if not step.winners or any(step.scores[p] < _best(before, step) for p in step.winners):
            return Violation(Code.UNEXPLAINED, kind="no-such-move")
    return None


def take_step(
    game: Game, state: State, step: Step, tiling: tuple[Tiling, ...] = (), counted: Collection[int] = ()
) -> Entry:
    """While the walls are being tiled, `tiling` has the columns chosen, and `counted` the players who have been."""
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
        case Counted() if state.phase is not Phase.OVER or step.whole:  # a photo may show that they played on
            ready = with_board(game, state, step)
            tiling = tuple(sorted((*(old for old in tiling if old.player != step.player), *step.tiling)))
            if len({*counted, step.player}) < state.players:
                return Entry(step, state, ready, None, tiling)
            return Entry(step, state, game.end_round(ready, tiling), ready, tiling)
        case Jotted() if state.phase is not Phase.OVER and (jotted := game.jotted(state, step.jotting)):
            return Entry(step, state, jotted[0])
        case Totalled():
            return Entry(step, state, state._replace(scores=step.scores, phase=Phase.OVER))
        case Adjusted(player=player):
            scores = replaced(state.scores, player, state.scores[player] + step.points)
            return Entry(step, state, state._replace(scores=scores), None, tiling)
        case Resigned() if state.phase is not Phase.OVER:
            after = game.resign(state, step.player)
            if len(after.resigned) + 1 < after.players:
                return Entry(step, state, after, None, tiling)
            return Entry(step, state, game.end_by_hand(after, tiling), unscored, tiling)
        case Ended():
            return Entry(step, state, game.end_by_hand(state, tiling), unscored, tiling)
    return Entry(step, state, state, None, tiling)
