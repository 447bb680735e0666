"""The SQLite file: opening it, telling whether it is sound, and setting it aside when it is not."""

import errno
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from companion.errors import StorageError

FILE_NAME = "games.sqlite3"
VERSION = 1
APPLICATION_ID = 0x415A554C  # "AZUL"
SCHEMA = f"""
BEGIN;
CREATE TABLE games (id INTEGER PRIMARY KEY, started TEXT NOT NULL, summary TEXT NOT NULL);
CREATE TABLE events (
    game INTEGER NOT NULL REFERENCES games, number INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (game, number)
) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
SIDE_FILES = ("-wal", "-shm", "-journal")


class DamagedError(StorageError):
    """The file is not a sound journal."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} is damaged ({cause}). `companion play` sets it aside and rescues what it can.")


class NewerError(StorageError):
    """The file was written by a later release, and must be left alone."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} was written by a newer Azul Companion. Upgrade, or choose another --data-dir.")


def is_damage(error: sqlite3.Error) -> bool:
    """Whether the file is at fault, and not the disk or a lock."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def connect_to_read(path: Path) -> sqlite3.Connection:
    """A connection that cannot change the file. While the log is empty it takes no lock, and so no room on the disk."""
    options = "mode=ro" if size(beside(path, "-wal")) else "immutable=1"
    return sqlite3.connect(f"{path.resolve().as_uri()}?{options}", uri=True, isolation_level=None)


def inspect(path: Path) -> bool:
    """Whether the file holds a journal yet. Raises if it is damaged or too new, and leaves it as it was."""
    if not size(path):
        if size(beside(path, "-wal")):
            raise DamagedError(path, "only its log is left")
        return False
    try:
        with closing(connect_to_read(path)) as connection:
            connection.execute("BEGIN")
            (application,) = connection.execute("PRAGMA application_id").fetchone()
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if (application, version) == (0, 0) and not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                return False  # the power failed while it was being made
            if application != APPLICATION_ID:
                raise DamagedError(path, "it is some other program's database")
            if version > VERSION:
                raise NewerError(path)
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise DamagedError(path, "it fails SQLite's check")
            connection.execute("SELECT started, summary, body FROM games, events LIMIT 1")
    except UnicodeDecodeError as error:
        raise DamagedError(path, "its tables are garbled") from error
    except sqlite3.Error as error:
        if is_damage(error):
            raise DamagedError(path, error) from error
        raise
    return True


def connect_to_write(path: Path) -> sqlite3.Connection:
    made = inspect(path)
    connection = sqlite3.connect(path, check_same_thread=False)  # opened at start-up, then used by one thread
    try:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        if not made:
            connection.executescript(SCHEMA)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def set_aside(path: Path) -> Path:
    """Rename the file and its log to a name that nothing has."""
    stamp = datetime.now().strftime("%Y%m%d-%H%M%S")
    names = (path.with_name(f"damaged-{stamp}-{number}{path.suffix}") for number in count(1))
    aside = next(name for name in names if not any(beside(name, end).exists() for end in ("", *SIDE_FILES)))
    for ending in (*SIDE_FILES, ""):  # the log first: left behind, it would be applied to the new file
        with suppress(FileNotFoundError):
            beside(path, ending).rename(beside(aside, ending))
    return aside
