"""A backup: one zip file with the journal, the calibration and the settings."""

import io
import json
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from companion.errors import InputError, StorageError
from companion.history import stored
from companion.journal import calibration
from companion.journal.database import FILE_NAME, SCHEMA, NewerError
from companion.journal.held import HeldGame
from companion.journal.inventory import take_inventory
from companion.journal.shelf import PastGame, Summary, all_entries, list_games, opened, with_dates_checked
from companion.saving import save_whole
from companion.settings import SettingsFile
from companion.settings.folders import SETTINGS_FILE

VERSION = 1
LABEL = "azul-backup.json"
SMALL_FILES = (calibration.FILE_NAME, SETTINGS_FILE)
MOST_BYTES = 200_000_000  # unpacked; some thousands of games
MOST_SMALL_BYTES = 100_000
OWNER_ONLY = 0o600  # the settings may hold a camera's password
BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, RuntimeError, OSError)


class NotABackup(InputError):
    """Nothing can be restored from this file."""


@dataclass(frozen=True)
class Backup:
    games: list[HeldGame]  # oldest first
    files: Mapping[str, bytes]  # those of SMALL_FILES that it has


def make_backup(folder: Path, for_owner: bool = True) -> bytes:
    """Of one moment, even during a game. It holds no secret, and for anyone else no settings or deleted games."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(name: str, content: bytes) -> None:
            entry = zipfile.ZipInfo(name)  # undated, since zip cannot hold the 1970 of a clock that was never set
            entry.external_attr = OWNER_ONLY << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)

        add(LABEL, json.dumps({"version": VERSION}).encode())
        with opened(folder) as connection:
            if connection:
                add(FILE_NAME, _copy(connection, for_owner))
        if (path := folder / calibration.FILE_NAME).is_file():
            add(path.name, path.read_bytes())
        if for_owner and (settings := SettingsFile(folder / SETTINGS_FILE).without_secrets()):
            add(SETTINGS_FILE, settings)
    return packed.getvalue()


def _copy(connection: sqlite3.Connection, with_deleted: bool) -> bytes:
    """Row by row, so that nothing else comes along on a free page."""
    games = [past for past in list_games(connection) if not past.summary.identity.erased]
    kept = {past.id: past for past in with_dates_checked(games) if with_deleted or not past.summary.deleted}
    rows = ((number, past.started.isoformat(), _judged(past).to_json()) for number, past in kept.items())
    events = [row for row in connection.execute("SELECT * FROM events") if row[0] in kept]
    for *_, body in events:
        stored.check(body)
    with closing(sqlite3.connect(":memory:")) as copy:
        copy.executescript(SCHEMA)
        with copy:
            copy.executemany("INSERT INTO games VALUES (?, ?, ?)", rows)
            copy.executemany("INSERT INTO events VALUES (?, ?, ?)", events)
        return copy.serialize()


def _judged(past: PastGame) -> Summary:
    """Its date can only be judged among the games of its own table."""
    identity = past.summary.identity
    return replace(
        past.summary, identity=identity._replace(origin=identity.origin or past.id, dated=not past.date_unsure)
    )


def read_backup(content: bytes, name: str = "This file") -> Backup:
    """Raises NotABackup."""
    newer = NotABackup(f"{name} was made by a newer Azul Companion. Upgrade to restore it.")
    limits = {FILE_NAME: MOST_BYTES} | dict.fromkeys((LABEL, *SMALL_FILES), MOST_SMALL_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = [entry for entry in archive.infolist() if entry.filename in limits]
            if any(entry.file_size > limits[entry.filename] for entry in entries):
                raise NotABackup(f"{name} is too large: a backup holds at most {MOST_BYTES // 10**6} MB of games.")
            files = {entry.filename: archive.open(entry).read(entry.file_size + 1) for entry in entries}
        if json.loads(files.pop(LABEL))["version"] > VERSION:
            raise newer
    except BROKEN as error:
        raise NotABackup(f"{name} is not a whole backup. Give a file that `companion backup` made.") from error
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, FILE_NAME).write_bytes(files.pop(FILE_NAME, b""))
        try:
            return Backup(_games(Path(folder)), files)
        except NewerError:
            raise newer from None
        except StorageError as error:
            raise NotABackup(f"The games in {name} are damaged. Try an earlier backup.") from error


def restore_files(folder: Path, files: Mapping[str, bytes]) -> Iterator[tuple[Path, Path | None]]:
    """Each file that was changed, and where the one that it replaces is kept."""
    for name, content in files.items():
        path, kept = folder / name, None
        content = SettingsFile(path).with_secrets(content) if name == SETTINGS_FILE else content
        if path.exists():
            if (old := path.read_bytes()) == content:
                continue
            kept = next(each for number in count(1) if not (each := folder / f"{name}.before-{number}").exists())
            save_whole(kept, old, OWNER_ONLY)
        save_whole(path, content, OWNER_ONLY if name == SETTINGS_FILE else None)
        yield path, kept


def _games(folder: Path) -> list[HeldGame]:
    inventory, games = take_inventory(folder), []
    with opened(folder) as connection:
        entries = all_entries(connection) if connection else {}
    listed = [PastGame(number, game.started, game.summary) for number, game in inventory.games.items()]
    for past in with_dates_checked(listed):
        game = HeldGame(past.started, _judged(past), entries.get(past.id, []), past.id).identified()
        if any(json.loads(entry)["version"] > stored.VERSION for entry in game.entries):
            raise NewerError(folder)
        games.append(game)
    return games
