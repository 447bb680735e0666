"""Where the players' cards lie round the factories, so that the smallest tile on the screen is as large as can be."""

from collections.abc import Iterator
from typing import NamedTuple

from ui.model import Scores
from ui.painter import extent
from ui.theme import GAP

# The width and the height that each style of card keeps for itself, and the least in which it can be read.
STYLES = {"tall": (14, 152, 200, 200), "wide": (124, 14, 250, 140), "slim": (14, 66, 185, 90)}
TALL_BONUS = 1.12  # its large score is worth slightly smaller tiles
SHOWN, TOUCHED = 1.3, 0.3  # the factories' tiles count as this share of their size, against the boards'

Lanes = tuple[tuple[int, ...], ...]


class Arrangement(NamedTuple):
    in_rows: bool  # or else in columns
    lanes: Lanes  # the cards in each row or column. The one with none holds the factories
    style: str
    offer: int  # the thickness of that lane


def _ways(count: int, with_offer: bool) -> Iterator[tuple[bool, Lanes]]:
    """Those with the factories in the middle come first, and are clockwise."""
    everyone, half = tuple(range(count)), (count + 1) // 2
    first, rest, middle = everyone[:half], everyone[half:], ((),) * with_offer
    yield True, (first, *middle, rest[::-1] if with_offer else rest)
    yield False, (first[::-1] if with_offer else first, *middle, rest)
    for in_rows in (True, False):
        yield in_rows, (*middle, everyone)
    yield True, (*((at,) for at in first), *middle, *((at,) for at in rest))


def arrangement(scores: Scores, width: float, height: float) -> Arrangement:
    """Sizes are in units."""
    board = extent(drawing) if (drawing := scores.cards[0].drawing) else (1.0, 1.0)
    offer = extent(scores.offer) if scores.offer else None
    weight = TOUCHED if scores.offer and any(cell.id for cell in scores.offer.cells) else SHOWN

    def merit(way: Arrangement) -> tuple[bool, float]:
        along, across = (width, height) if way.in_rows else (height, width)
        lane = (across - way.offer - GAP * (len(way.lanes) - 1)) / sum(map(bool, way.lanes))
        card = ((along + GAP) / max(map(len, way.lanes)) - GAP, lane)[:: 1 if way.in_rows else -1]
        *kept, least_width, least_height = STYLES[way.style if drawing else "slim"]
        cell = min((room - own) / cells for room, own, cells in zip(card, kept, board, strict=True))
        cell *= TALL_BONUS if way.style == "tall" else 1
        if offer:
            room = (along, way.offer)[:: 1 if way.in_rows else -1]
            tile = weight * min(side / cells for side, cells in zip(room, offer, strict=True))
            cell = min(cell, tile) + 0.01 * cell
        return card[0] >= least_width and card[1] >= least_height, cell

    ways = (
        Arrangement(in_rows, lanes, style, thickness)
        for in_rows, lanes in _ways(len(scores.cards), bool(offer))
        for style in STYLES
        for thickness in (range(130, 400, 20) if offer else (0,))
    )
    return max(ways, key=merit)
