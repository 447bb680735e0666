"""Flags on the table as it lies, and what players can do when they doubt one."""

import math

import numpy as np
import pytest

from companion.history import Stood
from companion.loop.referee import Referee
from companion.loop.status import Camera
from companion.loop.vision_step import VisionStep
from companion.presenter.speech import speech
from companion.rules import CENTRE
from tests.companion.presenter.lens import SIZE, PlacingLens
from tests.companion.presenter.seat import Seat
from tests.tracker.table import ROUND, Table, tiles


@pytest.fixture
def seat():
    """Player 1 has 3 red on line 3, and it is Player 2's turn."""
    seat, table = Seat(Referee(camera=Camera.RUNNING)), Table(deal=None)
    seat.table, table.tracker = table, PlacingLens(seat.referee)
    table.deal("RRRB BBYY KKWR YYYY WBKK").play(*ROUND[0])
    return seat


def out_of_turn(seat):
    seat.table.take("yellow", 3).put(0, 3).wait(6)
    assert seat.view.kind == "flag"
    return seat.view


def marked(table):
    return {patch.label: patch.mark for patch in table.patches if patch.label and patch.mark}


def bearing(table, label):
    """Clockwise from the top of the map, in degrees."""
    numbers = [patch for patch in table.patches if patch.label and patch.seat is None]
    x, y = np.mean([(patch.x, patch.y) for patch in numbers], axis=0)
    patch = next(patch for patch in table.patches if patch.label == label)
    return math.degrees(math.atan2(patch.x - x, y - patch.y)) % 360


def test_the_end_of_a_recording_is_not_blamed_on_a_cable(seat):
    seat.referee.report_camera(Camera.ENDED)
    step = VisionStep(seat.referee)
    for _ in range(30):
        step.wait(1.0)
    assert seat.view.banner.text == "The recording has ended." and not seat.referee.status.gap


def test_a_flag_marks_the_seat_and_the_factory_where_they_lie(seat):
    body = out_of_turn(seat).body
    assert "back on factory 4" in body.text
    assert marked(body.table) == {"Player 1": "wrong", "4": "run"}
    assert (bearing(body.table, "Player 1"), bearing(body.table, "4")) == pytest.approx((180, 216), abs=15)


def test_the_marks_stay_on_the_same_things_when_the_camera_numbers_them_anew(seat):
    seat.table.tracker.turned = 1
    seat.referee.change_camera(Camera.RUNNING)
    seat.table.wait(3)
    table = out_of_turn(seat).body.table
    assert marked(table) == {"Player 1": "wrong", "4": "run"}
    assert (bearing(table, "Player 1"), bearing(table, "4")) == pytest.approx((180, 216), abs=15)


def test_tiles_that_were_left_behind_are_marked_where_they_lie(seat):
    seat.table.play(*ROUND[1]).take("blue", CENTRE).put(0, 4, 2).drop(CENTRE)
    seat.table.centre.remove("marker")
    seat.table.rows[0][-1].append("marker")
    seat.table.wait(15)
    assert [(cell.piece, cell.mark) for cell in seat.view.body.table.cells if cell.mark] == [("blue", "wrong")]


def test_a_flag_is_spoken_with_its_fix(seat):
    before = seat.referee.status
    out_of_turn(seat)
    assert speech(before, seat.referee.status, "en").startswith("Player 1: it is Player 2's turn. Put the 4 yellow")


def test_a_question_marks_the_player_and_where_they_may_have_taken_from(seat):
    seat.table.cover(1).play(1, 1, "yellow", 1).play(*ROUND[2]).wait(32)
    assert seat.view.kind == "question"
    assert marked(seat.view.body.table).items() >= {("Player 2", "run"), ("2", "run")}


def test_names_are_given_beside_the_table(seat):
    assert bearing(seat.tap("menu", "players").body.table, "Player 1") == pytest.approx(180, abs=15)
    table = seat.tap("name-1", "key-b", "key-o", "done").body.table
    assert [(patch.label, patch.seat) for patch in table.patches[-2:]] == [("Player 1", 0), ("Bo", 1)]


