import sqlite3
from contextlib import closing
from random import Random

import pytest

from companion.errors import StorageError
from companion.journal.database import FILE_NAME
from companion.journal.journal import Journal
from companion.journal.shelf import stored_games, stored_history
from companion.loop import storage
from companion.loop.commands import Do
from companion.loop.referee import Referee
from companion.loop.status import About
from companion.match import Match
from companion.records.writing import record_of
from companion.rules import GAMES
from tests.companion.journal.disks import no_room
from tests.companion.loop.by_hand import new_game, play, tell


@pytest.fixture
def rng():
    return Random(5)


@pytest.fixture
def stored(tmp_path, rng):
    """A data folder with one finished game and one under way."""
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        new_game(referee, rng, steps=14)
        tell(referee, Do(Match.end_game))
        return record_of(new_game(referee, rng, steps=9).history)


def codes(referee):
    return [notice.code for notice in referee.status.notices]


def change_file(folder, *statements):
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection, connection:
        for statement in statements:
            connection.execute(statement)


@pytest.mark.parametrize("game", GAMES)
def test_an_unfinished_game_is_resumed(tmp_path, rng, game):
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        new_game(referee, rng, game, ("Ann'); DROP TABLE games;--", "بهرام"), steps=40)
        before = tell(referee, Do(Match.undo)).history
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        assert (record_of(referee.status.history), codes(referee)) == (record_of(before), [About.RESUMED])
        after = play(referee, rng, 3).history
    assert record_of(stored_history(tmp_path, 1)) == record_of(after) != record_of(before)


def test_the_file_is_in_wal_mode_with_full_sync(tmp_path):
    with Journal(tmp_path) as journal:
        answers = [journal._connection.execute(f"PRAGMA {name}").fetchone() for name in ("journal_mode", "synchronous")]
    assert answers == [("wal",), (2,)]


def test_every_step_is_on_disk_before_it_is_shown(tmp_path, rng):
    steps = []

    def compare(before, after, events):
        if events:
            steps.append((len(stored_history(tmp_path, 1).entries), len(after.history.entries)))

    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        referee.listeners.append(compare)
        new_game(referee, rng, steps=5)
    assert steps == [(n, n) for n in range(6)]


@pytest.mark.parametrize("command", [Do(Match.end_game), Do(Match.new_game)])
def test_a_game_that_was_finished_or_left_is_kept_but_not_resumed(tmp_path, rng, command):
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        new_game(referee, rng, steps=5)
        assert len(tell(referee, command).shelf.games) == 1
    with Journal(tmp_path) as journal:
        status = Referee(journal).status
    assert (status.history, status.names, len(status.shelf.games)) == (None, ("Ann", "Bo"), 1)


def test_a_false_start_is_no_game(tmp_path, rng):
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        new_game(referee, rng, "nine-row", steps=1)
        new_game(referee, rng, "classic", steps=3)
    assert [(past.id, past.summary.game) for past in stored_games(tmp_path)] == [(1, "classic")]
    assert len(stored_history(tmp_path, 1).entries) == 3


def test_a_second_writer_is_refused_while_readers_are_not(tmp_path, stored):
    with Journal(tmp_path):
        with pytest.raises(StorageError, match="already using"):
            Journal(tmp_path)
        assert record_of(stored_history(tmp_path, 2)) == stored
    Journal(tmp_path).close()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database at all" * 50,
        lambda data: data[:100] + bytes(len(data) - 100),
        lambda data: data[: len(data) // 2],
        lambda data: data[:-4096] + b"\xff" * 4096,
        lambda data: data.replace(b'"moved"', b'"m\xffved"'),
        lambda data: data.replace(b'"winners"', b'"w1nners"'),
        lambda data: data.replace(b"CREATE TABLE events", b"CREATE T\xffBLE events"),
    ],
    ids=["text", "zeroed", "cut", "last-page", "events", "summaries", "schema"],
)
def test_a_damaged_file_is_set_aside_untouched(tmp_path, stored, rng, damage):
    path = tmp_path / FILE_NAME
    path.write_bytes(damaged := damage(path.read_bytes()))
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        assert About.JOURNAL_DAMAGED in codes(referee)
        history = new_game(referee, rng, steps=3).history
    assert journal.set_aside.read_bytes() == damaged
    assert record_of(stored_history(tmp_path, stored_games(tmp_path)[-1].id)) == record_of(history)


def test_a_second_damaged_file_does_not_replace_the_first(tmp_path):
    for content in (b"first", b"second"):
        (tmp_path / FILE_NAME).write_bytes(content * 100)
        Journal(tmp_path).close()
    assert sorted(path.read_bytes()[:5] for path in tmp_path.glob("damaged-*.sqlite3")) == [b"first", b"secon"]


def test_what_can_be_read_of_a_damaged_file_is_rescued(tmp_path, stored):
    change_file(tmp_path, "UPDATE events SET body = '{' WHERE game = 2 AND number = 8")
    with Journal(tmp_path) as journal:
        status = Referee(journal).status
    assert record_of(status.history)["rounds"][0]["moves"] == stored["rounds"][0]["moves"][:6]
    assert status.shelf.games[0].summary.finished


def test_a_newer_file_is_refused_and_left_alone(tmp_path, stored):
    change_file(tmp_path, "PRAGMA user_version = 2")
    content = (tmp_path / FILE_NAME).read_bytes()
    for use in (Journal, stored_games):
        with pytest.raises(StorageError, match="newer"):
            use(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == content


def test_a_full_disk_is_reported_and_the_journal_catches_up(tmp_path, rng, monkeypatch):
    monkeypatch.setattr(storage, "RETRY_SECONDS", 0.0)
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        journal._connection.execute("PRAGMA max_page_count = 3")
        first = new_game(referee, rng).history
        second = new_game(referee, rng, steps=4).history
        assert first.over
        assert codes(referee) == [About.DISK_FULL]
        journal._connection.execute("PRAGMA max_page_count = 1000")
        assert not tell(referee).unsaved
        assert codes(referee) == [About.SAVED]
        assert [record_of(stored_history(tmp_path, n)) for n in (1, 2)] == [record_of(first), record_of(second)]


def test_play_starts_on_a_disk_that_is_already_full(tmp_path, rng):
    with no_room():
        journal = Journal(tmp_path)
        status = new_game(Referee(journal), rng, steps=5)
    journal.close()
    assert status.unsaved
    assert record_of(stored_history(tmp_path, 1)) == record_of(status.history)


def test_a_game_is_resumed_on_a_full_disk(tmp_path, stored, rng):
    with no_room():
        journal = Journal(tmp_path)
        referee = Referee(journal)
        resumed, status = referee.status, play(referee, rng, 2)
    journal.close()
    assert record_of(resumed.history) == stored
    assert status.unsaved
    assert record_of(stored_history(tmp_path, 2)) == record_of(status.history)
    assert journal.set_aside is None


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="Not a directory"):
        Journal(tmp_path / "file" / "data")
