"""The start of a game: telling a fresh table from one in play, and who sits and moves where."""

from collections.abc import Mapping
from dataclasses import replace
from enum import Enum

from companion.history import Corrected, Event, History, Joined, Placed, Seated, Stood
from companion.rules import MARKER, Game, Phase, State
from companion.tracker.deals import MOST_UNSEEN
from companion.tracker.fit import Fit, fresh_scene
from companion.tracker.habits import Habits
from companion.tracker.view import BoardView, View
from vision.reading import Zone

PLAIN = 2.5  # a tile is surely there if its absence costs this much
SWEPT = 5  # so many tiles gone from bare boards are no misread
KNOWN_SEATS = 2.0  # the lead that other seats need over those already believed


class Table(Enum):
    BARE = "nothing to play from"
    FRESH = "a first deal, or its first few moves"
    IN_PLAY = "a game in progress"


def _plain_tiles(view: BoardView, zone: str) -> int:
    if grid := view.grids.get(zone):
        return sum(grid.cell(r, c, "") >= PLAIN for r, row in enumerate(grid.seen) for c in range(len(row)))
    return sum(spot.costs[""] >= PLAIN for row in view.rows[zone] for spot in row.spots)


def _on_boards(game: Game, view: View) -> tuple[int, int]:
    """The tiles on lines, and those on walls beyond the one a board that a printed wall may seem to show."""
    boards = [board for board in view.boards if board]
    walls = sum(_plain_tiles(board, game.wall_zone) for board in boards)
    slack = len(boards) * game.zones[game.wall_zone].ordered
    return sum(_plain_tiles(board, game.target_zone) for board in boards), max(0, walls - slack)


def swept(game: Game, state: State, view: View) -> bool:
    """Whether the boards have been cleared of a game that had got under way."""
    boards = [(board, game.cells(state, player)) for player, board in enumerate(view.boards) if board]
    had = sum(cell[0] in (game.target_zone, game.wall_zone) for _, cells in boards for cell in cells)
    if had < SWEPT or any(sum(map(len, board.seen)) > SWEPT for board, _ in boards):
        return False
    placed, walls = _on_boards(game, view)
    left = placed + sum(_plain_tiles(board, game.wall_zone) for board, _ in boards)
    return placed <= 1 and not walls and had - left >= SWEPT


def _finished(game: Game, view: View) -> bool:
    walls = ({c: t for c, t in board.cells().items() if c[0] == game.wall_zone} for board in view.boards if board)
    return any(game.appraise(wall).finished for wall in walls)


def kind_of_table(game: Game, view: View) -> Table:
    size, counts = game.factory_size, [len(row.seen) for row in view.factories if row]
    full, empty = sum(count >= size for count in counts), counts.count(0)
    centre = len(view.centre.seen) if view.centre else 0
    placed, walls = _on_boards(game, view)
    if not walls:
        if placed <= 1 and (centre <= 1 or full == len(view.factories)):
            return Table.FRESH if 2 * full >= len(view.factories) else Table.BARE
        if full + empty == len(view.factories) and empty <= MOST_UNSEEN and placed + centre <= size * empty:
            return Table.FRESH
    dealt = full + empty == len(view.factories) and full > 0 and (not empty or centre > 0)
    playing = dealt or (0 < centre <= (size - 1) * (len(view.factories) - full) and placed > 1)
    return Table.IN_PLAY if view.whole and playing and (full or not _finished(game, view)) else Table.BARE


def joining(habits: Habits, state: State, view: View, extras: Mapping[str, Zone], now: float) -> Joined:
    game, position = habits.game, view.position()
    cells = tuple(Placed(p, cell, tile) for p, board in enumerate(position.boards) for cell, tile in board.items())
    marker_seen = MARKER in position.centre or any(placed.tile == MARKER for placed in cells)
    round_ = habits.round_seen(extras)
    if round_ is None:
        round_ = game.earliest_round(game.adopt(state, position))
    marker = None if marker_seen or all(position.factories) else 0
    return Joined(now, cells, position.factories, position.centre, round_, 0, (0,) * state.players, marker=marker)


def giving_turn(history: History, player: int, now: float) -> Event | None:
    """The event that makes it this player's turn, where the game does not know whose it is."""
    last, joined = history.entries[-1].step if history.entries else None, history.joined
    if history.state.phase is not Phase.DRAFT:
        return None
    if not history.turns:
        return Seated(now, player)
    if isinstance(last, Stood) and last.is_gap:
        return Corrected(now, len(history.entries) - 1, replace(last, turn=player))
    if joined and joined.marker is not None and len(history.rounds) == 2 and not history.rounds[-1].turns:
        return replace(joined, time=now, marker=player)
    return None


def seats_for(habits: Habits, state: State, view: View, believed: tuple[int, ...]) -> tuple[int, ...]:
    """Each player's board among the camera's, which may have been turned or restarted."""
    scene, order = fresh_scene(state), range(len(view.factories))

    def cost(seats: tuple[int, ...]) -> float:
        fit = Fit(habits, view.arranged(seats, order))
        misfit = sum(fit.board(scene, player) + fit.shortfall(state, player) for player in range(state.players))
        return misfit + KNOWN_SEATS * (seats != believed)

    return min((believed[turn:] + believed[:turn] for turn in range(len(believed))), key=cost)


def factories_for(state: State, view: View, believed: tuple[int, ...]) -> tuple[int, ...]:
    """Each factory's place among the camera's, going by what lies on it."""
    free, order = [*believed, *(i for i in range(len(view.factories)) if i not in believed)], {}
    pairs = [
        (row.cost(tiles), place != believed[index], index, place)
        for index, tiles in enumerate(state.factories)
        for place, row in enumerate(view.factories)
        if tiles and row and row.seen
    ]
    for cost, _, index, place in sorted(pairs):
        if index not in order and place in free and cost <= 2 * PLAIN + 1:
            order[index] = place
            free.remove(place)
    for index in range(len(state.factories)):
        if index not in order:
            order[index] = believed[index] if believed[index] in free else free[0]
            free.remove(order[index])
    return tuple(order[index] for index in range(len(state.factories)))
