"""Redo, rulings, the last round, the timer, large scores and speech."""

import json
from random import Random
from types import SimpleNamespace

import pytest

from companion.errors import InputError
from companion.history import Keeping
from companion.history.stored import from_json, to_json
from companion.journal.journal import Journal
from companion.loop.commands import ChangeSettings, Do
from companion.loop.referee import Referee
from companion.match import Match
from companion.presenter import signals
from companion.presenter.context import Session, Visitor
from companion.presenter.presenter import Presenter
from companion.presenter.speech import speech
from companion.records.files import Document
from companion.records.scoring import score
from companion.records.writing import record_of
from companion.reporting.outputs import announcing
from companion.rules import GAMES, Move, Phase, Position
from tests.companion.loop.by_hand import new_game, next_command, play, tell
from tests.companion.presenter.seat import Seat

DEAL = (("red", "red", "blue", "black"), *[("yellow", "yellow", "white", "blue")] * 4)


def started(referee=None):
    """Ann has taken two red to line 2, and it is Bo's turn."""
    seat = Seat(referee)
    tell(
        seat.referee,
        Do(Match.new_game, "classic", 2, ("Ann", "Bo")),
        Do(Match.enter_deal, DEAL),
        Do(Match.enter_move, Move(0, 0, "red", 1)),
    )
    return seat


def heard(referee, language="en"):
    said = []
    referee.listeners.append(lambda before, after, _: said.extend(filter(None, [speech(before, after, language)])))
    return said


def rescored(history):
    return score(Document("the record", json.loads(json.dumps(record_of(history))))).history


def test_redo_puts_back_what_was_undone_even_after_a_restart(tmp_path):
    with Journal(tmp_path) as journal:
        seat = started(Referee(journal))
        steps = seat.history.steps
        assert "redo" not in seat.ids
        seat.tap("undo", "undo")
        assert seat.history.steps == ()
    with Journal(tmp_path) as journal:
        seat = Seat(Referee(journal))
        seat.tap("redo", "redo")
        assert seat.history.steps == steps and "redo" not in seat.ids


def test_another_move_leaves_nothing_to_redo():
    seat = started()
    seat.tap("undo", "take-0-blue", "to-0")
    assert "redo" not in seat.ids
    assert str(tell(seat.referee, Do(Match.redo)).notices[-1].why) == "There is nothing to redo."


def test_a_finished_game_is_reopened_only_when_that_is_confirmed():
    referee = Referee()
    result = new_game(referee, Random(1)).history.result
    seat = Seat(referee)
    assert seat.press("undo").kind == "reopen"
    assert seat.press("confirm").kind == "game-end" and seat.history.over
    seat.tap("undo", "yes")
    assert not seat.history.over
    seat.tap("redo")
    assert seat.history.result == result


def test_an_adjustment_changes_the_score_and_is_listed_and_undone():
    seat = started()
    view = seat.tap("menu", "scores", "adjust", "adjust-1+10", "adjust-1-1", "done")
    assert [card.score for card in view.body.cards] == ["0", "9"]
    assert record_of(seat.history)["rulings"] == [{"after": 2, "player": 2, "points": 9}]
    assert seat.tap("menu", "moves").body.rows[0].label == "Bo: score adjusted by +9"
    seat.tap("back", "back", "undo")
    assert seat.history.state.scores == (0, 0)


def test_a_head_start_stays_with_its_player_whoever_moves_first():
    referee = Referee()
    tell(
        referee,
        Do(Match.new_game, "classic", 2, ("Ann", "Bo")),
        Do(Match.enter_deal, DEAL),
        Do(Match.adjust, (5, 0)),
        Do(Match.enter_move, Move(1, 0, "red", 1)),
    )
    history = referee.status.history
    assert dict(zip(history.names, history.state.scores, strict=True)) == {"Ann": 5, "Bo": 0}


def test_of_two_the_one_who_resigns_loses_whatever_the_score():
    seat = started()
    assert seat.tap("menu", "scores", "resign", "resign-0").body.text.endswith("Bo wins.")
    view = seat.tap("yes", "skip")
    assert (view.body.headline, view.header.subtitle, seat.history.result.scores) == (
        "Bo wins",
        "Resigned: Ann",
        (1, 0),
    )
    assert rescored(seat.history).result == seat.history.result


