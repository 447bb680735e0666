"""A check on the motion detector: pieces that arrive on a board have left a factory or the centre.

In deep shade a hand can come and go unnoticed in the tiny frame, and leave the reading of a factory out of date.
"""

from collections.abc import Mapping, Sequence

from vision.parts import Part
from vision.reading import MARKER, Zone


class TakeCheck:
    def __init__(self) -> None:
        self._counts: dict[Part, tuple[Mapping[str, Zone], int]] = {}
        self._offered = 0  # the most pieces that the heaps have held since a board last gained any

    def _count(self, part: Part) -> int:
        zones = part.reading.zones
        if part not in self._counts or self._counts[part][0] is not zones:
            pieces = (zone.p[..., -1] < 0.5 for zone in zones.values() if MARKER in zone.classes and zone.visible.any())
            self._counts[part] = zones, sum(int(each.sum()) for each in pieces)
        return self._counts[part][1]

    def check(self, boards: Sequence[Part], heaps: Sequence[Part]) -> None:
        """After any of them was read. If a board has gained what no heap has lost, the heaps are read again."""
        before = {board: self._counts[board][1] for board in boards if board in self._counts}
        gained = [self._count(board) > before.get(board, self._count(board)) for board in boards]
        offered = sum(map(self._count, heaps))
        if any(gained) and offered >= self._offered and all(heap.reading.clear for heap in heaps):
            for heap in filter(self._count, heaps):
                heap.doubt()
        self._offered = offered if any(gained) else max(self._offered, offered)
