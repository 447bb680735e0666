"""The likeliest accounts of a set of photos: each a placing, with the players' stories that follow from it."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from companion.history.photos import Photo, Spot
from companion.history.questions import Ask, Claim
from companion.rules import GAMES, MARKER, PLAYERS, OptionValue
from companion.tally import costs
from companion.tally.links import glimpses, offer_costs, table_cost
from companion.tally.placing import Place, Search, View, fullness
from companion.tally.sights import Ruleset, outline
from companion.tally.stories import Player, Story, player_of
from companion.tally.table import Table

PLACING_CLAIMS = (Ask.OWNER, Ask.MOMENT, Ask.PHOTO)
MOST_WEIGHED, MOST_CLOSE = 30, 6  # accounts whose floors and cubes are weighed, and of those, that are compared
FEWEST_TILES = 20  # on a player's lines in a whole game
MOST_GAMES = 4  # that are told apart among one set of photos


class Given(NamedTuple):
    """All that the match knows."""

    photos: Sequence[Photo]
    claims: Sequence[Claim] = ()
    options: Mapping[str, OptionValue] = {}
    adjustments: Sequence[tuple[int, int, int]] = ()  # player, the round before which it was made, points
    resigned: Mapping[int, int] = {}  # by player: the first round in which they took nothing
    ended: bool = False  # by hand

    @property
    def originals(self) -> list[int]:
        """For each photo, the first that was read exactly alike. A picture that is sent again is no new evidence."""
        looks = [(photo.factories, photo.centre, [vars(sight) for sight in photo.boards]) for photo in self.photos]
        return [looks.index(look) for look in looks]


@dataclass
class Account:
    given: Given
    rules: Ruleset
    seats: int
    placing_cost: float
    found: Sequence[Place]
    width: float = costs.WIDTHS[0]

    @cached_property
    def places(self) -> dict[int, Place]:
        """Of this game's photos, in the order sent. Players are numbered as they first appear."""
        kept = sorted(place for place in self.found if place.moment)
        order = list(dict.fromkeys(owner for place in kept for owner in place.owners if owner is not None))
        return {
            place.photo: place._replace(owners=tuple(None if o is None else order.index(o) for o in place.owners))
            for place in kept
        }

    @cached_property
    def chains(self) -> list[tuple[View, ...]]:
        chains: dict[int, list[View]] = {}
        for number, (_, moment, owners) in self.places.items():
            for board, (owner, sight) in enumerate(zip(owners, self.given.photos[number].boards, strict=True)):
                if moment and owner is not None:
                    chains.setdefault(owner, []).append(View(moment, outline(sight).tiles, (number, board), sight))
        return [tuple(sorted(chain)) for chain in chains.values()]

    @cached_property
    def owners(self) -> Mapping[Spot, int]:
        return {view.spot: player for player, chain in enumerate(self.chains) for view in chain}

    @property
    def rounds(self) -> int:
        return max(chain[-1].moment.round for chain in self.chains) + 1

    @property
    def last_photos(self) -> list[int]:
        return [
            number for number, place in self.places.items() if place.moment and place.moment.round == self.rounds - 1
        ]

    @property
    def has_every_round(self) -> bool:
        """Of every board."""
        return [len({view.moment.round for view in chain}) for chain in self.chains] == [self.rounds] * self.seats

    @property
    def has_everybody(self) -> bool:
        return self.has_every_round or any(len(place.owners) > 1 for place in self.places.values())

    def _player(self, player: int, last: int | None = None, width: float = 0.0) -> Player:
        given, views, game = self.given, self.chains[player], self.rules.game
        rounds = {view.spot: view.moment.round for view in views}
        claims = tuple((rounds[c.spot] + c.ahead, c) for c in given.claims if c.spot in rounds)
        adjustments = tuple((round_, points) for own, round_, points in given.adjustments if own == player)
        offers = {view.spot[0]: offer_costs(game, given.photos[view.spot[0]], self.seats) for view in views}
        dealt = frozenset(photo for photo, offer in offers.items() if offer in (costs.DEALT, costs.MAY_BE_DEALT))
        return player_of(self.rules, views, claims, adjustments, dealt, last, given.resigned.get(player), width)

    @cached_property
    def finished(self) -> bool:
        """Whether the boards end the game."""
        game, runs = self.rules.game, [next(iter(self._player(p).runs)) for p in range(len(self.chains))]
        held = sum(len(run.boards[-1].worth.after) for run in runs)
        walls = any(run.boards[-1].worth.finished for run in runs)
        return walls or self.rounds == game.rounds or held >= sum(game.supply.values())

    @cached_property
    def table(self) -> Table:
        last = self.rounds - 1 if self.finished or self.given.ended or len(self.chains) < self.seats else None
        photos = ((self.given.photos[number], place.moment) for number, place in self.places.items())
        unclaimed = frozenset(
            moment.round
            for photo, moment in photos
            if moment and moment.ended and photo.centre == (MARKER,) and not any(photo.factories)
        )
        players = [self._player(player, last, self.width) for player in range(len(self.chains))]
        return Table(self.rules, players, self.seats, unclaimed)

    @cached_property
    def cost(self) -> float:
        return self.placing_cost + self.table.cost + self.table.oddness

    @property
    def stories(self) -> list[Story]:
        return [own[0] for own in self.table.stories]

    def agrees(self, other: "Account") -> bool:
        """Whether both give the same result."""
        return self._result == other._result

    @cached_property
    def _result(self) -> object:
        ended = [chain[-1].moment == (self.rounds - 1, True) for chain in self.chains]
        return (
            self.seats,
            self.finished,
            ended,
            [(story.scores[-1], story.run.boards[-1].wall_after) for story in self.stories],
        )


