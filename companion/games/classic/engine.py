"""Classic for the engine. A wall is three integers of five rows of five bits."""

from itertools import chain
from typing import Any, NamedTuple

from companion.engine import table as t
from companion.engine.compiling import compile_kernel, compiled, each_game_has
from companion.engine.table import Constants, Inputs, Ints
from companion.rules import Game, State
from companion.rules.classic import kernel
from companion.rules.classic.kernel import (
    COLUMN_BONUS,
    FLOOR_COSTS,
    ROW_BONUS,
    colour_bonus,
    floor_cost,
    printed_column,
)
from companion.rules.kernel import OPEN, fitting, line_verdict, run, stopped_at_zero, tile_points
from companion.rules.lines import colour_of

compile_kernel(kernel)

COUNT, COLOUR, FALLEN = 0, 5, 10  # within a board
WALL, PLANNED = 11, 14  # the wall as it is, and as it will be once the full lines are tiled
GAIN, BONUS, PLANNED_FALLS, BOARD_SIZE = 17, 18, 19, 20  # what the planned wall brings
CELLS, ROW_COLOURS, COLUMN_COLOURS = range(3)  # within a wall

BOARD_INPUTS = (
    Inputs(15, 32),  # the planned wall: each row, each column, and the rows that have each colour
    Inputs(5, 6 * 5),  # each line's count and colour
    Inputs(5, 5 * 32 + 1),  # what each line lacks, and how well it is served
    Inputs(5, 6 * 4 * 8, alike=True),  # each colour's longest free line, room in begun lines, and tiles on offer
    Inputs(1, 8 * 2),  # the floor and the marker
    Inputs(1, 16),  # the score, as far as the stop at 0 matters
)


class ColouredWall(NamedTuple):
    size: int = 5


def open_columns(game: Constants, s: Ints, wall: int, line: int, colour: int) -> int:
    """A bit for each column to which a full line's tile may go."""
    return int(1 << printed_column(line, colour) & ~row_of(s[wall + CELLS], line))


columns = each_game_has(open_columns)


@compiled
def row_of(bits: int, row: int) -> int:
    return bits >> 5 * row & 31


@compiled
def column_of(bits: int, column: int) -> int:
    return (bits >> column & 0x108421) * 0x111110 >> 20 & 31  # the product gathers every fifth bit


@compiled
def _points(cells: int, line: int, column: int) -> int:
    return tile_points(run(row_of(cells, line), column)[1], run(column_of(cells, column), line)[1])


@compiled
def _lay(s: Ints, wall: int, line: int, column: int, colour: int) -> int:
    s[wall + CELLS] |= 1 << 5 * line + column
    s[wall + ROW_COLOURS] |= 1 << 5 * line + colour
    s[wall + COLUMN_COLOURS] |= 1 << 5 * column + colour
    return _points(s[wall + CELLS], line, column)


@compiled
def _plan(game: Constants, s: Ints, player: int) -> None:
    """Tiles the planned wall, with each tile where it scores most."""
    board = t.BOARDS + BOARD_SIZE * player
    wall = board + PLANNED
    for part in range(3):
        s[wall + part] = s[board + WALL + part]
    s[board + GAIN] = s[board + PLANNED_FALLS] = 0
    for line in range(5):
        if s[board + COUNT + line] > line:
            allowed, best, most = columns(game, s, wall, line, s[board + COLOUR + line]), -1, 0
            for column in range(5):
                if allowed >> column & 1:
                    points = 1 if allowed == 1 << column else _points(s[wall + CELLS], line, column)
                    best, most = (column, points) if points > most else (best, most)
            if allowed:
                s[board + GAIN] += _lay(s, wall, line, best, s[board + COLOUR + line])
            else:
                s[board + PLANNED_FALLS] += line + 1
    rows = bonus = 0
    for each in range(5):
        rows += row_of(s[wall + CELLS], each) == 31
        bonus += COLUMN_BONUS * (column_of(s[wall + CELLS], each) == 31)
        bonus += colour_bonus(t.bits_in(column_of(s[wall + ROW_COLOURS], each)))
    s[board + BONUS], s[t.TIE_BREAK + player] = bonus + ROW_BONUS * rows, rows
    s[t.LAST_ROUND] = s[t.LAST_ROUND] & ~(1 << player) | (rows > 0) << player


@compiled
def _bank(s: Ints, player: int) -> None:
    board = t.BOARDS + BOARD_SIZE * player
    gain = s[board + GAIN] - floor_cost(s[board + FALLEN] + s[board + PLANNED_FALLS])
    s[t.BANKED + player] = stopped_at_zero(s[t.SCORE + player] + gain) + s[board + BONUS]


@compiled
def _tile_line(s: Ints, player: int, line: int, column: int) -> None:
    """With no column, the line falls to the floor."""
    board = t.BOARDS + BOARD_SIZE * player
    colour = s[board + COLOUR + line]
    if column < 0:
        s[board + FALLEN] += line + 1
    else:
        s[t.SCORE + player] += _lay(s, board + WALL, line, column, colour)
    s[t.STOCK] += t.heap_of(colour, line + (column < 0))
    s[board + COUNT + line] = s[board + COLOUR + line] = 0


