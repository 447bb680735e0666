"""One player's whole game: a reading of the rows, a floor for each round, and the scores that they come to."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from companion.history.photos import Spot
from companion.history.questions import Ask, Claim, Counting
from companion.rules import Game
from companion.rules.score_track import square_of
from companion.tally import costs
from companion.tally.boards import RoundBoard, Run
from companion.tally.cubes import Count, Cube, RoundPoints, with_cube
from companion.tally.floors import Floor, floors
from companion.tally.paths import Stop, paths
from companion.tally.placing import View
from companion.tally.sights import Moment, Ruleset, outline, wall_cost

MOST_RUNS = 12  # readings that differ in several rows at once
MOST_COUNTS = 24  # scores that are carried into the next round
NOTHING = Floor(0, False)


class Story(NamedTuple):
    cost: float
    run: Run
    floors: tuple[Floor, ...]
    scores: tuple[int | None, ...]  # after each round
    given: tuple[int | None, ...]  # before each round, where that is known

    @property
    def spaces(self) -> list[int]:
        """That each floor took up."""
        game, boards = self.run.rules.game, self.run.boards
        return [floor.spaces(game) * board.scorable for floor, board in zip(self.floors, boards, strict=True)]

    @property
    def walls(self) -> Mapping[frozenset[object], int | None]:
        """Each score, by the wall that it was reached with: the rounds' numbers may be in doubt when this is not."""
        return {board.wall_after: score for board, score in zip(self.run.boards, self.scores, strict=True)}

    @property
    def outcome(self) -> object:
        """Two stories that agree on this need no question."""
        return (
            self.scores[-1],
            self.run.boards[-1].wall_after,
            [(fault.code, fault.line) for _, fault in self.run.violations],
        )


class Edge(NamedTuple):
    """One way through a round."""

    start: Count
    spaces: int
    scores: Count  # the round's own scores
    end: Count  # as the next round starts
    cost: float


