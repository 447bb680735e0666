"""What the games with pattern lines, a wall and a floor have in common."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from companion.rules import kernel
from companion.rules.draft import replaced
from companion.rules.game import Game
from companion.rules.state import FLOOR, MARKER, Cells, Colour, Move, OptionValue, Phase, Setup, State, Tiles, row_of
from companion.rules.verdicts import Code, Reason, Reasons, Violation, Why

Wall = tuple[Tiles, ...]  # "" where a cell is empty

LINE_CODES = frozenset(Code) - {Code.MUST_PLACE, Code.NOT_ON_OFFER}


class Board(NamedTuple):
    lines: tuple[Tiles, ...]
    wall: Wall
    floor: Tiles


def colour_of(line: Tiles) -> Colour:
    """A line's colour. Where a mixed line was left standing, its commonest."""
    return max(line, key=line.count)


def with_tile(wall: Wall, row: int, column: int, colour: Colour) -> Wall:
    return replaced(wall, row, replaced(wall[row], column, colour))


def bits(cells: Iterable[object]) -> int:
    return sum([1 << at for at, cell in enumerate(cells) if cell])


class Laid(NamedTuple):
    """A full line at the end of a round. Each run is its first cell and its length."""

    line: int
    colour: Colour
    column: int | None = None  # None: it has no cell, and falls to the floor
    across: tuple[int, int] = (0, 0)
    down: tuple[int, int] = (0, 0)


