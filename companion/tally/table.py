"""What ties the players' stories together: there is one marker, and the boards gain as many tiles as were dealt.

Each player is weighed apart, and is then told what the others' likeliest floors leave for theirs (min-sum belief
propagation). So a floor that no photo shows is known once the others are.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from itertools import accumulate

from companion.tally import costs
from companion.tally.sights import Ruleset
from companion.tally.stories import Player, Story
from companion.tally.weighing import TILE, Spread, Spreads, Tie, Weighing, alone, from_least

PASSES = 3  # each lets a floor that is settled settle one more
NO_SPREAD: Spread = {0: 0.0}


def _added(tie: Tie, one: Spread, other: Spread) -> Spread:
    """Totals of more tiles than are due are all alike."""
    found: dict[int, float] = {}
    beyond = TILE * ((tie.tiles or 0) + 2)
    for first, cost in one.items():
        for second, extra in other.items():
            value = first + second if first + second < beyond else beyond + (first + second) % TILE
            if cost + extra < found.get(value, costs.WIDEST):
                found[value] = cost + extra
    return found


@dataclass
class Table:
    rules: Ruleset
    players: Sequence[Player]
    seats: int  # how many play, with any whose board no photo shows
    unclaimed: frozenset[int] = frozenset()  # the rounds that ended with the marker in the centre

    @cached_property
    def ties(self) -> tuple[Tie, ...]:
        return tuple(tie for tie in self._sums if tie.floors_known)

    @property
    def oddness(self) -> float:
        """The cost of the lines having gained more than was dealt, or of too much being left for the floors."""
        total = costs.TILE_COUNT * len(self._overfull)
        for tie, due in ((tie, tie.tiles) for tie in self._sums if tie.tiles and self.rules.game.floor_costs):
            usual = costs.FLOOR_SHARE * due + tie.unfinished * due / (tie.last - tie.first + 1)
            total += costs.FURTHER_SHARE * max(due - self._on_lines(tie) - usual, 0)
        return total

    def _on_lines(self, tie: Tie) -> int:
        return sum(tie.on_lines(next(iter(player.runs)), tie.last) for player in self.players)

    @cached_property
    def _overfull(self) -> list[Tie]:
        """Of those whose floors are not weighed."""
        return [tie for tie in self._sums if tie.tiles and not tie.floors_known and self._on_lines(tie) > tie.tiles]

    @property
    def _deal(self) -> int:
        return self.rules.game.factory_count(self.seats) * self.rules.game.factory_size

    def _left(self, round_: int) -> int:
        """In the supply, before this round's deal."""
        boards = (next(iter(player.runs)).boards[:round_][-1:] for player in self.players)
        return sum(self.rules.game.supply.values()) - sum(len(board.worth.after) for own in boards for board in own)

    def runs_short(self, round_: int) -> bool:
        """Whether the next deal is short. Boards then gain so little that tiles cannot number the rounds."""
        return self._left(round_ + 1) < self._deal

    @cached_property
    def _sums(self) -> list[Tie]:
        if len(self.players) < self.seats:
            return []
        ties, first, due, deal, known = [], 0, 0, self._deal, True
        runs = [next(iter(player.runs)) for player in self.players]
        for round_ in range(min(player.rounds for player in self.players)):
            boards = [run.boards[round_] for run in runs]
            unfinished = any(p.views[-1].moment == (round_, False) for p in self.players)
            markers = int(round_ not in self.unclaimed and not unfinished)
            left = self._left(round_)
            # Lines that nobody saw may hold up to a deal more.
            known &= all(board.scorable for board in boards) and (round_ == first or left >= 2 * deal)
            due += min(deal, left)
            closes = unfinished or all(board.counted for board in boards)
            together = closes and known and first == round_
            ties += [Tie(round_, round_, None, markers)] * (not together)
            if closes:
                ties.append(Tie(first, round_, due, markers if together else None, unfinished, known))
                first, due, known = round_ + 1, 0, True
        return ties

    def _total(self, tie: Tie, said: Sequence[Spreads]) -> Spread:
        spreads = (own[tie, round_] for own in said for round_ in range(tie.first, tie.last + 1))
        return reduce(partial(_added, tie), spreads)

    def _answers(self, said: Sequence[Spreads]) -> list[Spreads]:
        """What each tie tells each player."""
        heard: list[Spreads] = [{} for _ in said]
        for tie in self.ties:
            keys = [(player, round_) for player in range(len(said)) for round_ in range(tie.first, tie.last + 1)]
            spreads = [said[player][tie, round_] for player, round_ in keys]
            before = list(accumulate(spreads[:-1], partial(_added, tie), initial=NO_SPREAD))
            after = NO_SPREAD
            for (player, round_), own, earlier in reversed(list(zip(keys, spreads, before, strict=True))):
                others = _added(tie, earlier, after).items() if len(own) > 1 else NO_SPREAD.items()
                heard[player][tie, round_] = from_least({v: min(c + tie.cost(v + n) for n, c in others) for v in own})
                after = _added(tie, after, own)
        return heard

    @cached_property
    def cost(self) -> float:
        """Of the floors, the cubes and the count of tiles. It is a little low where doubts depend on each other."""
        weighings = [alone(player, self.ties) for player in self.players]
        said = [weighing.spreads for weighing in weighings]
        ties = (min(cost + tie.cost(value) for value, cost in self._total(tie, said).items()) for tie in self.ties)
        return sum(weighing.least for weighing in weighings) + sum(ties)

    @cached_property
    def _weighings(self) -> list[Weighing]:
        weighings, heard = [alone(player, self.ties) for player in self.players], None
        for _ in range(PASSES if self.ties else 0):
            earlier, heard = heard, self._answers([weighing.spreads for weighing in weighings])
            if heard == earlier:
                break
            weighings = [Weighing(player, self.ties, own) for player, own in zip(self.players, heard, strict=True)]
        return weighings

    @cached_property
    def stories(self) -> list[list[Story]]:
        """For each player, the story that is believed, and then its close rivals."""
        said, found = [weighing.spreads for weighing in self._weighings], []
        for number, weighing in enumerate(self._weighings):  # one at a time, so that the guesses fit together
            rivals = weighing.stories(costs.MARGIN)
            if number and self.ties:
                heard = self._answers([*said[:number], weighing.spreads, *said[number + 1 :]])[number]
                weighing = Weighing(self.players[number], self.ties, heard)
            best = weighing.stories(0.0)[0]
            found.append([best, *rivals])
            said[number] = {
                (tie, at): {tie.value(tie.on_lines(best.run, at), best.floors[at]): 0.0} for tie, at in said[number]
            }
        return found

    @cached_property
    def miscounted(self) -> list[Tie]:
        """Where the boards do not add up to the deal, and the cubes do not bear the scores out either."""
        said, found = [weighing.spreads for weighing in self._weighings], list(self._overfull)
        for tie in (tie for tie in self.ties if tie.tiles and not tie.unfinished):
            totals = self._total(tie, said)
            found += [tie] * tie.miscount(min(totals, key=lambda n: totals[n] + tie.cost(n)))
        best = [(player, own[0]) for player, own in zip(self.players, self.stories, strict=True)]
        return [tie for tie in found if not all(player.confirms(story, tie.last) for player, story in best)]

    @cached_property
    def worth_asking(self) -> list[list[Story]]:
        """Where a tile is missing, nearly any cell might hide it. That is provisional anyway, so less is asked."""
        margin = costs.MARGIN / 2 if self.miscounted else math.inf
        return [[own[0], *(story for story in own[1:] if story.cost <= own[1].cost + margin)] for own in self.stories]

    def adds_up(self, round_: int) -> bool:
        """Whether the tiles of this round and the one before are all accounted for."""
        counted = {at for tie in self.ties if tie.tiles for at in range(tie.first, tie.last + 1)}
        return {max(round_ - 1, 0), round_} <= counted

    def all_taken(self, round_: int) -> bool:
        """Whether the boards show as many tiles as were dealt, up to the end of this round."""
        room, stories = self.rules.game.zones["floor"].columns, [own[0] for own in self.stories]
        for tie in (tie for tie in self.ties if tie.tiles and tie.last == round_):
            floors = (min(floor.tiles, room) for story in stories for floor in story.floors[tie.first : round_ + 1])
            return sum(floors) + sum(tie.on_lines(story.run, round_) for story in stories) >= (tie.tiles or 0)
        return False
