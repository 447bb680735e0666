"""A mismatch: a place that does not look as a position says that it should."""

from enum import Enum, auto
from typing import NamedTuple

from companion.rules import Tiles
from companion.tracker.model.evidence import RowEvidence
from companion.tracker.model.tiles import without


class Area(Enum):
    """The kinds of place, by what a mismatch there can mean."""

    ROW = auto()  # tiles lie exactly as moves put them
    FLOOR = auto()  # missing tiles may be in a hand or the box
    WALL = auto()  # it changes only when a round ends, and its print is often misread
    FACTORY = auto()
    CENTRE = auto()  # it is often miscounted


class Mismatch(NamedTuple):
    area: Area
    player: int | None  # None for a factory or the centre
    zone: str  # of the board
    number: int  # the row; on a wall, the cell; with no player, the source
    extra: Tiles
    missing: Tiles

    @property
    def size(self) -> int:
        return max(len(self.extra), len(self.missing))


Mismatches = dict[Mismatch, float]  # with the cost of each


def row_mismatch(
    area: Area, player: int | None, zone: str, number: int, row: RowEvidence, least: Tiles, most: Tiles | None
) -> Mismatches:
    """Empty if the row seems to hold all of `least` and no more than `most`."""
    if not (cost := row.between(least, most)):
        return {}
    extra = () if most is None else without(row.seen, most)
    return {Mismatch(area, player, zone, number, extra, tuple(sorted(without(least, row.seen)))): cost}


def on_walls(mismatches: Mismatches) -> Mismatches:
    return {mismatch: cost for mismatch, cost in mismatches.items() if mismatch.area is Area.WALL}
