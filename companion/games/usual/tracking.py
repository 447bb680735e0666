"""Boards with pattern lines, a wall and a floor, as the tracker sees them."""

from collections.abc import Container, Iterator

from companion.rules import FLOOR, MARKER, Cell, Code, Colour, Game, State, Tiles, Tiling, Violation
from companion.rules.draft import replaced
from companion.rules.lines import Board, LineGame, colour_of, with_tile
from companion.tracker.model.boards import BoardFault, BoardModel, Tidying
from companion.tracker.model.evidence import GridEvidence
from companion.tracker.model.mismatches import Area, Mismatch, Mismatches, row_mismatch
from companion.tracker.model.observation import BoardEvidence
from companion.tracker.model.tiles import without
from companion.tracker.params import Parameters


def _tiles(floor: Tiles) -> Tiles:
    return tuple(tile for tile in floor if tile != MARKER) if MARKER in floor else floor


def _new_column(wall: GridEvidence, board: Board, line: int, colour: Colour | None = None) -> int | None:
    """Where this row of the wall most surely shows a tile (of this colour) that the board does not have."""
    tiles = zip(wall.seen[line], board.wall[line], strict=True)
    columns = [c for c, (shown, had) in enumerate(tiles) if shown and not had and colour in (None, shown)]
    return max(columns, key=lambda column: wall.cell(line, column, ""), default=None)


