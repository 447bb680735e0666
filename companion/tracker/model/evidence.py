"""What it costs to believe that a place holds certain tiles, given what the camera saw there.

A cost is a log-likelihood ratio against the camera's own best guess: 0 agrees with it, and 3 is twenty times less
likely. No cell may cost more than its `Trust` allows, so that other evidence can outvote any one misread.
"""

import math
from collections.abc import Collection, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from companion.rules import Tiles
from companion.tracker.model.tiles import without
from companion.tracker.params import Trust
from vision.arrays import Array
from vision.reading import EMPTY, MARKER, Zone

TINY = 1e-6  # keeps a logarithm finite
ANY_NUMBER = 100  # every tile in the box: a heap has one cell to say that it is hidden, and may hold any number


def _costs(p: Array, most: float) -> Array:
    logs = np.log(p + TINY)
    costs: Array = np.minimum(logs.max(axis=-1, keepdims=True) - logs, most)
    return costs


class CellEvidence(NamedTuple):
    """One cell in view, or one loose piece."""

    column: int
    best: str  # "" for nothing
    costs: dict[str, float]


class RowEvidence:
    """A place in which only what lies there matters, not where: a line, a floor, a factory, the centre.

    `hidden` counts the cells that are not in view, which may hold anything. The marker is no tile here: `marker` is the
    evidence that it lies in the row, or below 0 that it does not. `faint` colours are often missed.
    """

    def __init__(
        self, cells: Sequence[CellEvidence], trust: Trust, hidden: int = 0, marker: float = 0.0, faint: Tiles = ()
    ) -> None:
        self.cells, self.hidden, self.marker = cells, hidden, marker
        self.seen: Tiles = tuple(sorted(cell.best for cell in cells if cell.best))
        self._trust, self.faint = trust, faint
        self.shown: Collection[str] = ()
        self.counted: Collection[str] = ()  # the colours, and the marker, that it has shown rightly of late
        self._cache: dict[tuple[Tiles, Tiles | None], float] = {}

    def part(self, columns: Sequence[int]) -> "RowEvidence":
        cells = [cell for cell in self.cells if cell.column in columns]
        return RowEvidence(cells, self._trust, len(columns) - len(cells), faint=self.faint)

    def having_shown(self, colours: Collection[str], lately: Collection[str]) -> "RowEvidence":
        """The same row, which a moment ago showed every tile of these colours. So it does not easily miss one."""
        row = copy(self)
        row.faint, row.shown, row._cache = tuple(tile for tile in self.faint if tile not in colours), colours, {}
        row.counted = {*colours, *lately}
        return row

    def cost(self, tiles: Tiles) -> float:
        return self.between(tiles, tiles)

    def at_least(self, tiles: Tiles) -> float:
        return self.between(tiles, None) if tiles else 0.0

    def between(self, least: Tiles, most: Tiles | None) -> float:
        """The cost of the likeliest contents that include `least` and fit within `most`."""
        cost = self._cache.get((least, most))
        if cost is None:
            cost = self._cache[least, most] = self._relabel(least, most)
        return cost

    def _relabel(self, least: Tiles, most: Tiles | None) -> float:
        """Change the camera's mind one cell at a time, cheapest first."""
        needed = without(least, self.seen)[self.hidden :]
        surplus = [] if most is None else list(without(self.seen, most))
        if not needed and not surplus:
            return 0.0
        spare, cells, cost = ["", *without(self.seen, least)], list(self.cells), 0.0
        for tile in needed:
            missed = self._trust.missed * (self._trust.faint if tile in self.faint else 1.0)
            missed = max(missed, self._trust.once_shown) if tile in self.shown else missed
            cheapest, chosen = missed, None
            for cell in cells:
                if cell.best in spare:
                    net = cell.costs.get(tile, math.inf) - (cell.costs[""] if cell.best in surplus else 0.0)
                    if net < cheapest:
                        cheapest, chosen = net, cell
            cost += chosen.costs[tile] if chosen else missed
            if chosen:
                cells.remove(chosen)
                for pool in (spare, surplus):
                    if chosen.best and chosen.best in pool:
                        pool.remove(chosen.best)
        room = ["", *without(most or (), (*self.seen, *needed))]  # what a surplus tile may be instead
        for tile in surplus:
            ways = ((cell, other) for cell in cells if cell.best == tile for other in room)
            cell, other = min(ways, key=lambda way: way[0].costs.get(way[1], math.inf))
            cells.remove(cell)
            cost += cell.costs[other]
            if other:
                room.remove(other)
        return cost

    def likeliest(self, count: int) -> Tiles:
        """The likeliest contents with this many tiles. One of which there is no sign is faint, if any colour is."""
        cells = sorted(self.cells, key=lambda cell: min(c - cell.costs[""] for t, c in cell.costs.items() if t))
        tiles = [min(filter(None, cell.costs), key=cell.costs.__getitem__) for cell in cells[:count]]
        if self.faint:  # a glimmer of another colour, as from the print, is less likely than that
            ways = ([*tiles[:sure], *self.faint[:1] * (count - sure)] for sure in range(len(tiles), -1, -1))
            tiles = min(ways, key=lambda way: self.cost(tuple(way)))
        return tuple(sorted(tiles))


