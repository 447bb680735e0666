"""The start of a game: telling a bare table, a fresh deal and a game in progress apart."""

from collections.abc import Mapping
from enum import Enum

from companion.rules import MARKER, Game, State
from companion.tracker.decisions import JoinGame
from companion.tracker.model.boards import BoardModel
from companion.tracker.model.observation import BoardEvidence, Observation
from companion.tracker.params import Parameters
from vision.reading import Zone


class TableKind(Enum):
    BARE = "nothing to play from"
    FRESH = "a first deal, or its first few moves"
    IN_PLAY = "a game in progress"


def _plain_tiles(seen: BoardEvidence, zone: str, params: Parameters) -> int:
    if grid := seen.grids.get(zone):
        return sum(grid.cell(r, c, "") >= params.plain.tile for r, row in enumerate(grid.seen) for c in range(len(row)))
    return sum(cell.costs[""] >= params.plain.tile for row in seen.rows[zone] for cell in row.cells)


def _on_boards(model: BoardModel, observation: Observation) -> tuple[int, int]:
    """The tiles on lines, and those on walls beyond the one a board that a printed wall may seem to show."""
    game = model.game
    boards = [seen for seen in observation.boards if seen]
    walls = sum(_plain_tiles(seen, game.wall_zone, model.params) for seen in boards)
    slack = len(boards) * game.zones[game.wall_zone].ordered
    return sum(_plain_tiles(seen, game.target_zone, model.params) for seen in boards), max(0, walls - slack)


def swept(model: BoardModel, state: State, observation: Observation) -> bool:
    """Whether the boards have been cleared of a game that had got under way. Tiles under a hand may be there still."""
    game = model.game
    boards = [(seen, game.cells(state, player)) for player, seen in enumerate(observation.boards) if seen]
    zones = game.target_zone, game.wall_zone
    had = sum(cell[0] in zones and not seen.hides(cell) for seen, cells in boards for cell in cells)
    if had < model.params.count.swept_tiles or any(
        sum(map(len, seen.seen)) > model.params.count.swept_tiles for seen, _ in boards
    ):
        return False
    placed, walls = _on_boards(model, observation)
    left = placed + sum(_plain_tiles(seen, game.wall_zone, model.params) for seen, _ in boards)
    return placed <= 1 and not walls and had - left >= model.params.count.swept_tiles


def _finished(game: Game, observation: Observation) -> bool:
    boards = (seen.cells() for seen in observation.boards if seen)
    walls = ({cell: tile for cell, tile in cells.items() if cell[0] == game.wall_zone} for cells in boards)
    return any(game.appraise(wall).finished for wall in walls)


def kind_of_table(model: BoardModel, observation: Observation) -> TableKind:
    """One stray tile on the lines or in the centre is put down to the camera."""
    game = model.game
    size, factories = game.factory_size, len(observation.factories)
    counts = [len(row.seen) for row in observation.factories if row]
    full, empty = sum(count >= size for count in counts), counts.count(0)
    centre = len(observation.centre.seen) if observation.centre else 0
    placed, walls = _on_boards(model, observation)
    # After a round, the other boards would show it too. Tiles on one wall alone are a head that leans over it.
    lone_wall = (
        sum(_plain_tiles(seen, game.wall_zone, model.params) > 0 for seen in observation.boards if seen) == 1
        and not placed
    )
    if not walls or (lone_wall and full == factories):
        if placed <= 1 and (centre <= 1 or full == factories):
            return TableKind.FRESH if 2 * full >= factories else TableKind.BARE
        if (
            full + empty == factories
            and empty <= model.params.count.unseen_factories
            and placed + centre <= size * empty
        ):
            return TableKind.FRESH
    dealt = full + empty == factories and full > 0 and (not empty or centre > 0)
    playing = dealt or (0 < centre <= (size - 1) * (factories - full) and placed > 1)
    in_play = observation.whole and playing and (full or not _finished(game, observation))
    return TableKind.IN_PLAY if in_play else TableKind.BARE


def joining(model: BoardModel, state: State, observation: Observation, extras: Mapping[str, Zone]) -> JoinGame:
    """A marker that has left the centre and is on no board is given to the first player, until the table tells."""
    game, position = model.game, observation.position()
    marker_seen = MARKER in position.centre or any(MARKER in cells.values() for cells in position.boards)
    round_ = model.round_seen(extras)
    if round_ is None:
        round_ = game.earliest_round(game.adopt(state, position))
    return JoinGame(position, round_, None if marker_seen or all(position.factories) else 0)