@pytest.mark.parametrize("game", GAMES)
def test_the_others_play_on_after_a_resignation_and_the_record_keeps_every_ruling(game):
    rng, referee, events = Random(game), Referee(), []
    referee.listeners.append(lambda _before, _after, new: events.extend(new))
    before = len(new_game(referee, rng, game, ("Ann", "Bo", "Cy"), steps=45).history.turns)
    tell(referee, Do(Match.adjust, (0, 500, 0)), Do(Match.resign, 1))
    while not (history := referee.status.history).over:
        if rng.random() < 0.15 or history.state.phase is Phase.TILING:
            tell(referee, Do(Match.adjust, (rng.randint(-9, 9), 0, rng.randint(-9, 9))))
        play(referee, rng, 1)
    history = tell(referee, Do(Match.adjust, (1, 0, 0))).history
    assert {turn.move.player for turn in history.turns[before:]} == {0, 2}
    assert 1 not in history.result.winners and history.result.scores[1] == max(history.result.scores)
    again = rescored(history)
    assert (again.result, [r.scores for r in again.rounds]) == (history.result, [r.scores for r in history.rounds])
    assert [from_json(to_json(event)) for event in events] == events


@pytest.mark.parametrize("game", GAMES)
def test_the_last_round_is_announced_once_and_its_forecast_has_the_bonuses(game):
    rng, seat = Random(3), Seat()
    said, referee = heard(seat.referee), seat.referee
    tell(referee, Do(Match.new_game, game, 2))
    while not seat.history.last_round:
        assert not seat.history.over
        seat.presenter.refresh()
        tell(referee, next_command(seat.history, rng))
    last = seat.history.state.round
    assert seat.view.banner.text == f"Round {last + 1} is the last round."
    final = play(referee, rng).history
    assert final.rounds[-1].number == last
    assert seat.view.banner is None
    assert sum("is the last round." in sentence for sentence in said) == 1
    while (history := tell(referee, Do(Match.undo)).history).state.phase is not Phase.DRAFT:
        pass
    view = Seat(referee).view
    assert view.header.subtitle.endswith("the last")
    waiting = 1 - history.state.turn
    ended = history.game.final_scores(history.game.end_by_hand(history.state))
    assert view.body.cards[waiting].outlook == f"{ended[waiting]} at the end".replace("-", "−")


def test_on_the_grey_wall_the_end_is_not_certain_while_a_higher_line_could_take_the_column():
    game = GAMES["classic-grey"]
    cells = {("wall", 1, column): colour for column, colour in enumerate(("blue", "yellow", "black", "white"))}
    cells |= {("lines", 1, 0): "red", ("lines", 1, 1): "red"}

    def is_last(*centre):
        return game.is_last_round(game.join(game.setup(2), Position((cells, {}), ((),) * 5, centre), (0, 0)))

    assert is_last("blue") and not is_last("blue", "red")


def test_the_turn_timer_counts_down_calls_time_once_and_costs_nothing():
    seat, sounds = started(), []
    said = heard(seat.referee)
    seat.referee.listeners.append(lambda before, after, _: sounds.extend(filter(None, [signals.sound(before, after)])))
    seat.tap("menu", "settings", "turn_seconds-30", "back", "back")
    seat.passed = 12.5
    assert seat.view.header.subtitle == "Round 1, 0:18"
    assert seat.view.clocks[1] == "0:18"
    seat.passed = 0
    for time in (29, 31, 90):
        seat.referee.tick(time)
    assert (said, sounds, seat.view.banner.text) == (["Time is up, Bo."], ["time"], "Time is up, Bo.")
    view = seat.tap("take-1-white", "to-0")
    assert (view.banner, view.header.subtitle, seat.history.state.scores) == (None, "Round 1, 0:30", (0, 0))
    seat.referee.tick(200)
    for command in (Do(Match.undo), Do(Match.redo)):  # each starts the turn afresh
        assert not tell(seat.referee, command).overtime


def test_large_scores_give_no_forecast_anywhere():
    seat = started()
    assert seat.view.body.cards[0].outlook == "1 after this round"
    cards = seat.tap("menu", "scores", "large").body.cards
    assert [(card.large, card.drawing, card.outlook) for card in cards] == [(True, None, "")] * 2
    assert [line.value for line in seat.tap("player-0").body.lines] == ["0"]
    watcher = Presenter(seat.referee, session=Session(visitor=Visitor(watcher=True)))
    assert all(card.large and not card.outlook for card in watcher.view().body.cards)


