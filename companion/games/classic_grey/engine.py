"""The grey wall for the engine. Each choice of column is a move of the search."""

from typing import Any, NamedTuple

from companion.engine import table as t
from companion.engine.compiling import compile_kernel, compiled
from companion.engine.table import Constants, Inputs, Ints
from companion.games.classic import engine as classic
from companion.games.classic.engine import CELLS, COLUMN_COLOURS, ROW_COLOURS, column_of, row_of
from companion.rules import Game, State
from companion.rules.classic_grey import kernel

compile_kernel(kernel)

BOARD_INPUTS = (
    *classic.BOARD_INPUTS,
    Inputs(5, 32 * 2 + 1),  # where each begun line's tile could go
    Inputs(5, 6 * 2),  # how many colours each row can still take, and whether each free cell can be filled
)
moves, play, pack, settle, packed_move = classic.moves, classic.play, classic.pack, classic.settle, classic.packed_move
describe_lines = compiled(classic.describe)


class GreyWall(NamedTuple):
    size: int = 5


def constants(game: Game, state: State) -> Any:
    return GreyWall()


def open_columns(game: Constants, s: Ints, wall: int, line: int, colour: int) -> int:
    if row_of(s[wall + ROW_COLOURS], line) >> colour & 1:
        return 0
    return kernel.open_columns(row_of(s[wall + CELLS], line), column_of(s[wall + COLUMN_COLOURS], colour))


def describe(game: Constants, s: Ints, player: int, sizes: int, out: Ints, at: int) -> int:
    at, board = describe_lines(game, s, player, sizes, out, at), t.BOARDS + classic.BOARD_SIZE * player
    for line in range(5):
        held, own = s[board + classic.COUNT + line], s[board + classic.COLOUR + line]
        wall = board + (classic.WALL if held > line else classic.PLANNED)
        out[at + line] = held and 1 + 32 * (held > line) + classic.columns(game, s, wall, line, own)
        colours, cells = 0, row_of(s[board + classic.PLANNED + CELLS], line)
        for colour in range(5):
            allowed = classic.columns(game, s, board + classic.PLANNED, line, colour)
            colours, cells = colours + (allowed != 0), cells | allowed
        out[at + 5 + line] = 2 * colours + (cells == 31)
    return at + 10