def _plain(wall: GridEvidence, row: int, column: int, sure: float) -> bool:
    """Whether a tile shows beyond doubt, and too far from anything hidden to be the edge of a sleeve."""
    around = wall.visible[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
    return bool(around.all()) and wall.cell(row, column, "") >= sure


class Model(BoardModel):
    game: LineGame
    marker_row = ("floor", 0)

    def __init__(self, game: Game, params: Parameters) -> None:
        super().__init__(game, params)
        self.trust = {"lines": params.trust.line, "wall": params.trust.wall, "floor": params.trust.plain}

    def _line(
        self, state: State, board: Board, line: int, seen: BoardEvidence, tidying: Tidying | None
    ) -> tuple[float, bool]:
        """The misfit of a line with its row of the wall, and whether it is being tiled, early or late."""
        row, wall, tiles = seen.rows["lines"][line], seen.grids["wall"], board.lines[line]
        on_line, on_wall = row.cost(tiles), wall.cost(line, board.wall[line])
        other = cost = on_line + on_wall
        if cost and tidying and line in tidying.waiting and not tiles:
            old = tidying.board.lines[line]
            untouched = row.cost(old) + wall.cost(line, tidying.board.wall[line])
            half = self.params.untidy.half_cleared * any(state.factories)
            if row.seen and tidying.board.wall[line] == board.wall[line]:
                half = self.params.untidy.unusual
            other = min(untouched, row.between((), old) + on_wall + half)
        elif on_line and len(tiles) > line and _new_column(wall, board, line, colour_of(tiles)) is not None:
            other = row.between((), tiles) + self.params.untidy.unusual
        return min(cost, other), other < cost

    def _floor(self, board: Board, tidying: Tidying | None) -> tuple[Tiles, Tiles | None]:
        """The least and the most that may lie on the floor."""
        least = _tiles(board.floor)
        if len(board.floor) >= self.game.floor_size:
            return least, None
        if tidying is None or FLOOR not in tidying.waiting:
            return least, least
        old = tidying.board
        dropped = [r for r, tiles in enumerate(old.lines) if len(tiles) > r and old.wall[r] == board.wall[r]]
        return least, least + _tiles(old.floor) + tuple(tile for r in dropped for tile in old.lines[r])

    def misfit(self, state: State, player: int, seen: BoardEvidence, tidying: Tidying | None) -> float:
        board: Board = state.boards[player]
        key = board, tidying, any(state.factories)
        cost: float | None = seen.cache.get(key)
        if cost is None:
            floor, (least, most) = seen.rows["floor"][0], self._floor(board, tidying)
            cost = floor.between(least, most)
            if MARKER in board.floor:
                cost += min(self.params.untidy.marker_astray, max(0.0, -floor.marker))
            elif most is not None and not (tidying and FLOOR in tidying.waiting and MARKER in tidying.board.floor):
                cost += min(self.params.untidy.unusual, max(0.0, floor.marker))
            cost += sum([self._line(state, board, line, seen, tidying)[0] for line in range(self.game.size)])
            seen.cache[key] = cost
        return cost

    def shortfall(self, state: State, player: int, seen: BoardEvidence) -> float:
        board: Board = state.boards[player]
        cost: float | None = seen.cache.get(board)
        if cost is None:
            cost = seen.rows["floor"][0].at_least(_tiles(board.floor))
            for line, (row, tiles) in enumerate(zip(seen.rows["lines"], board.lines, strict=True)):
                if short := row.at_least(tiles):
                    early = _new_column(seen.grids["wall"], board, line, colour_of(tiles)) is not None
                    cost += min(short, self.params.untidy.unusual) if early else short
            seen.cache[board] = cost
        return cost

    def outlook(self, state: State, player: int, seen: BoardEvidence) -> tuple[float, Tiles]:
        board: Board = state.boards[player]
        found: tuple[float, Tiles] | None = seen.cache.get(("outlook", board))
        if found is None:
            wall, cost, owed = seen.grids["wall"], 0.0, list[str]()
            for line, (row, tiles) in enumerate(zip(seen.rows["lines"], board.lines, strict=True)):
                column = _new_column(wall, board, line, colour_of(tiles) if tiles else None)
                if column is not None:
                    owed += [wall.seen[line][column]] * (line + 1 - len(tiles))
                else:
                    cost += (
                        min(row.at_least(tiles), self.params.trust.wall.cell)
                        if len(tiles) > line
                        else row.at_least(tiles)
                    )
                    owed += without(row.seen, tiles)
            found = seen.cache["outlook", board] = cost, tuple(owed)
        return found

    def mismatches(self, state: State, player: int, seen: BoardEvidence, tidying: Tidying | None) -> Mismatches:
        board: Board = state.boards[player]
        found = row_mismatch(Area.FLOOR, player, "floor", 0, seen.rows["floor"][0], *self._floor(board, tidying))
        wall = seen.grids["wall"]
        for line, tiles in enumerate(board.lines):
            if not (tiling := self._line(state, board, line, seen, tidying)[1]):
                found |= row_mismatch(Area.ROW, player, "lines", line, seen.rows["lines"][line], tiles, tiles)
            if wall.cost(line, board.wall[line]):
                for column, (shown, had) in enumerate(zip(wall.seen[line], board.wall[line], strict=True)):
                    if (cost := wall.cell(line, column, had)) and not (tiling and (not shown or shown in tiles)):
                        found[self._wall_mismatch(player, line, column, shown, had)] = cost
        return found

    def _wall_mismatch(self, player: int, line: int, column: int, shown: str, had: str) -> Mismatch:
        cell = line * self.game.size + column
        return Mismatch(Area.WALL, player, "wall", cell, (shown,) * bool(shown), (had,) * bool(had))

    def gains(self, state: State, player: int, seen: BoardEvidence, tidying: Tidying | None) -> dict[int, Tiles]:
        board: Board = state.boards[player]
        least, most = self._floor(board, tidying)
        found = {FLOOR: without(seen.rows["floor"][0].seen, least if most is None else most)}
        for line, row in enumerate(seen.rows["lines"]):
            if row.seen and not self._line(state, board, line, seen, tidying)[1]:
                found[line] = without(row.seen, board.lines[line])
        return {to: tiles for to, tiles in found.items() if tiles}

    def put(self, state: State, player: int, to: int, tiles: Tiles, seen: BoardEvidence) -> State:
        board: Board = state.boards[player]
        if to == FLOOR:
            board = board._replace(floor=(board.floor + tiles)[: self.game.floor_size])
        else:
            board = board._replace(lines=replaced(board.lines, to, board.lines[to] + tiles))
        return state._replace(boards=replaced(state.boards, player, board))

    def room(self, state: State, player: int, to: int, colour: Colour) -> tuple[Cell, ...]:
        board: Board = state.boards[player]
        if to == FLOOR:
            return tuple(("floor", 0, c) for c in range(len(board.floor), self.game.floor_size))
        return tuple(("lines", to, c) for c in range(len(board.lines[to]), to + 1))

    # The end of a round

    def tidying(self, ended: State, player: int) -> Tidying:
        board: Board = ended.boards[player]
        return Tidying(
            board, frozenset([FLOOR, *(line for line, tiles in enumerate(board.lines) if len(tiles) > line)])
        )

    def tidied(self, state: State, player: int, seen: BoardEvidence, tidying: Tidying) -> Tidying:
        board: Board = state.boards[player]
        lines, old = seen.rows["lines"], tidying.board.lines
        uncleared = {r for r, line in enumerate(lines) if line.hidden or set(line.seen) & set(old[r])}
        waiting = {r for r in tidying.waiting & uncleared if not board.lines[r]}
        floor = seen.rows["floor"][0]
        littered = floor.cost(_tiles(board.floor)) or (floor.marker > 0 and MARKER not in board.floor)
        if FLOOR in tidying.waiting and (waiting or littered or floor.hidden):
            waiting.add(FLOOR)
        return tidying._replace(waiting=frozenset(waiting))

    def tiling_cost(self, ended: State, step: Tiling, seen: BoardEvidence) -> float:
        wall, (player, line, column) = seen.grids["wall"], step
        return wall.cell(line, column, colour_of(ended.boards[player].lines[line])) - wall.cell(line, column, "")

    def blocking(self, ended: State, columns: tuple[Tiling, ...], seen: BoardEvidence | None) -> float:
        if seen is None:
            return 0.0
        wall, cost = seen.grids["wall"], 0.0
        for player, line, column in columns:
            colour = colour_of(ended.boards[player].lines[line])
            below = range(columns[-1].line + 1, self.game.size)
            cost += sum(wall.cell(row, column, "") for row in below if wall.seen[row][column] == colour)
        return cost

    def _strays(
        self, board: Board, player: int, wall: GridEvidence, forgiven: Container[Mismatch]
    ) -> Iterator[tuple[int, int, Colour]]:
        for row, tiles in enumerate(wall.seen):
            for column, tile in enumerate(tiles):
                new = tile and not board.wall[row][column] and wall.cell(row, column, "") >= self.params.plain.noticed
                if new and self._wall_mismatch(player, row, column, tile, "") not in forgiven:
                    yield row, column, tile

    def tiling_fault(
        self, state: State, player: int, seen: BoardEvidence, tidying: Tidying, forgiven: Container[Mismatch]
    ) -> BoardFault | None:
        """A stray on the wall counts only if a line has lost that tile, and it is not where it should be.

        Hidden cells may hold the tile instead, unless the stray is plain, and of the colour of the line beside it.
        """
        board: Board = state.boards[player]
        wall, old = seen.grids["wall"], tidying.board
        strays = list(self._strays(board, player, wall, forgiven))
        foreign = sum(tile not in old.lines[row] for row, _, tile in strays)
        if len(strays) >= self.params.count.lost_tiles or foreign >= self.params.count.misread_tiles:
            return None  # a sleeve, or a round that was missed
        for row, column, tile in strays:
            for line in sorted(range(self.game.size), key=lambda line: abs(line - row)):
                tiles, lying = old.lines[line], seen.rows["lines"][line]
                plain = line == row and tile in tiles and _plain(wall, row, column, self.params.trust.wall.cell)
                short = lying.between(tiles, None) >= self.params.plain.noticed
                if not (short or (plain and lying.hidden and without(tiles, lying.seen))):
                    continue
                colour, full = colour_of(tiles), len(tiles) > line
                if (tile != colour or not full) and line != row:
                    continue
                due = [c for c, had in enumerate(old.wall[line]) if board.wall[line][c] != had]
                judged = [c for c in due if wall.visible[line, c] or not plain]
                if any(wall.cell(line, c, colour) < self.params.plain.noticed for c in judged) or (
                    tile != colour and not due
                ):
                    continue
                left = with_tile(board.wall, line, due[0], "") if due else board.wall
                as_is = board._replace(wall=with_tile(left, row, column, colour))
                fault = Violation(Code.WRONG_WALL_CELL, player, "", line, column, colour=colour)
                if not full:
                    as_is = as_is._replace(lines=replaced(board.lines, line, lying.seen))
                    right = self.room(state._replace(boards=(as_is,)), 0, line, colour)[:1]
                    return BoardFault(fault._replace(kind="not-full"), (("wall", row, column),), right, as_is)
                free = self.game.open_columns(state.setup, left, line, colour)
                allowed = free if self.game.chooses_columns else tuple(due)
                allowed = tuple(c for c in allowed if (line, c) != (row, column))
                right = tuple(("wall", line, c) for c in allowed)
                return BoardFault(fault._replace(allowed=allowed), (("wall", row, column),), right, as_is)
        return None

    def untiled(self, state: State, player: int, seen: BoardEvidence, latest: bool) -> tuple[State, tuple[Tiling, ...]]:
        board: Board = state.boards[player]
        wall, lines, chosen = seen.grids["wall"], list(board.lines), []
        for line, tiles in enumerate(board.lines):
            column = _new_column(wall, board, line, colour_of(tiles) if tiles else None)
            if column is not None and wall.cell(line, column, "") >= self.params.plain.noticed:
                lines[line] = (wall.seen[line][column],) * (line + 1)
                chosen.append(Tiling(player, line, column))
            elif latest and len(tiles) < len(shown := seen.rows["lines"][line].seen) <= line + 1:
                lines[line] = shown
        boards = replaced(state.boards, player, board._replace(lines=tuple(lines)))
        return state._replace(boards=boards), tuple(chosen)
