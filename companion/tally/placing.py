"""Whose board each is, and from which moment: a beam search over the photos, from the emptiest boards to the fullest.

A board is known by its past: its full lines have been tiled since, and its other lines have only grown.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from companion.history.photos import Photo, Sight, Spot
from companion.history.questions import Ask, Claim
from companion.tally import costs
from companion.tally.links import START, colours_cost, glimpses, link, offer_costs, table_cost
from companion.tally.sights import Moment, Ruleset, outline

BEAM, BEAM_WIDTH = 24, 45.0  # placings that are kept, and the most that one may cost more than the best
MOST_ROUNDS = 14  # where the rules set no limit
MOST_RIVALS = 24


class View(NamedTuple):
    """One sight, placed in a player's game."""

    moment: Moment
    tiles: int  # orders those of one moment
    spot: Spot
    sight: Sight


class Place(NamedTuple):
    """One photo, placed in the game."""

    photo: int
    moment: Moment | None  # None: it is of another game
    owners: tuple[int | None, ...] = ()


class Placing(NamedTuple):
    cost: float
    places: tuple[Place, ...]  # in the order searched
    chains: tuple[tuple[View, ...], ...]  # for each player, in the order of the game
    rivals: tuple[tuple[float, tuple[Place, ...]], ...] = ()  # other beginnings, and what each costs more

    @property
    def front(self) -> object:
        """Placings that agree on this go on alike."""
        last = tuple((chain[-1].spot, chain[-1].moment) if chain else None for chain in self.chains)
        return last, tuple(place.photo for place in self.places if place.moment is None)


