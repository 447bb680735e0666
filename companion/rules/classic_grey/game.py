"""Azul (2017), on the grey wall: the player picks each tile's column."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from companion.rules.classic.game import Classic
from companion.rules.classic.kernel import floor_cost
from companion.rules.classic_grey import kernel
from companion.rules.kernel import run, tile_points
from companion.rules.lines import Board, Wall, bits, colour_of, with_tile
from companion.rules.state import Cell, Choice, Colour, Edition, OptionValue, Setup, State, Tiling
from companion.rules.verdicts import Code, Violation


def open_columns(wall: Wall, line: int, colour: Colour) -> tuple[int, ...]:
    if colour in wall[line]:
        return ()
    allowed = kernel.open_columns(bits(wall[line]), bits([colour in column for column in zip(*wall, strict=True)]))
    return tuple([column for column in range(5) if allowed >> column & 1])


def points(wall: Wall, line: int, column: int) -> int:
    return tile_points(run(bits(wall[line]), column)[1], run(bits([row[column] for row in wall]), line)[1])


@lru_cache(maxsize=256)
def best_columns(board: Board, given: tuple[tuple[int, int], ...]) -> Mapping[int, int]:
    """The columns that score most, keeping those given. Trying every way could mean 3125 of them, so most are cut."""
    full = [(line, colour_of(tiles)) for line, tiles in enumerate(board.lines) if len(tiles) > line]
    ceilings = []  # for each line, its points if every earlier tile had gone into the same column
    for number, (line, _) in enumerate(full):
        walls = [board.wall] * 5
        for earlier, colour in full[:number]:
            walls = [with_tile(wall, earlier, column, colour) for column, wall in enumerate(walls)]
        ceilings.append(max(points(wall, line, column) for column, wall in enumerate(walls)))
    best: tuple[float, dict[int, int]] = (float("-inf"), {})

    def search(wall: Wall, number: int, gained: int, fallen: int, columns: dict[int, int]) -> None:
        nonlocal best
        ceiling = gained + sum(ceilings[number:]) - floor_cost(fallen)
        if ceiling <= best[0]:
            return
        if number == len(full):
            best = ceiling, columns
            return
        line, colour = full[number]
        allowed = [column for own, column in given if own == line] or open_columns(wall, line, colour)
        for gain, column in sorted(((points(wall, line, c), c) for c in allowed), key=lambda way: -way[0]):
            search(with_tile(wall, line, column, colour), number + 1, gained + gain, fallen, columns | {line: column})
        if not allowed:
            search(wall, number + 1, gained, fallen + line + 1, columns)

    search(board.wall, 0, 0, len(board.floor), {})
    return best[1]


class Grey(Classic):
    name = "classic-grey"
    edition = Edition("Azul", 230802, "Grey wall")
    chooses_columns = True

    def printed(self, state: State, player: int) -> Mapping[Cell, Colour]:
        return {}

    def open_columns(self, setup: Setup, wall: Wall, line: int, colour: Colour) -> tuple[int, ...]:
        return open_columns(wall, line, colour)

    def _is_sure_of_its_cell(self, state: State, player: int, line: int) -> bool:
        """Not while a higher line, which is tiled first, could still put the same colour in that column."""
        lines, wall, _ = state.boards[player]
        colour, column = colour_of(lines[line]), wall[line].index("")
        on_offer = sum(tiles.count(colour) for tiles in (*state.factories, state.centre))
        return column in open_columns(wall, line, colour) and not any(
            column in open_columns(wall, higher, colour)
            and (not tiles or colour_of(tiles) == colour)
            and len(tiles) + on_offer > higher
            for higher, tiles in enumerate(lines[:line])
        )

    def _columns(self, state: State, player: int, tiling: Sequence[Tiling]) -> Mapping[int, int]:
        given = {step.line: step.column for step in tiling if step.player == player}
        return best_columns(state.boards[player], tuple(sorted(given.items())))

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
