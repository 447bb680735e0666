"""A game scored from photos at the table: stored, resumed, provisional and settled."""

import csv
import json
from itertools import chain

import pytest

from companion.cli import run
from companion.history import Keeping
from companion.journal.journal import Journal
from companion.journal.shelf import stored_games
from companion.journal.standings import standings
from companion.loop.commands import AddPhoto, Do
from companion.loop.referee import Referee
from companion.match import Match
from companion.records.files import Document
from companion.records.scoring import score
from companion.records.writing import record_of
from tests.companion.loop.by_hand import tell
from tests.companion.presenter.seat import Seat
from tests.companion.tally.games import ANN_1, BO_1, board, evening, photos_of, table
from ui.commands import Tap

START = Do(Match.new_game, "classic", 2, keeping=Keeping.PHOTOS)


def add(referee, *photos):
    replies = []
    tell(referee, *(AddPhoto(photo, replies.append) for photo in photos))
    return replies


def provisional_game(referee):
    """Its last round was photographed a move too early."""
    game = evening()
    last = game.rounds[-1].turns[-2]
    tell(referee, START, Do(Match.rename, ("Ann", "Bo")))
    add(referee, *(table(*(game.game.cells(r.turns[-1], p) for p in (0, 1))) for r in game.rounds[:-1]))
    add(referee, table(*(game.game.cells(last, p) for p in (0, 1)), centre=last.centre))


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "players", "singly"), [("classic", 4, True), ("classic-grey", 2, False), ("nine-row", 3, False)]
)
def test_the_photos_say_which_game_it_is_and_one_game_is_stored(tmp_path, name, players, singly):
    game = evening(name, players)
    with Journal(tmp_path) as journal:
        tell(referee := Referee(journal), START)
        assert not any(add(referee, *chain(*photos_of(game, singly=singly), photos_of(game, "tiled", singly)[-1])))
        record = json.loads(json.dumps(record_of(referee.status.history)))
    [stored] = stored_games(tmp_path)
    assert (stored.summary.game, sorted(stored.summary.scores), stored.summary.doubts) == (name, sorted(game.final), ())
    assert score(Document(fields=record, place="record")).record == record


def test_photos_that_come_newest_first_go_on_across_restarts_until_the_game_is_left(tmp_path):
    game = evening(cubes=False)
    with Journal(tmp_path) as journal:
        tell(Referee(journal), START)
    for photos in reversed(photos_of(game)):
        with Journal(tmp_path) as journal:
            assert add(Referee(journal), *photos) == [None]
    with Journal(tmp_path) as journal:
        tell(Referee(journal), Do(Match.new_game))
    with Journal(tmp_path) as journal:
        assert Referee(journal).status.history is None
    [stored] = stored_games(tmp_path)
    assert (sorted(stored.summary.scores), stored.summary.counts) == (sorted(game.final), True)


def test_a_question_is_still_open_after_a_restart_and_is_answered_once(tmp_path):
    with Journal(tmp_path) as journal:
        tell(referee := Referee(journal), START)
        add(referee, table({cell: tile for cell, tile in ANN_1.items() if tile != "marker"}, BO_1))
    with Journal(tmp_path) as journal:
        first, second = Seat(referee := Referee(journal)), Seat(referee)
        assert first.view.kind == second.view.kind == "question" and first.history.state.scores == (2, 2)
        first.presenter.handle(Tap("answer-1"))
        second.presenter.handle(Tap("answer-2"))
        assert first.history.state.scores == (1, 2) and "came too late" in second.view.banner.text
        assert first.tap("undo").kind == "question"


def test_a_game_that_was_ended_by_hand_takes_no_more_photos():
    tell(referee := Referee(), START)
    add(referee, table(ANN_1, BO_1))
    history = tell(referee, Do(Match.end_game)).history
    assert history.over and add(referee, table(ANN_1, BO_1))[0] and referee.status.history is history


