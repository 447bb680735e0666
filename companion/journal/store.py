"""The data folder's one writer: its lock, its file, the games that wait to be written, and the rescue of damage."""

import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from companion.errors import StorageError
from companion.journal.database import (
    FILE_NAME,
    NO_ROOM,
    RESCUE_TABLES,
    DamagedError,
    close_without_writing,
    connect_to_write,
    empty_log,
    is_damage,
    set_aside,
)
from companion.journal.held import HeldGame
from companion.journal.inventory import Inventory, leave, take_inventory
from companion.journal.rescue import Rescue, rescue
from companion.journal.shelf import (
    UNREADABLE,
    PastGame,
    list_entries,
)

LOCK_NAME = "games.lock"
LOW_BYTES = 100_000  # SQLite calls some failures for want of room I/O errors


class Store:
    """Writing never raises. What cannot be written is kept and tried again, and `problem` says why meanwhile."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / FILE_NAME
        self.problem = ""
        self.disk_full = False
        self.set_aside: Path | None = None  # where a damaged file went
        self.rescue_report = ""  # what came out of it, and what did not
        # It dies with the process. It is open to all, so that one run by root does not shut the service out.
        self._lock = FileLock(folder / LOCK_NAME, timeout=0, mode=0o666, thread_local=False)
        self._connection: sqlite3.Connection | None = None
        self._games: dict[int, PastGame] = {}
        self._game: HeldGame | None = None
        self._waiting: list[HeldGame] = []
        self._rescues: dict[Path, Rescue] = {}  # whose games are waiting
        self._inventory_taken = False
        self._log_due = True  # the log is to be emptied into the file

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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

    def _release(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
        self._lock.release()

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

    def _note(self, game: HeldGame) -> None:
        if game not in self._waiting:
            self._waiting.append(game)

    def _list(self, game: HeldGame) -> None:
        if game.id:
            self._games[game.id] = PastGame(game.id, game.started, game.summary)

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