def rows_of(zone: Zone, trust: Trust, triangle: bool = False, faint: Tiles = ()) -> list[RowEvidence]:
    """A zone's rows. In a triangle, a cell past the end of a row counts only where it shows a tile."""
    names = (*(name for name in zone.classes if name not in (MARKER, EMPTY)), "")
    colours, no_tile = np.split(zone.p, [len(names) - 1], axis=-1)
    marker = np.where(zone.visible, no_tile[..., 0], 0.0).max(axis=-1, initial=0.0)
    odds = np.clip(np.log((marker + TINY) / (np.maximum(1 - marker, 0) + TINY)), -trust.marker, trust.marker)
    costs = _costs(np.concatenate([colours, no_tile.sum(axis=-1, keepdims=True)], -1), trust.cell)
    rows = []
    for row, (own, bests, shown) in enumerate(
        zip(costs.tolist(), costs.argmin(axis=-1).tolist(), zone.visible.tolist(), strict=True)
    ):
        length = row + 1 if triangle else len(own)
        cells = [
            CellEvidence(column, names[best], dict(zip(names, own[column], strict=True)))
            for column, best in enumerate(bests)
            if shown[column] and (column < length or names[best])
        ]
        hidden = shown[:length].count(False) if shown != [False] else ANY_NUMBER
        rows.append(
            RowEvidence(cells, trust, hidden, max(0.0, float(odds[row])) if hidden else float(odds[row]), faint)
        )
    return rows


class GridEvidence:
    """A zone in which each cell matters: such as a wall. "" stands for an empty cell."""

    def __init__(self, zone: Zone, trust: Trust) -> None:
        names = ["" if name in (EMPTY, MARKER) else name for name in zone.classes]
        costs = _costs(zone.p, trust.cell) * zone.visible[..., None]
        bests = np.where(zone.visible, zone.p.argmax(axis=-1), len(names) - 1).tolist()
        self.seen: tuple[Tiles, ...] = tuple(tuple(names[best] for best in row) for row in bests)
        self.p, self.visible = zone.p, zone.visible
        self._index = {name: index for index, name in enumerate(names)}
        self._costs: list[list[list[float]]] = costs.tolist()
        self._cache: dict[tuple[int, Tiles], float] = {}

    def cell(self, row: int, column: int, tile: str) -> float:
        return self._costs[row][column][self._index[tile]]

    def cost(self, row: int, tiles: Tiles) -> float:
        cost = self._cache.get((row, tiles))
        if cost is None:
            cost = self._cache[row, tiles] = sum(self.cell(row, column, tile) for column, tile in enumerate(tiles))
        return cost

    def sureness(self, row: int, column: int) -> float:
        """The cost of the next likeliest thing in this cell."""
        return sorted(self._costs[row][column])[1]
