"""What a data folder holds: the games in its journal, and those of damaged files that have yet to be rescued."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from companion.history import stored
from companion.journal.database import FILE_NAME, NewerError
from companion.journal.held import HeldGame
from companion.journal.rescue import readable
from companion.journal.shelf import awaiting_rescue, list_entries, list_games, opened


@dataclass
class Inventory:
    games: dict[int, HeldGame] = field(default_factory=dict)  # with their entries only where those may be needed
    to_rescue: list[Path] = field(default_factory=list)  # newest first

    @property
    def unfinished(self) -> HeldGame | None:
        """The game to go on with: an earlier one that was taken up again, or else the last."""
        newest_first = [self.games[number] for number in sorted(self.games, reverse=True)]
        candidates = [game for game in newest_first if game.summary.resumed] + newest_first[:1]
        return next((game for game in candidates if game.is_on_the_table), None)

    def add(self, rescued: Iterable[HeldGame]) -> list[HeldGame]:
        """Take in those rescued games that are new, or longer than the one that is here, and return them."""
        earlier, added = dict(self.games), []
        for game in rescued:
            twins = (old for old in earlier.values() if game.id in earlier and _are_one(old, game))
            if (twin := next(twins, None)) is None:
                game.id = None if game.id in self.games else game.id
            elif len(game.entries) > len(twin.entries):
                game.id = twin.id
            else:
                continue
            added.append(game)
            self.games |= {game.id: game} if game.id else {}
        for game in added:
            if game.id is None:
                game.id = max(self.games) + 1
                self.games[game.id] = leave(game)
        return added


def leave(game: HeldGame) -> HeldGame:
    game.summary = replace(game.summary, left=not game.summary.finished, takes_photos=False)
    return game


def take_inventory(folder: Path) -> Inventory:
    """Changes nothing. Raises DamagedError if any event is missing or garbled, or the last game cannot be resumed."""
    with opened(folder) as connection:
        inventory = Inventory(to_rescue=awaiting_rescue(folder, connection))
        if connection is None:
            return inventory
        inventory.games = {past.id: HeldGame(past.started, past.summary, id=past.id) for past in list_games(connection)}
        _check_events(connection, inventory.games)
        last = inventory.unfinished
        for number, game in inventory.games.items():
            if inventory.to_rescue or game is last:
                game.entries = list_entries(connection, number)
                game.saved = len(game.entries)
        if last and len(events := readable(last.entries)[0]) < len(last.entries):
            if json.loads(last.entries[len(events)])["version"] > stored.VERSION:
                raise NewerError(folder / FILE_NAME)
            raise ValueError("the last game makes no sense")
    return inventory


def _check_events(connection: sqlite3.Connection, games: dict[int, HeldGame]) -> None:
    """SQLite's own check does not look inside a row."""
    counts: Counter[int] = Counter()
    for game, number, body in connection.execute("SELECT game, number, body FROM events ORDER BY game, number"):
        if game not in games or number != counts[game]:
            raise ValueError(f"game {game} has lost events")
        stored.check(body)
        counts[game] += 1
    if any(game.summary.whole and not counts[number] for number, game in games.items()):
        raise ValueError("a game has no events")


def _are_one(one: HeldGame, other: HeldGame) -> bool:
    """Whether these are the same game, of which one copy may be cut short."""
    shared = min(len(one.entries), len(other.entries))
    same_id, same_start = one.id == other.id, one.started == other.started
    alike = shared >= 2 or one.summary == other.summary  # many games open with the same first event
    return one.entries[:shared] == other.entries[:shared] and sum((same_id, same_start, alike)) >= 2
