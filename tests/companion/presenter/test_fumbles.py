"""Stray, late and doubled touches, and things that the screen must not say."""

from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from companion.games.nine_row.glazing import GAME, scoring_example
from companion.history import Keeping
from companion.history.stored import from_json, to_json
from companion.journal.journal import Journal
from companion.loop.commands import Do
from companion.loop.past_games import DeleteGame, EraseGame
from companion.loop.referee import Referee
from companion.loop.status import Camera
from companion.loop.vision_step import VisionStep
from companion.match import Ledger, Match
from companion.presenter.context import Session, Visitor
from companion.presenter.notices import notice_sentence
from companion.presenter.presenter import Presenter
from companion.presenter.words import Words
from companion.rules import FLOOR, Move
from companion.simulation import Simulation, demo_story
from tests.companion.journal.disks import no_room
from tests.companion.loop.by_hand import next_command
from tests.companion.presenter.lens import PlacingLens
from tests.companion.presenter.seat import Seat
from tests.tracker.table import ROUND, Table
from ui.commands import DoubleTap, Fill, GoBack, Tap

DEAL = (("red", "red", "blue", "black"),) * 5


def tell(referee, *commands):
    for command in commands:
        referee.submit(command)
        referee.obey()
    return referee


def playing(referee=None):
    begin = Do(Match.new_game, "classic", 2, ("Ann", "Bo")), Do(Match.enter_deal, DEAL)
    return tell(referee or Referee(), *begin, Do(Match.enter_move, Move(0, 0, "red", 1)))


def finished(referee):
    rng = Random(3)
    while not referee.status.history.over:
        tell(referee, next_command(referee.status.history, rng))
    return referee


def phone(referee, **visitor):
    seat = Seat(referee)
    session = Session(visitor=Visitor(**visitor))
    seat.presenter = Presenter(referee, lambda: referee.status.made + seat.passed, session)
    return seat


def tap(seat, *ids):
    """Also what only a phone has, which the buttons' focus never visits."""
    for id in ids:
        assert seat.view and id in seat.presenter.context.actions
        seat.presenter.handle(Tap(id))
    return seat.view


def undo_key(seat):
    return next(action for action in seat.view.actions if action.id == "undo")


def test_undo_names_its_step_and_tells_everyone_however_long_they_were_idle():
    referee = playing()
    seats = [phone(referee), phone(referee), phone(referee, watcher=True)]
    for seat in seats:
        seat.passed = 60
    assert undo_key(seats[0]).detail == "Ann's move"
    seats[0].tap("undo")
    assert {seat.view.banner.text for seat in seats} == {"Taken back: Ann: 2 red from factory 1 to line 2"}


def test_a_correction_is_marked_undone_redone_and_stored():
    seat, events = Seat(), []
    seat.referee.listeners.append(lambda before, after, fresh: events.extend(fresh))
    playing(seat.referee)
    seat.enter_move(Move(1, 1, "blue", 0))
    rows = seat.tap("menu", "moves", "step-1", "take-0-red", "to-4").body.rows
    assert [row.detail.startswith("Corrected") for row in rows] == [False, True, False]
    seat.tap("back", "back")
    assert undo_key(seat).detail == "The correction"
    for key, lines in (("undo", [1, 0]), ("redo", [4, 0]), ("undo", [1, 0]), ("undo", [1])):
        seat.tap(key)
        stored = Ledger().after(from_json(to_json(event)) for event in events).game
        assert [turn.move.to for turn in stored.turns] == lines
        assert stored.corrections == seat.history.corrections


def test_correcting_a_finished_game_asks_first_and_shows_the_new_scores():
    seat = phone(finished(playing()))
    before = seat.history
    (winner,) = before.result.winners
    own = (turn for turn in reversed(before.turns) if turn.move.to != FLOOR and turn.move.player == winner)
    turn = next(
        turn for turn in own if not before.game.is_last_round(turn.after) or before.game.is_last_round(turn.before)
    )
    correct = (f"take-{turn.move.source}-{turn.move.colour}", f"to-{FLOOR}")
    view = seat.tap("menu", "moves", f"step-{turn.index}", *correct)
    assert (view.kind, seat.history) == ("correct-finished", before)
    assert (seat.tap("back").kind, seat.history) == ("moves", before)
    seat.tap(f"step-{turn.index}", *correct, "yes")
    assert [line.value for line in view.body.lines] == [str(score) for score in seat.history.result.scores]
    assert seat.history.result.scores != before.result.scores


