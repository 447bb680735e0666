"""What it costs to believe that a place holds certain tiles, given what the camera saw there.

A cost is a log-likelihood ratio against the camera's own best guess: 0 agrees with it, and 3 is twenty times less
likely. No cell may cost more than its `Trust` allows, so that other evidence can outvote any one misread.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from companion.rules import Tiles
from vision.arrays import Array
from vision.reading import EMPTY, MARKER, Zone

TINY = 1e-6
QUIRK = 1.5  # the cost of a misread that this row is known to make
FAINT = 0.45
MOST_MARKER = 6.0
HIDDEN_HEAP = 100  # tiles: a heap has one cell to say that it is hidden, and may hold any number


class Trust(NamedTuple):
    cell: float  # the most that one misread cell can cost
    missed: float  # the cost of a tile of which the camera saw no sign
    faint: Tiles = ()  # colours that are often missed, so cost only FAINT of that


def without(tiles: Iterable[str], gone: Iterable[str]) -> Tiles:
    rest = list(tiles)
    for tile in gone:
        if tile in rest:
            rest.remove(tile)
    return tuple(rest)


def shared(tiles: Tiles, others: Tiles) -> Tiles:
    return without(tiles, without(tiles, others))


def _costs(p: Array, most: float) -> Array:
    logs = np.log(p + TINY)
    costs: Array = np.minimum(logs.max(axis=-1, keepdims=True) - logs, most)
    return costs


class Spot(NamedTuple):
    """One cell in view, or one loose piece."""

    column: int
    best: str  # "" for nothing
    costs: dict[str, float]


class Row:
    """A place in which only what lies there matters, not where: a line, a floor, a factory, the centre.

    The marker is no tile here: `marker` is the evidence that it lies in the row, or below 0 that it does not.
    """

    def __init__(self, spots: Sequence[Spot], trust: Trust, blind: int = 0, marker: float = 0.0) -> None:
        self.spots, self.marker = spots, marker
        self.seen: Tiles = tuple(sorted(spot.best for spot in spots if spot.best))
        self.quirk: tuple[Tiles, Tiles] | None = None  # what it wrongly shows, and what it wrongly lacks
        self._trust, self._blind = trust, blind
        self._known: dict[tuple[Tiles, Tiles | None], float] = {}

    def part(self, columns: Sequence[int]) -> "Row":
        spots = [spot for spot in self.spots if spot.column in columns]
        return Row(spots, self._trust, len(columns) - len(spots))

    def cost(self, tiles: Tiles) -> float:
        return self.between(tiles, tiles)

    def at_least(self, tiles: Tiles) -> float:
        return self.between(tiles, None) if tiles else 0.0

    def between(self, least: Tiles, most: Tiles | None) -> float:
        """The cost of the likeliest contents that include `least` and fit within `most`."""
        cost = self.plainly(least, most)
        if self.quirk and cost > QUIRK:
            extra, missing = self.quirk
            most = None if most is None else without(most, missing) + extra
            cost = min(cost, QUIRK + self.plainly(without(least, missing) + extra, most))
        return cost

    def plainly(self, least: Tiles, most: Tiles | None) -> float:
        cost = self._known.get((least, most))
        if cost is None:
            cost = self._known[least, most] = self._relabel(least, most)
        return cost

    def _relabel(self, least: Tiles, most: Tiles | None) -> float:
        """Change the camera's mind one cell at a time, cheapest first."""
        needed = without(least, self.seen)[self._blind :]
        surplus = [] if most is None else list(without(self.seen, most))
        if not needed and not surplus:
            return 0.0
        spare, spots, cost = ["", *without(self.seen, least)], list(self.spots), 0.0
        for tile in needed:
            missed = self._trust.missed * (FAINT if tile in self._trust.faint else 1.0)
            saving, chosen = missed, None
            for spot in spots:
                if spot.best in spare:
                    net = spot.costs.get(tile, math.inf) - (spot.costs[""] if spot.best in surplus else 0.0)
                    if net < saving:
                        saving, chosen = net, spot
            cost += chosen.costs[tile] if chosen else missed
            if chosen:
                spots.remove(chosen)
                for pool in (spare, surplus):
                    if chosen.best and chosen.best in pool:
                        pool.remove(chosen.best)
        for tile in surplus:
            spot = min((spot for spot in spots if spot.best == tile), key=lambda spot: spot.costs[""])
            spots.remove(spot)
            cost += spot.costs[""]
        return cost

    def likeliest(self, count: int) -> Tiles:
        """The likeliest contents with this many tiles, or fewer if there is no sign of more."""
        spots = sorted(self.spots, key=lambda spot: min(c - spot.costs[""] for t, c in spot.costs.items() if t))
        return tuple(sorted(min(filter(None, spot.costs), key=spot.costs.__getitem__) for spot in spots[:count]))


def rows_of(zone: Zone, trust: Trust, triangle: bool = False) -> list[Row]:
    """A zone's rows. In a triangle, a cell past the end of a row counts only where it shows a tile."""
    names = (*(name for name in zone.classes if name not in (MARKER, EMPTY)), "")
    marker = np.where(zone.visible, zone.p[..., -2], 0.0).max(axis=-1, initial=0.0)
    odds = np.clip(np.log((marker + TINY) / (1 - marker + TINY)), -MOST_MARKER, MOST_MARKER)
    costs = _costs(np.concatenate([zone.p[..., :-2], zone.p[..., -2:].sum(axis=-1, keepdims=True)], -1), trust.cell)
    rows = []
    for row, (cells, bests, shown) in enumerate(
        zip(costs.tolist(), costs.argmin(axis=-1).tolist(), zone.visible.tolist(), strict=True)
    ):
        length = row + 1 if triangle else len(cells)
        spots = [
            Spot(column, names[best], dict(zip(names, cells[column], strict=True)))
            for column, best in enumerate(bests)
            if shown[column] and (column < length or names[best])
        ]
        blind = shown[:length].count(False) if shown != [False] else HIDDEN_HEAP
        rows.append(Row(spots, trust, blind, max(0.0, float(odds[row])) if blind else float(odds[row])))
    return rows


class Grid:
    """A zone in which each cell matters: a wall, the faces of strips. "" stands for an empty cell."""

    def __init__(self, zone: Zone, trust: Trust) -> None:
        names = ["" if name in (EMPTY, MARKER) else name for name in zone.classes]
        costs = _costs(zone.p, trust.cell) * zone.visible[..., None]
        bests = np.where(zone.visible, zone.p.argmax(axis=-1), len(names) - 1).tolist()
        self.seen: tuple[Tiles, ...] = tuple(tuple(names[best] for best in row) for row in bests)
        self.p = zone.p
        self._index = {name: index for index, name in enumerate(names)}
        self._costs: list[list[list[float]]] = costs.tolist()
        self._known: dict[tuple[int, Tiles], float] = {}

    def cell(self, row: int, column: int, tile: str) -> float:
        return self._costs[row][column][self._index[tile]]

    def cost(self, row: int, tiles: Tiles) -> float:
        cost = self._known.get((row, tiles))
        if cost is None:
            cost = self._known[row, tiles] = sum(self.cell(row, column, tile) for column, tile in enumerate(tiles))
        return cost

    def sureness(self, row: int, column: int) -> float:
        """The cost of the next likeliest thing in this cell."""
        return sorted(self._costs[row][column])[1]
