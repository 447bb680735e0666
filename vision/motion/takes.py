"""A check on the motion detector, by where pieces must have come from.

In deep shade a hand can come and go unnoticed in the tiny frame, and leave the reading of a part out of date.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median_low

from vision.parts import Part
from vision.reading import MARKER, Zone

AGAIN_SECONDS = 2.5  # between looks for what does not add up; pieces seldom stay so long in a hand
MOST_LOOKS = 2  # for the pieces of one take, which may have left the table


class TakeCheck:
    def __init__(self) -> None:
        self._counts: dict[Part, tuple[Mapping[str, Zone], int]] = {}
        self._most: dict[str, int] = {}  # the most that each taker's sources have held since it last gained any
        self._dealt, self._dealing = 0, False  # the pieces on the factories, and whether they last grew in number
        self._in_centre: Counter[str] = Counter()
        self._owed: set[str] = set()  # takers whose last gain their sources have not yet been seen to lose
        self._offered = 0  # on the factories and in the centre
        self._looks_left, self._next_look = 0, math.inf  # at the boards, for pieces that have not arrived
        self._next_count = 0.0

    def _count(self, part: Part) -> int:
        zones = part.reading.zones
        if part not in self._counts or self._counts[part][0] is not zones:
            pieces = (zone.p[..., -1] < 0.5 for zone in zones.values() if MARKER in zone.classes and zone.visible.any())
            self._counts[part] = zones, sum(int(each.sum()) for each in pieces)
        return self._counts[part][1]

    def check(self, boards: Sequence[Part], factories: Sequence[Part], centre: Part, time: float) -> None:
        """After any of them was read."""
        on_boards, colours = sum(map(self._gain, boards)), Counter(centre.reading.heap.pieces())
        del colours[MARKER]
        in_centre, self._in_centre = (colours - self._in_centre).total(), colours  # others may have left it meanwhile
        before, self._offered = self._offered, sum(map(self._count, [*factories, centre]))
        if on_boards:
            self._looks_left = 0
        elif self._offered < before:
            self._looks_left, self._next_look = MOST_LOOKS, time + AGAIN_SECONDS
        self._check_take("boards", on_boards, [*factories, centre])
        self._check_take("centre", in_centre, factories)
        self._check_deal(factories)

    def remind(self, boards: Sequence[Part], factories: Sequence[Part], time: float) -> None:
        """At every frame. Doubts the boards while a take has not turned up, and a factory of an unusual count."""
        if self._looks_left and time >= self._next_look:
            self._looks_left, self._next_look = self._looks_left - 1, time + AGAIN_SECONDS
            for board in boards:
                board.doubt()
        if time >= self._next_count:
            self._next_count = time + AGAIN_SECONDS
            counts = {factory: count for factory in factories if (count := self._count(factory))}
            for factory, count in counts.items():
                if count != median_low(counts.values()):
                    factory.doubt()

    def _gain(self, part: Part) -> int:
        """Since it was last counted."""
        before = self._counts[part][1] if part in self._counts else self._count(part)
        return max(0, self._count(part) - before)

    def _check_take(self, taker: str, gained: int, sources: Sequence[Part]) -> None:
        """If the boards or the centre have gained more than their sources have lost, the sources are read again."""
        offered, most = sum(map(self._count, sources)), self._most.get(taker, 0)
        if taker in self._owed and offered < most:  # that loss is spoken for
            self._owed.remove(taker)
            most = offered
        if gained > max(most - offered, 0):
            self._owed.add(taker)
            for source in filter(self._count, sources):
                source.doubt()
        self._most[taker] = offered if gained else max(most, offered)

    def _check_deal(self, factories: Sequence[Part]) -> None:
        """While a deal goes on, and as play begins, a factory that holds less than the others is read again."""
        counts = [self._count(factory) for factory in factories]
        if (dealt := sum(counts)) != self._dealt and (self._dealing or dealt > self._dealt):
            self._dealing = dealt > self._dealt
            for factory, count in zip(factories, counts, strict=True):
                if count < max(counts):
                    factory.doubt()
        self._dealt = dealt