def test_each_photo_is_announced_listed_and_can_be_taken_back_and_put_back():
    seat, rounds = Seat(), photos_of(evening())
    tell(seat.referee, START)
    assert seat.view.kind == "photos-start"
    add(seat.referee, *rounds[1])
    assert seat.view.banner.text == "Photo 1: the end of round 2."
    add(seat.referee, *rounds[0], *photos_of(evening(seed=3))[3])
    scores = seat.history.state.scores
    details = [row.detail for row in seat.tap("rounds", "photo-list").body.rows]
    assert details == ["The end of round 2", "The end of round 1", "Another game's, so it is left out"]
    assert len(seat.tap("back", "back", "undo", "undo") and seat.history.photos) == 1
    seat.tap("redo", "redo")
    assert (len(seat.history.photos), seat.history.state.scores, "redo" in seat.ids) == (3, scores, False)


def test_every_tile_has_its_own_reason_when_five_lines_are_full():
    seat = Seat()
    full = board(line1="blue", line2="red " * 2, line3="black " * 3, line4="white " * 4, line5="yellow " * 5)
    tell(seat.referee, START)
    add(seat.referee, table(full, board(line5="red " * 4, floor="marker blue")))
    assert [line.label[:6] for line in seat.view.body.cards[0].lines] == [f"Line {n}" for n in range(1, 6)]


def test_a_typed_score_can_be_edited_on_the_screen():
    seat, game = Seat(), evening(cubes=False)
    tell(seat.referee, START)
    add(seat.referee, *photos_of(game)[3])
    for _ in range(2):
        seat.tap("answer-0", "digit-2", "digit-0", "done")
    before = seat.history.state.scores
    assert [row.value for row in seat.tap("rounds", "scores").body.rows] == ["20", "20"]
    seat.tap("score-1", "digit-2", "digit-3", "done")
    assert seat.history.state.scores == (before[0], before[1] + 3)


def test_a_provisional_result_says_why_and_counts_only_once_it_is_settled(tmp_path, capsys):
    def listed(*command):
        assert run([*command, "--data-dir", str(tmp_path)]) == 0
        return capsys.readouterr().out

    why = "Round 6 was photographed before it ended."
    with Journal(tmp_path) as journal:
        provisional_game((seat := Seat(Referee(journal))).referee)
        assert (seat.view.kind, seat.view.body.note) == ("game-end", f"Provisional. {why}")
        for fields in (json.loads(listed("games", "--json"))[0], json.loads(listed("export", "last"))):
            assert (fields["provisional"], fields["provisional_because"]) == (True, why)
        assert (
            why in listed("games")
            and next(csv.DictReader(listed("games", "--csv").splitlines()))["provisional"] == "true"
        )
        assert not standings(stored_games(tmp_path))
        assert not seat.tap("settle").body.note and len(standings(stored_games(tmp_path))) == 2
        assert seat.tap("undo").body.note and not standings(stored_games(tmp_path))
    assert json.loads(listed("games", "--settle", "1", "--json"))[0]["provisional"] is False
    assert "provisional_because" not in json.loads(listed("export", "last"))


def test_a_past_game_is_settled_from_its_result(tmp_path):
    with Journal(tmp_path) as journal:
        provisional_game((seat := Seat(Referee(journal))).referee)
        tell(seat.referee, START)
        assert seat.tap("menu", "past").body.rows[0].detail.endswith("provisional") and "standings" not in seat.ids
        assert seat.tap("game-1").body.note and not seat.tap("settle").body.note
    assert stored_games(tmp_path)[0].summary.counts


def test_correcting_a_finished_game_of_photos_asks_first():
    seat = Seat()
    tell(seat.referee, START)
    add(seat.referee, *chain(*photos_of(evening(cubes=False))))
    before, change = seat.history, ("score-1", "digit-9", "digit-0", "done")
    view = seat.tap("rounds", "scores", *change)
    assert (view.kind, seat.history) == ("correct-finished", before)
    assert (seat.tap("back").kind, seat.history) == ("photo-scores", before)
    seat.tap(*change, "yes")
    assert [line.value for line in view.body.lines] == [str(score) for score in seat.history.result.scores]
    assert seat.history.result.scores[1] > before.result.scores[1]
