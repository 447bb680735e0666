"""Where the players' cards lie round the factories, so that the smallest tile on the screen is as large as can be."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ui.model import Point
from ui.theme import GAP

# The width and the height that each style of card keeps for itself, and the least in which it can be read.
STYLES = {"tall": (14, 152, 200, 200), "wide": (124, 14, 250, 140), "slim": (14, 66, 185, 90)}
TALL_BONUS = 1.12  # its large score is worth slightly smaller tiles
AROUND_BONUS = 1.15  # and so is sitting round the factories, unless moves are entered on them
SHOWN, TOUCHED = 1.2, 0.3  # the factories' tiles count as this share of their size, against the boards'

Lanes = tuple[tuple[int, ...], ...]


class Arrangement(NamedTuple):
    in_rows: bool  # or else in columns
    lanes: Lanes  # the cards in each row or column. The one with none holds the factories
    style: str
    offer: int  # the thickness of that lane


def _ways(count: int, with_offer: bool, corner: int) -> Iterator[tuple[bool, Lanes]]:
    """Those with the factories in the middle come first, and are clockwise."""
    everyone, half = tuple(range(count)), (count + 1) // 2
    turned, middle = (everyone * 2)[corner : corner + count], ((),) * with_offer
    first, rest = turned[:half], turned[half:]
    yield True, (rest, *middle, first[::-1]) if with_offer else (first, rest)
    yield False, (first[::-1] if with_offer else first, *middle, rest)
    for in_rows in (True, False):
        yield in_rows, (*middle, everyone)
    yield True, (*((at,) for at in first), *middle, *((at,) for at in rest))


@lru_cache(maxsize=16)
def arrangement(
    count: int, corner: int, touched: bool, room: Point, board: Point | None, offer: Point | None
) -> Arrangement:
    """The room is in units; a board and the factories, if they are shown, in cells."""
    (width, height), weight = room, TOUCHED if touched else SHOWN

    def merit(way: Arrangement) -> tuple[bool, float]:
        along, across = (width, height) if way.in_rows else (height, width)
        lane = (across - way.offer - GAP * (len(way.lanes) - 1)) / sum(map(bool, way.lanes))
        card = ((along + GAP) / max(map(len, way.lanes)) - GAP, lane)[:: 1 if way.in_rows else -1]
        *kept, least_width, least_height = STYLES[way.style if board else "slim"]
        cell = min((room - own) / cells for room, own, cells in zip(card, kept, board or (1, 1), strict=True))
        cell *= TALL_BONUS if way.style == "tall" else 1
        if offer:
            lane_size = (along, way.offer)[:: 1 if way.in_rows else -1]
            tile = weight * min(side / cells for side, cells in zip(lane_size, offer, strict=True))
            cell = (min(cell, tile) + 0.01 * cell) * (AROUND_BONUS if way.lanes[0] and not touched else 1)
        return card[0] >= least_width and card[1] >= least_height, cell

    ways = (
        Arrangement(in_rows, lanes, style, thickness)
        for in_rows, lanes in _ways(count, bool(offer), corner)
        for style in STYLES
        for thickness in (range(130, 400, 20) if offer else (0,))
    )
    return max(ways, key=merit)