@compiled
def _tile_walls(game: Constants, s: Ints) -> None:
    """From the player to move on, up to the first line for which there is a choice of column."""
    s[t.PHASE] = t.TILING
    for seat in range(s[t.PLAYERS]):
        player = (s[t.TURN] + seat) % s[t.PLAYERS]
        board = t.BOARDS + BOARD_SIZE * player
        for line in range(5):
            if s[board + COUNT + line] > line:
                allowed = columns(game, s, board + WALL, line, s[board + COLOUR + line])
                if allowed & (allowed - 1):
                    s[t.TURN] = player
                    _plan(game, s, player)
                    return _bank(s, player)
                _tile_line(s, player, line, t.bits_in(allowed - 1) if allowed else -1)
        s[t.SCORE + player] = stopped_at_zero(s[t.SCORE + player] - floor_cost(s[board + FALLEN]))
        s[board + FALLEN] = 0
        _plan(game, s, player)
        _bank(s, player)
    return t.close_round(s, s[t.LAST_ROUND] != 0)


def moves(game: Constants, s: Ints, out: Ints) -> int:
    board, count, takers = t.BOARDS + BOARD_SIZE * s[t.TURN], 0, 0
    for line in range(5):
        held, own = s[board + COUNT + line], s[board + COLOUR + line]
        if s[t.PHASE] == t.TILING and held > line:
            for column in range(5):
                out[count] = t.coded(t.NO_SOURCE, own, line, column)
                count += columns(game, s, board + WALL, line, own) >> column & 1
            return count
        for colour in range(5):
            takers |= (line_verdict(line, held, colour == own) == OPEN) << 5 * line + colour
    takers &= ~s[board + WALL + ROW_COLOURS]
    for source in range(t.THE_CENTRE + 1):
        heap = t.distinct_heap(s, source)
        for colour in range(5 if heap else 0):
            if t.count_of(heap, colour):
                for line in range(5):
                    out[count] = t.coded(source, colour, line, 0)
                    count += takers >> 5 * line + colour & 1
                out[count] = t.coded(source, colour, t.THE_FLOOR, 0)
                count += 1
    return count


def play(game: Constants, s: Ints, move: int) -> None:
    source, colour, line, column = t.decoded(move)
    player = s[t.TURN]
    board = t.BOARDS + BOARD_SIZE * player
    if source == t.NO_SOURCE:
        _tile_line(s, player, line, column)
    else:
        count, marker = t.take(s, source, colour)
        if line != t.THE_FLOOR:
            placed = fitting(line, s[board + COUNT + line], count)
            s[board + COUNT + line] += placed
            s[board + COLOUR + line] = colour
            count -= placed
            if s[board + COUNT + line] > line:
                _plan(game, s, player)
        s[board + FALLEN] = min(s[board + FALLEN] + count + marker, len(FLOOR_COSTS))
        s[t.STOCK] += t.heap_of(colour, count)
        _bank(s, player)
        t.pass_turn(s)
    if not s[t.OFFER]:
        _tile_walls(game, s)


def describe(game: Constants, s: Ints, player: int, sizes: int, out: Ints, at: int) -> int:
    board = t.BOARDS + BOARD_SIZE * player
    cells, colours, free, room = s[board + PLANNED + CELLS], s[board + PLANNED + ROW_COLOURS], 0, 0
    for line in range(5):
        held, colour = s[board + COUNT + line], s[board + COLOUR + line]
        out[at + line], out[at + 5 + line] = row_of(cells, line), column_of(cells, line)
        out[at + 15 + line], missing = 5 * held + colour, line + 1 - held
        if not held:
            exact, more = t.colours_with(sizes, missing)
            allowed = ~row_of(colours, line) & 31
            fits = min(t.bits_in(exact & allowed), 3) * 4 + min(t.bits_in(more & allowed), 3)
            out[at + 20 + line] = 129 + fits + 16 * (s[t.PHASE] == t.DRAFT)
            free |= 1 << line
        else:
            out[at + 20 + line] = missing and 32 * missing - 31 + t.supply(s, sizes, colour, missing)
            room += t.heap_of(colour, missing)
    for colour in range(5):
        out[at + 10 + colour] = rows = column_of(colours, colour)
        lines, on_offer = free & ~rows, min(t.count_of(s[t.OFFER], colour), 7)
        longest = (lines > 0) + (lines > 1) + (lines > 3) + (lines > 7) + (lines > 15)
        out[at + 25 + colour] = on_offer and (longest * 4 + min(t.count_of(room, colour), 3)) * 8 + on_offer
    out[at + 30] = min(s[board + FALLEN], 7) * 2 + (s[t.MARKER] == player)
    out[at + 31] = min(max(s[t.BANKED + player] - s[board + BONUS], 0), 15)
    return at + 32


def constants(game: Game, state: State) -> Any:
    return ColouredWall()


def pack(game: Game, state: State) -> Ints:
    s = t.packed_table(game, state, BOARD_SIZE, list(chain(*(board.floor for board in state.boards))))
    for player, (lines, wall, floor) in enumerate(state.boards):
        board = t.BOARDS + BOARD_SIZE * player
        s[board + FALLEN] = len(floor)
        for line, tiles in enumerate(lines):
            s[board + COUNT + line] = len(tiles)
            s[board + COLOUR + line] = game.colours.index(colour_of(tiles)) if tiles else 0
            for column, tile in enumerate(wall[line]):
                if tile:
                    _lay(s, board + WALL, line, column, game.colours.index(tile))
    return s


def settle(game: Constants, s: Ints) -> None:
    for player in range(s[t.PLAYERS]):
        _plan(game, s, player)
        _bank(s, player)
    if s[t.PHASE] == t.TILING:
        _tile_walls(game, s)


packed_move = t.packed_move