def _seat_counts(given: Given, rules: Ruleset, photos: Sequence[Photo]) -> Iterable[int]:
    """Those for which some photo speaks."""
    if said := [claim.number for claim in given.claims if claim.about is Ask.PLAYERS and claim.number]:
        return said[-1:]
    found = set()
    for photo in photos:
        boards = glimpses(photo).count(False)
        each = {n: table_cost(rules.game, photo, n) + costs.STRAY_BOARD * max(boards - n, 0) for n in PLAYERS}
        found |= {n for n, cost in each.items() if cost < min(each.values()) + costs.MARGIN}
    return sorted(found)


def _accounts(given: Given, numbers: Sequence[int], ended: Account | None = None) -> list[Account]:
    """The best account of one game among these photos, and its close rivals. They all show one kind of board.

    `ended` is the account of the photos up to the game's end, whose photos stay.
    """
    photos = [given.photos[number] for number in numbers]
    game = GAMES[Counter(photo.game for photo in photos for _ in photo.boards).most_common(1)[0][0]]
    keys = {option.key for option in game.options}
    rules = Ruleset(game, tuple((key, value) for key, value in given.options.items() if key in keys))
    claims = tuple(claim for claim in given.claims if claim.about in PLACING_CLAIMS)
    finished = frozenset(ended.owners if ended else ())
    if ended and ended.has_every_round:
        moments = ((number, place.moment) for number, place in ended.places.items())
        claims = (*(Claim(Ask.MOMENT, (number, 0), number=m.number) for number, m in moments if m), *claims)
    # The search takes the emptiest photos first, and may not foresee that a new game's will not fit later on.
    later = tuple(Claim(Ask.PHOTO, (n, 0), number=0) for n in numbers if ended and n > max(ended.places))
    placed = [
        Account(given, rules, seats, cost, places)
        for said in dict.fromkeys((claims, (*later, *claims)))
        for seats in ([ended.seats] if ended and ended.has_everybody else _seat_counts(given, rules, photos))
        for cost, places in Search(rules, seats, said, finished).ranked(list(zip(numbers, photos, strict=True)))
        if any(place.moment for place in places)
    ]
    return _cheapest(placed)


def _cheapest(placed: Sequence[Account]) -> list[Account]:
    """Best first, by branch and bound: a search is widened only while that could bring it close to the best."""
    waiting = [(account.placing_cost, number, account) for number, account in enumerate(placed)]
    heapq.heapify(waiting)
    found: dict[int, Account] = {}
    limit = math.inf
    for _ in range(MOST_WEIGHED):
        if not waiting or waiting[0][0] >= limit:
            break
        _, number, account = heapq.heappop(waiting)
        found[number], limit = account, min(limit, account.cost + costs.MARGIN)
        if wider := [width for width in costs.WIDTHS if width > account.width]:
            least = account.placing_cost + account.table.oddness + account.width  # of whatever was not tried
            heapq.heappush(waiting, (least, number, replace(account, width=wider[0])))
    close = (account for account in found.values() if account.cost < limit)
    return sorted(close, key=lambda account: account.cost)[:MOST_CLOSE]


def _ended(given: Given, numbers: Sequence[int]) -> Account | None:
    """The game, if it was finished when a photo of much emptier boards came.

    That photo may be the next game's, so it and later ones are taken in only if they fit without a flaw.
    """
    fullest = tried = 0.0
    for count, number in enumerate(numbers):
        tiles = fullness(given.photos[number])
        if tiles < fullest / 2 and fullest > max(tried, FEWEST_TILES):
            found, tried = _accounts(given, numbers[:count]), fullest
            if found and found[0].finished:
                return found[0]
        fullest = max(fullest, tiles)
    return None


def _games(given: Given) -> Iterator[list[Account]]:
    """Each game that the photos show. None is looked for after one that is finished."""
    refused = {claim.spot[0]: not claim.number for claim in given.claims if claim.about is Ask.PHOTO}
    left = [
        number
        for number in sorted(set(given.originals))
        if not refused.get(number) and not all(outline(sight).bare for sight in given.photos[number].boards)
    ]
    finished_by = len(given.photos)
    for _ in range(MOST_GAMES):
        if not left or left[0] > finished_by:
            return
        zones = GAMES[given.photos[left[0]].game].zones
        same = [number for number in left if GAMES[given.photos[number].game].zones == zones]
        if not (accounts := _accounts(given, same, _ended(given, same))):
            return
        yield accounts
        left = [number for number in left if number not in accounts[0].places]
        finished_by = min(finished_by, max(accounts[0].places)) if accounts[0].finished else finished_by


def accounts(given: Given) -> list[Account]:
    """Best first. Of several games, it is the first to have been finished, or else the one with most photos."""
    vouched = {claim.spot[0]: claim.number for claim in given.claims if claim.about is Ask.PHOTO}

    def rank(game: list[Account]) -> tuple[int, int, int, int]:
        best = game[0]
        said = sum(bool(vouched.get(number)) for number in best.places)
        return -said, min(best.last_photos) if best.finished else len(given.photos), -len(best.places), min(best.places)

    return min(_games(given), key=rank, default=[])
