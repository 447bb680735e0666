"""What a photo shows, without its pixels, and what people have said about it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from companion.rules import Cell, Cells, Game, Tiles, Tiling
from companion.tally import costs

Chances: TypeAlias = Mapping[str, float]  # of each tile in a cell; "" is none
Row: TypeAlias = tuple[str, int]  # zone, row
Spot: TypeAlias = tuple[int, int]  # a photo's number, and a board's place among its boards

SURE = 0.9
FLOOR_ROW: Row = ("floor", 0)


def cost(chances: Chances | None, *tiles: str) -> float:
    """Of a cell holding one of these, against its likeliest content. A hidden cell may hold anything."""
    if chances is None:
        return 0.0
    best = max(chances.values())
    least = costs.MISREAD + costs.SPREAD * (1 - best)
    return max(math.log((best + least) / (sum(chances.get(tile, 0.0) for tile in tiles) + least)), 0.0)


def surely(chances: Chances | None) -> str | None:
    """What a cell holds, if that is plain."""
    return next((tile for tile, chance in (chances or {}).items() if chance >= SURE), None)


@dataclass(frozen=True, eq=False)
class Sight:
    """One board in one photo."""

    cells: Mapping[Cell, Chances]  # the lines' and the wall's, but for those that are hidden
    floor: tuple[Chances | None, ...] = ()  # its spaces, or the pieces of a heap; None where hidden
    cube: int | None = None
    at: tuple[float, float] = (0.0, 0.0)  # pixels
    # What people have said, which no photo overrules.
    rows: Mapping[Row, Tiles] = field(default_factory=dict)  # a wall's row has "" for each empty cell
    columns: Mapping[int, int] = field(default_factory=dict)  # grey wall: where each full line's tile goes
    marker: bool | None = None  # its player took the marker
    before: int | None = None  # the score before this round
    bonuses_counted: bool | None = None  # its cube has been moved for the end bonuses
    player: int | None = None

    def chances(self, cell: Cell) -> Chances | None:
        zone, row, column = cell
        if (told := self.rows.get((zone, row))) is None:
            return self.cells.get(cell)
        return {told[column] if column < len(told) else "": 1.0}

    def wall(self, size: int) -> Cells:
        """The tiles that are plainly on its wall."""
        cells = (("wall", row, column) for row in range(size) for column in range(size))
        return {cell: tile for cell in cells if (tile := surely(self.chances(cell)))}

    def retaken(self, later: "Sight") -> "Sight":
        """The later sight of the same board, with this one's cells where it is in more doubt."""
        cells = dict(self.cells)
        cells |= {cell: new for cell, new in later.cells.items() if _clarity([new]) >= _clarity([cells.get(cell)])}
        return replace(
            later,
            cells=cells,
            floor=later.floor if _clarity(later.floor) >= _clarity(self.floor) else self.floor,
            rows={**self.rows, **later.rows},
            columns={**self.columns, **later.columns},
            cube=self.cube if later.cube is None else later.cube,
            marker=self.marker if later.marker is None else later.marker,
            before=self.before if later.before is None else later.before,
            bonuses_counted=self.bonuses_counted if later.bonuses_counted is None else later.bonuses_counted,
        )


def _clarity(cells: Sequence[Chances | None]) -> float:
    return min([SURE, *(max(chances.values()) if chances else 0.0 for chances in cells)])


@dataclass(frozen=True, eq=False)
class Photo:
    game: str
    boards: tuple[Sight, ...]  # clockwise
    opens_round: bool = False  # it is known to be the first of its round


class Known(NamedTuple):
    """A board at the end of a round, as it was stored."""

    cells: Cells
    tiling: Sequence[Tiling] = ()
    before: int | None = None

    def sight(self, game: Game, player: int) -> Sight:
        rows = {(zone, row): tiles_in(game, self.cells, (zone, row)) for zone, row in rows_of(game)}
        columns = {step.line: step.column for step in self.tiling}
        marker = "marker" in rows[FLOOR_ROW]
        return Sight({}, rows=rows, columns=columns, marker=marker, before=self.before, player=player)


def size_of(game: Game) -> int:
    return game.zones["wall"].rows


def rows_of(game: Game) -> list[Row]:
    return [(zone, row) for zone, shape in game.zones.items() for row in range(shape.rows)]


def tiles_in(game: Game, cells: Cells, place: Row) -> Tiles:
    zone, row = place
    tiles = tuple(cells.get((zone, row, column), "") for column in range(game.zones[zone].columns))
    return tiles if zone == "wall" else tuple(filter(None, tiles))


def laid(place: Row, tiles: Tiles) -> dict[Cell, str]:
    return {(*place, column): tile for column, tile in enumerate(tiles) if tile}
