"""The journal: each game's events, on disk before they are shown."""

import json
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from filelock import FileLock, Timeout

from companion.errors import StorageError
from companion.history import Adjusted, Event, History, Moved, Recounted, Renamed, SheetStep, Started, Stood
from companion.history.names import given_name
from companion.history.stored import to_json
from companion.journal.database import (
    FILE_NAME,
    NO_ROOM,
    RESCUE_TABLES,
    DamagedError,
    NewerError,
    close_without_writing,
    connect_to_write,
    empty_log,
    is_damage,
    set_aside,
)
from companion.journal.held import HeldGame
from companion.journal.inventory import Inventory, leave, take_inventory
from companion.journal.merging import Merger
from companion.journal.old_photos import missing_evidence
from companion.journal.rescue import Rescue, readable, rescue
from companion.journal.shelf import (
    UNREADABLE,
    Identity,
    PastGame,
    Shelf,
    Summary,
    all_entries,
    list_entries,
    quick_history,
    with_dates_checked,
)
from companion.match import Ledger, Match

LOCK_NAME = "games.lock"
LOW_BYTES = 100_000  # SQLite calls some failures for want of room I/O errors


class Journal:
    """The one writer of a data folder.

    Writing never raises. What cannot be written is kept and tried again, and `problem` says why meanwhile.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / FILE_NAME
        self.problem = ""
        self.disk_full = False
        self.set_aside: Path | None = None  # where a damaged file went
        self.rescue_report = ""  # what came out of it, and what did not
        self.unfinished: list[Event] = []  # the game to resume
        # It dies with the process. It is open to all, so that one run by root does not shut the service out.
        self._lock = FileLock(folder / LOCK_NAME, timeout=0, mode=0o666, thread_local=False)
        self._connection: sqlite3.Connection | None = None
        self._games: dict[int, PastGame] = {}
        self._game: HeldGame | None = None
        self._waiting: list[HeldGame] = []
        self._rescues: dict[Path, Rescue] = {}  # whose games are waiting
        self._inventory_taken = False
        self._log_due = True  # the log is to be emptied into the file
        try:
            self._open()
        except BaseException:
            self._release()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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

    def _must_be_saved(self) -> None:
        if self.problem:
            raise StorageError(self.problem)

    def _hold(self, number: int) -> HeldGame:
        if held := next((game for game in (self._game, *self._waiting) if game and game.id == number), None):
            return held
        if (past := self._games.get(number)) is None or past.summary.identity.erased or self._connection is None:
            raise StorageError(self.problem or f"There is no game {number}.")
        try:
            entries = list_entries(self._connection, number)
        except (sqlite3.Error, *UNREADABLE) as error:
            raise StorageError(f"Game {number} cannot be read: {error}.") from error
        return HeldGame(past.started, past.summary, entries, number, len(entries)).identified()

    def _amend(self, game: HeldGame, **changes: Any) -> None:
        """It is listed so at once, even if the disk is full."""
        game.becomes(replace(game.summary, **changes))
        self._note(game)
        self._list(game)

    def flush(self) -> None:
        """Write whatever is waiting."""
        if not (self._waiting or self.problem or self._log_due):
            return
        try:
            try:
                self._write_waiting()
            except (sqlite3.Error, DamagedError) as error:
                if isinstance(error, sqlite3.Error) and not is_damage(error):
                    raise
                self._set_aside()
                self._write_waiting()
        except (sqlite3.Error, OSError, StorageError) as error:
            self._failed(error)
        else:
            self.problem, self.disk_full = "", False

    def close(self) -> None:
        self.flush()
        self._release()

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

    def _release(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
        self._lock.release()

    def _leave(self) -> None:
        if self._game and (self._game.summary.takes_photos or not self._game.summary.finished):
            self._note(leave(self._game))
        self._game = None

    def _note(self, game: HeldGame) -> None:
        if game not in self._waiting:
            self._waiting.append(game)

    def _write_waiting(self) -> None:
        """All in one transaction, so that a rescue is either whole or tried again."""
        self._take_folder()
        if not self._inventory_taken:
            self._take_inventory()
        connection = self._connection = self._connection or connect_to_write(self.path)
        with connection:
            connection.execute("BEGIN")
            moved = [(game.old_id,) for game in self._waiting if game.old_id]
            _delete(connection, moved)
            ids = {game: _write(connection, game) for game in sorted(self._waiting, key=lambda game: game.id is None)}
            for found in self._rescues.values():
                _write_rescue(connection, found)
        for game, number in ids.items():
            self._games.pop(game.id or 0, None)
            game.id, game.old_id, game.saved = number, None, len(game.entries)
            self._list(game)
            self._log_due |= not game.goes_on  # one bad bit in the log costs all that follows it
        self._waiting, self._rescues = [], {}
        if self._log_due:
            self._log_due = not empty_log(connection)

    def _list(self, game: HeldGame) -> None:
        if game.id:
            self._games[game.id] = PastGame(game.id, game.started, game.summary)

    def _take_folder(self) -> None:
        if self._lock.is_locked:
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise StorageError(
                f"Another `companion play` is already using {self.folder}. Stop it, or choose another --data-dir."
            ) from None

    def _take_inventory(self) -> Inventory:
        """Read what is stored, set it aside if it is damaged, and put rescued games in line to be written."""
        try:
            inventory = take_inventory(self.folder)
        except DamagedError:
            if not self._lock.is_locked:
                raise
            self._set_aside()
            inventory = take_inventory(self.folder)
        for game in filter(None, (*self._waiting, self._game)):
            inventory.games.pop(game.old_id or 0, None)
            inventory.games |= {game.id: game} if game.id else {}
        if self._lock.is_locked:
            self._rescue(inventory)
            self._inventory_taken = True
        self._games = {}
        for game in inventory.games.values():
            self._list(game)
        return inventory

    def _rescue(self, inventory: Inventory) -> None:
        """Also from a file that was set aside long ago, when the disk was full or by a release that found less."""
        current = self._game or inventory.unfinished
        for path in inventory.to_rescue:
            try:
                found = self._rescues[path] = rescue(path)
            except OSError:
                continue  # it stays on the list, and `companion doctor` names it
            added = inventory.add(found.games)
            if path == self.set_aside or (added and not self.set_aside):
                self.set_aside, self.rescue_report = path, found.report
            self._waiting += added
        if current and current.id and self._rescues:
            current = self._game or inventory.games[current.id]
            if current.id and current.id < max(inventory.games) and not current.summary.resumed:  # it must be last
                current.old_id, current.id, current.saved = current.old_id or current.id, max(inventory.games) + 1, 0
                inventory.games = {game.id or 0: game for game in inventory.games.values()}
                self._note(current)
        for game in self._waiting:
            if game is not (current or inventory.unfinished) and not game.summary.left:
                leave(game)

    def _set_aside(self) -> None:
        """The games that are held in memory will be written again from their start."""
        if self._connection:
            close_without_writing(self._connection, self.path)  # Windows cannot rename a file that is open
            self._connection = None
        self._inventory_taken = False
        self.set_aside = set_aside(self.path)
        for game in filter(None, (*self._waiting, self._game)):
            game.saved, game.old_id = 0, None
            self._note(game)

    def _failed(self, error: Exception) -> None:
        self._log_due = True  # a write that failed may have left frames in it
        self.disk_full = (
            getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            or getattr(error, "errno", None) in NO_ROOM
            or _free_bytes(self.folder) < LOW_BYTES
        )
        cause = "the disk is full" if self.disk_full else getattr(error, "strerror", None) or str(error).rstrip(".")
        self.problem = f"Games cannot be saved in {self.folder}: {cause}."


def _is_play(event: Event) -> bool:
    return isinstance(event, Moved | Stood | SheetStep | Adjusted | Recounted)


def _delete(connection: sqlite3.Connection, ids: list[tuple[int]]) -> None:
    connection.executemany("DELETE FROM events WHERE game = ?", ids)
    connection.executemany("DELETE FROM games WHERE id = ?", ids)


def _write(connection: sqlite3.Connection, game: HeldGame) -> int | None:
    """The game's id, or None for a false start, which is no game."""
    if game.summary.left and not game.played:
        _delete(connection, [(game.id or 0,)])
        return None
    row = (game.id, game.started.isoformat(), game.summary.to_json())
    number = connection.execute("INSERT OR REPLACE INTO games VALUES (?, ?, ?)", row).lastrowid
    fresh = enumerate(game.entries[game.saved :], game.saved)
    connection.executemany("INSERT OR REPLACE INTO events VALUES (?, ?, ?)", [(number, *entry) for entry in fresh])
    return number


def _write_rescue(connection: sqlite3.Connection, found: Rescue) -> None:
    for table in RESCUE_TABLES:
        connection.execute(table)
    name = found.path.name
    connection.execute("INSERT INTO rescues VALUES (?, ?)", (name, found.report.replace(str(found.path), name)))
    connection.executemany("INSERT INTO loose_events VALUES (?, ?, ?, ?)", [(name, *event) for event in found.loose])


def _free_bytes(folder: Path) -> float:
    with suppress(OSError):
        disk = shutil.disk_usage(folder)
        if disk.total:
            return disk.free
    return float("inf")
