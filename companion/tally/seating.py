"""Whose board each is, and in which round: a beam search over the photos in the order taken.

A board is known by its past: its full lines have been tiled since, and its other lines have only grown.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache, reduce
from itertools import permutations
from typing import NamedTuple, TypeAlias

from companion.rules import PLAYERS, Cells, total
from companion.rules.lines import colour_of
from companion.tally import costs
from companion.tally.floors import floors_of
from companion.tally.photos import FLOOR_ROW, Photo, Sight, Spot, cost, laid, size_of
from companion.tally.rows import Ruleset, following, likeliest

BEAM, BEAM_WIDTH = 12, 30.0  # seatings that are kept, and the most that one may cost more than the best
MOST_PLAYERS = PLAYERS[-1]

Slot: TypeAlias = tuple[Spot, ...]  # the sights of one player's board in one round, oldest first


class Seating(NamedTuple):
    cost: float = 0.0
    rounds: tuple[tuple[Slot, ...], ...] = ()  # each has a slot for the most players that there can be
    players: int = 0

    @property
    def owners(self) -> Mapping[Spot, int]:
        return {spot: player for slots in self.rounds for player, slot in enumerate(slots) for spot in slot}


def sight_in(photos: Mapping[int, Photo], slot: Slot) -> Sight | None:
    return _merged(tuple(photos[number].boards[board] for number, board in slot)) if slot else None


@lru_cache(maxsize=512)
def _merged(sights: tuple[Sight, ...]) -> Sight:
    return reduce(Sight.retaken, sights)


@lru_cache(maxsize=512)
def alone(rules: Ruleset, sight: Sight) -> Cells:
    """What a board holds, going by this sight only."""
    cells = laid(FLOOR_ROW, next(iter(floors_of(rules.game, sight))))
    for row in range(size_of(rules.game)):
        state, _ = likeliest(rules, sight, row)
        cells |= laid(("wall", row), state.wall) | laid(("lines", row), state.line)
    return cells


def surplus(rules: Ruleset, earlier: Sight, later: Sight) -> int:
    """How many more tiles the later wall has than one round can have given it."""
    size, cells = size_of(rules.game), alone(rules, earlier)
    gained = 0
    for row in range(size):
        line = [earlier.chances(("lines", row, column)) for column in range(row + 1)]
        may_be_full = all(cost(cell, *rules.game.colours) < costs.BREACH for cell in line)
        new = sum(
            cell[1] == row and cell not in cells and earlier.chances(cell) is not None for cell in later.wall(size)
        )
        gained += max(new - may_be_full, 0)
    return gained


@lru_cache(maxsize=2048)
def _a_round_later(rules: Ruleset, earlier: Sight, later: Sight) -> float:
    size, cells = size_of(rules.game), alone(rules, earlier)
    missed = costs.MISSED_ROUND + sum(cost(later.chances(cell), tile) for cell, tile in earlier.wall(size).items())
    for row in range(size):
        if len(line := likeliest(rules, earlier, row)[0].line) > row:
            missed += min(cost(later.chances(("wall", row, column)), colour_of(line)) for column in range(size))
    regular = 0.0
    if earlier.cube is not None and later.cube not in (None, earlier.cube):
        points = total(rules.game.appraise(cells, rules.options).round)
        regular += costs.CUBE * (later.cube != max(earlier.cube + points, 0))
    for row in range(size):
        if (regular := regular + following(rules, earlier, later, row)) > missed:
            return missed
    return regular


@lru_cache(maxsize=2048)
def _again(rules: Ruleset, earlier: Sight, later: Sight) -> float:
    size = size_of(rules.game)
    floors = [
        {len(floor): extra for floor, extra in reversed(list(floors_of(rules.game, s).items()))}
        for s in (earlier, later)
    ]
    rows = [min((extra + floors[1][n] for n, extra in floors[0].items() if n in floors[1]), default=costs.RETAKEN_ROW)]
    for row in range(size):
        for zone, columns in (("lines", row + 1), ("wall", size)):
            pairs = [(earlier.chances((zone, row, c)), later.chances((zone, row, c))) for c in range(columns)]
            rows.append(sum(min(cost(a, tile) + cost(b, tile) for tile in {*a, *b}) for a, b in pairs if a and b))
    return costs.RETAKE + sum(min(extra, costs.RETAKEN_ROW) for extra in rows)


@lru_cache(maxsize=512)
def _wall_tiles(rules: Ruleset, sight: Sight) -> float:
    """The cost of its wall being empty."""
    return sum(cost(sight.chances(cell), "") for cell in sight.wall(size_of(rules.game)))


class SeatingSearch:
    def __init__(self, rules: Ruleset, photos: Mapping[int, Photo], players: int | None) -> None:
        self._rules, self._photos, self._players = rules, photos, players

    def ranked(self) -> list[Seating]:
        """Cheapest first."""
        beam = [Seating()]
        for number, photo in self._photos.items():
            if not any(alone(self._rules, sight) or sight.rows for sight in photo.boards) and not beam[0].rounds:
                continue  # the game has not begun
            grown = sorted(longer for seating in beam for longer in self._with(seating, number))
            beam = [seating for seating in grown[:BEAM] if seating.cost <= grown[0].cost + BEAM_WIDTH]
        return sorted(self._closed(seating) for seating in beam)

    def _closed(self, seating: Seating) -> Seating:
        players = self._players or seating.players
        waiting = bool(seating.rounds) and not all(seating.rounds[-1][:players])
        return Seating(
            seating.cost + costs.WAITING * waiting, tuple(slots[:players] for slots in seating.rounds), players
        )

    def _with(self, seating: Seating, number: int) -> Iterator[Seating]:
        photo, rounds = self._photos[number], seating.rounds
        starts = [seating] if rounds and not photo.opens_round else []
        missing = sum(not slot for slot in rounds[-1][: self._players or seating.players]) if rounds else 0
        extra = costs.MISSING * missing + costs.ALONE * (len(rounds) == seating.players == 1 and not self._players)
        starts.append(Seating(seating.cost + extra, (*rounds, ((),) * MOST_PLAYERS), seating.players))
        for start in starts:
            each = [
                [self._cost(start, player, sight) for player in range(self._players or MOST_PLAYERS)]
                for sight in photo.boards
            ]
            for owners in self._ways(start, photo):
                slots = list(start.rounds[-1])
                for board, player in enumerate(owners):
                    slots[player] += ((number, board),)
                extra = sum(each[board][player] for board, player in enumerate(owners))
                extra += costs.OUT_OF_ORDER * self._out_of_order(start, owners)
                players = max(start.players, max(owners) + 1)
                yield Seating(start.cost + extra, (*start.rounds[:-1], tuple(slots)), players)

    def _ways(self, seating: Seating, photo: Photo) -> list[tuple[int, ...]]:
        """The boards' owners. New players are numbered as they come, unless somebody has said whose a board is."""
        most, told = self._players or MOST_PLAYERS, [sight.player for sight in photo.boards]
        seen = {player for player in range(most) if any(slots[player] for slots in seating.rounds)}
        unseen = [player for player in range(most) if player not in seen and player not in told]
        ways = []
        for owners in permutations(range(most), len(told)):
            new = [player for player in owners if player in unseen]
            if new == unseen[: len(new)] and all(said in (None, own) for said, own in zip(told, owners, strict=True)):
                ways.append(owners)
        return ways or [tuple(range(len(told)))]

    def _out_of_order(self, seating: Seating, owners: tuple[int, ...]) -> bool:
        numbered_clockwise = len({slot[0][0] for slot in seating.rounds[0] if slot}) == 1
        return numbered_clockwise and sum(a > b for a, b in zip(owners, owners[1:] + owners[:1], strict=True)) > 1

    def _cost(self, seating: Seating, player: int, sight: Sight) -> float:
        sights = [sight_in(self._photos, slots[player]) for slots in seating.rounds]
        if sights[-1]:
            return _again(self._rules, sights[-1], sight)
        beside = (other for slot in seating.rounds[-1] if (other := sight_in(self._photos, slot)))
        twin = costs.TWIN * any(_again(self._rules, other, sight) < costs.RETAKE + costs.MARGIN for other in beside)
        if earlier := next(filter(None, reversed(sights)), None):
            return twin + _a_round_later(self._rules, earlier, sight)
        others = [other for slot in seating.rounds[0] if (other := sight_in(self._photos, slot))]
        tiles = _wall_tiles(self._rules, sight)
        if len(sights) > 1 or not others or any(_wall_tiles(self._rules, other) for other in others):
            tiles = min(tiles, costs.JOINED_LATE)
        return twin + tiles + costs.NEW_PLAYER + costs.MISSING * (len(sights) - 1) * (not self._players)
