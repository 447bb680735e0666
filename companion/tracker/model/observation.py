"""An observation: one reading as evidence, part by part."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from companion.rules import CENTRE, MARKER, Cell, Position, Tiles
from companion.tracker.model.evidence import GridEvidence, RowEvidence

RowName = tuple[str, int]  # a zone, and a row of it


class BoardEvidence:
    """`marker_row` is the row in which the marker may lie, if the board has one."""

    def __init__(
        self,
        rows: Mapping[str, Sequence[RowEvidence]],
        grids: Mapping[str, GridEvidence],
        partly_hidden: bool,
        marker_row: RowName | None,
        hints: Mapping[str, GridEvidence],
    ) -> None:
        self.hints = hints  # of the set-up
        self.rows, self.grids, self.partly_hidden, self._marker_row = rows, grids, partly_hidden, marker_row
        self.cache: dict[Hashable, Any] = {}  # what has been worked out from this evidence

    @property
    def seen(self) -> tuple[Tiles, ...]:
        return tuple(row.seen for rows in self.rows.values() for row in rows)

    @property
    def floor_hidden(self) -> bool:
        """Whether none of the row in which the marker would lie is in view."""
        if self._marker_row is None:
            return False
        zone, number = self._marker_row
        return self.rows[zone][number].hidden > 0 and not self.rows[zone][number].cells

    def hides(self, cell: Cell) -> bool:
        """For a cell whose place in its row does not matter, whether any of that row is hidden."""
        zone, row, column = cell
        return not self.grids[zone].visible[row, column] if zone in self.grids else self.rows[zone][row].hidden > 0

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
                cells |= {(zone, number, cell.column): cell.best for cell in row.cells if cell.best}
                if (zone, number) == self._marker_row and row.marker > 0:
                    free = next(column for column in range(len(cells) + 1) if (zone, number, column) not in cells)
                    cells[zone, number, free] = MARKER
        return cells


@dataclass(eq=False)
class Observation:
    """None stands for a part that is covered or moving: it is no evidence."""

    boards: tuple[BoardEvidence | None, ...]
    factories: tuple[RowEvidence | None, ...]
    centre: RowEvidence | None
    cache: dict[Hashable, float] = field(default_factory=dict)  # misfits of the factories and the centre

    @property
    def parts(self) -> tuple[BoardEvidence | RowEvidence | None, ...]:
        return (*self.boards, *self.factories, self.centre)

    @property
    def whole(self) -> bool:
        """Every part is in view, though single cells may not be."""
        return all(self.parts)

    @property
    def uncovered(self) -> bool:
        """Whole, and with nothing lying on any board."""
        return self.whole and not any(board and board.partly_hidden for board in self.boards)

    @property
    def anything_in_view(self) -> bool:
        return any(self.boards) or any(self.factories)

    @property
    def offer_in_view(self) -> bool:
        """The offer is the factories and the centre."""
        return all(self.factories) and self.centre is not None

    @property
    def factories_hold_tiles(self) -> bool:
        return any(row and row.seen for row in self.factories)

    @property
    def seen(self) -> tuple[object, ...]:
        return tuple(part and part.seen for part in self.parts)

    def source(self, source: int) -> RowEvidence | None:
        return self.centre if source == CENTRE else self.factories[source]

    def position(self) -> Position:
        """The camera's best guess, with nothing where it cannot see."""
        centre = self.centre.seen + (MARKER,) * (self.centre.marker > 0) if self.centre else ()
        boards = tuple(board.cells() if board else {} for board in self.boards)
        return Position(boards, tuple(row.seen if row else () for row in self.factories), centre)

    def arranged(self, seats: Sequence[int], order: Sequence[int]) -> "Observation":
        """With boards and factories in the game's order. A factory that the camera lacks is out of view."""
        factories = tuple(self.factories[i] if i < len(self.factories) else None for i in order)
        return Observation(tuple(self.boards[seat] for seat in seats), factories, self.centre)
