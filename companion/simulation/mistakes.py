"""Illegal turns. Each kind gives the wrong table that it could make of a legal move, if it can make one."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from companion.rules import CENTRE, FLOOR, MARKER, Cells, Code, Move, Phase, Position, State
from companion.simulation import turns
from companion.simulation.hand_path import HandPath
from companion.simulation.players import choose
from companion.simulation.staging import Staging
from companion.simulation.story import Cue
from companion.simulation.turns import after, placed, shows, with_board

BEYOND = -1  # the column of a tile laid past the open end of a full line
TRIES = 12  # legal moves looked at, a turn, for one that can go wrong in the way wanted


class WrongTable(NamedTuple):
    position: Position
    player: int
    move: Move | None = None  # as a record would give it, where it can
    undone: bool = False  # it is put right by going back to before it, not by finishing the move
    late: bool = False  # it looks like a move under way until the next player has moved


def put(stage: Staging, state: State, move: Move, count: int) -> State:
    """This many tiles from nowhere, placed as the move would place them."""
    game = stage.game
    result = game.apply(
        state._replace(factories=((move.colour,) * count,)), game.in_usual_spaces(move)._replace(source=0)
    )
    return state._replace(boards=result.boards)


def gain(stage: Staging, state: State, player: int, since: State | None = None) -> int:
    game = stage.game
    return placed(game, game.cells(state, player)) - placed(game, game.cells(since or stage.state, player))


def free_cells(stage: Staging, cells: Cells, row: int) -> list[tuple[str, int, int]]:
    zone = stage.game.target_zone
    shape = stage.game.zones[zone]
    return [(zone, row, c) for c in range(row + 1 if shape.triangle else shape.columns) if (zone, row, c) not in cells]


def refused(stage: Staging, move: Move, code: Code) -> Iterator[Move]:
    """The same take to each destination that the rules refuse for this reason."""
    for to in range(FLOOR, stage.game.zones[stage.game.target_zone].rows):
        wrong = move._replace(to=to, more=())
        if (violation := stage.game.refusal(stage.state, wrong)) and violation.code is code:
            yield wrong


def wrong_line(stage: Staging, move: Move, code: Code) -> Iterator[WrongTable]:
    for wrong in refused(stage, move, code):
        if shows(stage, wrong):
            yield WrongTable(after(stage, wrong), move.player, wrong)


def mixed_colours(stage: Staging, move: Move) -> Iterator[WrongTable]:
    yield from wrong_line(stage, move, Code.MIXED_COLOURS)
    if move.source >= 0 and shows(stage, move):
        game, done = stage.game, stage.game.apply(stage.state, move)
        leftovers = [tile for tile in stage.state.source(move.source) if tile != move.colour]
        for colour in dict.fromkeys(leftovers):
            both = put(stage, done, move._replace(colour=colour), count := leftovers.count(colour))
            looks_like_two_turns = done.marker is not None and done.centre.count(colour) == count
            if gain(stage, both, move.player, done) == count and not looks_like_two_turns:
                centre = list(done.centre)
                for _ in range(count):
                    centre.remove(colour)
                yield WrongTable(game.position(both._replace(centre=tuple(centre))), move.player)


def colour_not_allowed(stage: Staging, move: Move) -> Iterator[WrongTable]:
    yield from wrong_line(stage, move, Code.COLOUR_NOT_ALLOWED)
    count = stage.game.taken(stage.state, move)[0]
    for wrong in refused(stage, move, Code.COLOUR_NOT_ALLOWED):
        cells = (position := after(stage, wrong)).boards[move.player]
        if not shows(stage, wrong) and len(free := free_cells(stage, cells, wrong.to)) > count:
            yield WrongTable(
                with_board(position, move.player, {**cells, **dict.fromkeys(free[:count], move.colour)}), move.player
            )


def line_full(stage: Staging, move: Move) -> Iterator[WrongTable]:
    game, player = stage.game, move.player
    if game.taken(stage.state, move) != (1, False):
        return
    before = game.cells(stage.state, player)
    for wrong in refused(stage, move, Code.LINE_FULL):
        if before[game.target_zone, wrong.to, 0] == move.colour and wrong.to < game.zones[game.target_zone].rows - 1:
            cells = {**before, (game.target_zone, wrong.to, BEYOND): move.colour}
            yield WrongTable(with_board(after(stage, move), player, cells), player)


def tiles_left_behind(stage: Staging, move: Move) -> Iterator[WrongTable]:
    game, state = stage.game, stage.state
    tiles = list(state.source(move.source))
    if tiles.count(move.colour) < 2 or not shows(stage, move):
        return
    tiles.remove(move.colour)
    factories = tuple(tuple(tiles) if index == move.source else own for index, own in enumerate(state.factories))
    short = state._replace(factories=factories, centre=tuple(tiles) if move.source == CENTRE else state.centre)
    position = game.position(game.apply(short, game.in_usual_spaces(move)))
    yield WrongTable(replace(position, centre=(*position.centre, move.colour)), move.player)


def split_take(stage: Staging, move: Move) -> Iterator[WrongTable]:
    game, state, player = stage.game, stage.state, move.player
    count, marker = game.taken(state, move)
    if count < 2 or marker or not shows(stage, move):
        return
    share = stage.rng.randrange(1, count)
    first = put(stage, state, move, share)
    if gain(stage, first, player) != share or gain(stage, put(stage, state, move, share + 1), player) <= share:
        return
    others = {
        other.to for other in game.placements(first, *move.take) if other.to != move.to and not game.clears(other)
    }
    for to in sorted(others | ({FLOOR} if "floor" in game.zones else set())):
        cells = game.cells(put(stage, first, move._replace(to=to), count - share), player)
        if len(cells) == len(game.cells(state, player)) + count:
            yield WrongTable(with_board(after(stage, move), player, cells), player)


def must_place(stage: Staging, move: Move) -> Iterator[WrongTable]:
    if shows(stage, move):
        for wrong in refused(stage, move, Code.MUST_PLACE):
            yield WrongTable(after(stage, wrong), move.player, wrong, late="floor" not in stage.game.zones)


def marker_not_taken(stage: Staging, move: Move) -> Iterator[WrongTable]:
    if stage.game.taken(stage.state, move)[1] and shows(stage, move):
        done = stage.game.apply(stage.state._replace(marker=move.player), move)
        yield WrongTable(stage.game.position(done._replace(marker=None)), move.player)


def out_of_turn(stage: Staging, move: Move) -> Iterator[WrongTable]:
    game, state = stage.game, stage.state
    if not stage.rounds[-1]["moves"] and not state.round:  # whoever moves first is the first player
        return
    for player in range(state.players):
        if player != state.turn:
            wrong = choose(game, state, stage.rng, game.placements(state, player, move.source, move.colour))
            change_of_mind = stage.before_return and not game.refusal(stage.before_return, wrong)
            if shows(stage, wrong) and not change_of_mind:  # which is allowed until the next player has moved
                yield WrongTable(after(stage, wrong), player, undone=True)


def unexplained(stage: Staging, move: Move) -> Iterator[WrongTable]:
    """A stray tile turns up on the line of a player whose turn it is not."""
    game, state = stage.game, stage.state
    if not stage.rounds[-1]["moves"]:
        return
    stock = game.stock(state)
    for player in range(state.players):
        cells = game.cells(state, player)
        own = [entry.get("colour") for entry in stage.rounds[-1]["moves"] if entry["player"] == player + 1]
        for (zone, row, _), colour in cells.items():
            if zone == game.target_zone and player != state.turn and stock[colour] and colour not in own[-1:]:
                more = put(stage, state, Move(player, 0, colour, row), 1)
                if gain(stage, more, player) == 1:
                    pieces = {cell: tile for cell, tile in game.cells(more, player).items() if cell[0] == zone}
                    yield WrongTable(with_board(game.position(state), player, {**cells, **pieces}), player, undone=True)


MISTAKES: Mapping[str, Callable[[Staging, Move], Iterator[WrongTable]]] = {
    Code.MIXED_COLOURS: mixed_colours,
    Code.COLOUR_NOT_ALLOWED: colour_not_allowed,
    Code.LINE_FULL: line_full,
    Code.TILES_LEFT_BEHIND: tiles_left_behind,
    Code.SPLIT_TAKE: split_take,
    Code.MUST_PLACE: must_place,
    Code.MARKER_NOT_TAKEN: marker_not_taken,
    Code.OUT_OF_TURN: out_of_turn,
    Code.WRONG_WALL_CELL: lambda stage, move: iter(()),  # the walls are tiled at the end of a round
    Code.UNEXPLAINED: unexplained,
}


def standing_time(stage: Staging, cue: Cue) -> float:
    return cue.seconds or stage.rng.uniform(5, 11)


def in_view(stage: Staging, slip: WrongTable) -> bool:
    """Whether the picture proves this mistake: it sends no tile to a floor that is cut off."""

    def fallen(cells: Cells) -> int:
        return sum(cell not in stage.seen(cells) and tile != MARKER for cell, tile in cells.items())

    return fallen(slip.position.boards[slip.player]) <= fallen(stage.game.cells(stage.state, slip.player))


def blunder(stage: Staging, liked: Move, cue: Cue) -> bool:
    """Make the cue's mistake and put it right, if this turn gives a chance."""
    game, state, rng = stage.game, stage.state, stage.rng
    legal = game.legal_moves(state)
    for move in (liked, *rng.sample(legal, min(TRIES, len(legal)))):
        if not move.takes or (move.to == FLOOR and move is not liked) or game.apply(state, move).phase is Phase.TILING:
            continue
        slips = [
            slip for slip in {**MISTAKES, **stage.acting.MISTAKES}[cue.what](stage, move) if slip.move or not cue.stands
        ]
        slips = [slip for slip in slips if in_view(stage, slip)]
        if slips and play_out(stage, move, rng.choice(slips), cue):
            return True
    return False


