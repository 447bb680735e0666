"""What one sight of a board can mean, cell by cell."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from companion.history.photos import Chances, Sight
from companion.rules import Game, OptionValue, Tiles
from companion.tally import costs

SURE = 0.9
MOST_WALLS = 6  # readings of one row


class Ruleset(NamedTuple):
    """A game with its house options."""

    game: Game
    chosen: tuple[tuple[str, OptionValue], ...] = ()

    @property
    def options(self) -> Mapping[str, OptionValue]:
        return dict(self.chosen)

    @property
    def size(self) -> int:
        return self.game.zones["wall"].rows


class Moment(NamedTuple):
    round: int
    ended: bool  # its last tiles have been taken

    @property
    def number(self) -> int:
        """As a claim gives it."""
        return 2 * self.round + self.ended


def cost(chances: Chances, *tiles: str) -> float:
    """Of a cell holding one of these, against its likeliest content. A hidden cell may hold anything."""
    if chances is None:
        return 0.0
    best = max(chances.values())
    least = costs.MISREAD + costs.SPREAD * (1 - best)
    return max(math.log((best + least) / (sum(chances.get(tile, 0.0) for tile in tiles) + least)), 0.0)


def surely(chances: Chances) -> str | None:
    """What a cell holds, if that is plain."""
    return next((tile for tile, chance in (chances or {}).items() if chance >= SURE), None)


def likeliest(chances: Chances) -> str:
    return max(chances, key=chances.__getitem__) if chances else ""


class Outline(NamedTuple):
    """A sight at a glance."""

    tiles: int  # that have gone to its lines in the whole game. Tiling leaves it as it is, so it orders the photos
    spare: int  # how many of those may be the rest of a line that has been tiled, and so counted twice
    held: int  # on its lines and its wall
    colours: int  # how many lines have been begun in the whole game
    on_floor: int
    full: frozenset[int]  # the lines that are plainly full
    plain: float  # the share of its cells that are

    @property
    def bare(self) -> bool:
        return not self.tiles and not self.on_floor


@lru_cache(maxsize=1024)
def outline(sight: Sight) -> Outline:
    tiles = spare = held = colours = 0
    full, cells = set(), list[Chances]()
    for row, (spaces, wall_cells) in enumerate(zip(sight.lines, sight.wall, strict=True)):
        line, wall = ([tile for tile in map(likeliest, own) if tile] for own in (spaces[: row + 1], wall_cells))
        tiles, held = tiles + len(wall) * (row + 1) + len(line), held + len(wall) + len(line)
        spare += row * (len(line) == row > 0 and line[0] in wall)
        colours += len(wall) + bool(line)
        full |= {row} if all(map(surely, spaces[: row + 1])) else set()
        cells += [*spaces[: row + 1], *wall_cells]
    plain = sum(surely(cell) is not None for cell in cells) / len(cells)
    return Outline(
        tiles, spare, held, colours, sum(bool(likeliest(cell)) for cell in sight.floor), frozenset(full), plain
    )


@lru_cache(maxsize=4096)
def line_costs(game: Game, sight: Sight, row: int) -> Mapping[Tiles, float]:
    """What the line may hold, wherever in it the tiles lie."""
    cells = sight.lines[row][: row + 1]
    empty = sum(cost(cell, "") for cell in cells)
    lines: dict[Tiles, float] = {(): empty}
    for colour in game.colours:
        total = empty
        for count, extra in enumerate(sorted(cost(cell, colour) - cost(cell, "") for cell in cells), 1):
            total += extra + costs.PER_TILE
            lines[(colour,) * count] = total
    if len(set(filter(None, map(surely, cells)))) > 1:
        lines[tuple(filter(None, map(likeliest, cells)))] = 0.0
    return lines


@lru_cache(maxsize=16384)
def wall_cost(sight: Sight, row: int, wall: Tiles) -> float:
    return sum(cost(cell, tile) for cell, tile in zip(sight.wall[row], wall, strict=True))


@lru_cache(maxsize=4096)
def wall_readings(rules: Ruleset, sight: Sight, row: int) -> tuple[Tiles, ...]:
    """Likeliest first. A doubtful cell is not taken for a colour that its print rules out."""
    game, walls = rules.game, [(0.0, Tiles())]
    printed = game.printed(game.start(game.setup(2)), 0)
    for column, cell in enumerate(sight.wall[row]):
        allowed = (own,) if (own := printed.get(("wall", row, column))) else game.colours
        tiles = {tile: cost(cell, tile) + costs.PER_TILE * bool(tile) for tile in ("", *allowed, likeliest(cell))}
        grown = ((total + extra, (*wall, tile)) for total, wall in walls for tile, extra in tiles.items())
        walls = sorted(way for way in grown if way[0] <= costs.DOUBTFUL)[:MOST_WALLS]
    return tuple(wall for _, wall in walls)
