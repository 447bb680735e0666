"""Azul (2017), on the coloured wall."""

from collections.abc import Iterator, Mapping

from companion.rules.classic import kernel
from companion.rules.classic.kernel import FLOOR_COSTS
from companion.rules.lines import LineGame, Wall, colour_of
from companion.rules.state import Cell, Colour, Edition, OptionValue, Setup, Shape, State, Tiles
from companion.rules.verdicts import Code, Violation

COLOURS = ("blue", "yellow", "red", "black", "white")  # as the wall's first row reads
SUPPLY = dict.fromkeys(COLOURS, 20)
ZONES = {"lines": Shape(5, 5, False, triangle=True), "wall": Shape(5, 5, True), "floor": Shape(1, 7, False)}


def printed_column(row: int, colour: Colour) -> int:
    return kernel.printed_column(row, COLOURS.index(colour))


class Classic(LineGame):
    name = "classic"
    edition = Edition("Azul", 230802)
    colours = COLOURS
    supply = SUPPLY
    zones = ZONES
    factory_size = 4
    size = 5
    has_cube = True
    floor_size = len(FLOOR_COSTS)
    floor_costs = FLOOR_COSTS
    row_bonus = kernel.ROW_BONUS
    column_bonus = kernel.COLUMN_BONUS

    def printed(self, state: State, player: int) -> Mapping[Cell, Colour]:
        return {("wall", row, printed_column(row, colour)): colour for row in range(5) for colour in COLOURS}

    def _wall_refusal(self, row: Tiles, line: int, colour: Colour) -> Violation | None:
        if colour in row:
            return Violation(Code.COLOUR_NOT_ALLOWED, kind="on-wall", line=line, colour=colour)
        return None

    def open_columns(self, setup: Setup, wall: Wall, line: int, colour: Colour) -> tuple[int, ...]:
        column = printed_column(line, colour)
        return () if wall[line][column] else (column,)

    def floor_cost(self, tiles: int) -> int:
        return kernel.floor_cost(tiles)

    def _colour_bonus(self, tiles: int) -> int:
        return kernel.colour_bonus(tiles)

    def stops_at_zero(self, setup: Setup) -> bool:
        return True

    def _finished(self, state: State) -> bool:
        return any(self.tie_break(state, player) for player in range(state.players))

    def _will_finish(self, state: State, player: int) -> bool:
        lines, wall, _ = state.boards[player]
        return any(
            len(tiles) > line and wall[line].count("") == 1 and self._is_sure_of_its_cell(state, player, line)
            for line, tiles in enumerate(lines)
        )

    def _is_sure_of_its_cell(self, state: State, player: int, line: int) -> bool:
        """Whether this full line's tile must go to the one free cell of its row."""
        lines, wall, _ = state.boards[player]
        return not wall[line][printed_column(line, colour_of(lines[line]))]

    def tie_break(self, state: State, player: int) -> int:
        return sum(all(row) for row in state.boards[player].wall)

    def _wall_problems(self, wall: Wall, options: Mapping[str, OptionValue] | None) -> Iterator[Violation]:
        for row, tiles in enumerate(wall):
            for column, colour in enumerate(tiles):
                if colour in COLOURS and (right := printed_column(row, colour)) != column:
                    fault = Violation(Code.WRONG_WALL_CELL, line=row, column=column, colour=colour, allowed=(right,))
                    yield fault._replace(cells=(("wall", row, column),))
