"""The SQLite file: opening it, telling whether it is sound, and setting it aside when it is not."""

import errno
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from companion.errors import StorageError
from companion.journal.wal import USUAL_PAGE_SIZE, read_log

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
# Made at the first rescue. A release that does not know them passes them over.
RESCUE_TABLES = (
    "CREATE TABLE IF NOT EXISTS rescues (file TEXT NOT NULL, report TEXT NOT NULL)",
    "CREATE TABLE IF NOT EXISTS loose_events (file TEXT NOT NULL, game INTEGER, number INTEGER, body TEXT)",
)
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
WITHOUT_LOG = b"\1\1"  # bytes 18 and 19 of the header, in a file that has no log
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


def read_past_errors(path: Path) -> bytes:
    """A file's bytes, with zeros for what a worn card cannot read. None at all if there is no such file."""
    data = bytearray()
    with suppress(FileNotFoundError, NotADirectoryError), path.open("rb", buffering=0) as file:
        for start in range(0, size(path), USUAL_PAGE_SIZE):
            try:
                file.seek(start)
                data += file.read(USUAL_PAGE_SIZE)
            except OSError as error:
                if error.errno != errno.EIO:
                    raise
                data += bytes(USUAL_PAGE_SIZE)
    return bytes(data)


def connect_to_read(path: Path) -> sqlite3.Connection:
    """A connection that cannot change the file or its log, and works on a disk that is full or read-only."""
    options = "mode=ro" if beside(path, "-wal").exists() else "immutable=1"
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?{options}", uri=True, isolation_level=None)
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        connection.close()
        if is_damage(error) or error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            raise
        return _copy_in_memory(path)  # SQLite reads a log only through an index, which it could not write
    return connection


def _copy_in_memory(path: Path) -> sqlite3.Connection:
    data = bytearray(read_past_errors(path))
    for page, _, content in read_log(read_past_errors(beside(path, "-wal"))).committed:
        end = page * len(content)
        data.extend(bytes(max(0, end - len(data))))
        data[end - len(content) : end] = content
    data[18:20] = WITHOUT_LOG
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.deserialize(data)
    return connection


def inspect(path: Path) -> bool:
    """Whether the file holds a journal yet. Raises if it is damaged or too new, and leaves it as it was."""
    if not any(read_log(read_past_errors(beside(path, "-wal"))).sound for _ in range(2)):  # a writer may be busy
        raise DamagedError(path, "its log of recent moves fails its checksums")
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
        connection.execute("PRAGMA journal_size_limit = 0")  # half a frame written over an old one looks like damage
        connection.execute("PRAGMA secure_delete = ON")
        if not made:
            connection.executescript(SCHEMA)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def empty_log(connection: sqlite3.Connection) -> bool:
    """Move all that the log holds into the file itself. False if a reader was in the way."""
    return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def close_without_writing(connection: sqlite3.Connection, path: Path) -> None:
    """The last connection to close folds the log into the file, unless it can only read."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as reader:
        with suppress(sqlite3.Error):
            reader.execute("PRAGMA schema_version")
        connection.close()


def set_aside(path: Path) -> Path:
    """Rename the file and its log to a name that nothing has."""
    stamp = datetime.now().strftime("%Y%m%d-%H%M%S")
    names = (path.with_name(f"damaged-{stamp}-{number}{path.suffix}") for number in count(1))
    aside = next(name for name in names if not any(beside(name, end).exists() for end in ("", *SIDE_FILES)))
    for ending in ("", *SIDE_FILES):  # the file first: left behind without its log, it might pass for sound
        with suppress(FileNotFoundError):
            beside(path, ending).rename(beside(aside, ending))
    return aside


def files_set_aside(folder: Path) -> list[Path]:
    """Newest first."""
    names = {file.name.removesuffix("-wal") for end in ("", "-wal") for file in folder.glob(f"damaged-*.sqlite3{end}")}
    return [folder / name for name in sorted(names, reverse=True)]