def test_with_no_camera_there_is_no_table_to_show():
    assert Seat().view.body.table is None


def test_the_close_up_shows_the_flagged_board_with_its_tiles_ringed_and_closes_with_the_flag(seat):
    out_of_turn(seat)
    picture = np.zeros((SIZE[1], SIZE[0], 3), np.uint8)
    picture[620:740, 380:620] = 255
    seat.referee.show_preview(picture)
    view = seat.press("next", "confirm")
    assert (view.kind, len(view.body.outlines)) == ("close-up", 4)
    assert view.photo.pixels.count(255) == picture.sum() / 255 > 0.4 * len(view.photo.pixels)
    seat.table.lift(0, 3).drop(3).wait(3)
    assert seat.view.kind == "play"


def test_a_move_that_the_camera_misread_is_entered_as_it_was_and_play_goes_on(seat):
    table = seat.table
    table.take("yellow", 1).put(1, 1)
    table.rows[1][0].append(table.rows[1][1][0])
    table.misread[1, 1] = lambda row: row[:1]
    table.wait(15)
    assert seat.tap("camera-wrong", "enter").kind == "enter-take"
    seat.tap("take-1-yellow", "to-1")
    table.wait(20).play(*ROUND[2]).play(*ROUND[3]).wait(20)
    assert [(*turn.move.take, turn.move.to) for turn in seat.history.turns] == ROUND[:4]
    assert [flag.denied for flag in seat.referee.status.flag_log] == [True]
    assert not any(isinstance(step, Stood) for step in seat.history.steps)


def test_a_denied_flag_stays_down_but_the_same_mistake_in_a_later_turn_is_flagged(seat):
    out_of_turn(seat)
    seat.tap("camera-wrong", "deny")
    seat.table.wait(30)
    assert (seat.view.kind, len(seat.history.turns)) == ("play", 1)
    seat.table.lift(0, 3).drop(3).wait(3).play(*ROUND[1]).play(0, 4, "black", 1)
    out_of_turn(seat)


def test_tiles_that_only_the_camera_sees_are_denied_once(seat):
    seat.table.misread[0, 4] = lambda row: ["black", "black"]
    seat.table.wait(20)
    assert [choice.id for choice in seat.tap("camera-wrong").body.choices] == ["deny"]
    seat.tap("deny")
    for move in ROUND[1:4]:
        seat.table.play(*move).wait(10)
    assert (len(seat.referee.status.flag_log), len(seat.history.turns), seat.view.kind) == (1, 4, "play")


def test_a_deal_that_the_camera_miscounted_is_entered_as_it_was():
    seat, table = Seat(Referee(camera=Camera.RUNNING)), Table(deal=None)
    table.tracker = PlacingLens(seat.referee)
    table.misread["factory 4"] = lambda heap: heap[:3]
    table.deal("RRRB BBYY KKWR YYYY WBKK").wait(10).play(*ROUND[0]).wait(10)
    assert marked(seat.view.body.table) == {"5": "wrong"}
    seat.tap("camera-wrong", "enter")
    seat.enter_deal([tiles(own) for own in ["RRRB", "BBYY", "KKWR", "YYYY", "WBKK"]])
    table.wait(10).play(*ROUND[1]).wait(10)
    assert (seat.view.kind, len(seat.history.turns), seat.history.rounds[0].misdeal) == ("play", 2, None)


def test_the_camera_follows_on_through_an_adjustment_and_a_resignation():
    table = Table(players=3, deal="RRRB BBYY KKWR YYYY WBKK RRRR BBBB").play(0, 0, "red", 2)
    table.say("adjust", (0, 0, 3)).say("resign", 1)
    for move in [(2, 1, "yellow", 1), (0, 3, "yellow", 3), (2, 5, "red", 3)]:
        table.play(*move)
    assert [move[0] for move in table.moves] == [0, 2, 0, 2] and table.undisturbed
    assert table.restart().wait().history.state.scores == (0, 0, 3)
