"""What the games with pattern lines, a wall and a floor have in common."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from companion.rules.draft import replaced
from companion.rules.game import Game
from companion.rules.state import FLOOR, MARKER, Cell, Cells, Colour, Move, OptionValue, State, Tiles, row_of
from companion.rules.verdicts import Code, Reason, Reasons, Violation, Why

Wall = tuple[Tiles, ...]  # "" where a cell is empty

LINE_CODES = frozenset(Code) - {Code.GLAZIER, Code.MUST_PLACE, Code.NOT_ON_OFFER}


class Board(NamedTuple):
    lines: tuple[Tiles, ...]
    wall: Wall
    floor: Tiles


def colour_of(line: Tiles) -> Colour:
    """A line's colour. Where a mixed line was left standing, its commonest."""
    return max(line, key=line.count)


def with_tile(wall: Wall, row: int, column: int, colour: Colour) -> Wall:
    return replaced(wall, row, replaced(wall[row], column, colour))


def runs(wall: Wall, row: int, column: int, joins: Callable[[Colour], bool]) -> Iterator[list[Cell]]:
    """The unbroken neighbours of a cell: across, then down."""
    for down, across in ((0, 1), (1, 0)):
        cells: list[Cell] = []
        for way in (-1, 1):
            r, c = row + way * down, column + way * across
            while 0 <= r < len(wall) and 0 <= c < len(wall) and joins(wall[r][c]):
                cells.append(("wall", r, c))
                r, c = r + way * down, c + way * across
        yield sorted(cells)


class LineGame(Game):
    size: int
    floor_size: int
    row_bonus: int
    column_bonus: int
    target_zone = "lines"
    wall_zone = "wall"
    codes = LINE_CODES

    def __init__(self) -> None:
        self._destinations = lru_cache(maxsize=4096)(self._find_destinations)

    @abstractmethod
    def _wall_refusal(self, board: Board, line: int, colour: Colour) -> Violation | None:
        """Why the wall does not let this line take this colour."""

    @abstractmethod
    def _column(self, state: State, wall: Wall, line: int, colour: Colour, chosen: int | None) -> int | None:
        """Where a full line's tile goes, if anywhere."""

    @abstractmethod
    def _joins(self, colour: Colour) -> Callable[[Colour], bool]:
        """Which neighbours count towards the run of a tile of this colour."""

    @abstractmethod
    def _colour_bonus(self, tiles: int) -> int: ...

    @abstractmethod
    def _wall_problems(self, wall: Wall, options: Mapping[str, OptionValue] | None) -> Iterator[Violation]: ...

    def _line_refusal(self, board: Board, line: int, colour: Colour) -> Violation | None:
        tiles = board.lines[line]
        if len(tiles) > line:
            return Violation(Code.LINE_FULL, line=line, colour=colour)
        if tiles and colour_of(tiles) != colour:
            return Violation(Code.MIXED_COLOURS, line=line, colour=colour, other=colour_of(tiles))
        return self._wall_refusal(board, line, colour)

    def _find_destinations(self, board: Board, colour: Colour) -> tuple[int, ...]:
        lines = tuple(line for line in range(self.size) if not self._line_refusal(board, line, colour))
        return lines if lines and Code.MUST_PLACE in self.codes else (*lines, FLOOR)

    def placements(self, state: State, player: int, source: int, colour: Colour) -> list[Move]:
        return [Move(player, source, colour, to) for to in self._destinations(state.boards[player], colour)]

    def placement_refusal(self, state: State, move: Move) -> Violation | None:
        if not move.takes or move.keep is not None or move.jokers is not None:
            return Violation(Code.UNEXPLAINED, move.player, "no-such-move")
        if not FLOOR <= move.to < self.size:
            return Violation(Code.UNEXPLAINED, move.player, "no-such-line", line=move.to)
        board = state.boards[move.player]
        allowed = self._destinations(board, move.colour)
        if move.to in allowed:
            return None
        violation = None if move.to == FLOOR else self._line_refusal(board, move.to, move.colour)
        violation = violation or Violation(Code.MUST_PLACE, colour=move.colour)
        return violation._replace(player=move.player, allowed=allowed)

    def _place(self, state: State, move: Move, count: int, marker: bool) -> tuple[Board, Reasons]:
        lines, wall, floor = state.boards[move.player]
        if move.to != FLOOR:
            fitting = min(count, move.to + 1 - len(lines[move.to]))
            lines = replaced(lines, move.to, lines[move.to] + (move.colour,) * fitting)
            count -= fitting
        if count or marker:
            floor = (floor + (MARKER,) * marker + (move.colour,) * count)[: self.floor_size]
        return Board(lines, wall, floor), ()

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
            elif violation := self._wall_refusal(board, line, colour):
                found.append(violation._replace(cells=tuple(own)))
        found += self._wall_problems(board.wall, options)
        if len(markers := tuple(cell for cell, tile in cells.items() if tile == MARKER)) > 1:
            found.append(Violation(Code.UNEXPLAINED, kind="markers", cells=markers))
        return tuple(found)

    def _tile(self, state: State, player: int, columns: Mapping[int, int]) -> tuple[Board, Reasons]:
        lines, wall, floor = state.boards[player]
        reasons, fallen = [], len(floor)
        for line, tiles in enumerate(lines):
            if len(tiles) <= line:
                continue
            colour, lines = colour_of(tiles), replaced(lines, line, ())
            column = self._column(state, wall, line, colour, columns.get(line))
            if column is None:
                cells = tuple(("lines", line, c) for c in range(len(tiles)))
                reasons.append(Reason(Why.DROPPED, 0, cells, line, colour=colour, count=len(tiles)))
                fallen += len(tiles)
                continue
            wall = with_tile(wall, line, column, colour)
            beside, above = runs(wall, line, column, self._joins(colour))
            across, down = (len(run) + 1 if run else 0 for run in (beside, above))
            cells = (("wall", line, column), *beside, *above)
            reasons.append(Reason(Why.TILE, across + down or 1, cells, line, column, colour, 1, across, down))
        if fallen := min(fallen, self.floor_size):
            cells = tuple(("floor", 0, c) for c in range(fallen))
            reasons.append(Reason(Why.FLOOR, -self.floor_cost(fallen), cells, count=fallen))
        return Board(lines, wall, ()), tuple(reasons)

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
            cells = tuple(("wall", r, c) for r in every for c in every if wall[r][c] == colour)
            if points := self._colour_bonus(len(cells)):
                reasons.append(Reason(Why.COLOUR, points, cells, colour=colour, count=len(cells)))
        return tuple(reasons)
