"""Boards with pattern lines, a wall and a floor: classic on either side, and nine-row."""

from collections.abc import Iterator

from companion.rules import FLOOR, MARKER, Cell, Code, Colour, State, Tiles, Tiling, Violation
from companion.rules.draft import replaced
from companion.rules.grey import open_columns
from companion.rules.lines import Board, LineGame, colour_of, with_tile
from companion.tracker.evidence import Grid, Trust, without
from companion.tracker.habits import Fault, Habits, Lag, Oddities, Oddity, oddity
from companion.tracker.view import BoardView

# A wall may be printed with pictures of its tiles, so it is trusted least.
TRUST = {"lines": Trust(6.0, 6.0), "wall": Trust(4.0, 4.0), "floor": Trust(5.5, 5.0)}
HALF_CLEARED = 2.0  # a line's tile is on the wall and the rest lie there still, though the next round has begun
HALF_DROPPED = 3.0  # a line with no place on the wall has lost some of its tiles, and not all
TILED_EARLY = 3.0  # a full line was tiled while others still had moves to make
MARKER_ASIDE = 1.0  # people often keep the marker beside their board
STRAY_MARKER = 3.0
PLAIN = 2.0  # a wall cell that costs this much is not merely unsure


def _tiles(floor: Tiles) -> Tiles:
    return tuple(tile for tile in floor if tile != MARKER) if MARKER in floor else floor


def _new_column(wall: Grid, board: Board, line: int, colour: Colour | None = None) -> int | None:
    """Where this row of the wall most surely shows a tile (of this colour) that the board does not have."""
    tiles = zip(wall.seen[line], board.wall[line], strict=True)
    columns = [c for c, (seen, had) in enumerate(tiles) if seen and not had and colour in (None, seen)]
    return max(columns, key=lambda column: wall.cell(line, column, ""), default=None)


