"""Damage to the stored games: what SQL can still read is rescued, loss is reported, and the evidence is kept."""

import errno
import io
import json
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import pytest

from companion.cli import run
from companion.errors import StorageError
from companion.journal.database import FILE_NAME
from companion.journal.journal import Journal
from companion.journal.shelf import stored_games, stored_history
from companion.loop.commands import Do
from companion.loop.referee import Referee
from companion.match import Match
from companion.records.writing import record_of
from tests.companion.journal.disks import no_room
from tests.companion.loop.by_hand import new_game, play, tell

PAGE, FRAME, LOG_HEADER = 4096, 4096 + 24, 32
LOG = f"{FILE_NAME}-wal"


@dataclass
class Store:
    files: dict
    events: dict

    def lay(self, folder, **changed):
        folder.mkdir(exist_ok=True)
        files = self.files | {{"file": FILE_NAME, "log": LOG}[name]: data for name, data in changed.items()}
        for name, data in files.items():
            (folder / name).write_bytes(data)
        return files


def table(folder, query):
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection, suppress(sqlite3.OperationalError):
        return {(game, number): body for game, number, body in connection.execute(query)}
    return {}


def events_in(folder):
    return table(folder, "SELECT game, number, body FROM events")


def files_in(folder):
    return {name: (folder / name).read_bytes() for name in (FILE_NAME, LOG) if (folder / name).exists()}


@pytest.fixture(scope="module")
def closed(tmp_path_factory):
    """Five finished games and one under way. The long names spill over on to pages of their own."""
    folder, rng = tmp_path_factory.mktemp("closed"), Random(1)
    with Journal(folder) as journal:
        referee = Referee(journal)
        for game, name in [("classic", "Ann"), ("sintra", "Bo"), ("classic", "س" * 900), ("nine-row", "Cy")]:
            new_game(referee, rng, game, (name, "Di"), steps=45)
            tell(referee, Do(Match.end_game))
        new_game(referee, rng, names=("Ed", "Di"))
        new_game(referee, rng, steps=12)
    return Store(files_in(folder), events_in(folder))


@pytest.fixture(scope="module")
def unplugged(tmp_path_factory):
    """Three games that are all in the log, as the first release left them when the plug was pulled."""
    folder, rng = tmp_path_factory.mktemp("unplugged"), Random(2)
    with Journal(folder) as journal, pytest.MonkeyPatch.context() as patch:
        patch.setattr("companion.journal.store.empty_log", lambda connection: True)
        referee = Referee(journal)
        for name in ("Ann", "Bo"):
            new_game(referee, rng, names=(name, "Di"), steps=12)
            tell(referee, Do(Match.end_game))
        new_game(referee, rng, steps=6)
        files = files_in(folder)
    return Store(files, events_in(folder))


def still_readable(store, folder, damage):
    """The events that plain SQL finds intact, each asked for by its key."""
    store.lay(folder, **damage)
    found = {}
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection:
        for key, body in store.events.items():
            with suppress(sqlite3.Error):
                row = connection.execute("SELECT body FROM events WHERE game = ? AND number = ?", key).fetchone()
                found |= {key: body} if row == (body,) else {}
    return found


def check_rescue(store, folder, **damage):
    """Returns the events that are back in the journal."""
    folder.mkdir()
    readable = still_readable(store, folder / "sql", damage)
    damaged = store.lay(folder := folder / "data", **damage)
    with Journal(folder) as journal:
        assert not journal.problem
    back, loose = events_in(folder), table(folder, "SELECT game, number, body FROM loose_events")
    assert readable.items() <= (back | loose).items()
    assert back.items() <= store.events.items()
    if journal.set_aside:
        kept = {name: Path(f"{journal.set_aside}{name.removeprefix(FILE_NAME)}").read_bytes() for name in damaged}
        assert kept == damaged
    games = {past.id: past.summary for past in stored_games(folder)}
    for game in {game for game, _ in store.events.keys() - back.keys()}:
        assert "was damaged" in journal.rescue_report
        if game in games and games[game].finished:
            assert not games[game].whole
        if game < max(games, default=0) and (game not in games or not games[game].whole):
            assert f" {game}" in journal.rescue_report.partition("rescued from it")[2].partition(".")[2]
    with Journal(folder) as again:
        assert (again.set_aside, again.games) == (None, journal.games)
    return back


@pytest.mark.parametrize("fill", [bytes(PAGE), Random(3).randbytes(PAGE)], ids=["zeros", "noise"])
def test_each_page_in_turn(closed, tmp_path, fill):
    data = closed.files[FILE_NAME]
    assert {data[start] for start in range(PAGE, len(data), PAGE)} == {0, 2, 10, 13}, "a kind of page is untried"
    for start in range(0, len(data), PAGE):
        back = check_rescue(closed, tmp_path / str(start), file=data[:start] + fill + data[start + PAGE :])
        if start < 2 * PAGE:  # the schema, and the list of games
            assert back == closed.events
        assert len({game for game, _ in back}) >= 3


