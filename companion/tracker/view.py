"""A reading as evidence, in the game's own order of players and factories."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from companion.rules import CENTRE, MARKER, Cell, Game, Position, Tiles
from companion.tracker.evidence import Grid, Row, Trust, rows_of
from vision.reading import PartReading, Reading

FACTORY = Trust(6.0, 5.0)
SPARSE_CENTRE = Trust(4.5, 3.0)
CROWDED_CENTRE = Trust(3.0, 2.0)  # tiles touch and hide each other, and are miscounted
CROWD = 8


class BoardView:
    def __init__(self, game: Game, part: PartReading, trust: Mapping[str, Trust]) -> None:
        self.rows: dict[str, list[Row]] = {}
        self.grids: dict[str, Grid] = {}
        for name, shape in game.zones.items():
            if shape.ordered:
                self.grids[name] = Grid(part.zones[name], trust[name])
            else:
                self.rows[name] = rows_of(part.zones[name], trust[name], shape.triangle)
        self.partly_hidden = not all(zone.visible.all() for zone in part.zones.values())
        self.known: dict[Hashable, Any] = {}  # what has been worked out about this view

    @property
    def seen(self) -> tuple[Tiles, ...]:
        return tuple(row.seen for rows in self.rows.values() for row in rows)

    def cells(self) -> dict[Cell, str]:
        """The camera's best guess."""
        cells = {
            (zone, row, column): tile
            for zone, grid in self.grids.items()
            for row, tiles in enumerate(grid.seen)
            for column, tile in enumerate(tiles)
            if tile
        }
        for zone, rows in self.rows.items():
            for number, row in enumerate(rows):
                cells |= {(zone, number, spot.column): spot.best for spot in row.spots if spot.best}
                if zone == "floor" and row.marker > 0:
                    free = next(column for column in range(len(cells) + 1) if (zone, number, column) not in cells)
                    cells[zone, number, free] = MARKER
        return cells


@dataclass(eq=False)
class View:
    """None stands for a part that is covered or moving: it is no evidence."""

    boards: tuple[BoardView | None, ...]
    factories: tuple[Row | None, ...]
    centre: Row | None
    known: dict[Hashable, float] = field(default_factory=dict)

    @property
    def parts(self) -> tuple[BoardView | Row | None, ...]:
        return (*self.boards, *self.factories, self.centre)

    @property
    def whole(self) -> bool:
        return all(self.parts)

    @property
    def uncovered(self) -> bool:
        """Whole, and with nothing lying on any board."""
        return self.whole and not any(board and board.partly_hidden for board in self.boards)

    @property
    def offer_in_view(self) -> bool:
        return all(self.factories) and self.centre is not None

    @property
    def seen(self) -> tuple[object, ...]:
        return tuple(part and part.seen for part in self.parts)

    def source(self, source: int) -> Row | None:
        return self.centre if source == CENTRE else self.factories[source]

    def position(self) -> Position:
        """The camera's best guess, with nothing where it cannot see."""
        centre = self.centre.seen + (MARKER,) * (self.centre.marker > 0) if self.centre else ()
        boards = tuple(board.cells() if board else {} for board in self.boards)
        return Position(boards, tuple(row.seen if row else () for row in self.factories), centre)

    def arranged(self, seats: Sequence[int], order: Sequence[int]) -> "View":
        return View(tuple(self.boards[s] for s in seats), tuple(self.factories[i] for i in order), self.centre)


class Viewer:
    """Turns readings into views, working only on the parts that were read again."""

    def __init__(self, game: Game, trust: Mapping[str, Trust], faint: Tiles = ()) -> None:
        self.game, self._trust, self._faint = game, trust, faint
        self._boards: dict[int, tuple[object, BoardView]] = {}
        self._heaps: dict[int, tuple[object, Row]] = {}

    def see(self, reading: Reading) -> View:
        """In the camera's order."""
        boards = tuple(self._board(index, part) for index, part in enumerate(reading.boards))
        factories = tuple(self._heap(index, part, FACTORY) for index, part in enumerate(reading.factories))
        crowded = reading.centre.heap.p.shape[1] > CROWD
        return View(boards, factories, self._heap(CENTRE, reading.centre, CROWDED_CENTRE if crowded else SPARSE_CENTRE))

    def _board(self, index: int, part: PartReading) -> BoardView | None:
        if not part.clear:
            return None
        if index not in self._boards or self._boards[index][0] is not part.zones:
            self._boards[index] = part.zones, BoardView(self.game, part, self._trust)
        return self._boards[index][1]

    def _heap(self, index: int, part: PartReading, trust: Trust) -> Row | None:
        if not part.clear:
            return None
        if index not in self._heaps or self._heaps[index][0] is not part.zones:
            self._heaps[index] = part.zones, rows_of(part.heap, trust._replace(faint=self._faint))[0]
        return self._heaps[index][1]