@dataclass(frozen=True)
class Player:
    """All that is known of one player."""

    rules: Ruleset
    views: tuple[View, ...]
    claims: tuple[tuple[int, Claim], ...] = ()  # each after its round
    adjustments: tuple[tuple[int, int], ...] = ()  # the round before which points were given, and how many
    dealt: frozenset[int] = frozenset()  # the photos that show the next round dealt
    last: int | None = None  # the round with which the game ends
    resigned: int | None = None  # the first round in which they took nothing
    width: float = costs.WIDEST  # explanations that cost more than the best by this are not tried

    @property
    def rounds(self) -> int:
        return self.views[-1].moment.round + 1

    def views_of(self, round_: int) -> tuple[View, ...]:
        own = (view for view in self.views if view.moment.round == round_)
        return tuple(sorted(own, key=lambda view: (view.moment, view.spot)))

    def claims_of(self, round_: int, *kinds: Ask) -> tuple[Claim, ...]:
        return tuple(claim for own, claim in self.claims if own == round_ and claim.about in kinds)

    def adjustment(self, round_: int) -> int:
        return sum(points for own, points in self.adjustments if own == round_)

    def said_score(self, round_: int) -> int | None:
        """Before this round."""
        return next((claim.number for claim in reversed(self.claims_of(round_, Ask.SCORE))), None)

    # Rows

    def _stops(self, row: int, part_tiled: Container[int] = ()) -> Iterator[Stop]:
        for round_ in range(self.rounds):
            yield from (Stop(v.moment, (v.sight,)) for v in self.views if v.moment == (round_, False))
            sights = tuple(view.sight for view in self.views_of(round_) if view.moment.ended)
            said = {c.about: c for c in self.claims_of(round_, Ask.WALL, Ask.LINE, Ask.COLUMN) if c.row == row}
            if sights or said:
                wall, line, column = (said.get(kind) for kind in (Ask.WALL, Ask.LINE, Ask.COLUMN))
                told = wall.tiles if wall else None, line.tiles if line else None, column.number if column else None
                yield Stop(Moment(round_, True), sights, costs.PART_TILED * (round_ not in part_tiled), *told)

    @cached_property
    def _part_tiled(self) -> frozenset[Spot]:
        """The sights with a full line, and with more on the wall than it had when their round ended."""
        rows = [dict(next(iter(paths(self.rules, row, tuple(self._stops(row)))))) for row in range(self.rules.size)]
        return frozenset(
            view.spot
            for view in self.views
            if view.moment.ended and outline(view.sight).full
            for row, path in enumerate(rows)
            if wall_cost(view.sight, row, path[view.moment].after or path[view.moment].wall) + costs.MARGIN
            < wall_cost(view.sight, row, path[view.moment].wall)
        )

    @cached_property
    def runs(self) -> Mapping[Run, float]:
        """The cheapest, each that differs from it in one row, and the cheapest that differ in several."""
        part = {view.moment.round for view in self.views if view.spot in self._part_tiled}
        rows = [list(paths(self.rules, row, tuple(self._stops(row, part))).items()) for row in range(self.rules.size)]
        best = tuple(ways[0][0] for ways in rows)
        singles = [(total - ways[0][1], row, path) for row, ways in enumerate(rows) for path, total in ways[1:]]
        singles = [single for single in singles if single[0] <= self.width]
        ended = {view.moment.round for view in self.views if view.moment.ended}
        untiled = (v for v in self.views if v.moment.ended and outline(v.sight).full and v.spot not in self._part_tiled)
        told = {at for at in ended if len({claim.row for claim in self.claims_of(at, Ask.WALL)}) == self.rules.size}
        tiled = frozenset(ended - told - {view.moment.round for view in untiled})
        base = Run(self.rules, best, tiled)
        found, known = {base: 0.0}, {(base.boards, base.violations)}
        several: list[tuple[float, Run]] = []
        for extra, row, path in sorted(singles, key=lambda single: single[0]):
            run = Run(self.rules, (*best[:row], path, *best[row + 1 :]), tiled)
            if (key := (run.boards, run.violations)) not in known:
                known.add(key)
                found[run] = extra
                more = (
                    (total + extra, Run(self.rules, (*old.paths[:row], path, *old.paths[row + 1 :]), tiled))
                    for total, old in several
                    if old.paths[row] == best[row] and total + extra <= min(self.width, costs.DOUBTFUL)
                )
                several = sorted((*several, (extra, run), *more), key=lambda way: way[0])[:MOST_RUNS]
        return found | {run: total for total, run in several}

    # Floors and cubes

    @cached_property
    def _floors(self) -> dict[tuple[int, int], Mapping[Floor, float]]:
        return {}

    def floors(self, round_: int, board: RoundBoard) -> Mapping[Floor, float]:
        if (key := (round_, board.worth.fallen)) not in self._floors:
            views, claims = self.views_of(round_), self.claims_of(round_, Ask.FLOOR, Ask.MARKER)
            every = floors(self.rules.game, views, claims, board.worth.fallen)
            ways = {floor: total for floor, total in every.items() if total <= self.width}
            if self.resigned is not None and round_ >= self.resigned and not claims:
                ways = {NOTHING: 0.0}
            elif round_ == self.rounds - 1 and not self.views[-1].moment.ended:  # it is scored as it stands
                ways = {min(ways, key=ways.__getitem__): 0.0}
            self._floors[key] = ways
        return self._floors[key] if board.scorable else {NOTHING: 0.0, Floor(0, True): 0.0}

    @cached_property
    def cubes(self) -> tuple[tuple[Cube, ...], ...]:
        """For each round. A cube that never leaves 0 is not in use."""
        found: list[tuple[Cube, ...]] = []
        in_use, earlier = any(view.sight.cube for view in self.views), 0
        for round_ in range(self.rounds):
            cubes = []
            for view in self.views_of(round_):
                if in_use and (square := view.sight.cube) is not None:
                    (*_, on_floor, full, _), dealt = outline(view.sight), view.spot[0] in self.dealt
                    tiled = view.moment.ended and (not full or (None if view.spot in self._part_tiled else False))
                    said = (c.number for c in reversed(self.claims_of(round_, Ask.BONUSES)) if c.spot == view.spot)
                    meaning = next((Counting(number or 0) for number in said), None)
                    cubes.append(Cube(square, tiled, dealt, square == earlier and round_ > 0, on_floor, meaning))
            found.append(tuple(dict.fromkeys(cubes)))
            earlier = cubes[-1].square if cubes else earlier
        return tuple(found)

    def points(self, round_: int, board: RoundBoard, spaces: int) -> RoundPoints:
        game, worth = self.rules.game, board.worth
        floor = game.floor_cost(min(spaces + worth.fallen, game.zones["floor"].columns))
        bonus, wall = worth.bonus if round_ == self.last else None, worth.points if board.scorable else None
        return RoundPoints(wall, spaces, floor, bonus, board.most_points + sum(abs(own) for _, own in self.adjustments))

    def _after(self, before: int | None, points: RoundPoints) -> int | None:
        if before is None or points.wall is None:
            return None
        score = before + points.wall - points.floor
        return max(score, 0) if self.rules.game.floor_costs else score

    def _starts(self, round_: int, start: Count) -> list[Count]:
        """Players may or may not move the cube when they change a score."""
        before, _, out_by = start
        said, adjustment = self.said_score(round_), self.adjustment(round_)
        score = said if said is not None else None if before is None else before + adjustment
        shift = 0 if before is None or score is None else score - before
        return [Count(score, None, out) for out in dict.fromkeys((out_by, out_by - shift))]

    @cached_property
    def _edges(self) -> Callable[[int, Count, RoundPoints], list[Edge]]:
        """Runs that differ in one round share the others."""
        return cache(lambda *way: list(self._ways_through(*way)))

    def _ways_through(self, round_: int, start: Count, points: RoundPoints) -> Iterator[Edge]:
        ways = {count._replace(after=self._after(count.before, points)): 0.0 for count in self._starts(round_, start)}
        for cube in self.cubes[round_]:
            earlier, ways = ways, {}
            for old, total in earlier.items():
                for new, extra, _ in with_cube(old, cube, points):
                    ways[new] = min(total + extra, ways.get(new, total + extra))
        least, heeded = min(ways.values()), any(self.cubes[round_ + 1 :])
        for count, total in ways.items():
            if total <= least + self.width:
                end = Count(count.after, None, count.out_by) if heeded else Count(None, None)
                yield Edge(start, points.spaces, count, end, total)

    @cached_property
    def _lattices(self) -> dict[object, list[list[Edge]]]:
        return {}

    def lattice(self, run: Run) -> list[list[Edge]]:
        """Each round's edges. Where no cube is left to be heeded, scores need not be told apart."""
        key = tuple((board.scorable, *board.worth[:2], board.worth.bonus) for board in run.boards)
        if key not in self._lattices:
            lattice, reached = [], {Count(0, None): 0.0}
            for round_, board in enumerate(run.boards):
                ways = by_spaces(self.rules.game, self.floors(round_, board))
                points = {spaces: self.points(round_, board, spaces) for spaces in ways}
                edges = [edge for start in reached for n in ways for edge in self._edges(round_, start, points[n])]
                totals = [(edge, reached[edge.start] + edge.cost + ways[edge.spaces][0]) for edge in edges]
                ends: dict[Count, float] = {}
                for edge, total in totals:
                    ends[edge.end] = min(total, ends.get(edge.end, total))
                ranked = sorted(ends.items(), key=lambda item: item[1])[:MOST_COUNTS]
                reached = {count: total for count, total in ranked if total <= ranked[0][1] + self.width}
                lattice.append(
                    [edge for edge, total in totals if total <= ranked[0][1] + self.width and edge.end in reached]
                )
            self._lattices[key] = lattice
        return self._lattices[key]

    def scores(self, run: Run, edges: Sequence[Edge]) -> tuple[tuple[int | None, ...], tuple[int | None, ...]]:
        """After each round and before it. Those before a cube that gave the score are worked out backwards."""
        befores: list[int | None] = []
        afters: list[int | None] = []
        every = [self.points(at, run.boards[at], edge.spaces) for at, edge in enumerate(edges)]
        for round_, (edge, points) in enumerate(zip(edges, every, strict=True)):
            before = self._starts(round_, Count(afters[-1] if afters else 0, None))[0].before
            befores.append(edge.scores.before if before is None else before)
            after = self._after(befores[-1], points)
            afters.append(edge.scores.after if after is None else after)
        befores.append(self.said_score(len(edges)))
        sure = [True] * len(befores)
        for round_, points in reversed(list(enumerate(every))):
            said, later = self.said_score(round_ + 1) is not None, befores[round_ + 1]
            if later is not None and sure[round_ + 1] and (afters[round_] is None or (said and points.wall is None)):
                afters[round_] = later - self.adjustment(round_ + 1) * (not said)
            if (after := afters[round_]) is not None and befores[round_] is None and points.wall is not None:
                befores[round_] = after - points.wall + points.floor
                ways = by_spaces(self.rules.game, self.floors(round_, run.boards[round_])).values()
                stopped = self.rules.game.floor_costs and not after
                sure[round_] = sum(total < costs.MARGIN for total, _ in ways) == 1 and not stopped
        return tuple(afters), tuple(befores[:-1])

    def miscounts(self, story: Story) -> Iterator[tuple[int, int, int]]:
        """The round of each cube that was miscounted, where it stands, and where it should."""
        out_by = 0
        for round_, board in enumerate(story.run.boards):
            before, after = story.given[round_], story.scores[round_]
            points = self.points(round_, board, story.floors[round_].spaces(self.rules.game))
            for cube in self.cubes[round_] if before is not None and after is not None else ():
                count, _, wrong = min(with_cube(Count(before, after, out_by), cube, points), key=lambda way: way[1])
                out_by = count.out_by
                if wrong:
                    yield round_, cube.square, cube.square - out_by

    def confirms(self, story: Story, round_: int) -> bool:
        """Whether the cube has since stood on the score."""
        later = ((at, cube) for at in range(round_, self.rounds) for cube in self.cubes[at] if not cube.unmoved)
        for at, cube in later:
            after, bonus = story.scores[at], story.run.boards[at].worth.bonus * (at == self.last)
            scores = [story.given[at]] * (at > round_) + ([] if after is None else [after, after + bonus])
            if cube.square in (square_of(score) for score in scores if score is not None):
                return True
        return False


def by_spaces(game: Game, ways: Mapping[Floor, float]) -> dict[int, tuple[float, Floor]]:
    """The cheapest floor that takes up each number of spaces."""
    found: dict[int, tuple[float, Floor]] = {}
    room = game.zones["floor"].columns
    for floor, total in ways.items():
        spaces = min(floor.tiles + floor.marker, room)
        if spaces not in found or total < found[spaces][0]:
            found[spaces] = total, floor
    return found


player_of = lru_cache(maxsize=256)(Player)  # a player's readings are then worked out once