def flipped(data, at, bit):
    return data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]


@pytest.mark.long
def test_bits_of_the_log(unplugged, tmp_path):
    log, rng = unplugged.files[LOG], Random(4)
    frames = range(LOG_HEADER, len(log), FRAME)
    places = [*range(3, LOG_HEADER, 4), *(start + at for start in (frames[0], frames[-1]) for at in range(3, 24, 4))]
    for at in (*places, *(start + rng.randrange(FRAME) for start in frames[::3])):
        folder = tmp_path / f"{at}-{rng.random()}"
        back = check_rescue(unplugged, folder, log=flipped(log, at, rng.randrange(8)))
        assert list(folder.glob("data/damaged-*-wal")), f"the flip at {at} went unnoticed"
        assert len(back) >= len(unplugged.events) - 1  # at most the bad frame's own


@pytest.mark.parametrize("cut", [1, 100, FRAME, FRAME + 30])
def test_a_log_that_ends_in_the_middle_of_a_move_is_no_damage(unplugged, tmp_path, cut):
    unplugged.lay(tmp_path, log=unplugged.files[LOG][:-cut])
    with Journal(tmp_path) as journal:
        assert (journal.set_aside, len(journal.games)) == (None, 3)


def test_old_frames_in_a_log_that_was_used_again_are_no_damage(closed, tmp_path):
    closed.lay(tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE_NAME, isolation_level=None)) as connection:
        connection.executescript("CREATE TABLE a (b); CREATE TABLE c (d); PRAGMA wal_checkpoint(RESTART)")
        before = (tmp_path / LOG).stat().st_size
        connection.execute("INSERT INTO a VALUES (1)")
        files = files_in(tmp_path)
    assert len(files[LOG]) == before
    Store(files, {}).lay(tmp_path / "copy")
    with Journal(tmp_path / "copy") as journal:
        assert (journal.set_aside, len(journal.games)) == (None, 6)


def test_a_finished_game_never_lives_in_the_log_alone(tmp_path):
    with Journal(tmp_path / "data") as journal:
        record = record_of(new_game(Referee(journal), Random(5)).history)
        shutil.copy(tmp_path / "data" / FILE_NAME, tmp_path)
    assert record_of(stored_history(tmp_path, 1)) == record


def test_games_that_an_earlier_release_left_in_the_log_are_moved_out_at_once(unplugged, tmp_path):
    unplugged.lay(tmp_path / "data")
    with Journal(tmp_path / "data"):
        shutil.copy(tmp_path / "data" / FILE_NAME, tmp_path)
    assert events_in(tmp_path) == unplugged.events


def test_a_log_is_read_on_a_full_disk(unplugged, tmp_path):
    unplugged.lay(tmp_path)
    with no_room():
        assert len(stored_games(tmp_path)) == 3


def without_its_list(store):
    data = store.files[FILE_NAME]
    return data[:PAGE] + bytes(PAGE) + data[2 * PAGE :]


def test_a_rescue_on_a_full_disk_is_finished_once_there_is_room(closed, tmp_path):
    closed.lay(tmp_path, file=without_its_list(closed))
    with no_room():
        journal = Journal(tmp_path)
        referee = Referee(journal)
        resumed = play(referee, Random(6), 2)
        fresh = new_game(referee, Random(6), steps=3)
    journal.close()
    assert (fresh.unsaved, journal.problem) == (True, "")
    assert closed.events.items() < events_in(tmp_path).items()
    assert [record_of(stored_history(tmp_path, n)) for n in (6, 7)] == [record_of(s.history) for s in (resumed, fresh)]


def test_a_rescue_that_never_found_room_is_done_at_the_next_start(closed, tmp_path, capfd):
    closed.lay(tmp_path, file=without_its_list(closed))
    with no_room():
        Journal(tmp_path).close()
    assert run(["games", "--data-dir", str(tmp_path)]) == 0
    assert "may hold more games" in capfd.readouterr().err
    with Journal(tmp_path) as journal:
        assert journal.unfinished
        assert "Games rescued from it: 6. The date of games 1, 2, 3, 4, 5, 6 could not" in journal.rescue_report
    assert events_in(tmp_path) == closed.events