class LineGame(Game):
    size: int
    floor_size: int
    row_bonus: int
    column_bonus: int
    runs_of_one_colour = False
    target_zone = "lines"
    wall_zone = "wall"
    codes = LINE_CODES

    def __init__(self) -> None:
        self.takers = lru_cache(maxsize=8192)(self._find_takers)
        self._destinations = lru_cache(maxsize=4096)(self._find_destinations)

    @abstractmethod
    def _wall_refusal(self, row: Tiles, line: int, colour: Colour) -> Violation | None:
        """Why its row of the wall does not let this line take this colour."""

    @abstractmethod
    def open_columns(self, setup: Setup, wall: Wall, line: int, colour: Colour) -> tuple[int, ...]:
        """Where a full line's tile may go."""

    def runs(self, wall: Wall, line: int, column: int, colour: Colour) -> tuple[tuple[int, int], tuple[int, int]]:
        """Across and down, through a tile in this cell."""
        lines = (wall[line], [row[column] for row in wall])
        across, down = (bits([tile == colour for tile in own] if self.runs_of_one_colour else own) for own in lines)
        return kernel.run(across, column), kernel.run(down, line)

    @abstractmethod
    def _colour_bonus(self, tiles: int) -> int: ...

    @abstractmethod
    def _wall_problems(self, wall: Wall, options: Mapping[str, OptionValue] | None) -> Iterator[Violation]: ...

    def _line_refusal(self, board: Board, line: int, colour: Colour) -> Violation | None:
        tiles = board.lines[line]
        match kernel.line_verdict(line, len(tiles), bool(tiles) and colour_of(tiles) == colour):
            case kernel.FULL:
                return Violation(Code.LINE_FULL, line=line, colour=colour)
            case kernel.MIXED:
                return Violation(Code.MIXED_COLOURS, line=line, colour=colour, other=colour_of(tiles))
        return self._wall_refusal(board.wall[line], line, colour)

    def _find_takers(self, line: int, tiles: Tiles, row: Tiles) -> Tiles:
        """The colours that a line can take, beside this row of the wall."""
        board = Board((tiles,) * self.size, (row,) * self.size, ())
        return tuple(colour for colour in self.colours if not self._line_refusal(board, line, colour))

    def _find_destinations(self, lines: tuple[Tiles, ...], wall: Wall) -> Mapping[Colour, tuple[int, ...]]:
        found = dict.fromkeys(self.colours, tuple[int, ...]())
        for line, own in enumerate(zip(lines, wall, strict=True)):
            for colour in self.takers(line, *own):
                found[colour] += (line,)
        return {c: own if own and Code.MUST_PLACE in self.codes else (*own, FLOOR) for c, own in found.items()}

    def legal_count(self, state: State) -> int:
        destinations, heaps = self._destinations(*state.boards[state.turn][:2]), (*state.factories, state.centre)
        return sum([len(destinations[colour]) for heap in heaps for colour in set(heap)]) * (state.phase is Phase.DRAFT)

    def placements(self, state: State, player: int, source: int, colour: Colour) -> list[Move]:
        return [Move(player, source, colour, to) for to in self._destinations(*state.boards[player][:2])[colour]]

    def placement_refusal(self, state: State, move: Move) -> Violation | None:
        if not move.takes or move.more:
            return Violation(Code.UNEXPLAINED, move.player, "no-such-move")
        if not FLOOR <= move.to < self.size:
            return Violation(Code.UNEXPLAINED, move.player, "no-such-line", line=move.to)
        board = state.boards[move.player]
        allowed = self._destinations(board.lines, board.wall)[move.colour]
        if move.to in allowed:
            return None
        violation = None if move.to == FLOOR else self._line_refusal(board, move.to, move.colour)
        violation = violation or Violation(Code.MUST_PLACE, colour=move.colour)
        return violation._replace(player=move.player, allowed=allowed)

    def _place(self, state: State, move: Move, count: int, marker: bool) -> tuple[Board, int]:
        lines, wall, floor = state.boards[move.player]
        if move.to != FLOOR:
            fitting = kernel.fitting(move.to, len(lines[move.to]), count)
            lines = replaced(lines, move.to, lines[move.to] + (move.colour,) * fitting)
            count -= fitting
        if count or marker:
            floor = (floor + (MARKER,) * marker + (move.colour,) * count)[: self.floor_size]
        return Board(lines, wall, floor), 0

    def overflow(self, state: State, move: Move) -> int:
        count, lines = self.taken(state, move)[0], state.boards[move.player].lines
        return count if move.to == FLOOR else count - kernel.fitting(move.to, len(lines[move.to]), count)

    def held(self, state: State) -> Counter[Colour]:
        held = Counter([tile for lines, wall, floor in state.boards for row in (*lines, *wall, floor) for tile in row])
        del held[""], held[MARKER]
        return held

    def cells(self, state: State, player: int) -> Cells:
        board: Board = state.boards[player]
        zones = (("lines", board.lines), ("wall", board.wall), ("floor", (board.floor,)))
        return {
            (zone, row, column): tile
            for zone, rows in zones
            for row, tiles in enumerate(rows)
            for column, tile in enumerate(tiles)
            if tile
        }

    def _board(self, cells: Cells, before: Board | None) -> Board:
        rows = range(self.size)
        lines = tuple(
            tuple(tile for c in range(r + 1) if (tile := cells.get(("lines", r, c), MARKER)) != MARKER) for r in rows
        )
        wall = tuple(tuple(cells.get(("wall", r, c), "").replace(MARKER, "") for c in rows) for r in rows)
        floor = tuple(tile for cell, tile in sorted(cells.items()) if cell[0] == "floor")
        return Board(lines, wall, floor[: self.floor_size])

    def earliest_round(self, state: State) -> int:
        most: int = max(self.size - row.count("") for board in state.boards for row in board.wall)
        return min(most, self.rounds - 1) if self.rounds else most

    def problems(self, cells: Cells, options: Mapping[str, OptionValue] | None = None) -> tuple[Violation, ...]:
        board, found = self._board(cells, None), []
        for line, tiles in enumerate(board.lines):
            if not tiles:
                continue
            own = {c: tile for c, tile in sorted(cells.items()) if row_of(c) == ("lines", line) and tile != MARKER}
            colour = colour_of(tiles)
            if strays := tuple(cell for cell, tile in own.items() if tile != colour):
                found.append(
                    Violation(Code.MIXED_COLOURS, line=line, colour=own[strays[0]], other=colour, cells=strays)
                )
            elif violation := self._wall_refusal(board.wall[line], line, colour):
                found.append(violation._replace(cells=tuple(own)))
        found += self._wall_problems(board.wall, options)
        if len(markers := tuple(cell for cell, tile in cells.items() if tile == MARKER)) > 1:
            found.append(Violation(Code.UNEXPLAINED, kind="markers", cells=markers))
        return tuple(found)

    def _lay(self, state: State, player: int, columns: Mapping[int, int]) -> tuple[Board, list[Laid], int]:
        """The board after the round's end, each full line, and how many tiles the floor then counts."""
        lines, wall, floor = state.boards[player]
        laid, fallen = [], len(floor)
        for line, tiles in enumerate(lines):
            if len(tiles) <= line:
                continue
            colour, lines = colour_of(tiles), replaced(lines, line, ())
            column = columns.get(line)
            if not self.chooses_columns:
                column = next(iter(self.open_columns(state.setup, wall, line, colour)), None)
            if column is None:
                laid.append(Laid(line, colour))
                fallen += len(tiles)
            else:
                wall = with_tile(wall, line, column, colour)
                laid.append(Laid(line, colour, column, *self.runs(wall, line, column, colour)))
        return Board(lines, wall, ()), laid, min(fallen, self.floor_size)

    def _tile(self, state: State, player: int, columns: Mapping[int, int]) -> tuple[Board, int]:
        board, laid, fallen = self._lay(state, player, columns)
        return board, sum([kernel.tile_points(own.across[1], own.down[1]) for own in laid]) - self.floor_cost(fallen)

    def _round_reasons(self, state: State, player: int, columns: Mapping[int, int]) -> Reasons:
        _, laid, fallen = self._lay(state, player, columns)
        reasons = []
        for line, colour, column, (left, across), (top, down) in laid:
            if column is None:
                cells = tuple(("lines", line, c) for c in range(len(state.boards[player].lines[line])))
                reasons.append(Reason(Why.DROPPED, 0, cells, line, colour=colour, count=len(cells)))
                continue
            beside = (("wall", line, c) for c in range(left, left + across) if c != column)
            above = (("wall", r, column) for r in range(top, top + down) if r != line)
            cells, points = (("wall", line, column), *beside, *above), kernel.tile_points(across, down)
            counted = (length * (length > 1) for length in (across, down))
            reasons.append(Reason(Why.TILE, points, cells, line, column, colour, 1, *counted))
        if fallen:
            cells = tuple(("floor", 0, c) for c in range(fallen))
            reasons.append(Reason(Why.FLOOR, -self.floor_cost(fallen), cells, count=fallen))
        return tuple(reasons)

    def _bonuses(self, state: State, player: int) -> Reasons:
        wall: Wall = state.boards[player].wall
        every = range(self.size)
        reasons = [
            Reason(Why.ROW, self.row_bonus, tuple(("wall", r, c) for c in every), line=r) for r in every if all(wall[r])
        ]
        for c in every:
            if all(row[c] for row in wall):
                reasons.append(Reason(Why.COLUMN, self.column_bonus, tuple(("wall", r, c) for r in every), column=c))
        for colour in self.colours:
            if points := self._colour_bonus(sum([row.count(colour) for row in wall])):
                cells = tuple(("wall", r, c) for r in every for c in every if wall[r][c] == colour)
                reasons.append(Reason(Why.COLOUR, points, cells, colour=colour, count=len(cells)))
        return tuple(reasons)