def play_out(stage: Staging, move: Move, slip: WrongTable, cue: Cue) -> bool:
    game, code, follow = stage.game, Code(cue.what), None
    if slip.late:
        done = game.apply(stage.state, move)
        follow = choose(game, done, stage.rng)
        then = game.apply(done, follow)
        if then.phase is not Phase.DRAFT or gain(stage, then, follow.player) <= 0:
            return False
    since = plain = made = HandPath(stage, slip.player).arrange(slip.position).leave()
    if follow:
        stage.think(follow.player)
        table = with_board(game.position(then), slip.player, slip.position.boards[slip.player])
        plain = HandPath(stage, follow.player).arrange(table).leave()
    stage.wait(standing_time(stage, cue))
    fault = stage.fault(code, slip.player, since, plain)
    if cue.stands and slip.move and not follow:
        fault["stands"] = True
        turns.record(stage, slip.move, made, stands=True)
    elif slip.undone:
        fault["fixed"] = round(HandPath(stage, slip.player).arrange(game.position(stage.state)).leave(), 2)
    else:
        fixed = HandPath(stage, slip.player).arrange(game.position(then) if follow else after(stage, move)).leave()
        fault["fixed"] = round(fixed, 2)
        turns.record(stage, move, fixed)
        if follow:
            turns.record(stage, follow, fixed, rushed=True)
    return True
