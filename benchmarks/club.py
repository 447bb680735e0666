"""Merging and standings for a large club, in processor time: python -m benchmarks.club [GAMES]"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from companion.journal.backup import make_backup, read_backup
from companion.journal.held import HeldGame
from companion.journal.journal import Journal
from companion.journal.shelf import Identity, stored_entries
from companion.loop.referee import Referee
from tests.companion.loop.by_hand import new_game
from tests.companion.presenter.seat import Seat

NAMES = [f"Member {number}" for number in range(60)]


@contextmanager
def timed(what: str) -> Iterator[None]:
    began = time.process_time()
    yield
    print(f"{what}: {time.process_time() - began:.2f} s")


def fill(folder: Path, count: int, rng: Random) -> None:
    """With copies of three whole games, for two, three and four."""
    with Journal(folder) as journal:
        for players in (2, 3, 4):
            new_game(Referee(journal), rng, names=NAMES[:players])
        games, start = [], datetime(2021, 1, 1).astimezone()
        models = [(past.summary, stored_entries(folder, past.id)) for past in journal.games]
        for number in range(count - len(models)):
            summary, entries = rng.choice(models)
            players, identity = tuple(rng.sample(NAMES, len(summary.players))), Identity(f"{rng.random()}", dated=True)
            summary = replace(summary, players=players, identity=identity)
            games.append(HeldGame(start + timedelta(hours=number), summary, entries).identified())
        journal.merge(games)


def main(count: int = 5000) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        here, there = Path(temporary, "here"), Path(temporary, "there")
        fill(here, count, Random(1))
        fill(there, count, Random(2))
        with Journal(here) as journal:
            (seat := Seat(Referee(journal))).tap("menu", "past")
            with timed(f"Standings of {count} games, on the screen"):
                seat.tap("standings")
        with timed("A backup"):
            backup = make_backup(there)
        with timed(f"Merging {count} into {count}"), Journal(here) as journal:
            journal.merge(read_backup(backup).games)
        print(f"The journal then has {len(journal.games)} games in {journal.path.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
