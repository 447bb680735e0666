"""The journal: each game's events, on disk before they are shown."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from companion.errors import StorageError
from companion.history import Adjusted, Event, History, Moved, Recounted, Renamed, SheetStep, Started, Stood
from companion.history.names import given_name
from companion.history.stored import to_json
from companion.journal.database import (
    NewerError,
    empty_log,
)
from companion.journal.held import HeldGame
from companion.journal.inventory import leave
from companion.journal.merging import Merger
from companion.journal.old_photos import missing_evidence
from companion.journal.rescue import readable
from companion.journal.shelf import (
    Identity,
    PastGame,
    Shelf,
    Summary,
    all_entries,
    quick_history,
    with_dates_checked,
)
from companion.journal.store import Store
from companion.match import Ledger, Match


class Journal(Store):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.unfinished: list[Event] = []  # the game to resume
        try:
            self._open()
        except BaseException:
            self._release()
            raise

    @property
    def games(self) -> tuple[PastGame, ...]:
        """Oldest first, with those that are deleted."""
        games = (self._games[number] for number in sorted(self._games))
        return tuple(with_dates_checked([past for past in games if not past.summary.identity.erased]))

    @property
    def present_game(self) -> str | None:
        """Which of the games it is."""
        return self._game.summary.game if self._game else None

    @property
    def shelf(self) -> Shelf:
        present = self._game.id if self._game else None
        games = [past for past in self.games[::-1] if past.id != present or past.summary.finished]
        kept, deleted = (tuple(past for past in games if past.summary.deleted == gone) for gone in (False, True))
        return Shelf(kept, deleted, present, self.folder, partial(quick_history, self.folder))

    def append(self, events: Sequence[Event], ledger: Ledger) -> None:
        """Write these events together. `ledger` is the game after them."""
        for event in events:
            if isinstance(event, Started):
                self._leave()
                now = datetime.now().astimezone().replace(microsecond=0)
                summary = replace(Summary.of(History(event)), identity=Identity(uuid4().hex))
                self._game = HeldGame(now, summary, played=False)
            if self._game:
                self._game.entries.append(to_json(event))
                self._game.played |= _is_play(event)
        if self._game and (history := ledger.history):
            old, summary = self._game.summary, Summary.of(history, ledger.doubts)
            deleted, takes_photos = old.deleted and history.over, history.takes_photos and not old.deleted
            self._game.becomes(replace(summary, deleted=deleted, resumed=old.resumed, takes_photos=takes_photos))
            self._game.played = self._game.played if history.by_moves else bool(history.entries)
            self._note(self._game)
        else:
            self._leave()
        self.flush()

    def leave(self) -> None:
        """The unfinished game stays as it is, and will not be resumed."""
        self.unfinished = []
        self.append((), Ledger())

    def resume(self, number: int) -> list[Event]:
        """Leave the present game for an unfinished one, and return its events. Raises StorageError."""
        game = self._hold(number)
        events, history = readable(game.entries)
        if history is None or game.summary.finished or len(events) < len(game.entries):
            raise StorageError(f"Game {number} cannot be resumed.")
        if game is not self._game:
            self._leave()
        self._take_up(game, events, history)
        self._amend(game, left=False, deleted=False, resumed=True)
        self.flush()
        return self.unfinished

    def _take_up(self, game: HeldGame, events: list[Event], history: History | None) -> None:
        evidence = missing_evidence(history, self.folder) if history else []
        game.identified()
        game.entries += map(to_json, evidence)
        self._game, self.unfinished = game, [*events, *evidence]

    def settle(self, number: int) -> None:
        """A past game's provisional result is right as it stands. Raises StorageError or Refused."""
        game = self._hold(number)
        if game.summary.whole:
            game.entries += map(to_json, Match(readable(game.entries)[0]).settle())
        self._amend(game, doubts=())
        self.flush()
        self._must_be_saved()

    def delete(self, number: int, deleted: bool = True) -> None:
        """Or bring it back. Raises StorageError."""
        if (game := self._hold(number)) is self._game and game.goes_on:
            raise StorageError(f"Game {number} is being played.")
        self._amend(game, deleted=deleted, takes_photos=False)
        self.flush()

    def rename(self, players: Sequence[tuple[int, int]], name: str) -> None:
        """Each is a past game's id and a player's number in it. All or none: raises StorageError."""
        games = {number: self._hold(number) for number, _ in players}
        for number, game in games.items():
            old = map(given_name, game.summary.players)
            names = tuple(name if (number, player) in players else each for player, each in enumerate(old))
            if game.entries:
                game.entries.append(to_json(Renamed(json.loads(game.entries[-1])["time"], names)))
            self._amend(game, players=tuple(each or f"P{player}" for player, each in enumerate(names, 1)))
        self.flush()

    def erase(self, number: int) -> None:
        """A deleted game, for good. Raises StorageError."""
        if not (game := self._hold(number)).summary.deleted:
            raise StorageError(f"Game {number} is not among the deleted games.")
        self._game = None if game is self._game else self._game
        game.summary = Summary("", (), (), (), 0, whole=False, deleted=True, identity=Identity(game.uid, erased=True))
        game.entries, game.saved, game.old_id = [], 0, number
        self._note(game)
        self._list(game)
        self.flush()
        self._must_be_saved()
        with suppress(sqlite3.Error):  # for what earlier releases left on free pages
            assert self._connection
            self._connection.execute("VACUUM")
            self._log_due = not empty_log(self._connection)

    def merge(self, others: Sequence[HeldGame], imported: bool = False, live: bool = False) -> Merger:
        """Take in a backup's games, or those of records. Raises StorageError.

        With `live`, people are at the table. If their game is among the changed, `unfinished` is what it has become.
        """
        self.flush()
        self._must_be_saved()
        present, stored = self._game, all_entries(self._connection) if self._connection else {}
        own = [
            present
            if present and present.id == past.id
            else HeldGame(past.started, past.summary, entries := stored.get(past.id, []), past.id, len(entries))
            for past in self._games.values()
        ]
        merger = Merger([game.identified() for game in own], present if live and present and present.goes_on else None)
        merger.merge(others, imported)
        for game in merger.replayed - {present}:
            leave(game)
        if present in merger.changed and present:
            self.unfinished = readable(present.entries)[0]
        if present and merger.changed and not present.summary.resumed:  # it may no longer be the last
            present.summary = replace(present.summary, resumed=True)
            self._note(present)
        self._waiting = list(dict.fromkeys((*self._waiting, *merger.changed)))
        for game in merger.changed:
            self._list(game)
        self.flush()
        self._must_be_saved()
        return merger

    def _amend(self, game: HeldGame, **changes: Any) -> None:
        """It is listed so at once, even if the disk is full."""
        game.becomes(replace(game.summary, **changes))
        self._note(game)
        self._list(game)

    def _open(self) -> None:
        """A folder that is there but cannot be written is no reason not to play."""
        try:
            self._take_folder()
        except OSError as error:
            self._failed(error)
            if not (self.disk_full or self.folder.is_dir()):
                raise StorageError(f"{self.problem} Choose another --data-dir.") from error
        try:
            self._game = self._take_inventory().unfinished
        except NewerError:
            raise
        except (OSError, StorageError) as error:
            self._failed(error)
        if self._game:
            self._take_up(self._game, *readable(self._game.entries))
            self._game.played = not self._game.summary.whole or any(map(_is_play, self.unfinished))
        self.flush()

    def _leave(self) -> None:
        if self._game and (self._game.summary.takes_photos or not self._game.summary.finished):
            self._note(leave(self._game))
        self._game = None


def _is_play(event: Event) -> bool:
    return isinstance(event, Moved | Stood | SheetStep | Adjusted | Recounted)
