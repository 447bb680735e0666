"""A check on the motion detector, by where pieces must have come from.

In deep shade a hand can come and go unnoticed in the tiny frame, and leave the reading of a factory out of date.
"""

from collections.abc import Mapping, Sequence

from vision.parts import Part
from vision.reading import MARKER, Zone


class TakeCheck:
    def __init__(self) -> None:
        self._counts: dict[Part, tuple[Mapping[str, Zone], int]] = {}
        self._offered = 0  # the most pieces that the heaps have held since a board last gained any
        self._dealt, self._dealing = 0, False  # the pieces on the factories, and whether they last grew in number

    def _count(self, part: Part) -> int:
        zones = part.reading.zones
        if part not in self._counts or self._counts[part][0] is not zones:
            pieces = (zone.p[..., -1] < 0.5 for zone in zones.values() if MARKER in zone.classes and zone.visible.any())
            self._counts[part] = zones, sum(int(each.sum()) for each in pieces)
        return self._counts[part][1]

    def check(self, boards: Sequence[Part], factories: Sequence[Part], centre: Part) -> None:
        """After any of them was read."""
        self._check_take(boards, [*factories, centre])
        self._check_deal(factories)

    def _check_take(self, boards: Sequence[Part], heaps: Sequence[Part]) -> None:
        """If a board has gained what no heap has lost, the heaps are read again."""
        before = {board: self._counts[board][1] for board in boards if board in self._counts}
        gained = [self._count(board) > before.get(board, self._count(board)) for board in boards]
        offered = sum(map(self._count, heaps))
        if any(gained) and offered >= self._offered and all(heap.reading.clear for heap in heaps):
            for heap in filter(self._count, heaps):
                heap.doubt()
        self._offered = offered if any(gained) else max(self._offered, offered)

    def _check_deal(self, factories: Sequence[Part]) -> None:
        """While a deal goes on, and as play begins, a factory that holds less than the others is read again."""
        counts = [self._count(factory) for factory in factories]
        if (dealt := sum(counts)) != self._dealt and (self._dealing or dealt > self._dealt):
            self._dealing = dealt > self._dealt
            for factory, count in zip(factories, counts, strict=True):
                if count < max(counts):
                    factory.doubt()
        self._dealt = dealt
