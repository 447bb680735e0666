"""One player's palace in Sintra: strips, windows and what they score."""

from collections import Counter
from itertools import chain
from typing import NamedTuple

from companion.rules.sintra import kernel
from companion.rules.sintra.kernel import ORNAMENTS, SPACES, STRIPS
from companion.rules.sintra.moves import LEFTOVERS, ORNAMENT, PALACE
from companion.rules.sintra.strips import JOKER, Strip
from companion.rules.state import Cell, Colour, Tiles
from companion.rules.verdicts import Reason, Reasons

BARE: Tiles = ("",) * SPACES


class Palace(NamedTuple):
    pieces: tuple[Tiles, ...] = (BARE,) * STRIPS  # space by space; "" where it is free
    windows: tuple[Tiles, ...] = ((),) * STRIPS  # one piece: the strip is flipped; two: it has gone
    glazier: int = 0
    steps: int = 0  # along the broken-glass track
    lost: int = 0  # points already lost at the track's end

    def remaining(self) -> list[int]:
        return [strip for strip, window in enumerate(self.windows) if len(window) < 2]

    def fewer_than(self, pieces: int) -> int:
        """A bit for each window that has fewer pieces."""
        return sum([1 << strip for strip, window in enumerate(self.windows) if len(window) < pieces])

    def in_reach(self) -> list[int]:
        reach = kernel.within_reach(self.fewer_than(2), self.glazier)
        return [strip for strip in range(STRIPS) if reach >> strip & 1]

    def can_return(self) -> bool:
        return kernel.can_return(self.fewer_than(2), self.glazier)

    def scoring_windows(self, window: int) -> list[int]:
        scoring = kernel.scoring_windows(~self.fewer_than(1), window)
        return [other for other in range(STRIPS) if scoring >> other & 1]

    def face(self, strips: tuple[Strip, ...], strip: int) -> Tiles:
        """The spaces that lie face up. A face that is not known takes anything."""
        glazed = len(self.windows[strip])
        return () if glazed >= 2 else strips[strip][glazed] or (JOKER,) * SPACES

    def free(self, strips: tuple[Strip, ...], strip: int, space: Colour) -> list[int]:
        pieces = self.pieces[strip]
        return [i for i, printed in enumerate(self.face(strips, strip)) if printed == space and not pieces[i]]

    def window_cells(self, *windows: int) -> tuple[Cell, ...]:
        return tuple(("windows", window, frame) for window in windows for frame in range(len(self.windows[window])))

    def leftovers(self) -> Reasons:
        cells = tuple(("strips", s, i) for s, pieces in enumerate(self.pieces) for i in range(SPACES) if pieces[i])
        points = kernel.leftover_points(len(cells))
        return (Reason(LEFTOVERS, points, cells, count=len(cells)),) if points else ()

    def ornaments(self) -> Reasons:
        pairs = ((left, self.window_cells(left, left + 1)) for left in range(0, STRIPS, 2))
        return tuple(
            Reason(ORNAMENT, ORNAMENTS[len(cells)], cells, left, count=len(cells))
            for left, cells in pairs
            if ORNAMENTS[len(cells)]
        )

    def full_windows(self) -> Reasons:
        full = [window for window, pieces in enumerate(self.windows) if len(pieces) == 2]
        if not full:
            return ()
        [(colour, count)] = Counter(chain(*self.windows)).most_common(1)
        cells = self.window_cells(*full)
        return (
            Reason(PALACE, kernel.palace_points(len(full), count), cells, colour=colour, count=count, across=len(full)),
        )
