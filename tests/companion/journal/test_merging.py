"""Three tables that play, rename, delete and swap backups."""

from itertools import permutations
from random import Random

import pytest

from companion.journal.backup import make_backup, read_backup
from companion.journal.bg_stats import play_link
from companion.journal.journal import Journal
from companion.journal.merging import Outcome
from companion.journal.shelf import stored_games, stored_history
from companion.loop.commands import Do
from companion.loop.past_games import DeleteGame, MendName, RestoreGames, ResumeGame
from companion.loop.referee import Referee
from companion.match import Match
from companion.records.writing import record_of
from tests.companion.loop.by_hand import new_game, play, tell


def restore(folder, backup):
    with Journal(folder) as journal:
        return journal.merge(read_backup(backup).games).report


def games(folder):
    found = {}
    for past in stored_games(folder):
        history = stored_history(folder, past.id)
        assert history.names == past.summary.players and past.summary.identity.uid not in found
        found[past.summary.identity.uid] = past.started, past.date_unsure, play_link(past), record_of(history)
    return found


def an_evening(folder, rng):
    with Journal(folder) as journal:
        referee, past = Referee(journal), rng.choice(journal.games or [None])
        action = rng.choice(("new", "rename", "delete", "play on", "play on")) if past else "new"
        if action == "new":
            new_game(referee, rng, steps=3)
        elif action == "rename":
            seat = rng.randrange(2)
            tell(referee, MendName(((past.id, seat),), rng.choice(("Cy", "Di", "Ed")) + str(seat)))
        elif action == "delete":
            tell(referee, DeleteGame(past.id, not past.summary.deleted))
        elif not past.summary.finished and not past.summary.deleted:
            tell(referee, ResumeGame(past.id))
            play(referee, rng, rng.randrange(1, 4))
        if action in ("new", "play on") and referee.status.history and rng.random() < 0.3:
            tell(referee, Do(Match.end_game))


@pytest.mark.parametrize("seed", [*range(7), 94])
def test_merging_in_any_order_and_any_number_of_times_gives_the_same_games(tmp_path, seed):
    rng, folders = Random(seed), [tmp_path / name for name in "abc"]
    for _ in range(30):
        folder, other = rng.sample(folders, 2)
        before = {past.summary.identity.uid: (past.id, past.started) for past in stored_games(folder)}
        restore(folder, make_backup(other)) if rng.random() < 0.4 else an_evening(folder, rng)
        after = (*stored_games(folder), *stored_games(folder, deleted=True))
        assert before.items() <= {past.summary.identity.uid: (past.id, past.started) for past in after}.items()
    backups, found = list(map(make_backup, folders)), []
    for folder, order in zip([*folders, *(tmp_path / name for name in "def")], permutations(backups), strict=True):
        for backup in (*order, order[0]):
            restore(folder, backup)
        found.append(games(folder))
    assert found[0] and found == found[:1] * 6


def test_the_game_on_the_table_is_completed_unless_it_has_gone_another_way(tmp_path):
    rng, reports = Random(1), []
    with Journal(tmp_path / "there") as there, Journal(tmp_path / "here") as here, Journal(tmp_path / "fork") as fork:
        new_game(referee := Referee(there), rng, steps=4)
        tables = [Referee(here), Referee(fork)]
        for table in tables:
            tell(table, RestoreGames(read_backup(make_backup(there.folder)).games, reports.append), ResumeGame(1))
        play(tables[1], Random(2), 2)
        result = play(referee, rng).history.result
        for table in tables:
            tell(table, RestoreGames(read_backup(make_backup(there.folder)).games, reports.append))
        assert reports[2:] == [{Outcome.COMPLETED: [1]}, {Outcome.BEING_PLAYED: [1]}]
        assert [table.status.history.result for table in tables] == [result, None]
    assert restore(tmp_path / "fork", make_backup(tmp_path / "there")) == {Outcome.REPLACED: [1]}
    assert [len(stored_games(tmp_path / "fork", deleted)) for deleted in (False, True)] == [1, 1]


@pytest.mark.parametrize("step", [1, -1])
def test_backups_of_an_earlier_release_double_nothing_and_keep_their_dates(shared, tmp_path, step):
    for name in ("laptop", "table")[::step]:
        restore(tmp_path / "doubles", (shared / f"faults/restore-doubles/{name}.zip").read_bytes())
    assert len(stored_games(tmp_path / "doubles")) == 3
    for name in ("own-2021", "other-2025")[::step]:
        restore(tmp_path / "dates", (shared / f"faults/restore-dates/{name}.zip").read_bytes())
    listed = stored_games(tmp_path / "dates")
    assert [(past.started.year, past.date_unsure) for past in listed] == [(2021, False)] * 2 + [(2025, False)] * 3
    assert [past.id for past in listed] == ([1, 2, 3, 4, 5] if step == 1 else [4, 5, 1, 2, 3])
