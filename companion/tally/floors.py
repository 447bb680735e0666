"""What lay on one player's floor at the end of a round, going by the sights of that round."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from companion.history.photos import Sight
from companion.history.questions import Ask, Claim
from companion.rules import MARKER, UNSAID, Game, Tiles
from companion.tally import costs
from companion.tally.placing import View
from companion.tally.sights import cost, likeliest, outline

MOST_TILES = 14  # that one player is thought to drop in a round, unless a photo shows more


class Floor(NamedTuple):
    tiles: int  # with any for which it had no space
    marker: bool

    def spaces(self, game: Game) -> int:
        return min(self.tiles + self.marker, game.zones["floor"].columns)


@lru_cache(maxsize=1024)
def _as_seen(game: Game, sight: Sight) -> Mapping[Floor, float]:
    gap = costs.FLOOR_GAP if game.floor_costs else 0.0  # a heap has no spaces
    spaces = sight.floor if game.floor_costs else (*sight.floor, {"": 1.0})
    ways = {(Floor(0, False), False): 0.0}
    for at, space in enumerate(spaces):
        unseen = costs.UNSEEN_TILE * (space is None)
        contents = {(0, False): cost(space, ""), (1, False): cost(space, *game.colours), (0, True): cost(space, MARKER)}
        earlier, ways = ways, {}
        for (floor, after_gap), total in earlier.items():
            for (tiles, marker), extra in contents.items():
                if not (marker and floor.marker):
                    taken = bool(tiles or marker)
                    key = Floor(floor.tiles + tiles, floor.marker or marker), not taken
                    # The marker is often lifted first, and leaves the first space free.
                    extra += (unseen + gap * (after_gap and (at > 1 or not any(key[0][:1])))) * taken
                    ways[key] = min(ways.get(key, total + extra), total + extra)
    found: dict[Floor, float] = {}
    for (floor, _), total in ways.items():
        found[floor] = min(total, found.get(floor, total))
    return {floor: total for floor, total in found.items() if total <= costs.WIDEST}


def _shown_as(game: Game, view: View, floor: Floor, seen: Floor, fallen: int) -> float:
    """What it costs for a floor that came to `floor` to look like `seen` at this view's moment."""
    room, tiling = game.zones["floor"].columns, view.moment.ended and not outline(view.sight).full
    within = seen.tiles <= floor.tiles and seen.marker <= floor.marker
    if not view.moment.ended:  # it may yet grow, and a marker may be the last round's
        return 0.0 if within else costs.MARKER_BESIDE if seen.tiles <= floor.tiles else costs.WIDEST
    if seen == floor or (within and seen.tiles + seen.marker >= room):
        return 0.0
    if tiling and seen.marker == floor.marker and floor.tiles < seen.tiles <= floor.tiles + fallen:
        return 0.0
    if not within:
        return costs.WIDEST
    ways = [costs.PART_CLEARED if tiling else costs.WIDEST]
    if seen.tiles == floor.tiles:
        ways.append(costs.MARKER_GONE if tiling else costs.MARKER_BESIDE)
    if not seen.tiles:
        ways.append(0.0 if tiling else costs.CLEARED_EARLY)
    return min(ways)


def _allowed(game: Game, floor: Floor, claims: Sequence[Claim]) -> bool:
    """A claim about the whole floor takes the place of all earlier ones."""
    for claim in reversed(claims):
        if claim.about is Ask.MARKER and floor.marker != bool(claim.number):
            return False
        if claim.about is Ask.FLOOR and claim.number is not None:
            return floor.spaces(game) == claim.number
        if claim.about is Ask.FLOOR:
            full = len(claim.tiles) == game.zones["floor"].columns
            return floor.spaces(game) == len(claim.tiles) and (full or floor.marker == (MARKER in claim.tiles))
    return True


@lru_cache(maxsize=1024)
def floors(game: Game, views: tuple[View, ...], claims: tuple[Claim, ...], fallen: int) -> Mapping[Floor, float]:
    """Each floor that it may have been, with its cost. `fallen` tiles had no wall cell, and may have joined it."""
    room, found = game.zones["floor"].columns, {}
    seen = [(view, _as_seen(game, view.sight)) for view in views]
    counts = [floor.tiles for _, ways in seen for floor in ways] + [c.number or len(c.tiles) for c in claims]
    every = [Floor(tiles, marker) for tiles in range(max(MOST_TILES, *counts, 0) + 1) for marker in (False, True)]
    for floor in [floor for floor in every if _allowed(game, floor, claims)] or every:
        total = costs.UNSEEN_TILE * floor.tiles + costs.OVERFLOW * (floor.tiles + floor.marker > room)
        for view, ways in seen:
            least = min(extra + _shown_as(game, view, floor, each, fallen) for each, extra in ways.items())
            # The photo that was sent last may be the earlier one, if its floor is the shorter.
            latest = view is views[-1] and all(outline(v.sight).on_floor <= outline(view.sight).on_floor for v in views)
            total += least if latest else min(least, costs.RETAKEN)
        found[floor] = total
    least = min(found.values())
    return {floor: total - least for floor, total in found.items() if total - least < costs.WIDEST - 1}


def floor_tiles(game: Game, floor: Floor, views: Sequence[View], claims: Sequence[Claim]) -> Tiles:
    """In the colours that a photo shows or a person gave, where either does."""
    told = [claim.tiles for claim in claims if claim.about is Ask.FLOOR]
    for tiles in (*told[::-1], *(tuple(filter(None, map(likeliest, view.sight.floor))) for view in views[::-1])):
        if len(tiles) == floor.spaces(game) and (MARKER in tiles) == floor.marker:
            return tiles
    return ((MARKER,) * floor.marker + (UNSAID,) * floor.tiles)[: floor.spaces(game)]
