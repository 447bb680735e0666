"""Legal turns, made tidily and untidily. Each untidy kind says whether this turn gave it a chance."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from companion.rules import MARKER, Cells, Game, Move, Phase, Position, State
from companion.rules.draft import replaced
from companion.simulation import handling
from companion.simulation.hand_path import HandPath
from companion.simulation.players import choose
from companion.simulation.staging import Staging, edit_scene
from companion.simulation.story import Cue, Incident


def record(stage: Staging, move: Move, time: float, **more: object) -> None:
    """Write a move into the truth, and play it."""
    stage.rounds[-1]["moves"].append(stage.game.move_fields(move) | {"time": round(time, 2)} | more)
    stage.before_return = None if move.takes else stage.state
    stage.state = stage.game.apply(stage.state, move)


def after(stage: Staging, move: Move) -> Position:
    return stage.game.position(stage.game.apply(stage.state, move))


def with_board(position: Position, player: int, cells: Cells) -> Position:
    return replace(position, boards=replaced(position.boards, player, cells))


def placed(game: Game, cells: Cells) -> int:
    return sum(zone == game.target_zone for zone, _, _ in cells)


def shows(stage: Staging, move: Move) -> bool:
    """Whether this move leaves new tiles on its line, and clears nothing."""
    game, player = stage.game, move.player
    return placed(game, after(stage, move).boards[player]) > placed(game, game.cells(stage.state, player))


def filled_row(stage: Staging, move: Move) -> Position:
    """The table with a row full, before it is cleared."""
    game, player = stage.game, move.player
    spaces = [(game.target_zone, move.to, space) for space in range(game.zones[game.target_zone].columns)]
    position = after(stage, move)
    pawn = {cell: tile for cell, tile in position.boards[player].items() if game.zones[cell[0]].columns == 1}
    others = {cell: tile for cell, tile in game.cells(stage.state, player).items() if game.zones[cell[0]].columns > 1}
    return with_board(position, player, dict.fromkeys(spaces, move.colour) | others | pawn)


def plain(stage: Staging, move: Move, start: float | None = None, **more: object) -> HandPath:
    reach = HandPath(stage, move.player, start)
    handling.tip(stage, reach, move)
    if stage.game.clears(move):
        reach.arrange(filled_row(stage, move))
        if not more and stage.rng.random() < reach.style.lingers:
            reach.leave()
            stage.wait(0.7, 3)
            reach = HandPath(stage, move.player)
    reach.arrange(after(stage, move))
    handling.stack(stage, reach)
    record(stage, move, reach.leave(), **more)
    return reach


def held(stage: Staging, move: Move, cue: Cue) -> bool:
    if not shows(stage, move):
        return False
    rng, reach = stage.rng, HandPath(stage, move.player)
    count, marker = stage.game.taken(stage.state, move)
    seconds = cue.seconds or rng.choice((rng.uniform(5, 15), rng.uniform(55, 65)))
    if rng.random() < 0.5:
        reach.take(move.source, [move.colour] * count + [MARKER] * marker)
    else:
        reach.arrange(with_board(after(stage, move), move.player, stage.game.cells(stage.state, move.player)))
    stage.note(Incident.HELD, reach.time)
    if rng.random() < 0.3:
        reach.go(stage.table.board(stage.seats[move.player])).rest(seconds).leave(keeps=True)
    else:
        reach.leave(keeps=True)
        stage.wait(seconds)
    plain(stage, move)
    return True


def late_leftovers(stage: Staging, move: Move, cue: Cue) -> bool:
    game, state = stage.game, stage.state
    leftovers = tuple(tile for tile in state.source(move.source) if tile != move.colour) if move.source >= 0 else ()
    if not leftovers or not shows(stage, move):
        return False

    def lagging(position: Position) -> Position:
        centre = list(position.centre)
        for tile in leftovers:
            centre.remove(tile)
        return replace(position, factories=replaced(position.factories, move.source, leftovers), centre=tuple(centre))

    record(stage, move, HandPath(stage, move.player).arrange(lagging(after(stage, move))).leave())
    stage.note(Incident.LATE_LEFTOVERS)
    others = [other for other in game.legal_moves(stage.state) if other.source >= 0]
    if others and stage.rng.random() < 0.4:
        other = choose(game, stage.state, stage.rng, others)
        stage.think(other.player)
        record(stage, other, HandPath(stage, other.player).arrange(lagging(after(stage, other))).leave())
    stage.wait(cue.seconds or stage.rng.uniform(2, 9))
    HandPath(stage, stage.rng.choice((move.player, stage.state.turn))).arrange(game.position(stage.state)).leave()
    return True


def second_thoughts(stage: Staging, move: Move, cue: Cue) -> bool:
    """Another move is made first: the same take on another line, or another take that is put back."""
    game, state, changed = stage.game, stage.state, cue.what is Incident.CHANGED
    firsts = [
        other
        for other in game.legal_moves(state)
        if (other.take == move.take) == changed and other.to != move.to and not game.clears(other) and other.takes
        if game.apply(state, other).phase is Phase.DRAFT
    ]
    if not firsts or not shows(stage, first := choose(game, state, stage.rng, firsts)):
        return False
    HandPath(stage, move.player).arrange(after(stage, first)).leave()
    stage.wait(cue.seconds or stage.rng.uniform(1.5, 6))
    stage.note(Incident(cue.what))
    if not changed:
        HandPath(stage, move.player).arrange(game.position(state)).leave()
        stage.think(move.player)
    plain(stage, move)
    return True


def run_of(stage: Staging, move: Move, length: int) -> list[Move]:
    """This move and the next ones of the round."""
    moves, state = [move], stage.game.apply(stage.state, move)
    while len(moves) < length and state.phase is Phase.DRAFT:
        moves.append(choose(stage.game, state, stage.rng))
        state = stage.game.apply(state, moves[-1])
    return moves


def evident(game: Game, state: State, run: Sequence[Move], seen: Callable[[Cells], Cells] = dict) -> bool:
    """Whether what is `seen` of the table before and after tells these moves, their number and their order."""
    colours, end = {move.colour for move in run}, state
    for move in run:
        end = game.apply(end, move)

    def boards(now: State) -> list[Cells]:
        return [seen(game.cells(now, player)) for player in range(now.players)]

    last = boards(end)

    def stories(now: State, left: int) -> Iterator[tuple[object, ...]]:
        if not left:
            if (
                (now.factories, now.centre) == (end.factories, end.centre)
                and boards(now) == last
                and (now.marker is None) == (end.marker is None)
            ):
                yield ()
            return
        for move in game.legal_moves(now):
            if (move.takes and move.colour not in colours) or (move.source >= 0 and end.factories[move.source]):
                continue
            then = game.apply(now, move)
            if left > state.players or seen(game.cells(then, move.player)) == last[move.player]:
                source = now.factories[move.source] if move.source >= 0 else move.source
                yield from (((source, *move[2:]), *rest) for rest in stories(then, left - 1))

    return len({story for length in range(len(run) + 1) for story in stories(state, length)}) == 1


def evident_run(stage: Staging, move: Move) -> list[Move]:
    """Two or three turns that someone who missed them could work out, or none."""
    run = run_of(stage, move, stage.rng.choice((2, 3, 3)))
    while len(run) > 1 and not evident(stage.game, stage.state, run, stage.seen):
        run.pop()
    return run if len(run) > 1 else []


def rushed(stage: Staging, move: Move, cue: Cue) -> bool:
    start = None
    for number, step in enumerate(run := evident_run(stage, move), 1):
        reach = plain(stage, step, start, **({"rushed": True} if number < len(run) else {}))
        start = stage.rng.uniform(reach.last_change - 0.3, reach.time)
        if number < len(run):
            stage.note(Incident.RUSHED, start)
    return bool(run)


def covered(stage: Staging, move: Move, cue: Cue) -> bool:
    run = run_of(stage, move, 7) if cue.what is Incident.BLACKOUT else evident_run(stage, move)
    if len(run) < (6 if cue.what is Incident.BLACKOUT else 2):
        return False
    stage.note(Incident(cue.what))
    stage.edit(stage.now, edit_scene(lens_covered=True))
    for step in run:
        stage.think(step.player)
        plain(stage, step, rushed=True)
    stage.wait(0.2, 0.4)
    stage.edit(stage.now, edit_scene(lens_covered=False))
    stage.wait(cue.seconds or stage.rng.uniform(1.5, 3))
    return True


UNTIDY_TURNS: Mapping[str, Callable[[Staging, Move, Cue], bool]] = {
    Incident.HELD: held,
    Incident.LATE_LEFTOVERS: late_leftovers,
    Incident.CHANGED: second_thoughts,
    Incident.TAKEN_BACK: second_thoughts,
    Incident.RUSHED: rushed,
    Incident.LENS_COVERED: covered,
    Incident.BLACKOUT: covered,
}
