"""Getting what can still be read out of a damaged journal."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from companion.errors import StorageError
from companion.history import Event, History
from companion.history.stored import from_json
from companion.journal.database import connect_to_read
from companion.journal.shelf import UNREADABLE, PastGame, Summary, past_game


def readable(entries: Sequence[str], strict: bool = False) -> list[Event]:
    """The events up to the first that makes no sense. With `strict`, that is a ValueError."""
    events: list[Event] = []
    history = None
    for entry in entries:
        try:
            event = from_json(entry)
            history = History.after(history, event)
            if history is None or not history.state:
                raise ValueError("the game has no start")
        except (StorageError, *UNREADABLE) as error:
            if strict:
                raise ValueError(str(error)) from error
            break
        events.append(event)
    return events


def rescued(path: Path) -> list[tuple[PastGame, list[str]]]:
    """Each game of a damaged file, as far as it can still be read."""
    games: list[tuple[PastGame, list[str]]] = []
    last = 0
    with suppress(sqlite3.Error, *UNREADABLE), closing(connect_to_read(path)) as connection:
        connection.execute("PRAGMA writable_schema = ON")  # lets a file that is cut short be read
        for number, started, summary in connection.execute("SELECT id, started, summary FROM games ORDER BY id"):
            if number <= last:  # a page of zeros gives the same row for ever
                break
            last = number
            entries: list[str] = []
            with suppress(sqlite3.Error, *UNREADABLE):
                for place, body in connection.execute("SELECT number, body FROM events WHERE game = ?", (number,)):
                    if place != len(entries):
                        break
                    entries.append(body)
            if (history := History.of(events := readable(entries))) is None:
                continue
            past = PastGame(number, datetime.now().astimezone(), Summary.of(history))
            with suppress(*UNREADABLE):
                old = past_game((number, started, summary))
                past = PastGame(number, old.started, replace(past.summary, left=old.summary.left))
            games.append((past, entries[: len(events)]))
    return games