def test_sintra_by_hand_sums_up_each_round_and_has_a_way_back_from_the_next_colour():
    rng, seat = Random(0), Seat()
    tell(seat.referee, Do(Match.new_game, "sintra", 2, ("Ann", "Bo")))
    while not seat.history.rounds or seat.history.rounds[0].scores is None:
        seat.presenter.refresh()
        tell(seat.referee, next_command(seat.history, rng))
    turns, scores = len(seat.history.turns), seat.history.state.scores
    assert seat.view.header.title == "End of round 1"
    seat.passed = 600
    assert [line.value for line in seat.view.body.lines] == list(map(str, scores))
    assert seat.press("confirm").kind == "enter-round-colour"
    assert (seat.tap("undo").kind, len(seat.history.turns)) == ("enter-take", turns - 1)


def test_scores_are_spoken_and_turns_only_if_wanted():
    seat = started()
    english, persian = heard(seat.referee), heard(seat.referee, "fa")
    tell(seat.referee, Do(Match.enter_move, Move(1, 1, "white", 0)))
    assert english == []
    tell(
        seat.referee,
        ChangeSettings({"speech": "turns"}),
        Do(Match.enter_move, Move(0, 2, "white", 0)),
        Do(Match.resign, 1),
    )
    assert english == ["Bo's turn.", "Game over. Ann: 2, Bo: 1. Ann wins."]
    assert persian[0] == "نوبت Bo."
    tell(
        seat.referee,
        Do(Match.undo),
        Do(Match.new_game, "nine-row", 2, ("Ann", "Bo")),
        Do(Match.adjust, (-3, 0)),
        Do(Match.end_game),
    )
    assert "Ann: منفی ۳" in persian[-1]


def test_a_phone_is_given_each_thing_to_say_once_in_its_own_language():
    seat = started()
    phone = Presenter(seat.referee, session=Session(visitor=Visitor("fa")))
    assert phone.view().speech is None
    tell(seat.referee, Do(Match.resign, 0))
    said = phone.view().speech
    assert "Bo برنده شد" in said.text
    tell(seat.referee, ChangeSettings({"muted": True}))
    assert phone.view().speech == said


def test_the_settings_say_when_nothing_can_be_heard():
    seat = Seat()
    seat.referee.report(silence="no-speaker")
    assert seat.tap("menu", "settings").body.rows[1].detail == "No speaker was found"


@pytest.mark.parametrize(("fill", "columns"), [("diagonal", 9), ("left", 1)])
def test_the_first_cell_of_each_window_row_is_framed(fill, columns):
    seat = Seat()
    tell(seat.referee, Do(Match.new_game, "nine-row", 2, options={"window_fill": fill}))
    watcher = Presenter(seat.referee, session=Session(visitor=Visitor(watcher=True)))
    framed = [cell for cell in watcher.view().body.cards[0].drawing.cells if cell.framed]
    assert (len(framed), len({cell.x for cell in framed})) == (9, columns)


def test_the_speaker_follows_the_settings_and_drops_what_is_out_of_date():
    seat, heard = started(), []
    seat.referee.listeners.append(announcing(SimpleNamespace(announce=heard.append), seat.referee))
    tell(
        seat.referee,
        ChangeSettings({"speech": "turns", "language": "fa"}),
        Do(Match.enter_move, Move(1, 1, "white", 0)),
    )
    sample, turn = heard
    assert sample.text and (turn.sound, turn.text, turn.language, turn.holds()) == ("move", "نوبت Ann.", "fa", True)
    tell(seat.referee, ChangeSettings({"muted": True}), Do(Match.enter_move, Move(0, 2, "white", 0)))
    assert len(heard) == 2 and not turn.holds()
    tell(seat.referee, ChangeSettings({"muted": False, "speech": "off"}), Do(Match.resign, 0))
    assert [(each.sound, each.text) for each in heard[2:]] == [("round", ""), ("end", "")]


@pytest.mark.parametrize(
    ("ruling", "complaint"),
    [({"player": 3, "points": 1}, "no player 3"), ({"player": 1}, 'ruling 1: give one of "points" and "resigns"')],
)
def test_a_wrong_ruling_in_a_record_is_named(ruling, complaint):
    record = record_of(started().history) | {"rulings": [{"after": 1, **ruling}]}
    with pytest.raises(InputError, match=complaint):
        score(Document("the record", record))


def test_the_pad_takes_rulings_too():
    seat = Seat()
    tell(
        seat.referee,
        Do(Match.new_game, "classic", 3, keeping=Keeping.PAD),
        Do(Match.adjust, (0, 0, 4)),
        Do(Match.resign, 0),
    )
    assert seat.tap("scores").body.last_move == "Player 1 resigns"
    view = seat.tap("back", "menu", "scores", "totals", "digit-9", "done", "digit-3", "done", "digit-5", "done")
    assert view.body.headline == "Player 3 wins"
    assert rescored(seat.history).result == seat.history.result
