"""Azul (2017), on the coloured wall."""

from collections.abc import Callable, Iterator, Mapping

from companion.rules.lines import Board, LineGame, Wall, colour_of
from companion.rules.state import Cell, Colour, OptionValue, Shape, State
from companion.rules.verdicts import Code, Violation

COLOURS = ("blue", "yellow", "red", "black", "white")  # as the wall's first row reads
FLOOR_COSTS = (1, 1, 2, 2, 2, 3, 3)
SUPPLY = dict.fromkeys(COLOURS, 20)
ZONES = {"lines": Shape(5, 5, False, triangle=True), "wall": Shape(5, 5, True), "floor": Shape(1, 7, False)}


def printed_column(row: int, colour: Colour) -> int:
    return (COLOURS.index(colour) + row) % 5


class Classic(LineGame):
    name = "classic"
    colours = COLOURS
    supply = SUPPLY
    zones = ZONES
    factory_size = 4
    size = 5
    floor_size = len(FLOOR_COSTS)
    floor_costs = FLOOR_COSTS
    row_bonus = 2
    column_bonus = 7

    def printed(self, state: State, player: int) -> Mapping[Cell, Colour]:
        return {("wall", row, printed_column(row, colour)): colour for row in range(5) for colour in COLOURS}

    def _wall_refusal(self, board: Board, line: int, colour: Colour) -> Violation | None:
        if colour in board.wall[line]:
            return Violation(Code.COLOUR_NOT_ALLOWED, kind="on-wall", line=line, colour=colour)
        return None

    def _column(self, state: State, wall: Wall, line: int, colour: Colour, chosen: int | None) -> int | None:
        column = printed_column(line, colour)
        return None if wall[line][column] else column

    def _joins(self, colour: Colour) -> Callable[[Colour], bool]:
        return bool

    def floor_cost(self, tiles: int) -> int:
        return sum(FLOOR_COSTS[:tiles])

    def _colour_bonus(self, tiles: int) -> int:
        return 10 if tiles >= 5 else 0

    def _stops_at_zero(self, state: State) -> bool:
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
