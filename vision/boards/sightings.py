"""Each cell of a board on its own: what it last showed, when, and whether it can be seen now.

A game's reader knows a hand when it sees one, but a fingertip or the edge of a sleeve can pass for a piece. So a cell
that has *changed* beside a covered or moving one is taken to be covered too, until it has stayed so for a while. One
that shows what it showed before is believed. A whole block of cells that gains pieces at once is covered as well, and
so is a cell that changes with no hand near it: that is more likely a shadow's doing.
"""

from collections.abc import Collection, Mapping

import numpy as np

from vision.arrays import Array
from vision.layout import BoardReader
from vision.reading import MARKER, Zone

BESIDE_MM = 36.0  # between the middles of cells that touch, even at a corner
BEYOND_DOUBT = 0.98  # a changed cell that is read this surely, and the same,
STEADY_SECONDS = 2.0  # for this long, is believed even beside a hand
MOST_COVERED_BESIDE = 0.4  # of its neighbours: with more covered, it is in the middle of the hand
BLOCK = 8  # cells in a square of nine. So many do not gain pieces at once: that is a sleeve,
BLOCK_SECONDS = 8.0  # unless it stays the same for this long
UNTOUCHED_SECONDS = 4.0  # a change that no hand was seen to make is believed after this long
HEAP_PLACES = 24  # a heap on a board counts as this many cells, which are seen or hidden together


def _is_cell(zone: str, row: int, column: int) -> bool:
    """Lines form a triangle, with one more place at the open end of each."""
    return zone != "lines" or column <= row + 1


