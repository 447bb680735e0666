"""Which dates can be believed. A Pi has no clock of its own, so a date must agree with the order of the ids."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime

FIRST_YEAR = 2020  # a clock that says less has never been set


def believable(dates: Sequence[datetime]) -> set[int]:
    """The places of the most dates that are in order. Of two that disagree, the earlier game's is believed."""
    ends: list[float] = []  # patience sorting, from the last game back: the best end for a run of each length
    lengths: dict[int, int] = {}
    for place in reversed(range(len(dates))):
        if dates[place].year >= FIRST_YEAR:
            key = -dates[place].timestamp()
            lengths[place] = length = bisect_right(ends, key)
            ends[length : length + 1] = [key]
    found: set[int] = set()
    for place in sorted(lengths):
        if lengths[place] == len(ends) - 1 - len(found):
            found.add(place)
    return found
