"""One player's stories, weighed with what the rest of the table says: the Viterbi algorithm again, over the scores."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from companion.tally import costs
from companion.tally.boards import Run
from companion.tally.cubes import Count
from companion.tally.floors import Floor
from companion.tally.stories import Edge, Player, Story, by_spaces

TILE = 8  # more than there can be markers

Spread: TypeAlias = Mapping[int, float]  # the cost of each value
Layer: TypeAlias = dict[Count, tuple[float, tuple[Edge, ...]]]  # the cheapest way to or from each count


class Tie(NamedTuple):
    """What all the players' tiles, or markers, or both, should add up to in these rounds.

    Both are added as one number, in which a tile is worth TILE markers.
    """

    first: int
    last: int
    tiles: int | None
    markers: int | None
    unfinished: bool = False  # some of the tiles are still on offer
    floors_known: bool = True

    def on_lines(self, run: Run, round_: int) -> int:
        """The tiles that a player's lines gained. They are all counted in the last round."""
        if self.tiles is None or round_ < self.last:
            return 0
        return run.boards[round_].tiles_before - (run.boards[self.first - 1].tiles_after if self.first else 0)

    def value(self, on_lines: int, floor: Floor) -> int:
        return TILE * (on_lines + floor.tiles) * (self.tiles is not None) + (floor.marker and self.markers is not None)

    def miscount(self, total: int) -> bool:
        return self.tiles is not None and (
            total // TILE >= self.tiles if self.unfinished else total // TILE != self.tiles
        )

    def cost(self, total: int) -> float:
        markers = costs.TWO_MARKERS if total % TILE > 1 else costs.NO_MARKER * (total % TILE < (self.markers or 0))
        return costs.TILE_COUNT * self.miscount(total) + markers


Spreads: TypeAlias = dict[tuple[Tie, int], Spread]  # by tie and round


def from_least(spread: Spread) -> Spread:
    least = min(spread.values())
    return {value: cost - least for value, cost in spread.items()}


class Floors:
    """A round's floors with their costs, for all the runs that have the same floors and gain as many tiles."""

    def __init__(self, player: Player, ways: Mapping[Floor, float], told: list[tuple[Tie, int, Spread]]) -> None:
        self.ways = dict(ways)
        for tie, on_lines, spread in told:
            for floor in ways:
                self.ways[floor] += spread.get(tie.value(on_lines, floor), costs.WIDEST)
        self.cheapest = by_spaces(player.rules.game, self.ways)


class Weighing:
    def __init__(self, player: Player, ties: tuple[Tie, ...], heard: Spreads) -> None:
        self._player, self._heard = player, heard
        self._ties = [[tie for tie in ties if tie.first <= at <= tie.last] for at in range(player.rounds)]
        self._floors: dict[object, Floors] = {}
        self._ahead: dict[Run, tuple[list[Floors], list[Layer]]] = {}
        self.least = math.inf
        for run, cost in player.runs.items():
            if cost <= self.least + player.width:
                floors = [self._floors_of(run, round_) for round_ in range(player.rounds)]
                layers = self._sweep(run, floors, {Count(0, None): (cost, ())}, forwards=True)
                self._ahead[run] = floors, layers
                self.least = min(self.least, *(total for total, _ in layers[-1].values()))

    def _floors_of(self, run: Run, round_: int) -> Floors:
        board, ties = run.boards[round_], self._ties[round_]
        gains = tuple(tie.on_lines(run, round_) for tie in ties)
        if (key := (round_, board.scorable, board.worth.fallen, gains)) not in self._floors:
            told = [(tie, n, self._heard[tie, round_]) for tie, n in zip(ties, gains, strict=True) if self._heard]
            self._floors[key] = Floors(self._player, self._player.floors(round_, board), told)
        return self._floors[key]

    def _sweep(self, run: Run, floors: list[Floors], first: Layer, forwards: bool) -> list[Layer]:
        layers, rounds = [first], list(zip(self._player.lattice(run), floors, strict=True))
        for edges, own in rounds if forwards else rounds[::-1]:
            layer: Layer = {}
            for edge in edges:
                old, new = (edge.start, edge.end) if forwards else (edge.end, edge.start)
                if way := layers[-1].get(old):
                    total = way[0] + edge.cost + own.cheapest[edge.spaces][0]
                    if new not in layer or total < layer[new][0]:
                        layer[new] = total, (*way[1], edge) if forwards else (edge, *way[1])
            layers.append(layer)
        return layers if forwards else layers[::-1]

    def _through(self, limit: float) -> Iterator[tuple[Run, int, Floors, list[tuple[float, Edge, Layer, Layer]]]]:
        """Each round of each run, with what the best story through each edge costs apart from that round's floor."""
        for run, (floors, ahead) in self._ahead.items():
            if min(total for total, _ in ahead[-1].values()) <= limit:
                behind = self._sweep(run, floors, dict.fromkeys(ahead[-1], (0.0, ())), forwards=False)
                for at, edges in enumerate(self._player.lattice(run)):
                    before, after = ahead[at], behind[at + 1]
                    ways = (edge for edge in edges if edge.start in before and edge.end in after)
                    totals = [(before[e.start][0] + e.cost + after[e.end][0], e, before, after) for e in ways]
                    yield run, at, floors[at], totals

    @cached_property
    def spreads(self) -> Spreads:
        """What the player adds to each tie, leaving out what that tie has told them."""
        least: dict[Floors, tuple[Run, int, dict[int, float]]] = {}
        for run, round_, floors, totals in self._through(self.least + costs.WIDEST):
            own = least.setdefault(floors, (run, round_, {}))[2]
            for total, edge, _, _ in totals:
                own[edge.spaces] = min(total, own.get(edge.spaces, total))
        found: dict[tuple[Tie, int], dict[int, float]] = {}
        room = self._player.rules.game.zones["floor"].columns
        for floors, (run, round_, own) in least.items():
            for tie in self._ties[round_]:
                spread, heard = found.setdefault((tie, round_), {}), self._heard.get((tie, round_))
                on_lines = tie.on_lines(run, round_)
                for floor, total in floors.ways.items():
                    value = tie.value(on_lines, floor)
                    total += own.get(min(floor.tiles + floor.marker, room), math.inf)
                    total -= heard.get(value, costs.WIDEST) if heard else 0.0
                    if total < spread.get(value, math.inf):
                        spread[value] = total
        return {key: from_least(spread) for key, spread in found.items()}

    def stories(self, margin: float) -> list[Story]:
        """The cheapest through each floor and each score of each round that comes so close to the best; best first."""
        limit, found = self.least + margin + costs.PER_TILE / 2, {}
        for run, _, floors, totals in self._through(limit):
            done = set[object]()
            whole = ((total + floors.cheapest[e.spaces][0], e, before, after) for total, e, before, after in totals)
            for total, edge, before, after in sorted(whole, key=lambda way: way[0]):
                if total <= limit and not (marks := {edge.spaces, (edge.scores.after,)}) <= done:
                    done |= marks
                    found[run, (*before[edge.start][1], edge, *after[edge.end][1])] = total
        stories = []
        for (run, edges), total in sorted(found.items(), key=lambda item: item[1]):
            chosen = (own.cheapest[edge.spaces][1] for own, edge in zip(self._ahead[run][0], edges, strict=True))
            stories.append(Story(total, run, tuple(chosen), *self._player.scores(run, edges)))
        return stories


@lru_cache(maxsize=256)
def alone(player: Player, ties: tuple[Tie, ...]) -> Weighing:
    """With nothing heard from the others. Rival placings share most of their players."""
    return Weighing(player, ties, {})
