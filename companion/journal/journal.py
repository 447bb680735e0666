"""The journal: each game's events, on disk before they are shown."""

import fcntl
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Self

from companion.errors import StorageError
from companion.history import Event, History, Moved, Started, Stood
from companion.history.stored import to_json
from companion.journal.database import (
    FILE_NAME,
    NO_ROOM,
    DamagedError,
    connect_to_read,
    connect_to_write,
    is_damage,
    set_aside,
)
from companion.journal.rescue import readable, rescued
from companion.journal.shelf import UNREADABLE, PastGame, Summary, list_entries, list_games

LOW_BYTES = 100_000  # SQLite calls some failures for want of room I/O errors


@dataclass(eq=False)
class Page:
    """One game, held in memory for as long as it may have to be written."""

    started: datetime
    summary: Summary
    entries: list[str] = field(default_factory=list)
    id: int | None = None
    saved: int = 0  # how many entries are on disk
    played: bool = False  # somebody has moved


class Journal:
    """The one writer of a data folder.

    Writing never raises. What cannot be written is kept and tried again, and `problem` says why meanwhile.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / FILE_NAME
        self.problem = ""
        self.disk_full = False
        self.set_aside: Path | None = None  # where a damaged file went
        self.unfinished: list[Event] = []  # the game to resume
        self._lock: int | None = None
        self._connection: sqlite3.Connection | None = None
        self._games: dict[int, PastGame] = {}
        self._page: Page | None = None
        self._waiting: list[Page] = []
        try:
            self._resume()
        except (sqlite3.Error, OSError) as error:
            self._failed(error)
            if self._lock is not None or self.disk_full:
                self._resume_unwritable()
            else:
                raise StorageError(f"{self.problem} Choose another --data-dir.") from error
        except StorageError:
            self._release()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def games(self) -> tuple[PastGame, ...]:
        """Oldest first."""
        return tuple(self._games[number] for number in sorted(self._games))

    def append(self, events: Sequence[Event], history: History | None) -> None:
        """Write these events together. `history` is the game after them."""
        for event in events:
            if isinstance(event, Started):
                self._leave()
                self._page = Page(datetime.now().astimezone().replace(microsecond=0), Summary.of(History(event)))
            if self._page:
                self._page.entries.append(to_json(event))
                self._page.played |= isinstance(event, Moved | Stood)
        if self._page and history:
            self._note(self._page, Summary.of(history))
        else:
            self._leave()
        self.flush()

    def leave(self) -> None:
        """The unfinished game stays as it is, and will not be resumed."""
        self.unfinished = []
        self.append((), None)

    def flush(self) -> None:
        """Write whatever is waiting."""
        if not self._waiting and not self.problem:
            return
        try:
            try:
                self._write_waiting()
            except sqlite3.Error as error:
                if not is_damage(error):
                    raise
                self._start_afresh()
                self._write_waiting()
        except (sqlite3.Error, OSError, StorageError) as error:
            self._failed(error)
        else:
            self.problem, self.disk_full = "", False

    def close(self) -> None:
        self.flush()
        self._release()

    def _release(self) -> None:
        self._disconnect()
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _leave(self) -> None:
        if self._page and not self._page.summary.finished:
            self._note(self._page, replace(self._page.summary, left=True))
        self._page = None

    def _note(self, page: Page, summary: Summary) -> None:
        page.summary = summary
        if page not in self._waiting:
            self._waiting.append(page)

    def _write_waiting(self) -> None:
        connection = self._connection or self._connect()
        while self._waiting:
            page = self._waiting[0]
            if page.summary.left and not page.played:  # a false start is no game
                with connection:
                    connection.execute("DELETE FROM events WHERE game = ?", (page.id,))
                    connection.execute("DELETE FROM games WHERE id = ?", (page.id,))
                self._games.pop(page.id or 0, None)
            else:
                self._write(connection, page)
            self._waiting.pop(0)

    def _write(self, connection: sqlite3.Connection, page: Page) -> None:
        with connection:
            row = (page.id, page.started.isoformat(), page.summary.to_json())
            number = connection.execute("INSERT OR REPLACE INTO games VALUES (?, ?, ?)", row).lastrowid or 0
            fresh = enumerate(page.entries[page.saved :], page.saved)
            connection.executemany("INSERT OR REPLACE INTO events VALUES (?, ?, ?)", [(number, *e) for e in fresh])
        page.id, page.saved = number, len(page.entries)
        self._games[number] = PastGame(number, page.started, page.summary)

    def _take_folder(self) -> None:
        """The lock is on the folder itself: it needs no room on the disk, and it dies with the process."""
        if self._lock is not None:
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(lock)
            raise StorageError(
                f"Another `companion play` is already using {self.folder}. Stop it, or choose another --data-dir."
            ) from None
        self._lock = lock

    def _connect(self) -> sqlite3.Connection:
        self._take_folder()
        try:
            self._connection = connect_to_write(self.path)
            self._games = {past.id: past for past in list_games(self._connection)}
        except (DamagedError, *UNREADABLE):
            return self._start_afresh()
        return self._connection

    def _resume(self) -> None:
        connection = self._connect()
        try:
            self._reopen_last(connection)
        except (sqlite3.DatabaseError, *UNREADABLE) as error:
            if isinstance(error, sqlite3.Error) and not is_damage(error):
                raise
            self._reopen_last(self._start_afresh())

    def _resume_unwritable(self) -> None:
        with suppress(sqlite3.Error, OSError, *UNREADABLE), closing(connect_to_read(self.path)) as connection:
            self._games = {past.id: past for past in list_games(connection)}
            self._reopen_last(connection)

    def _reopen_last(self, connection: sqlite3.Connection) -> None:
        last = self.games[-1] if self._games else None
        if last and not last.summary.finished and not last.summary.left:
            entries = list_entries(connection, last.id)
            self.unfinished = readable(entries, strict=True)
            played = any(isinstance(event, Moved | Stood) for event in self.unfinished)
            self._page = Page(last.started, last.summary, entries, last.id, len(entries), played)

    def _start_afresh(self) -> sqlite3.Connection:
        """Set the damaged file aside, and begin a new one with what can be rescued."""
        self.set_aside = set_aside(self.path)  # before closing, which would fold the log into the damaged file
        self._disconnect()
        self._games = {}
        for page in (*self._waiting, *filter(None, [self._page])):
            page.saved = 0
            self._note(page, page.summary)
        self._connection = connect_to_write(self.path)
        held = {page.id for page in self._waiting}
        for past, entries in rescued(self.set_aside):
            if past.id not in held:
                self._write(self._connection, Page(past.started, past.summary, entries, past.id))
        return self._connection

    def _failed(self, error: Exception) -> None:
        self.disk_full = (
            getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            or getattr(error, "errno", None) in NO_ROOM
            or _free_bytes(self.folder) < LOW_BYTES
        )
        cause = "the disk is full" if self.disk_full else getattr(error, "strerror", None) or str(error).rstrip(".")
        self.problem = f"Games cannot be saved in {self.folder}: {cause}."


def _free_bytes(folder: Path) -> float:
    try:
        disk = os.statvfs(folder)
    except OSError:
        return float("inf")
    return disk.f_bavail * disk.f_frsize if disk.f_blocks else float("inf")
