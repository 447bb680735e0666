"""Nine-row for the engine."""

from itertools import chain
from typing import Any, NamedTuple

from companion.engine import table as t
from companion.engine.compiling import compile_kernel, compiled
from companion.engine.table import Constants, Inputs, Ints
from companion.rules import Game, State
from companion.rules.kernel import OPEN, fitting, line_verdict, run, tile_points
from companion.rules.lines import colour_of
from companion.rules.nine_row import kernel
from companion.rules.nine_row.game import tied_colour
from companion.rules.nine_row.kernel import COLUMN_BONUS, ROUNDS, ROW_BONUS, SIZE, colour_bonus, floor_cost, next_column

compile_kernel(kernel)

COUNT, COLOUR, CELLS, PLANNED = 0, 9, 18, 27  # for each row of a board; PLANNED has the full rows' pieces too
BROKEN, GAIN, BONUS, GLAZED, BOARD_SIZE = range(36, 41)  # GLAZED is the planned window as a heap
FREE = 6  # as a row's colour
WHOLE_ROW = (1 << SIZE) - 1

BOARD_INPUTS = (
    Inputs(9, 10 * 4),  # the pieces in each row of the window, and which neighbours have the row's colour
    Inputs(9, 10 * 7),  # each row's count and colour
    Inputs(9, 9 * 32 + 1 + 8, alike=True),  # what each row lacks, and how well it is served
    Inputs(6, 13 * 12, alike=True),  # each colour's room, and its pieces on offer
    Inputs(6, 5 * 10, alike=True),  # each colour's pieces towards a bonus, and the rounds that remain
    Inputs(1, 10 * 2),  # the free rows, and the marker
    Inputs(1, 2),  # the house option
)


class Window(NamedTuple):
    from_left: bool


@compiled
def _plan(game: Constants, s: Ints, player: int) -> None:
    board = t.BOARDS + BOARD_SIZE * player
    gain, bonus, glazed, columns = 0, 0, 0, WHOLE_ROW
    for row in range(SIZE):
        s[board + PLANNED + row] = s[board + CELLS + row]
    for row in range(SIZE):
        colour = s[board + COLOUR + row]
        if s[board + COUNT + row] > row:
            column = next_column(row, s[board + CELLS + row], game.from_left)
            if column < 0:
                gain -= floor_cost(row + 1)
            else:
                s[board + PLANNED + row] |= 1 << column
                down = 0
                for other in range(SIZE):
                    down |= (s[board + PLANNED + other] >> column & (s[board + COLOUR + other] == colour)) << other
                gain += tile_points(run(s[board + PLANNED + row], column)[1], run(down, row)[1])
        cells = s[board + PLANNED + row]
        columns, bonus = columns & cells, bonus + ROW_BONUS * (cells == WHOLE_ROW)
        glazed += t.heap_of(colour, t.bits_in(cells))
    for colour in range(FREE):
        bonus += colour_bonus(t.count_of(glazed, colour))
    s[board + GAIN], s[board + BONUS], s[board + GLAZED] = gain, bonus + COLUMN_BONUS * t.bits_in(columns), glazed


@compiled
def _bank(s: Ints, player: int) -> None:
    board = t.BOARDS + BOARD_SIZE * player
    s[t.BANKED + player] = s[t.SCORE + player] + s[board + GAIN] + s[board + BONUS] - floor_cost(s[board + BROKEN])


@compiled
def _end_round(s: Ints) -> None:
    for player in range(s[t.PLAYERS]):
        board = t.BOARDS + BOARD_SIZE * player
        for row in range(SIZE):
            if s[board + COUNT + row] > row:
                kept = s[board + CELLS + row] != s[board + PLANNED + row]
                s[t.STOCK] += t.heap_of(s[board + COLOUR + row], row + 1 - kept)
                s[board + COUNT + row], s[board + CELLS + row] = 0, s[board + PLANNED + row]
        s[t.SCORE + player] = s[t.BANKED + player] - s[board + BONUS]
        s[board + BROKEN] = s[board + GAIN] = 0
    t.close_round(s, s[t.ROUND] + 1 >= ROUNDS)


