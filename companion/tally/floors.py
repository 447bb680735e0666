"""What lies on the floors at the end of a round. Only the one marker ties them together."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import TypeAlias

from companion.rules import MARKER, Game, Tiles
from companion.tally import costs
from companion.tally.photos import FLOOR_ROW, Sight, cost

Floors: TypeAlias = tuple[Tiles, ...]  # one for each player

UNSEEN_TILE = 0.3  # the cost of a tile on a hidden space
MOST_FLOORS = 9  # for one board


@lru_cache(maxsize=512)
def floors_of(game: Game, sight: Sight) -> Mapping[Tiles, float]:
    """The likeliest floor of each length, with the marker and without, cheapest first."""
    if (told := sight.rows.get(FLOOR_ROW)) is not None:
        return {told: 0.0}
    gap = costs.FLOOR_GAP if game.floor_costs else 0.0  # a heap has no spaces
    ways: dict[tuple[int, bool, bool], tuple[float, Tiles]] = {(0, False, False): (0.0, ())}
    for space in sight.floor:
        colour = min(game.colours, key=lambda colour: -(space or {}).get(colour, 0.0))
        unseen = UNSEEN_TILE * (space is None)
        contents = {
            "": cost(space, ""),
            colour: cost(space, *game.colours) + unseen,
            MARKER: cost(space, MARKER) + unseen,
        }
        earlier, ways = ways, {}
        for (_, marked, after_gap), (total, tiles) in earlier.items():
            for tile, extra in contents.items():
                if not (marked and tile == MARKER):
                    grown = (*tiles, tile) if tile else tiles
                    key, way = (
                        (len(grown), MARKER in grown, not tile),
                        (total + extra + gap * (after_gap and bool(tile)), grown),
                    )
                    ways[key] = min(ways.get(key, way), way)
    best = {(count, marked): way for (count, marked, _), way in sorted(ways.items(), key=lambda item: -item[1][0])}
    ranked = sorted(best.values())
    return {tiles: total - ranked[0][0] for total, tiles in ranked}


def _with_marker_or_not(game: Game, sight: Sight, complete: bool) -> list[tuple[Tiles, float]]:
    floors = dict(floors_of(game, sight))
    room = game.zones["floor"].columns
    if sight.marker or (complete and sight.marker is None and FLOOR_ROW not in sight.rows):
        for tiles, total in list(floors.items()):
            if MARKER not in tiles and len(tiles) < room:
                beside = total + costs.MARKER_BESIDE * (not sight.marker)
                floors[(*tiles, MARKER)] = min(beside, floors.get((*tiles, MARKER), beside))
    told = {
        tiles: total for tiles, total in floors.items() if sight.marker in (None, MARKER in tiles) or len(tiles) >= room
    }
    ranked = sorted((told or floors).items(), key=lambda item: item[1])[:MOST_FLOORS]
    return [(tiles, total) for tiles, total in ranked if total <= ranked[0][1] + costs.TWO_MARKERS]


@lru_cache(maxsize=64)
def floors_together(game: Game, sights: Sequence[Sight | None]) -> Mapping[Floors, float]:
    """The cheapest floors, and those that a cube could make a rival to them, with what each costs more."""
    complete = len(sights) > 1 and all(sights)
    room, found = game.zones["floor"].columns, {}
    for choice in product(*(_with_marker_or_not(game, sight, complete) if sight else [((), 0.0)] for sight in sights)):
        floors = tuple(tiles for tiles, _ in choice)
        markers = sum(MARKER in tiles for tiles in floors)
        lost = complete and not markers and all(len(tiles) < room for tiles in floors)
        found[floors] = sum(total for _, total in choice) + costs.NO_MARKER * lost + costs.TWO_MARKERS * (markers > 1)
    ranked = sorted(found.items(), key=lambda item: item[1])
    least = ranked[0][1]
    return {floors: total - least for floors, total in ranked if total - least <= costs.MARGIN + costs.CUBE}
