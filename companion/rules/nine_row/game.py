"""The nine-row game: each row keeps its colour, and runs count only their own colour."""

from collections.abc import Callable, Iterator, Mapping

from companion.rules.lines import LINE_CODES, Board, LineGame, Wall, colour_of
from companion.rules.state import Cell, Colour, Option, OptionValue, Shape, State
from companion.rules.verdicts import Code, Violation

SUPPLY = {"red": 17, "blue": 17, "yellow": 17, "green": 17, "white": 16, "black": 16}
MOST_BROKEN = 101  # every piece and the marker
ZONES = {"lines": Shape(9, 9, False, triangle=True), "wall": Shape(9, 9, True), "floor": Shape(1, MOST_BROKEN, False)}
WINDOW_FILL = Option("window_fill", "diagonal", ("diagonal", "left"))


def fill_order(row: int, window_fill: OptionValue) -> list[int]:
    first = 0 if window_fill == "left" else row
    return [(first + step) % 9 for step in range(9)]


def tied_colour(wall: Wall, row: int) -> Colour | None:
    tiles = tuple(filter(None, wall[row]))
    return colour_of(tiles) if tiles else None


class NineRow(LineGame):
    name = "nine-row"
    colours = tuple(SUPPLY)
    supply = SUPPLY
    zones = ZONES
    codes = LINE_CODES | {Code.MUST_PLACE}
    options = (WINDOW_FILL,)
    rounds = 9
    factory_size = 5
    size = 9
    floor_size = MOST_BROKEN
    row_bonus = 7
    column_bonus = 10

    def factory_count(self, players: int) -> int:
        return 5

    def printed(self, state: State, player: int) -> Mapping[Cell, Colour]:
        ties = {row: tied_colour(state.boards[player].wall, row) for row in range(9)}
        return {("lines", row, column): colour for row, colour in ties.items() if colour for column in range(row + 1)}

    def _wall_refusal(self, board: Board, line: int, colour: Colour) -> Violation | None:
        if (tied := tied_colour(board.wall, line)) not in (None, colour):
            return Violation(Code.COLOUR_NOT_ALLOWED, kind="tied", line=line, colour=colour, other=tied)
        return None

    def _column(self, state: State, wall: Wall, line: int, colour: Colour, chosen: int | None) -> int | None:
        order = fill_order(line, self.option(state.setup, WINDOW_FILL.key))
        return next((column for column in order if not wall[line][column]), None)

    def _joins(self, colour: Colour) -> Callable[[Colour], bool]:
        return colour.__eq__

    def floor_cost(self, tiles: int) -> int:
        return tiles

    def _colour_bonus(self, tiles: int) -> int:
        return 4 * (tiles // 5)

    def _wall_problems(self, wall: Wall, options: Mapping[str, OptionValue] | None) -> Iterator[Violation]:
        """With no options to go by, the window is judged by the way of filling that suits it best."""
        fills = WINDOW_FILL.choices if options is None else (options.get(WINDOW_FILL.key, WINDOW_FILL.default),)
        yield from min((list(self._misplaced(wall, fill)) for fill in fills), key=len)
        for row, tiles in enumerate(wall):
            tied = tied_colour(wall, row)
            for column, colour in enumerate(tiles):
                if colour and colour != tied:
                    fault = Violation(Code.COLOUR_NOT_ALLOWED, None, "tied", row, column, colour=colour, other=tied)
                    yield fault._replace(cells=(("wall", row, column),))

    def _misplaced(self, wall: Wall, fill: OptionValue) -> Iterator[Violation]:
        for row, tiles in enumerate(wall):
            right = fill_order(row, fill)[: 9 - tiles.count("")]
            gaps = tuple(column for column in right if not tiles[column])
            for column, colour in enumerate(tiles):
                if colour and column not in right:
                    fault = Violation(Code.WRONG_WALL_CELL, line=row, column=column, colour=colour, allowed=gaps)
                    yield fault._replace(cells=(("wall", row, column),))