class Sightings:
    """Arrays have one entry for each of `points`."""

    def __init__(self, board: BoardReader, zones: Mapping[str, Zone], heaps: Collection[str]) -> None:
        self._heaps, self._places = heaps, dict[str, tuple[slice, Array, Array]]()
        points: list[tuple[float, float]] = []
        nothing, pieces = list[int](), list[bool]()
        for name, zone in zones.items():
            every = [(0, c) for c in range(HEAP_PLACES)] if name in heaps else np.ndindex(zone.visible.shape)
            cells = [cell for cell in every if _is_cell(name, *cell)]
            rows, columns = np.array(cells).T
            self._places[name] = slice(len(points), len(points) + len(cells)), rows, columns
            points += [board.cell(name, *cell) for cell in cells]
            nothing += [len(zone.classes) - 1] * len(cells)
            pieces += [MARKER in zone.classes] * len(cells)
        self.points = np.array(points)  # the board's millimetres
        self._nothing, self._for_pieces = np.array(nothing), np.array(pieces)  # its empty class; not for print
        self._beside = np.linalg.norm(self.points[:, None] - self.points, axis=2) < BESIDE_MM
        self.hidden: Array = np.zeros(len(points), bool)
        self.seen_at: Array = np.full(len(points), -np.inf)
        self.due: float | None = None  # when a changed cell will have been steady for long enough
        self._shown = np.full(len(points), -1)  # the class that each cell last showed
        self._candidate, self._since = self._shown.copy(), np.zeros(len(points))  # what it seems to show instead
        self._plain_since = self._since.copy()  # and since when it has shown that plainly
        self._untouched: Array = self.hidden  # those that seem so with no hand having come near
        self._covered: Array = self.hidden  # those on which something lay at the last read
        self._read: Mapping[str, Zone] = {}
        self.zones: Mapping[str, Zone] = {}

    def _flat(self, zones: Mapping[str, Zone]) -> tuple[Array, Array, Array]:
        """For each cell: whether the reader saw it, its likeliest class, and how likely that is."""
        visible, best, sure = (
            np.ones(len(self.points), bool),
            np.zeros(len(self.points), int),
            np.ones(len(self.points)),
        )
        for name, (own, rows, columns) in self._places.items():
            zone = zones[name]
            if name in self._heaps:
                visible[own] = zone.visible.all()
            else:
                p = zone.p[rows, columns]
                visible[own], best[own], sure[own] = zone.visible[rows, columns], p.argmax(axis=1), p.max(axis=1)
        return visible, best, sure

    def update(
        self,
        zones: Mapping[str, Zone],
        moving: Array,
        in_view: Array,
        time: float,
        settled: bool,
        stirred: Array | None = None,
    ) -> None:
        """Take in what the game's reader made of the board.

        If it has been watched since the last time, `stirred` marks the cells over which something has moved.
        """
        visible, best, sure = self._flat(zones)
        covered = (~visible | moving) & in_view
        covered[self._in_heaps()] = False  # a heap does not say where it is covered
        changed = (best != self._shown) & (self._shown >= 0) & visible & ~moving
        gained = changed & (best != self._nothing) & self._for_pieces
        block = gained & (self._beside @ gained.astype(int) >= BLOCK) & (not settled)
        block = gained & self.around(block)
        self._since[~changed | (best != self._candidate)] = time
        self._plain_since = np.where(sure < BEYOND_DOUBT, time, np.maximum(self._plain_since, self._since))
        block &= time < self._since + BLOCK_SECONDS - 1e-6
        covered |= block
        self._candidate = np.where(changed, best, -1)
        at_edge = (self._beside @ covered.astype(int)) <= MOST_COVERED_BESIDE * self._beside.sum(axis=1)
        plain = at_edge & (sure >= BEYOND_DOUBT)
        doubted = changed & ~(plain & (settled or time >= self._plain_since + STEADY_SECONDS - 1e-6))
        suspect = doubted & self.around(covered)
        suspect |= doubted & self.around(suspect & (sure < BEYOND_DOUBT))
        untouched = changed & (~self.hidden | self._untouched) & (time < self._since + UNTOUCHED_SECONDS - 1e-6)
        # Fingers are too thin to show as movement, so they may have reached two cells beyond it.
        far = stirred is not None and not settled and ~self.around(self.around(stirred | self._covered))
        self._untouched = untouched & far
        self._covered = covered
        waits = [self._since + BLOCK_SECONDS, self._since + UNTOUCHED_SECONDS]
        ends = np.select([block, self._untouched], waits, self._plain_since + STEADY_SECONDS)
        waiting = ends[(suspect & plain) | block | self._untouched]
        suspect |= block | self._untouched
        self.due = float(waiting.min()) if len(waiting) else None
        hidden = self._whole_heaps(~visible | moving | suspect | ~in_view)
        self.seen_at = np.where(hidden & self.hidden, self.seen_at, time)
        self._shown = np.where(hidden, self._shown, best)
        self._publish(zones, hidden)

    def cover(self, moving: Array, time: float) -> None:
        """Something moves over these cells, and the rest are as they were."""
        self.seen_at = np.where(self.hidden, self.seen_at, time)
        self._publish(self._read, self._whole_heaps(self.hidden | moving))

    def around(self, cells: Array) -> Array:
        """These cells and their neighbours."""
        around: Array = self._beside[cells].any(axis=0)
        return around

    def _in_heaps(self) -> Array:
        in_heaps = np.zeros(len(self.points), bool)
        for name in self._heaps:
            in_heaps[self._places[name][0]] = True
        return in_heaps

    def _whole_heaps(self, hidden: Array) -> Array:
        for name in self._heaps:
            hidden[self._places[name][0]] = hidden[self._places[name][0]].any()
        return hidden

    def _publish(self, read: Mapping[str, Zone], hidden: Array) -> None:
        """`zones` stays the same object while it would say the same."""
        same = np.array_equal(hidden, self.hidden) and all(self._agrees(name, zone) for name, zone in read.items())
        self._read, self.hidden = read, hidden
        if not same:
            self.zones = {name: self._zone(name, zone) for name, zone in read.items()}

    def _agrees(self, name: str, zone: Zone) -> bool:
        if (shown := self.zones.get(name)) is None or shown.p.shape != zone.p.shape:
            return shown is not None and not shown.visible.any()
        return np.array_equal(shown.p[shown.visible], zone.p[shown.visible])

    def _zone(self, name: str, zone: Zone) -> Zone:
        own, rows, columns = self._places[name]
        hidden, seen_at = self.hidden[own], self.seen_at[own]
        if not hidden.any():
            return zone
        if name in self._heaps:
            return Zone.hidden_heap(zone.classes, float(seen_at.min()))
        visible, times, p = zone.visible.copy(), np.full(zone.visible.shape, np.inf), zone.p.copy()
        visible[rows, columns], times[rows[hidden], columns[hidden]] = ~hidden, seen_at[hidden]
        if before := self.zones.get(name):
            p[~visible] = before.p[~visible]
        return Zone(zone.classes, p, visible, times)
