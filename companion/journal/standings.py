"""Each player's results in games that are finished and settled, and how each pair of players has fared."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from companion.journal.shelf import PastGame, Summary

UNNAMED = re.compile(r"P([1-4])")  # how a player with no name is stored
# Arabic keyboards have their own yeh and kaf, and a half-space is often typed as a space.
SAME_LETTERS = str.maketrans("يىك\u200c", "ییک ")


def name_key(name: str) -> str:
    """The same for two ways of typing one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().translate(SAME_LETTERS).split())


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


def _rank(summary: Summary, player: int) -> tuple[bool, bool, int]:
    return player in summary.winners, player not in summary.resigned, summary.scores[player]


def standings(games: Iterable[PastGame]) -> tuple[Standing, ...]:
    """Over these games, which come oldest first. Most wins first, then the best average."""
    names: dict[str, str] = {}
    results: dict[str, list[tuple[int, bool]]] = defaultdict(list)
    meetings: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for summary in (past.summary for past in games if past.summary.counts):
        keys = [name_key(name) for name in summary.players]
        names |= dict(zip(keys, summary.players, strict=True))
        for player, key in enumerate(keys):
            results[key].append((summary.scores[player], player in summary.winners))
        for one, other in permutations(range(len(keys)), 2):
            own, theirs = _rank(summary, one), _rank(summary, other)
            if keys[one] != keys[other]:
                meetings[keys[one]][keys[other]].append((own > theirs) - (own < theirs))
    found = []
    for key, played in results.items():
        scores, wins = [score for score, _ in played], sum(won for _, won in played)
        met = sorted(meetings[key].items(), key=lambda item: (-len(item[1]), item[0]))
        against = tuple(HeadToHead(names[other], ends.count(1), ends.count(-1), ends.count(0)) for other, ends in met)
        found.append(Standing(names[key], len(scores), wins, max(scores), sum(scores) / len(scores), against))
    return tuple(sorted(found, key=lambda standing: (-standing.wins, -standing.average, standing.name)))


def standings_by_game(games: Iterable[PastGame]) -> dict[str, tuple[Standing, ...]]:
    """Scores of different games cannot be compared. The game that was played last comes first."""
    kinds: dict[str, list[PastGame]] = {}
    for past in games:
        if past.summary.counts:
            kinds[past.summary.game] = [*kinds.pop(past.summary.game, ()), past]
    return {game: standings(kinds[game]) for game in reversed(kinds)}


def known_names(games: Iterable[PastGame]) -> tuple[str, ...]:
    """Each once, in the order in which they first come up."""
    names: dict[str, str] = {}
    for name in (name for past in games for name in past.summary.players if not UNNAMED.fullmatch(name)):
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
