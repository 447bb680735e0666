"""Resuming, deleting and renaming stored games, and their order when the clock is wrong."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from companion.journal import journal as journal_module
from companion.journal.database import FILE_NAME
from companion.journal.dates import believable
from companion.journal.journal import Journal
from companion.journal.shelf import PastGame, Summary, stored_games, stored_history
from companion.journal.standings import HeadToHead, appearances, standings_by_game
from companion.loop.commands import Do
from companion.loop.past_games import DeleteGame, MendName, ResumeGame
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


def finished(referee, rng, names=("Ann", "Bo"), game="classic"):
    new_game(referee, rng, game, names, steps=30 if game == "sintra" else 12)
    return tell(referee, Do(Match.end_game))


def ids(games):
    return [past.id for past in games]


def damage(folder):
    with (folder / FILE_NAME).open("r+b") as file:
        file.write(b"no database at all")


@pytest.mark.parametrize("game", GAMES)
def test_a_game_that_was_left_is_resumed_under_its_own_id_and_outlasts_a_restart(tmp_path, rng, game):
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        left = new_game(referee, rng, game, steps=25).history
        finished(referee, rng)
        other = new_game(referee, rng, steps=5).history
        status = tell(referee, ResumeGame(1))
        assert (record_of(status.history), ids(status.shelf.games)) == (record_of(left), [3, 2])
        later = play(referee, rng, 3).history
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        assert record_of(referee.status.history) == record_of(later) != record_of(left)
        assert journal.present_game == game
        assert record_of(tell(referee, ResumeGame(3)).history) == record_of(other)
    with Journal(tmp_path) as journal:
        assert record_of(Referee(journal).status.history) == record_of(other)
    assert ids(stored_games(tmp_path)) == [1, 2, 3]


def test_what_cannot_be_resumed_or_deleted_is_refused_and_play_goes_on(tmp_path, rng):
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        finished(referee, rng)
        history = new_game(referee, rng, steps=5).history
        for command in (ResumeGame(1), ResumeGame(9), DeleteGame(2), DeleteGame(9), MendName(((1, 0), (9, 0)), "X")):
            status = tell(referee, command)
            assert (status.history, status.notices[-1].code) == (history, About.REFUSED)
    assert [past.summary.players for past in stored_games(tmp_path)] == [("Ann", "Bo")] * 2


def test_a_deleted_game_counts_for_nothing_and_comes_back_whole(tmp_path, rng):
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        record = record_of(finished(referee, rng, ("Cy", "Di")).history)
        finished(referee, rng)
        status = tell(referee, DeleteGame(1))
        assert (ids(status.shelf.games), ids(status.shelf.deleted), status.names) == ([2], [1], ("Ann", "Bo"))
    assert (ids(stored_games(tmp_path)), ids(stored_games(tmp_path, deleted=True))) == ([2], [1])
    with Journal(tmp_path) as journal:
        shelf = tell(Referee(journal), DeleteGame(1, False)).shelf
        assert (ids(shelf.games), record_of(shelf.read(1))) == ([2, 1], record)


def test_the_game_on_the_table_stays_deleted_unless_it_is_played_on(tmp_path, rng):
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        finished(referee, rng)
        assert ids(tell(referee, DeleteGame(1), MendName(((1, 0),), "Anna")).shelf.deleted) == [1]
        assert tell(referee, Do(Match.undo)).shelf.deleted == ()


def test_a_mended_name_is_in_every_record_and_nothing_else_changes(tmp_path, rng):
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        record = record_of(finished(referee, rng, ("", "Anm")).history)
        new_game(referee, rng, names=("anm", "Bo"), steps=5)
        status = tell(referee, MendName(appearances(journal.games, "ANM"), "آنا"))
        assert (status.history.names, status.names) == (("آنا", "Bo"), ("آنا", "Bo"))
    assert [past.summary.players for past in stored_games(tmp_path)] == [("P1", "آنا"), ("آنا", "Bo")]
    assert stored_history(tmp_path, 1).given_names == ("", "آنا")
    assert record_of(stored_history(tmp_path, 1)) == record | {"players": ["P1", "آنا"]}


def test_a_rescue_keeps_what_was_deleted_mended_and_resumed(tmp_path, rng):
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        new_game(referee, rng, steps=6)
        finished(referee, rng)
        finished(referee, rng)
        history = tell(referee, DeleteGame(2), MendName(((3, 1),), "Bob"), ResumeGame(1)).history
    before = stored_games(tmp_path), stored_games(tmp_path, deleted=True)
    damage(tmp_path)
    with Journal(tmp_path) as journal:
        assert journal.set_aside and "could not be read" not in journal.rescue_report
        assert record_of(Referee(journal).status.history) == record_of(history)
    assert (stored_games(tmp_path), stored_games(tmp_path, deleted=True)) == before


def test_changes_made_on_a_full_disk_show_at_once_and_are_saved_later(tmp_path, rng):
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        finished(referee, rng)
        tell(referee, Do(Match.new_game))
        with no_room():
            status = tell(referee, MendName(((1, 0),), "Anna"), DeleteGame(1))
            assert status.unsaved and status.shelf.deleted[0].summary.players == ("Anna", "Bo")
    assert (
        stored_history(tmp_path, 1).names == stored_games(tmp_path, deleted=True)[0].summary.players == ("Anna", "Bo")
    )


def test_games_keep_their_order_when_the_clock_goes_back(tmp_path, rng, monkeypatch):
    days = iter([(2026, 5, 2), (1970, 1, 2), (2025, 11, 19), (2026, 5, 9)])

    class Clock(datetime):
        @classmethod
        def now(cls):
            return datetime(*next(days))

    monkeypatch.setattr(journal_module, "datetime", Clock)
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        for name in "ABCD":
            shelf = finished(referee, rng, (name, "Z")).shelf
    assert "".join(past.summary.players[0] for past in shelf.games) == "DCBA"
    listed = [(past.summary.players[0], past.date_unsure) for past in stored_games(tmp_path)]
    assert listed == [("A", False), ("B", True), ("C", True), ("D", False)]


@pytest.mark.parametrize(
    ("days", "believed"),
    [
        ((), ()),
        ((1, 1, 2), (0, 1, 2)),
        ((5, 2), (0,)),
        ((1, 9000, 2, 3), (0, 2, 3)),
        ((4, 5, 6, 1, 2, 7), (0, 1, 2, 5)),
    ],
)
def test_one_wrong_date_does_not_discredit_the_others(days, believed):
    assert believable([datetime(2026, 1, 1, tzinfo=UTC) + timedelta(day) for day in days]) == set(believed)


def test_standings_keep_each_game_apart():
    summaries = [
        Summary("classic", ("ann", "علي", "Cy"), (50, 50, 20), (0,), 5),  # won on the tie-break
        Summary("sintra", ("Ann", "علی"), (90, 120), (1,), 6),
        Summary("classic", ("علی", "Ann"), (41, 41), (0, 1), 5),
        Summary("classic", ("Ann", "Cy"), (99, 0), (), 2),  # unfinished
        Summary("classic", ("Ann", "Cy"), (29, 3), (1,), 2, resigned=(0,)),
    ]
    tables = standings_by_game([PastGame(at, datetime.now(), summary) for at, summary in enumerate(summaries)])
    ann, cy, ali = sorted(tables["classic"], key=lambda standing: standing.name)
    assert list(tables) == ["classic", "sintra"]
    assert (ann.name, ann.games, ann.wins, ann.best, ann.average) == ("Ann", 3, 2, 50, 40)
    assert ann.against == (HeadToHead("Cy", 1, 1, 0), HeadToHead("علی", 1, 0, 1))
    assert [(each.name, each.wins) for each in (ali, cy)] == [("علی", 1), ("Cy", 1)]
    assert [(each.name, each.best) for each in tables["sintra"]] == [("علی", 120), ("Ann", 90)]