def test_on_the_pad_each_phone_undoes_its_own_entry():
    referee = tell(Referee(), Do(Match.new_game, "classic", 3, ("Ann", "Bo", "Cy"), keeping=Keeping.PAD))
    ann, bo, cy = (phone(referee, place=place) for place in range(3))
    ann.tap("wall-0-0", "floor-0")
    bo.tap("floor-1")
    cy.tap("wall-1-1", "undo")
    assert cy.history.counted == (0, 1)
    assert cy.tap("undo").kind == "undo-other"
    assert undo_key(ann).detail == "Ann's entry"
    ann.tap("undo")
    assert (ann.history.counted, bo.view.banner.text) == ((1,), "Taken back: Ann's entry")


def test_a_dropped_tap_says_so():
    seat = Seat(playing())
    seen = seat.view and seat.presenter.context
    seat.tap("menu")
    seat.presenter.handle(Tap("undo"), seen)
    assert "too late" in seat.view.banner.text and len(seat.history.turns) == 1
    seat.passed = 10
    seat.presenter.handle(DoubleTap())
    assert seat.view.banner.text == "That second tap was ignored."


def test_the_browsers_back_closes_a_page_and_never_undoes():
    seat = phone(playing())
    assert seat.tap("take-1-blue", "back", "menu", "settings").depth == 2
    for kind in ("menu", "enter-take", "enter-take"):
        seat.presenter.handle(GoBack())
        assert (seat.view.kind, len(seat.history.turns)) == (kind, 1)


def test_the_game_is_left_only_once_the_phones_camera_has_started():
    referee = playing()
    referee.report(cameras=(("phone", ""),))
    seat = phone(referee, secure=True)
    assert seat.tap("menu", "new-game", "phone-camera").kind == "phone-camera" and seat.history
    seat.tap("film")
    assert seat.history is None


def test_a_taken_name_is_refused_and_a_seat_can_be_left():
    seat = phone(playing(), place=1, name="Bo")
    tap(seat, "seat", "rename")
    seat.presenter.handle(Fill("ann"))
    view = seat.tap("done")
    assert (view.kind, view.banner.text, view.own.place) == ("keyboard", "That name is taken", 1)
    assert tap(seat, "back", "leave").own.place is None
    assert seat.history.names == ("Ann", "Bo")


@pytest.fixture
def watched():
    seat, table = phone(Referee(camera=Camera.RUNNING), place=0), Table(deal=None)
    seat.table, table.tracker = table, PlacingLens(seat.referee)
    table.deal("RRRB BBYY KKWR YYYY WBKK").play(*ROUND[0])
    return seat


def test_a_flag_leaves_a_name_that_is_being_typed(watched):
    tap(watched, "seat", "rename")
    watched.passed = 60
    watched.table.take("yellow", 3).put(0, 3).wait(6)
    assert (watched.view.kind, watched.view.banner.text) == ("keyboard", "There is a mistake on the table.")


def test_the_form_for_a_disputed_move_closes_when_the_camera_sees_the_move(watched):
    watched.table.take("yellow", 3).put(0, 3).wait(6)
    assert watched.tap("camera-wrong", "enter").kind == "enter-take"
    watched.table.lift(0, 3).put(1, 3).wait(3)
    assert (len(watched.history.turns), watched.view.kind) == (2, "play")


def test_a_close_up_is_turned_upright(watched):
    watched.table.take("yellow", 3).put(0, 3).wait(6)
    reading = watched.referee.status.reading
    for turns in range(4):
        corners = ((100, 100), (300, 100), (300, 300), (100, 300))
        boards = tuple(replace(board, outline=corners[turns:] + corners[:turns]) for board in reading.boards)
        watched.referee.status = replace(watched.referee.status, reading=replace(reading, boards=boards))
        assert watched.tap("close-up").body.turns == turns
        watched.tap("back")