def test_games_that_an_earlier_release_set_aside_come_back_beside_those_played_since(closed, tmp_path):
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        finished = record_of(new_game(referee, Random(7)).history)
        unfinished = record_of(new_game(referee, Random(8), steps=5).history)
    (tmp_path / "damaged-20260101-120000-1.sqlite3").write_bytes(without_its_list(closed))
    for _ in range(2):
        with Journal(tmp_path) as journal:
            assert record_of(Referee(journal).status.history) == unfinished
            assert len(journal.games) == len(stored_games(tmp_path)) == 8
    assert record_of(stored_history(tmp_path, 1)) == finished
    assert set(closed.events.values()) < set(events_in(tmp_path).values())


def test_a_second_damage_brings_no_game_back_twice(closed, tmp_path):
    closed.lay(tmp_path, file=without_its_list(closed))
    Journal(tmp_path).close()
    data = (tmp_path / FILE_NAME).read_bytes()
    (tmp_path / FILE_NAME).write_bytes(data[: 2 * PAGE] + bytes(len(data) - 2 * PAGE))
    with Journal(tmp_path) as journal:
        assert journal.unfinished
    assert events_in(tmp_path) == closed.events


def test_damage_in_the_middle_of_a_game_loses_none_of_it(closed, tmp_path):
    closed.lay(tmp_path)
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        with (tmp_path / FILE_NAME).open("r+b") as file:
            file.seek(PAGE)
            file.write(bytes(PAGE))
        journal._connection.execute("PRAGMA shrink_memory")
        status = play(referee, Random(9), 3)
    assert journal.set_aside.read_bytes() == without_its_list(closed)
    assert record_of(stored_history(tmp_path, 6)) == record_of(status.history)
    assert closed.events.items() < events_in(tmp_path).items()


def test_a_finished_game_keeps_its_result_when_its_moves_are_lost(closed, tmp_path, capfd):
    closed.lay(tmp_path)
    result = stored_games(tmp_path)[4].summary
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        connection.execute("UPDATE events SET body = '' WHERE game = 5 AND number = 9")
    with Journal(tmp_path) as journal:
        assert "Some moves of game 5 could not be read." in journal.rescue_report
    assert run(["games", "--json", "--data-dir", str(tmp_path)]) == 0
    listed = json.loads(capfd.readouterr().out)[4]
    assert (listed["final_scores"], listed["moves_lost"]) == (list(result.scores), True)
    assert run(["export", "5", "--data-dir", str(tmp_path)]) == 0
    assert "stops where its moves were lost" in capfd.readouterr().err


def test_a_sector_that_the_card_cannot_read_costs_only_itself(closed, tmp_path, monkeypatch):
    class Worn(io.FileIO):
        def read(self, size):
            if self.tell() == PAGE:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    (tmp_path / "damaged-20260101-120000-1.sqlite3").write_bytes(closed.files[FILE_NAME])
    monkeypatch.setattr(Path, "open", lambda path, *_, **__: Worn(path))
    Journal(tmp_path).close()
    assert events_in(tmp_path) == closed.events


def test_a_game_from_a_later_release_is_not_taken_for_damage(closed, tmp_path):
    closed.lay(tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        connection.execute("""UPDATE events SET body = '{"version":99}' WHERE game = 6 AND number = 3""")
    with pytest.raises(StorageError, match="newer"):
        Journal(tmp_path)
    assert not list(tmp_path.glob("damaged-*"))


def copy_of(shared, name, tmp_path):
    return Path(shutil.copytree(shared / name, tmp_path / "data", copy_function=shutil.copyfile))


@pytest.mark.parametrize(("name", "games"), [("wal-one-bit", 4), ("one-page-of-200-games", 200)])
def test_the_outside_damaged_stores(shared, tmp_path, name, games):
    (folder := copy_of(shared, f"faults/{name}", tmp_path)).chmod(0o755)
    damaged = files_in(folder)
    with Journal(folder) as journal:
        assert f"Games rescued from it: {games}." in journal.rescue_report
    assert sorted(file.read_bytes() for file in folder.glob("damaged-*")) == sorted(damaged.values())
    assert [past.summary.whole for past in stored_games(folder)] == [True] * games


def test_the_outside_store_that_was_opened_on_a_full_disk(shared, tmp_path):
    (folder := copy_of(shared, "faults/damaged-20-games", tmp_path)).chmod(0o755)
    with no_room():
        journal = Journal(folder)
    assert journal.problem
    journal.close()
    assert len(stored_games(folder)) == 20


def test_the_first_releases_games_open_whole(shared, tmp_path):
    (folder := copy_of(shared, "released/bc3a025", tmp_path)).chmod(0o755)
    before = events_in(folder)
    with Journal(folder) as journal:
        assert (journal.set_aside, journal.problem) == (None, "")
    assert events_in(folder) == before
    assert len(journal.games) == len((folder / "exports.jsonl").read_text(encoding="utf-8").splitlines())
