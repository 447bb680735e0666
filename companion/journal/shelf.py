"""Looking at stored games. This never writes, so it works while a game is being played."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from companion.errors import StorageError
from companion.history import Aids, History
from companion.history.doubts import Because, Doubt
from companion.history.seals import is_sealed, sealed
from companion.journal.database import FILE_NAME, DamagedError, connect_to_read, files_set_aside, inspect, is_damage
from companion.journal.dates import believable
from companion.match import Ledger

AIDED = "+computer"  # ends the name of the standings of games with a computer or hints
UNREADABLE = (ValueError, TypeError, LookupError)  # what garbled contents raise when they are put to use
# Summaries from before version 4 of the events do not say whether a game is provisional. These games' events may.
MAYBE_PROVISIONAL = """
SELECT id FROM games JOIN events ON game = id WHERE NOT instr(summary, '"doubts": ') GROUP BY id
HAVING sum(instr(body, '"type":"asked"') > 0) > sum(instr(body, '"type":"closed"') > 0)
    OR sum(instr(body, '"scores_known":false') + instr(body, '"type":"corrected"'))
"""


class Identity(NamedTuple):
    """What goes with a game from one data folder to another."""

    uid: str = ""  # empty in a game of an earlier release, whose own is worked out from its date and first events
    origin: int | None = None  # its id in the folder that it came from
    dated: bool | None = None  # whether its date could be believed there
    namings: tuple[int, ...] = ()  # how often each seat's name has been changed
    deletions: int = 0  # how often it has been deleted or brought back
    erased: bool = False  # nothing else is left of it, so that no backup brings it back


@dataclass(frozen=True)
class Summary:
    """Where a game stands. It is stored beside the events, so that listing games need not fold them."""

    game: str
    players: tuple[str, ...]
    scores: tuple[int, ...]  # final, once it is finished
    winners: tuple[int, ...]  # from 0; none until it is finished
    rounds: int  # how many have been dealt
    left: bool = False  # the players went on to another game without finishing it
    whole: bool = True  # False if it was rescued from a damaged file without all of its events
    resigned: tuple[int, ...] = ()
    deleted: bool = False  # it is kept whole, so that it can be brought back
    resumed: bool = False  # it was taken up again, so may be the game to go on with although it is not the last
    doubts: tuple[Doubt, ...] = ()  # why it is provisional
    takes_photos: bool = False  # it is still the game on the table, so more may come although it is finished
    aids: Aids = Aids()  # all that were used
    has_box: bool = True
    identity: Identity = field(default=Identity(), compare=False)

    @staticmethod
    def of(history: History, doubts: tuple[Doubt, ...] = ()) -> "Summary":
        result = history.result
        scores, winners = (result.scores, result.winners) if result else (history.state.scores, ())
        rounds = history.rounds[-1].number + 1 if history.rounds else history.state.round
        summary = Summary(history.game.name, history.names, scores, winners, rounds, resigned=history.state.resigned)
        return replace(summary, doubts=doubts, aids=history.aids_used, has_box=history.has_box)

    @property
    def finished(self) -> bool:
        return bool(self.winners)

    @property
    def counts(self) -> bool:
        """In the standings."""
        return self.finished and not self.doubts

    @property
    def aided(self) -> bool:
        return any(self.aids.levels) or self.aids.hints

    @property
    def league(self) -> str:
        """The standings in which it counts."""
        return self.game + AIDED * self.aided

    def to_json(self) -> str:
        return sealed(json.dumps(vars(self)))

    @staticmethod
    def from_json(text: str) -> "Summary":
        stored, _ = json.loads(text), is_sealed(text)
        identity = Identity(*stored.get("identity", ()))
        players, scores, winners = (tuple(stored[key]) for key in ("players", "scores", "winners"))
        if len(players) != len(scores) or not set(winners) <= set(range(len(players))):
            raise ValueError("the players do not match the scores")
        names, points = tuple(map(str, players)), tuple(map(int, scores))
        left, whole = bool(stored["left"]), bool(stored.get("whole", True))
        resigned = tuple(map(int, stored.get("resigned", ())))
        marks = (left, whole, resigned, bool(stored.get("deleted")), bool(stored.get("resumed")))
        doubts = tuple(Doubt(Because(because), *place) for because, *place in stored.get("doubts", ()))
        levels, *switches = stored.get("aids", Aids())
        return Summary(
            str(stored["game"]),
            names,
            points,
            winners,
            int(stored["rounds"]),
            *marks,
            doubts,
            bool(stored.get("takes_photos")),
            Aids(tuple(levels), *switches),
            bool(stored.get("has_box", True)),
            identity._replace(namings=tuple(identity.namings)),
        )


@dataclass(frozen=True)
class PastGame:
    id: int
    started: datetime
    summary: Summary
    date_unsure: bool = False  # the clock was wrong, to judge by the games before and after


@dataclass(frozen=True, eq=False)
class Shelf:
    """The stored games as the screen lists them, newest first."""

    games: tuple[PastGame, ...] = ()  # the present game too, once it is over
    deleted: tuple[PastGame, ...] = ()
    present: int | None = None  # the id of the game on the table
    folder: Path | None = None
    read: Callable[[int], History | None] = field(default=lambda game: None, compare=False)  # None: its moves are lost

    def find(self, game: int | None) -> PastGame | None:
        return next((past for past in (*self.games, *self.deleted) if past.id == game), None)


def with_dates_checked(games: Sequence[PastGame]) -> list[PastGame]:
    """From the order of their ids to that of their dates. A game whose date is unsure stays after the one before it."""
    own = [past for past in games if past.summary.identity.dated is None]
    good = {own[at].id for at in believable([past.started for past in own])}
    keyed, time = [], float("-inf")
    for past in games:
        sure = past.id in good or bool(past.summary.identity.dated)
        time = past.started.timestamp() if sure else time
        keyed.append((time, past.id, past if sure else replace(past, date_unsure=True)))
    return [past for *_, past in sorted(keyed)]


def past_game(row: tuple[int, str, str]) -> PastGame:
    number, started, summary = row
    return PastGame(number, datetime.fromisoformat(started), Summary.from_json(summary))


def list_games(connection: sqlite3.Connection) -> list[PastGame]:
    games = {row[0]: past_game(row) for row in connection.execute("SELECT id, started, summary FROM games ORDER BY id")}
    for (number,) in connection.execute(MAYBE_PROVISIONAL).fetchall():
        with suppress(StorageError, *UNREADABLE):
            summary = replace(games[number].summary, doubts=_ledger(connection, number).doubts)
            games[number] = replace(games[number], summary=summary)
    return list(games.values())


def _ledger(connection: sqlite3.Connection, game: int) -> Ledger:
    from companion.history.stored import from_json  # it loads pydantic, which a replay has no use for

    return Ledger().after(map(from_json, list_entries(connection, game)))


def list_entries(connection: sqlite3.Connection, game: int) -> list[str]:
    rows = connection.execute("SELECT number, body FROM events WHERE game = ? ORDER BY number", (game,)).fetchall()
    if [number for number, _ in rows] != list(range(len(rows))):
        raise ValueError(f"game {game} has lost events")
    return [body for _, body in rows]


def all_entries(connection: sqlite3.Connection) -> dict[int, list[str]]:
    rows = connection.execute("SELECT game, body FROM events ORDER BY game, number")
    return {game: [body for _, body in own] for game, own in groupby(rows, itemgetter(0))}


def list_rescues(connection: sqlite3.Connection | None) -> dict[str, str]:
    """The name of each damaged file whose games have been rescued, and what was said of it."""
    if connection is None or not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'rescues'").fetchone():
        return {}
    return dict(connection.execute("SELECT file, report FROM rescues"))


def awaiting_rescue(folder: Path, connection: sqlite3.Connection | None) -> list[Path]:
    done = list_rescues(connection)
    return [path for path in files_set_aside(folder) if path.name not in done]


@contextmanager
def opened(folder: Path) -> Iterator[sqlite3.Connection | None]:
    path = folder / FILE_NAME
    try:
        if not inspect(path):
            yield None
            return
        with closing(connect_to_read(path)) as connection:
            connection.execute("BEGIN")  # all that is read belongs to one moment
            yield connection
    except UNREADABLE as error:
        raise DamagedError(path, "an entry cannot be understood") from error
    except sqlite3.Error as error:
        if is_damage(error):
            raise DamagedError(path, error) from error
        raise StorageError(f"Cannot read {path}: {error}.") from error
    except OSError as error:
        raise StorageError(f"Cannot read {path}: {error.strerror}.") from error


def stored_games(folder: Path, deleted: bool = False) -> list[PastGame]:
    """Oldest first: those that have not been deleted, or else those that have."""
    with opened(folder) as connection:
        games = with_dates_checked(list_games(connection) if connection else [])
    return [past for past in games if past.summary.deleted == deleted and not past.summary.identity.erased]


def quick_history(folder: Path, game: int) -> History | None:
    """For the screen, which cannot wait for the whole file to be checked. None if the game cannot be read."""
    with (
        suppress(sqlite3.Error, OSError, StorageError, *UNREADABLE),
        closing(connect_to_read(folder / FILE_NAME)) as connection,
    ):
        return _ledger(connection, game).history
    return None


def stored_entries(folder: Path, game: int) -> list[str]:
    with opened(folder) as connection:
        return list_entries(connection, game) if connection else []


def stored_ledger(folder: Path, game: int) -> Ledger:
    with opened(folder) as connection:
        ledger = _ledger(connection, game) if connection else Ledger()
    if ledger.history is None:
        raise StorageError(f"The moves of game {game} in {folder} are lost. `companion games` lists its result.")
    return ledger


def stored_history(folder: Path, game: int) -> History:
    return stored_ledger(folder, game).game
