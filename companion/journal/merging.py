"""Putting other games among those that are stored.

Two copies of a game are joined part by part, each time by a fixed order: the play, each seat's name, and whether it is
deleted. So merging in any order, any number of times, gives the same games.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import chain

from companion.history import Renamed
from companion.history.names import UNNAMED, given_name
from companion.history.stored import to_json
from companion.journal.held import UNDATED, HeldGame, digest
from companion.journal.inventory import leave


class Outcome(StrEnum):
    ADDED = "added"
    COMPLETED = "completed"  # the other copy goes further
    REPLACED = "replaced"  # it was played on in another way, and goes further. This one is kept among the deleted
    RENAMED = "renamed"
    BROUGHT_BACK = "brought-back"  # it had been, over there
    DELETED = "deleted"  # there, so it is now among the deleted here too
    AMONG_DELETED = "among-deleted"  # here, and stays so
    ERASED = "erased"  # here, for good: left out
    PLAYED_OTHERWISE = "played-otherwise"  # the copy here went another way, and further: left out
    BEING_PLAYED = "being-played"  # on this table, and in another way: left out
    HERE = "here"


@dataclass
class Merger:
    """Each game that is stored keeps its id and its date. Those that are added keep theirs, if all are free."""

    own: list[HeldGame]
    playing: HeldGame | None = None  # what people are playing now is not replaced
    report: dict[Outcome, list[int]] = field(default_factory=dict)  # the ids here
    changed: dict[HeldGame, None] = field(default_factory=dict)
    replayed: set[HeldGame] = field(default_factory=set)  # those whose events are others now

    def merge(self, others: Iterable[HeldGame], imported: bool = False) -> None:
        """`imported` games were made from records just now, so they mend earlier imports, and no names or marks."""
        known = {game.uid: game for game in self.own}
        undated = {game.opening: game for game in self.own if game.uid.startswith(UNDATED)}
        outcomes: list[tuple[Outcome, HeldGame]] = []
        added: list[HeldGame] = []
        losers: list[HeldGame] = []  # copies that were replaced. Another table may have kept the same one already
        for game in chain(others, losers):
            twin = known.get(game.uid) or (undated.pop(game.opening, None) if undated else None)
            if twin is None and game.uid.startswith(UNDATED):
                twin = next((own for own in self.own if own.opening == game.opening), None)
            if twin is None:
                known[game.uid], game.saved = leave(game), 0
                added.append(game)
                found = [Outcome.DELETED if game.summary.deleted else Outcome.ADDED]
            else:
                found = self._join(twin, game, imported, losers.append)
            outcomes += [(outcome, twin or game) for outcome in found if game not in losers]
        taken = {game.id or 0 for game in self.own}
        if any(game.id is None or game.id in taken for game in added):
            for number, game in enumerate(added, max(taken, default=0) + 1):
                game.id = number
        self.changed |= dict.fromkeys(added)
        for outcome, game in sorted(outcomes, key=lambda pair: list(Outcome).index(pair[0])):
            self.report.setdefault(outcome, []).append(game.id or 0)

    def _join(self, own: HeldGame, other: HeldGame, imported: bool, keep: Callable[[HeldGame], None]) -> list[Outcome]:
        old, theirs, entries = own.summary, other.summary, own.entries
        if old.identity.erased:
            return [Outcome.ERASED]
        names, namings = _joined_names(old.players, own.namings, theirs.players, other.namings, imported)
        deletions = own.deletions if imported or own is self.playing else max(own.deletions, other.deletions)
        outcomes = self._join_play(own, other, imported, keep)
        if names != own.summary.players and own.entries:
            given = tuple(map(given_name, names))
            own.entries = [*own.entries, to_json(Renamed(json.loads(own.entries[-1])["time"], given))]
        identity = old.identity._replace(namings=namings, deletions=deletions)
        if own.uid.startswith(UNDATED) and not other.uid.startswith(UNDATED):
            own.started, identity = other.started, theirs.identity._replace(namings=namings, deletions=deletions)
        own.summary = replace(own.summary, players=names, deleted=bool(deletions % 2), identity=identity)
        outcomes += [Outcome.RENAMED] * (names != old.players)
        if own.summary.deleted:
            outcomes.append(Outcome.AMONG_DELETED if old.deleted else Outcome.DELETED)
        outcomes += [Outcome.BROUGHT_BACK] * (old.deleted and not own.summary.deleted)
        if identity != old.identity or own.entries is not entries:
            self.changed[own] = None
        return outcomes or [Outcome.HERE]

    def _join_play(
        self, own: HeldGame, other: HeldGame, imported: bool, keep: Callable[[HeldGame], None]
    ) -> list[Outcome]:
        mine, theirs = own.play, other.play
        if mine == theirs and own.summary.whole == other.summary.whole:
            return []
        result, their_result = ((game.summary.finished, game.summary.scores) for game in (own, other))
        forked = mine[: len(theirs)] != theirs[: len(mine)] and result != their_result
        forked &= own.imported == other.imported
        if not (own.imported and imported) and (own.rank, mine) > (other.rank, theirs):
            return [Outcome.PLAYED_OTHERWISE] * forked
        if own is self.playing and theirs[: len(mine)] != mine:
            return [Outcome.BEING_PLAYED]
        if lost := forked or (own.summary.finished and result != their_result):
            identity = other.summary.identity._replace(uid=digest(own.uid, *mine), namings=own.namings, deletions=1)
            keep(leave(HeldGame(own.started, replace(own.summary, deleted=True, identity=identity), own.entries)))
        own.summary = replace(other.summary, left=own.summary.left, resumed=own.summary.resumed, takes_photos=False)
        own.entries, own.saved, own.old_id = other.entries, 0, own.id
        self.replayed.add(own)
        return [Outcome.REPLACED if lost else Outcome.COMPLETED]


def _joined_names(
    names: tuple[str, ...], namings: tuple[int, ...], others: tuple[str, ...], theirs: tuple[int, ...], imported: bool
) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Each seat's name is the one that was changed most often."""
    if len(names) != len(others):  # photos have shown another player since
        return max((len(names), names, namings), (len(others), others, theirs))[1:]
    if imported:
        theirs = tuple(count + 1 if UNNAMED.fullmatch(name) else -1 for name, count in zip(names, namings, strict=True))
    seats = [max(pair) for pair in zip(zip(namings, names, strict=True), zip(theirs, others, strict=True), strict=True)]
    return tuple(name for _, name in seats), tuple(count for count, _ in seats)