class LineHabits(Habits):
    game: LineGame
    trust = TRUST

    def _line(self, state: State, board: Board, line: int, view: BoardView, lag: Lag | None) -> tuple[float, bool]:
        """The misfit of a line with its row of the wall, and whether it is being tiled, early or late."""
        row, wall, tiles = view.rows["lines"][line], view.grids["wall"], board.lines[line]
        on_line, on_wall = row.cost(tiles), wall.cost(line, board.wall[line])
        other = cost = on_line + on_wall
        if cost and lag and line in lag.waiting and not tiles:
            old = lag.board.lines[line]
            untouched = row.cost(old) + wall.cost(line, lag.board.wall[line])
            half = HALF_CLEARED * any(state.factories)
            if row.seen and lag.board.wall[line] == board.wall[line]:
                half = HALF_DROPPED
            other = min(untouched, row.between((), old) + on_wall + half)
        elif on_line and len(tiles) > line and _new_column(wall, board, line, colour_of(tiles)) is not None:
            other = row.between((), tiles) + TILED_EARLY
        return min(cost, other), other < cost

    def _floor(self, board: Board, lag: Lag | None) -> tuple[Tiles, Tiles | None]:
        """The least and the most that may lie on the floor."""
        least = _tiles(board.floor)
        if len(board.floor) >= self.game.floor_size:
            return least, None
        if lag is None or FLOOR not in lag.waiting:
            return least, least
        old = lag.board
        dropped = [r for r, tiles in enumerate(old.lines) if len(tiles) > r and old.wall[r] == board.wall[r]]
        return least, least + _tiles(old.floor) + tuple(tile for r in dropped for tile in old.lines[r])

    def misfit(self, state: State, player: int, view: BoardView, lag: Lag | None) -> float:
        board: Board = state.boards[player]
        key = board, lag, any(state.factories)
        cost: float | None = view.known.get(key)
        if cost is None:
            floor, (least, most) = view.rows["floor"][0], self._floor(board, lag)
            cost = floor.between(least, most)
            if MARKER in board.floor:
                cost += min(MARKER_ASIDE, max(0.0, -floor.marker))
            elif most is not None and not (lag and FLOOR in lag.waiting and MARKER in lag.board.floor):
                cost += min(STRAY_MARKER, max(0.0, floor.marker))
            cost += sum([self._line(state, board, line, view, lag)[0] for line in range(self.game.size)])
            view.known[key] = cost
        return cost

    def shortfall(self, state: State, player: int, view: BoardView) -> float:
        board: Board = state.boards[player]
        cost: float | None = view.known.get(board)
        if cost is None:
            cost = view.rows["floor"][0].at_least(_tiles(board.floor))
            for line, (row, tiles) in enumerate(zip(view.rows["lines"], board.lines, strict=True)):
                if short := row.at_least(tiles):
                    early = _new_column(view.grids["wall"], board, line, colour_of(tiles)) is not None
                    cost += min(short, TILED_EARLY) if early else short
            view.known[board] = cost
        return cost

    def outlook(self, state: State, player: int, view: BoardView) -> tuple[float, Tiles]:
        board: Board = state.boards[player]
        found: tuple[float, Tiles] | None = view.known.get(("outlook", board))
        if found is None:
            wall, cost, owed = view.grids["wall"], 0.0, list[str]()
            for line, (row, tiles) in enumerate(zip(view.rows["lines"], board.lines, strict=True)):
                column = _new_column(wall, board, line, colour_of(tiles) if tiles else None)
                if column is not None:
                    owed += [wall.seen[line][column]] * (line + 1 - len(tiles))
                else:
                    cost += min(row.at_least(tiles), TRUST["wall"].cell) if len(tiles) > line else row.at_least(tiles)
                    owed += without(row.seen, tiles)
            found = view.known["outlook", board] = cost, tuple(owed)
        return found

    def oddities(self, state: State, player: int, view: BoardView, lag: Lag | None) -> Oddities:
        board: Board = state.boards[player]
        found = oddity(player, "floor", 0, view.rows["floor"][0], *self._floor(board, lag))
        wall = view.grids["wall"]
        for line, tiles in enumerate(board.lines):
            if not (tiling := self._line(state, board, line, view, lag)[1]):
                found |= oddity(player, "lines", line, view.rows["lines"][line], tiles, tiles)
            if wall.cost(line, board.wall[line]):
                for column, (seen, had) in enumerate(zip(wall.seen[line], board.wall[line], strict=True)):
                    if (cost := wall.cell(line, column, had)) and not (tiling and (not seen or seen in tiles)):
                        found[self._wall_oddity(player, line, column, seen, had)] = cost
        return found

    def _wall_oddity(self, player: int, line: int, column: int, seen: str, had: str) -> Oddity:
        return Oddity(player, "wall", line * self.game.size + column, (seen,) * bool(seen), (had,) * bool(had))

    def gains(self, state: State, player: int, view: BoardView, lag: Lag | None) -> dict[int, Tiles]:
        board: Board = state.boards[player]
        least, most = self._floor(board, lag)
        found = {FLOOR: without(view.rows["floor"][0].seen, least if most is None else most)}
        for line, row in enumerate(view.rows["lines"]):
            if row.seen and not self._line(state, board, line, view, lag)[1]:
                found[line] = without(row.seen, board.lines[line])
        return {to: tiles for to, tiles in found.items() if tiles}

    def put(self, state: State, player: int, to: int, tiles: Tiles, view: BoardView) -> State:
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

    def lag(self, ended: State, player: int) -> Lag:
        board: Board = ended.boards[player]
        return Lag(board, frozenset([FLOOR, *(line for line, tiles in enumerate(board.lines) if len(tiles) > line)]))

    def tidied(self, state: State, player: int, view: BoardView, lag: Lag) -> Lag:
        board: Board = state.boards[player]
        lines, old = view.rows["lines"], lag.board.lines
        waiting = {r for r in lag.waiting - {FLOOR} if not board.lines[r] and set(lines[r].seen) & set(old[r])}
        floor = view.rows["floor"][0]
        littered = floor.cost(_tiles(board.floor)) or (floor.marker > 0 and MARKER not in board.floor)
        if FLOOR in lag.waiting and (waiting or littered):
            waiting.add(FLOOR)
        return lag._replace(waiting=frozenset(waiting))

    def tiling_cost(self, ended: State, step: Tiling, view: BoardView) -> float:
        wall, (player, line, column) = view.grids["wall"], step
        return wall.cell(line, column, colour_of(ended.boards[player].lines[line])) - wall.cell(line, column, "")

    def _strays(self, board: Board, player: int, wall: Grid, known: Oddities) -> Iterator[tuple[int, int, Colour]]:
        for row, tiles in enumerate(wall.seen):
            for column, tile in enumerate(tiles):
                new = tile and not board.wall[row][column] and wall.cell(row, column, "") >= PLAIN
                if new and self._wall_oddity(player, row, column, tile, "") not in known:
                    yield row, column, tile

    def tiling_fault(self, state: State, player: int, view: BoardView, lag: Lag, known: Oddities) -> Fault | None:
        """A stray on the wall counts only if a line has lost that tile, and it is not where it should be."""
        board: Board = state.boards[player]
        wall, old = view.grids["wall"], lag.board
        for row, column, tile in self._strays(board, player, wall, known):
            for line in sorted(range(self.game.size), key=lambda line: abs(line - row)):
                tiles, lying = old.lines[line], view.rows["lines"][line]
                if not tiles or lying.plainly(tiles, None) < PLAIN:
                    continue
                colour, full = colour_of(tiles), len(tiles) > line
                if (tile != colour or not full) and line != row:
                    continue
                due = [c for c, had in enumerate(old.wall[line]) if board.wall[line][c] != had]
                if any(wall.cell(line, c, colour) < PLAIN for c in due) or (tile != colour and not due):
                    continue
                left = with_tile(board.wall, line, due[0], "") if due else board.wall
                as_is = board._replace(wall=with_tile(left, row, column, colour))
                fault = Violation(Code.WRONG_WALL_CELL, player, "", line, column, colour=colour)
                if not full:
                    as_is = as_is._replace(lines=replaced(board.lines, line, lying.seen))
                    right = self.room(state._replace(boards=(as_is,)), 0, line, colour)[:1]
                    return Fault(fault._replace(kind="not-full"), (("wall", row, column),), right, as_is)
                allowed = open_columns(left, line, colour) if self.game.chooses_columns else tuple(due)
                allowed = tuple(c for c in allowed if (line, c) != (row, column))
                right = tuple(("wall", line, c) for c in allowed)
                return Fault(fault._replace(allowed=allowed), (("wall", row, column),), right, as_is)
        return None

    def untiled(self, state: State, player: int, view: BoardView) -> tuple[State, tuple[Tiling, ...]]:
        board: Board = state.boards[player]
        wall, lines, chosen = view.grids["wall"], list(board.lines), []
        for line, tiles in enumerate(board.lines):
            column = _new_column(wall, board, line, colour_of(tiles) if tiles else None)
            if column is not None and wall.cell(line, column, "") >= PLAIN:
                lines[line] = (wall.seen[line][column],) * (line + 1)
                chosen.append(Tiling(player, line, column))
        boards = replaced(state.boards, player, board._replace(lines=tuple(lines)))
        return state._replace(boards=boards), tuple(chosen)
