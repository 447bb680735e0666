"""What a score pad needs to know of the games with pattern lines: which tiles can reach a wall."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from companion.rules.game import Game
from companion.rules.lines import LineGame, with_tile
from companion.rules.state import UNSAID, Cell, Colour, State, Tiling


class WallTile(NamedTuple):
    line: int
    column: int
    colour: Colour


def cells_before_tiling(game: Game, tiles: Iterable[WallTile], floor: int) -> dict[Cell, str]:
    """The lines and the floor from which these tiles, and so many on the floor, would come."""
    cells = {(game.target_zone, line, place): colour for line, _, colour in tiles for place in range(line + 1)}
    return cells | {("floor", 0, place): UNSAID for place in range(floor)}


def columns_of(game: Game, player: int, tiles: Iterable[WallTile]) -> tuple[Tiling, ...]:
    return tuple(sorted(Tiling(player, line, column) for line, column, _ in tiles)) if game.chooses_columns else ()


def possible_tiles(game: Game, state: State, player: int, line: int, others: Sequence[WallTile] = ()) -> list[WallTile]:
    """Each tile that this line could send to the wall, in a round in which `others` go there too."""
    assert isinstance(game, LineGame)
    wall = state.boards[player].wall
    for other in others:
        wall = wall if other.line == line else with_tile(wall, *other)
    colours = game.takers(line, (), wall[line])
    return [
        WallTile(line, at, colour) for colour in colours for at in game.open_columns(state.setup, wall, line, colour)
    ]