@dataclass(frozen=True)
class Search:
    rules: Ruleset
    players: int
    claims: tuple[Claim, ...] = ()  # the latest last
    finished: frozenset[Spot] = frozenset()  # the boards with which the game was seen to end: they stay in it

    def ranked(self, photos: Sequence[tuple[int, Photo]]) -> list[tuple[float, tuple[Place, ...]]]:
        """The cheapest placing and its rivals. Each photo comes with its number."""
        beam = _beam(self, tuple(sorted(photos, key=lambda photo: (fullness(photo[1]), photo[0]))))
        found = []
        for placing in beam:
            total = placing.cost + _missing_cost(placing.chains, closing=True)
            found.append((total, placing.places))
            found += [(total + extra, (*old, *placing.places[len(old) :])) for extra, old in placing.rivals]
        return sorted(found, key=lambda way: way[0])[:MOST_RIVALS]

    def _said(self, about: Ask, photo: int) -> int | None:
        said = (claim.number for claim in reversed(self.claims) if (claim.about, claim.spot[0]) == (about, photo))
        return next(said, None)

    def grown(self, placing: Placing, number: int, photo: Photo) -> Iterator[Placing]:
        belongs = self._said(Ask.PHOTO, number)
        if belongs != 1 and all(photo != number for photo, _ in self.finished):
            late = self.finished and number > max(self.finished)[0]
            extra = (costs.NEXT_GAME if late else costs.OTHER_GAME) + sum(
                colours_cost(sight) + costs.MISSING for sight in photo.boards
            )
            yield placing._replace(cost=placing.cost + extra, places=(*placing.places, Place(number, None)))
        if belongs == 0:
            return
        game = self.rules.game
        at_end, during = offer_costs(game, photo, self.players)
        before = placing.cost + table_cost(game, photo, self.players) - _missing_cost(placing.chains)
        ways = []
        for moment in self._moments(placing, number, photo):
            views = [View(moment, outline(s).tiles, (number, board), s) for board, s in enumerate(photo.boards)]
            offer = at_end if moment.ended else during
            if (at_end, during) == costs.NOTHING_IN_VIEW and any(place.moment == moment for place in placing.places):
                offer *= costs.SAME_MOMENT
            ways += [(offer + extra, owners, views) for extra, owners in self._owners(placing, photo, views)]
        ways.sort(key=lambda way: way[0])
        for extra, owners, views in ways[:BEAM]:
            if extra > ways[0][0] + 2 * costs.WIDEST:
                break
            chains = list(placing.chains)
            for owner, view in zip(owners, views, strict=True):
                if owner is not None:
                    chains[owner] = tuple(sorted((*chains[owner], view)))
            places = (*placing.places, Place(number, views[0].moment, owners))
            yield Placing(before + extra + _missing_cost(chains), places, tuple(chains), placing.rivals)

    def _moments(self, placing: Placing, number: int, photo: Photo) -> list[Moment]:
        if (said := self._said(Ask.MOMENT, number)) is not None:
            return [Moment(said // 2, bool(said % 2))]
        fronts = [chain[-1].moment.round for chain in placing.chains if chain]
        rows = (row for sight in photo.boards for row in sight.wall)
        least = max(sum(bool(cell and cell.get("", 0.0) < 1 - costs.SPREAD * 9) for cell in row) for row in rows) - 2
        game = self.rules.game
        by_tiles = fullness(photo) * self.players / (game.factory_count(self.players) * game.factory_size)
        first = max(min(fronts, default=0) - 1 if len(fronts) == self.players else 0, least, 0)
        last = min(max(max(fronts, default=0) + 2, int(by_tiles * 1.5) + 1, first), (game.rounds or MOST_ROUNDS) - 1)
        return [Moment(round_, ended) for round_ in range(min(first, last), last + 1) for ended in (True, False)]

    def _owners(
        self, placing: Placing, photo: Photo, views: Sequence[View]
    ) -> Iterator[tuple[float, tuple[int | None, ...]]]:
        """Each way to give the boards to the players, and what it costs. New players are numbered as they come."""
        known, choices = sum(map(bool, placing.chains)), []
        for view, glimpse in zip(views, glimpses(photo), strict=True):
            own: dict[int | None, float] = {}
            for player in range(min(known + (not glimpse) * len(views), self.players)):
                if self._may_own(placing, view.spot, player):
                    own[player] = self._insertion(placing.chains[player], view)
            if len(views) > 1 and view.spot not in self.finished:
                slight = glimpse or outline(view.sight).bare
                own[None] = costs.GLIMPSE if slight else costs.STRAY_BOARD
                own[None] += colours_cost(view.sight) * (outline(view.sight).plain if glimpse else 1)
            limit = min(own.values(), default=0.0) + 2 * costs.WIDEST
            choices.append([(owner, extra) for owner, extra in own.items() if extra <= limit or owner is None])
        order = max((place.owners for place in placing.places), key=len, default=())
        for choice in product(*choices):
            owners = [owner for owner, _ in choice if owner is not None]
            new = [owner for owner in owners if owner >= known]
            if owners and len(set(owners)) == len(owners) and new == list(range(known, known + len(new))):
                seats = [order.index(owner) for owner in owners if owner in order]
                turned = sum(a > b for a, b in zip(seats, seats[1:] + seats[:1], strict=True)) > 1
                yield sum(extra for _, extra in choice) + costs.OUT_OF_ORDER * turned, tuple(o for o, _ in choice)

    def _may_own(self, placing: Placing, spot: Spot, player: int) -> bool:
        for claim in (claim for claim in self.claims if claim.about is Ask.OWNER):
            owners = {view.spot: owner for owner, chain in enumerate(placing.chains) for view in chain} | {spot: player}
            for number, other in enumerate(claim.others):
                both = spot in (claim.spot, other) and claim.spot in owners and other in owners
                if both and (owners[other] == owners[claim.spot]) != (number == claim.number):
                    return False
        return True

    def _insertion(self, chain: tuple[View, ...], view: View) -> float:
        at = bisect(chain, view)
        before = chain[at - 1] if at else None
        total = self._link(before, view)
        return total + self._link(view, chain[at]) - self._link(before, chain[at]) if at < len(chain) else total

    def _link(self, earlier: View | None, later: View) -> float:
        sight, moment = (earlier.sight, earlier.moment) if earlier else (None, START)
        return link(self.rules, self.players, sight, moment, later.sight, later.moment)


def fullness(photo: Photo) -> float:
    boards = [outline(sight) for sight, glimpse in zip(photo.boards, glimpses(photo), strict=True) if not glimpse]
    return sum(board.tiles - board.spare for board in boards) / len(boards)


def _missing_cost(chains: Sequence[Sequence[View]], closing: bool = False) -> float:
    """Until the search closes, a board may yet turn up for the rounds after its player's last."""
    seen = [{view.moment.round for view in chain} for chain in chains]
    anybody = set[int]().union(*seen)
    missing = sum(closing or round_ < max(own, default=-1) for own in seen for round_ in anybody - own)
    return costs.MISSING * missing + costs.MISSED_ROUND * (max(anybody, default=-1) + 1 - len(anybody))


@lru_cache(maxsize=512)
def _beam(search: Search, photos: tuple[tuple[int, Photo], ...]) -> list[Placing]:
    """A photo that is the fullest so far costs one step, since the beam before it is remembered."""
    if not photos:
        return [Placing(0.0, (), ((),) * search.players)]
    grown = (longer for placing in _beam(search, photos[:-1]) for longer in search.grown(placing, *photos[-1]))
    best: dict[object, Placing] = {}
    ranked = sorted(grown, key=lambda placing: placing.cost)
    for placing in ranked:
        if placing.cost > ranked[0].cost + BEAM_WIDTH:
            break
        if (winner := best.get(front := placing.front)) is None:
            if len(best) < BEAM:
                best[front] = placing
        elif placing.cost <= winner.cost + costs.WIDEST:
            rivals = sorted((*winner.rivals, (placing.cost - winner.cost, placing.places)), key=lambda rival: rival[0])
            best[front] = winner._replace(rivals=tuple(rivals[:MOST_RIVALS]))
    return list(best.values()) or _beam(Search(search.rules, search.players), photos)  # the claims contradict