def test_the_table_shows_the_factories_and_where_the_last_move_came_from(watched):
    offer = watched.view.body.offer
    assert [patch.label for patch in offer.patches if patch.label and patch.mark == "new"] == ["1"]
    assert sum(cell.piece == "yellow" for cell in offer.cells) == 6


def test_the_lamp_does_not_say_following_by_hand(watched):
    assert watched.view.header.lamp == "Following"
    assert watched.tap("menu", "by-hand").header.lamp == Seat(playing()).view.header.lamp == "By hand"


def test_a_new_game_is_not_called_the_unfinished_one_and_starts_from_the_last(tmp_path):
    with Journal(tmp_path) as journal:
        playing(Referee(journal))
    with Journal(tmp_path) as journal:
        seat = Seat(Referee(journal))
        assert seat.view.banner.text == "The unfinished game goes on."
        tell(seat.referee, Do(Match.new_game))
        chosen = [key.id for row in seat.view.body.rows for key in row.buttons if key.tone == "chosen"]
        assert (seat.view.banner, chosen) == (None, ["game-classic", "players-2"])


def test_a_classic_score_cannot_be_adjusted_below_nothing():
    view = Seat(playing()).tap("menu", "scores", "adjust", "adjust-0+1", "adjust-0-10")
    assert view.body.rows[0].value == "0"


def test_game_over_ranks_the_walls_and_totals_get_no_chart():
    seat = Seat(finished(playing()))
    cards = seat.view.body.cards
    assert cards[0].seat in seat.history.result.winners and cards[0].name.startswith("1. ")
    assert all(len(card.drawing.cells) == 25 for card in cards) and seat.tap("review").kind == "review"
    seat = Seat(tell(Referee(), Do(Match.new_game, "classic", 2, ("Ann", "Bo"), keeping=Keeping.PAD)))
    body = seat.tap("totals", "digit-4", "done", "digit-7", "done").body
    assert (body.chart, [card.name for card in body.cards]) == (None, ["1. Bo", "2. Ann"])


def test_the_keyboard_is_qwerty_and_can_be_cancelled():
    seat = Seat()
    assert "".join(key.label for key in seat.tap("name-0").body.groups[1].keys) == "QWERTYUIOP"
    assert seat.tap("key-a", "back").body.rows[2].label == "Player 1"


@pytest.mark.parametrize("fill", ["diagonal", "left"])
def test_the_scoring_example_is_legal_and_worth_what_the_text_says(fill):
    cells, newest = scoring_example(fill)
    assert (GAME.problems(cells, {"window_fill": fill}), newest.points) == ((), 5)


def test_a_full_disk_is_named_when_it_refuses_something(tmp_path, monkeypatch):
    with Journal(tmp_path) as journal:
        seat = Seat(tell(finished(playing(Referee(journal))), Do(Match.new_game, "classic", 2), DeleteGame(1)))
        monkeypatch.setattr("companion.journal.store._free_bytes", lambda folder: 0)
        with no_room():
            tell(seat.referee, EraseGame(1))
        [refusal] = (notice for notice in seat.referee.status.notices if notice.code == "refused")
        assert notice_sentence(Words(), refusal).startswith("The disk is full")


def test_a_laptop_is_not_told_to_wait_for_the_pis_light():
    assert Seat().tap("menu", "shut-down", "yes").body.text == ""


def test_the_demo_never_opens_on_no_board_and_no_old_picture_is_kept_for_a_close_up():
    seat = Seat(Referee(camera=Camera.RUNNING))
    step, frames, said = VisionStep(seat.referee), Simulation(demo_story("nine-row")).frames(), [seat.view]
    for frame in islice(frames, 3):
        step.see(frame)
        said.append(seat.view)
    assert "No board" not in repr(said) and seat.referee.preview() is not None
    seat.referee._preview_until = 0  # nobody has asked for a while
    step.see(next(frames))
    assert seat.referee.preview() is None
