"""A game scored from photos is stored with the scores that the photos give."""

import json

import pytest

from companion.history import Keeping
from companion.journal.journal import Journal
from companion.journal.shelf import stored_games
from companion.loop.commands import AddPhoto, EndGame, NewGame
from companion.loop.referee import Referee
from companion.records.files import Document
from companion.records.scoring import score
from companion.records.writing import record_of
from companion.tally import Photo
from tests.companion.loop.by_hand import tell
from tests.companion.presenter.seat import Seat
from tests.companion.tally.games import board, photographed, seen, truth
from ui.commands import Tap

START = NewGame("classic", 2, keeping=Keeping.PHOTOS)


def add(referee, *photos, name="classic"):
    replies = []
    tell(referee, *(AddPhoto(Photo(name, tuple(sights)), replies.append) for sights in photos))
    return replies


@pytest.mark.parametrize(
    ("name", "players", "singly"), [("classic", 4, True), ("classic-grey", 2, False), ("nine-row", 3, False)]
)
def test_the_photos_say_which_game_it_is_and_one_game_is_stored(tmp_path, name, players, singly):
    with Journal(tmp_path) as journal:
        tell(referee := Referee(journal), START)
        assert not any(add(referee, *photographed(name, players, 0, singly), name=name))
        record = json.loads(json.dumps(record_of(referee.status.history)))
        assert referee.status.tally.sheet.final_scores == referee.status.history.result.scores
    [stored] = stored_games(tmp_path)
    assert stored.summary.game == name
    assert sorted(stored.summary.scores) == sorted(scores[-1] for scores in truth(name, players, 0))
    assert score(Document(fields=record, place="record")).record == record


@pytest.mark.parametrize("kept", [slice(2, None), slice(-1, None)])
def test_photos_that_start_late_take_the_scores_from_the_cubes(kept):
    tell(referee := Referee(), START)
    add(referee, *photographed("classic", 2, 0, False, cubes=True)[kept])
    assert sorted(referee.status.history.result.scores) == sorted(scores[-1] for scores in truth("classic", 2, 0))


def test_a_question_is_still_open_after_a_restart_and_is_answered_once(tmp_path):
    doubtful = seen(board(line1="red"), doubts={("lines", 0, 0): {"red": 0.55, "": 0.45}})
    with Journal(tmp_path) as journal:
        tell(referee := Referee(journal), START)
        add(referee, [doubtful, seen(board(line2="blue blue", floor="marker"))])
    with Journal(tmp_path) as journal:
        first, second = Seat(referee := Referee(journal)), Seat(referee)
        assert first.view.kind == second.view.kind == "photo-question" and first.history.state.scores == (1, 0)
        first.presenter.handle(Tap("answer-1"))
        second.presenter.handle(Tap("answer-0"))
        assert first.history.state.scores == (0, 0) and "moved on" in second.view.banner.text
        assert first.tap("undo").kind == "photo-question"


def test_photos_that_cannot_count_are_refused_and_change_nothing():
    tell(referee := Referee(), START)
    assert add(referee, [seen({}), seen({})])[0].code == "nothing-to-score"
    add(referee, first := photographed("classic", 2, 0, False)[0])
    assert add(referee, [seen(board(line1="red"), "nine-row")], name="nine-row")[0].code == "other-game"
    history = tell(referee, EndGame()).history
    assert history.over and add(referee, first)[0] and referee.status.history is history


def test_a_photo_that_was_taken_back_can_be_put_back():
    tell(referee := Referee(), START)
    add(referee, *photographed("classic", 2, 0, False)[:2])
    seat, scores = Seat(referee), referee.status.history.state.scores
    seat.tap("undo")
    assert len(seat.history.rounds) == 1
    seat.tap("redo")
    assert (len(seat.history.rounds), seat.history.state.scores, "redo" in seat.ids) == (2, scores, False)
