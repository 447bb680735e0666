"""A part of the table whose pieces lie loose: a factory, or the centre."""

from collections import Counter

import numpy as np

from vision.arrays import Array, Point
from vision.draft.patch import Patch
from vision.geometry.plane import Plane
from vision.layout import Layout
from vision.parts import Part
from vision.reading import MARKER, Zone

OVERHANG_MM = 2.5  # a piece whose middle is this far off a factory's edge still lies on it
SECOND_LOOK_SECONDS = 1.0  # after a change: it was seen with an arm or its shadow still near


class Heap(Part):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self._layout = layout
        self._held: Counter[str] | None = None  # at the last read
        self._tops: Array = np.zeros((0, 2))
        self.saw({"heap": Zone.heap(layout.classes, np.zeros((0, len(layout.classes))))}, 0.0, clear=False)

    def _spots(self) -> dict[tuple[str, int, int], Point]:
        return {("heap", 0, index): (x, y) for index, (x, y) in enumerate(self._tops.tolist())}

    @property
    def colours(self) -> Counter[str]:
        """What it held when it was last read, without the marker."""
        return Counter(piece for piece in self.reading.heap.pieces() if piece != MARKER)

    def _watch(self, table: Plane, shape: Array) -> None:
        self._table = table
        self.patch = Patch.with_context(self._layout, table, shape.min(axis=0), np.ptp(shape, axis=0))
        self.stale = True

    def _holds(self, own: Array, p: Array, time: float, room: int = 0) -> None:
        """`room` is how many more pieces could lie under something that covers a part of it."""
        self._tops = self._table.pixels(self.patch.spots[own], self._layout.piece_height)
        classes, before = self._layout.classes, self.reading.heap
        p = np.vstack([p, np.full((room, len(classes)), 1 / len(classes))])
        same = np.array_equal(p, before.p[0])
        zone = Zone(classes, p[None], np.arange(len(p))[None] < len(p) - room)
        self.saw(self.reading.zones if same else {"heap": zone}, time)
        held, self._held = self._held, self.colours
        if self._held and held not in (None, self._held):
            self.due = time + SECOND_LOOK_SECONDS
