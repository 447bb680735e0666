"""Azul (2017), on the grey wall: the player picks each tile's column."""

from collections.abc import Iterator, Mapping, Sequence

from companion.rules.classic import Classic
from companion.rules.lines import Wall, colour_of, with_tile
from companion.rules.state import Cell, Choice, Colour, OptionValue, State, Tiling
from companion.rules.verdicts import Code, Violation


def open_columns(wall: Wall, line: int, colour: Colour) -> tuple[int, ...]:
    if colour in wall[line]:
        return ()
    return tuple(c for c, tile in enumerate(wall[line]) if not tile and all(row[c] != colour for row in wall))


class Grey(Classic):
    name = "classic-grey"
    chooses_columns = True

    def printed(self, state: State, player: int) -> Mapping[Cell, Colour]:
        return {}

    def _column(self, state: State, wall: Wall, line: int, colour: Colour, chosen: int | None) -> int | None:
        return chosen

    def _choices(self, state: State, player: int, tiling: Sequence[Tiling]) -> Iterator[tuple[Choice, int | None]]:
        """Each full line with the column given for it. A line with none is taken to use its first open column."""
        lines, wall, _ = state.boards[player]
        given = {step.line: step.column for step in tiling if step.player == player}
        for line, tiles in enumerate(lines):
            if len(tiles) > line:
                choice = Choice(player, line, colour_of(tiles), open_columns(wall, line, colour_of(tiles)))
                yield choice, given.get(line)
                if line in given or choice.columns:
                    wall = with_tile(wall, line, given[line] if line in given else choice.columns[0], choice.colour)

    def next_choice(self, state: State, player: int, tiling: Sequence[Tiling] = ()) -> Choice | None:
        choices = self._choices(state, player, tiling)
        return next((choice for choice, column in choices if column is None and choice.columns), None)

    def tiling_refusal(self, state: State, tiling: Sequence[Tiling]) -> Violation | None:
        waiting = {
            (player, line)
            for player, board in enumerate(state.boards)
            for line, tiles in enumerate(board.lines)
            if len(tiles) > line
        }
        for player, line, column in tiling:
            if (player, line) not in waiting:
                return Violation(Code.WRONG_WALL_CELL, player, "not-full", line, column)
            waiting.remove((player, line))
        for player in range(state.players):
            for (_, line, colour, allowed), given in self._choices(state, player, tiling):
                if given is None and len(allowed) > 1:
                    return Violation(Code.WRONG_WALL_CELL, player, "no-choice", line, colour=colour, allowed=allowed)
                if given is not None and given not in allowed:
                    return Violation(Code.WRONG_WALL_CELL, player, "", line, given, colour=colour, allowed=allowed)
        return None

    def _wall_problems(self, wall: Wall, options: Mapping[str, OptionValue] | None) -> Iterator[Violation]:
        for row, tiles in enumerate(wall):
            for column, colour in enumerate(tiles):
                twins = [("wall", row, c) for c in range(column) if tiles[c] == colour]
                twins += [("wall", r, column) for r in range(row) if wall[r][column] == colour]
                if colour and twins:
                    cells = (("wall", row, column), *twins)
                    yield Violation(Code.WRONG_WALL_CELL, None, "twice", row, column, colour=colour, cells=cells)
