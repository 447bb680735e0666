"""Each player's results in games that are finished and settled, and how each pair of players has fared."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from itertools import permutations
from typing import Any, NamedTuple, TypeAlias

from companion.history.names import UNNAMED, name_key
from companion.journal.held import EVENING
from companion.journal.shelf import PastGame, Summary


class HeadToHead(NamedTuple):
    """How often a player finished ahead of another, behind them and level with them."""

    name: str  # the other's
    ahead: int
    behind: int
    level: int


@dataclass(frozen=True)
class Standing:
    name: str  # as it was last spelt
    games: int
    wins: int  # a shared win counts
    best: int
    average: float
    against: tuple[HeadToHead, ...]  # those met most often first
    ratings: tuple[int, ...] = ()  # before the first of these games, and after each

    @property
    def rating(self) -> int:
        return self.ratings[-1]


Tables: TypeAlias = dict[str, tuple[Standing, ...]]  # by league: the game, with those against the computer apart
Changes: TypeAlias = Mapping[int, Mapping[int, tuple[int, int]]]  # by id and player: the rating before and after


class Period(StrEnum):
    ALL = "all"
    YEAR = "year"
    TONIGHT = "tonight"

    def of(self, games: Iterable[PastGame]) -> list[PastGame]:
        now = datetime.now().astimezone()
        since = now - EVENING if self is Period.TONIGHT else datetime(now.year, 1, 1).astimezone()
        return [past for past in games if self is Period.ALL or (past.started >= since and not past.date_unsure)]


@lru_cache(maxsize=16384)
def _seats(names: tuple[str, ...]) -> dict[int, str]:
    """The key of each player who counts: not one with no name, nor two who share one."""
    keys = [name_key(name) for name in names]
    return {at: key for at, key in enumerate(keys) if key and keys.count(key) == 1 and not UNNAMED.fullmatch(names[at])}


def rating_changes(games: Iterable[PastGame]) -> Changes:
    """Plackett-Luce ratings, for each game apart, from who finished ahead of whom. `games` come oldest first."""
    from openskill.models import PlackettLuce

    model, changes = PlackettLuce(), dict[int, dict[int, tuple[int, int]]]()
    known = defaultdict[tuple[str, str], tuple[Any, int]](lambda: (model.rating(), _points(model.mu, model.sigma)))
    for past in (past for past in games if past.summary.counts):
        summary, seats = past.summary, _seats(past.summary.players)
        teams, changes[past.id] = [[known[summary.league, key][0]] for key in seats.values()], {}
        if len(seats) > 1:
            ranks = [_rank(summary, player) for player in seats]
            teams = model.rate(teams, ranks=list(map(sorted(ranks, reverse=True).index, ranks)))
        for (player, key), [own] in zip(seats.items(), teams, strict=True):
            changes[past.id][player] = known[summary.league, key][1], (points := _points(own.mu, own.sigma))
            known[summary.league, key] = own, points
    return changes


def _points(skill: float, doubt: float) -> int:
    """A newcomer has 1000. The doubt is taken off once, so that one lucky game does not top the table."""
    return round(60 * (skill - doubt))


def _rank(summary: Summary, player: int) -> tuple[bool, bool, int]:
    return player in summary.winners, player not in summary.resigned, summary.scores[player]


def standings(games: Iterable[PastGame], changes: Changes | None = None) -> tuple[Standing, ...]:
    """Over these games, which come oldest first. With their `changes`, the best rated is first."""
    names: dict[str, str] = {}
    ratings: dict[str, list[int]] = defaultdict(list)
    results: dict[str, list[tuple[int, bool]]] = defaultdict(list)
    meetings: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for past in (past for past in games if past.summary.counts):
        summary, seats = past.summary, _seats(past.summary.players)
        ranks = {key: _rank(summary, player) for player, key in seats.items()}
        for player, key in seats.items():
            names[key] = summary.players[player]
            results[key].append((summary.scores[player], player in summary.winners))
            ratings[key] += changes[past.id][player][bool(ratings[key]) :] if changes else ()
        for (one, own), (other, theirs) in permutations(ranks.items(), 2):
            meetings[one][other].append((own > theirs) - (own < theirs))
    found = []
    for key, played in results.items():
        scores, wins = [score for score, _ in played], sum(won for _, won in played)
        met = sorted(meetings[key].items(), key=lambda item: (-len(item[1]), item[0]))
        against = tuple(HeadToHead(names[other], ends.count(1), ends.count(-1), ends.count(0)) for other, ends in met)
        average = sum(scores) / len(scores)
        found.append(Standing(names[key], len(scores), wins, max(scores), average, against, tuple(ratings[key])))
    return tuple(sorted(found, key=lambda own: (own.ratings[-1:], own.wins, own.average, own.name), reverse=True))


def standings_by_game(games: Sequence[PastGame], period: Period = Period.ALL, changes: Changes | None = None) -> Tables:
    """Scores of different games cannot be compared. The game that was played last comes first.

    A rating always rests on all the games before it.
    """
    changes, kinds = changes or rating_changes(games), defaultdict[str, list[PastGame]](list)
    for past in reversed(period.of(games)):
        if past.summary.counts:
            kinds[past.summary.league].append(past)
    return {game: table for game, own in kinds.items() if (table := standings(reversed(own), changes))}


def known_names(games: Iterable[PastGame]) -> tuple[str, ...]:
    """Each once, in the order in which they first come up."""
    names: dict[str, str] = {}
    seats = ((name, past.summary.aids.level(at)) for past in games for at, name in enumerate(past.summary.players))
    for name in (name for name, level in seats if not level and not UNNAMED.fullmatch(name)):
        names.setdefault(name_key(name), name)
    return tuple(names.values())


def appearances(games: Iterable[PastGame], name: str) -> tuple[tuple[int, int], ...]:
    """The id of each game that has this player, with the player's number in it."""
    key = name_key(name)
    return tuple(
        (past.id, player)
        for past in games
        for player, stored in enumerate(past.summary.players)
        if name_key(stored) == key
    )
