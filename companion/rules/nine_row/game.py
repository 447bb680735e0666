"""The nine-row game: each row keeps its colour, and runs count only their own colour."""

from collections.abc import Iterator, Mapping

from companion.rules.lines import LINE_CODES, LineGame, Wall, bits, colour_of
from companion.rules.nine_row import kernel
from companion.rules.state import Cell, Colour, Edition, Option, OptionValue, Setup, Shape, State, Tiles
from companion.rules.verdicts import Code, Violation

SUPPLY = {"red": 17, "blue": 17, "yellow": 17, "green": 17, "white": 16, "black": 16}
MOST_BROKEN = 101  # every piece and the marker
ZONES = {"lines": Shape(9, 9, False, triangle=True), "wall": Shape(9, 9, True), "floor": Shape(1, MOST_BROKEN, False)}
WINDOW_FILL = Option("window_fill", "diagonal", ("diagonal", "left"))


def fill_order(row: int, window_fill: OptionValue) -> list[int]:
    return [kernel.fill_column(row, number, window_fill == "left") for number in range(kernel.SIZE)]


def tied_colour(row: Tiles) -> Colour | None:
    """The colour of a row of the window."""
    tiles = tuple(filter(None, row))
    return colour_of(tiles) if tiles else None


class NineRow(LineGame):
    name = "nine-row"
    edition = Edition("Azul: Nine-row")
    colours = tuple(SUPPLY)
    supply = SUPPLY
    zones = ZONES
    codes = LINE_CODES | {Code.MUST_PLACE}
    options = (WINDOW_FILL,)
    rounds = kernel.ROUNDS
    factory_size = 5
    size = kernel.SIZE
    floor_size = MOST_BROKEN
    row_bonus = kernel.ROW_BONUS
    column_bonus = kernel.COLUMN_BONUS
    runs_of_one_colour = True

    def factory_count(self, players: int) -> int:
        return 5

    def printed(self, state: State, player: int) -> Mapping[Cell, Colour]:
        ties = {row: tied_colour(state.boards[player].wall[row]) for row in range(9)}
        return {("lines", row, column): colour for row, colour in ties.items() if colour for column in range(row + 1)}

    def _wall_refusal(self, row: Tiles, line: int, colour: Colour) -> Violation | None:
        if (tied := tied_colour(row)) not in (None, colour):
            return Violation(Code.COLOUR_NOT_ALLOWED, kind="tied", line=line, colour=colour, other=tied)
        return None

    def open_columns(self, setup: Setup, wall: Wall, line: int, colour: Colour) -> tuple[int, ...]:
        column = kernel.next_column(line, bits(wall[line]), self.option(setup, WINDOW_FILL.key) == "left")
        return () if column < 0 else (column,)

    def floor_cost(self, tiles: int) -> int:
        return kernel.floor_cost(tiles)

    def _colour_bonus(self, tiles: int) -> int:
        return kernel.colour_bonus(tiles)

    def _wall_problems(self, wall: Wall, options: Mapping[str, OptionValue] | None) -> Iterator[Violation]:
        """With no options to go by, the window is judged by the way of filling that suits it best."""
        fills = WINDOW_FILL.choices if options is None else (options.get(WINDOW_FILL.key, WINDOW_FILL.default),)
        yield from min((list(self._misplaced(wall, fill)) for fill in fills), key=len)
        for row, tiles in enumerate(wall):
            tied = tied_colour(tiles)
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
