"""Looking at stored games. This never writes, so it works while a game is being played."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from companion.errors import StorageError
from companion.history import History
from companion.journal.database import FILE_NAME, DamagedError, connect_to_read, files_set_aside, inspect, is_damage

UNREADABLE = (ValueError, TypeError, LookupError)  # what garbled contents raise when they are put to use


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

    @staticmethod
    def of(history: History) -> "Summary":
        result = history.result
        scores, winners = (result.scores, result.winners) if result else (history.state.scores, ())
        rounds = history.rounds[-1].number + 1 if history.rounds else history.state.round
        return Summary(history.game.name, history.names, scores, winners, rounds)

    @property
    def finished(self) -> bool:
        return bool(self.winners)

    def to_json(self) -> str:
        return json.dumps(vars(self))

    @staticmethod
    def from_json(text: str) -> "Summary":
        stored = json.loads(text)
        players, scores, winners = (tuple(stored[key]) for key in ("players", "scores", "winners"))
        if len(players) != len(scores) or not set(winners) <= set(range(len(players))):
            raise ValueError("the players do not match the scores")
        names, points = tuple(map(str, players)), tuple(map(int, scores))
        left, whole = bool(stored["left"]), bool(stored.get("whole", True))
        return Summary(str(stored["game"]), names, points, winners, int(stored["rounds"]), left, whole)


@dataclass(frozen=True)
class PastGame:
    id: int
    started: datetime
    summary: Summary


@dataclass(frozen=True)
class Standing:
    """One player's results in finished games."""

    name: str
    games: int
    wins: int
    best: int


def standings(games: Iterable[PastGame]) -> tuple[Standing, ...]:
    """Most wins first. A name is the same player in any letter case, and a shared win counts."""
    found: dict[str, Standing] = {}
    for summary in (past.summary for past in games if past.summary.finished):
        for player, (name, score) in enumerate(zip(summary.players, summary.scores, strict=True)):
            old = found.get(name.casefold(), Standing(name, 0, 0, score))
            wins = old.wins + (player in summary.winners)
            found[name.casefold()] = Standing(name, old.games + 1, wins, max(old.best, score))
    return tuple(sorted(found.values(), key=lambda standing: (-standing.wins, -standing.best, standing.name)))


def past_game(row: tuple[int, str, str]) -> PastGame:
    number, started, summary = row
    return PastGame(number, datetime.fromisoformat(started), Summary.from_json(summary))


def list_games(connection: sqlite3.Connection) -> list[PastGame]:
    return [past_game(row) for row in connection.execute("SELECT id, started, summary FROM games ORDER BY id")]


def list_entries(connection: sqlite3.Connection, game: int) -> list[str]:
    rows = connection.execute("SELECT number, body FROM events WHERE game = ? ORDER BY number", (game,)).fetchall()
    if [number for number, _ in rows] != list(range(len(rows))):
        raise ValueError(f"game {game} has lost events")
    return [body for _, body in rows]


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


def stored_games(folder: Path) -> list[PastGame]:
    """Oldest first."""
    with opened(folder) as connection:
        return list_games(connection) if connection else []


def stored_history(folder: Path, game: int) -> History:
    from companion.history.stored import from_json  # it loads pydantic, which a replay has no use for

    with opened(folder) as connection:
        history = History.of(map(from_json, list_entries(connection, game) if connection else ()))
    if history is None:
        raise StorageError(f"The moves of game {game} in {folder} are lost. `companion games` lists its result.")
    return history