def moves(game: Constants, s: Ints, out: Ints) -> int:
    board, count, takers = t.BOARDS + BOARD_SIZE * s[t.TURN], 0, 0
    for row in range(SIZE):
        held, own = s[board + COUNT + row], s[board + COLOUR + row]
        for colour in range(FREE):
            if own in (FREE, colour) and line_verdict(row, held, True) == OPEN:
                takers |= 1 << SIZE * colour + row
    for source in range(t.THE_CENTRE + 1):
        heap = t.distinct_heap(s, source)
        for colour in range(FREE if heap else 0):
            if t.count_of(heap, colour):
                rows = takers >> SIZE * colour & WHOLE_ROW
                for row in range(SIZE):
                    out[count] = t.coded(source, colour, row, 0)
                    count += rows >> row & 1
                out[count] = t.coded(source, colour, t.THE_FLOOR, 0)
                count += not rows
    return count


def play(game: Constants, s: Ints, move: int) -> None:
    source, colour, row, _ = t.decoded(move)
    player = s[t.TURN]
    board = t.BOARDS + BOARD_SIZE * player
    count, marker = t.take(s, source, colour)
    if row != t.THE_FLOOR:
        placed = fitting(row, s[board + COUNT + row], count)
        s[board + COUNT + row] += placed
        s[board + COLOUR + row] = colour
        count -= placed
        if s[board + COUNT + row] > row:
            _plan(game, s, player)
    s[board + BROKEN] += count + marker
    s[t.STOCK] += t.heap_of(colour, count)
    _bank(s, player)
    t.pass_turn(s)
    if not s[t.OFFER]:
        _end_round(s)


def describe(game: Constants, s: Ints, player: int, sizes: int, out: Ints, at: int) -> int:
    board, room, free = t.BOARDS + BOARD_SIZE * player, 0, 0
    for row in range(SIZE):
        held, colour = s[board + COUNT + row], s[board + COLOUR + row]
        above = row > 0 and s[board + COLOUR + row - 1] == colour
        below = row < SIZE - 1 and s[board + COLOUR + row + 1] == colour
        out[at + row] = t.bits_in(s[board + PLANNED + row]) * 4 + (2 * above + below) * (colour != FREE)
        out[at + 9 + row], missing = 7 * held + colour, row + 1 - held
        if colour == FREE:
            exact, more = t.colours_with(sizes, missing)
            out[at + 18 + row] = 9 * 32 + 1 + 2 * min(t.bits_in(exact), 3) + (more != 0)
            free += 1
        else:
            out[at + 18 + row] = missing and 32 * missing - 31 + t.supply(s, sizes, colour, missing)
            room += t.heap_of(colour, min(missing, 12 - t.count_of(room, colour)))
    for colour in range(FREE):
        coming = t.count_of(s[t.OFFER] if s[t.PHASE] == t.DRAFT else s[t.STOCK], colour)
        out[at + 27 + colour] = t.count_of(room, colour) * 12 + min(coming, 11)
        out[at + 33 + colour] = t.count_of(s[board + GLAZED], colour) % 5 * 10 + min(s[t.ROUND], 9)
    out[at + 39], out[at + 40] = 2 * free + (s[t.MARKER] == player), game.from_left
    return at + 41


def constants(game: Game, state: State) -> Any:
    return Window(game.option(state.setup, "window_fill") == "left")


def pack(game: Game, state: State) -> Ints:
    s = t.packed_table(game, state, BOARD_SIZE, list(chain(*(board.floor for board in state.boards))))
    for player, (rows, window, broken) in enumerate(state.boards):
        board = t.BOARDS + BOARD_SIZE * player
        s[board + BROKEN] = len(broken)
        for row, pieces in enumerate(rows):
            colour = tied_colour(window[row]) or (colour_of(pieces) if pieces else None)
            s[board + COUNT + row], s[board + COLOUR + row] = (
                len(pieces),
                game.colours.index(colour) if colour else FREE,
            )
            s[board + CELLS + row] = sum(1 << column for column, piece in enumerate(window[row]) if piece)
    return s


def settle(game: Constants, s: Ints) -> None:
    for player in range(s[t.PLAYERS]):
        _plan(game, s, player)
        _bank(s, player)


packed_move = t.packed_move
