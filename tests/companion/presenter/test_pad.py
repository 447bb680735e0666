"""The score pad gives the scores that the moves would."""

import json
from random import Random

import pytest

from companion.journal.journal import Journal
from companion.journal.shelf import stored_games
from companion.loop.referee import Referee
from companion.presenter.context import Session, Visitor
from companion.presenter.presenter import Presenter
from companion.records.files import Document
from companion.records.scoring import score
from companion.records.writing import record_of
from companion.rules import GAMES, Why
from companion.rules.sintra.moves import ROUND_COLOUR, choices
from tests.companion.loop.by_hand import new_game
from tests.companion.presenter.seat import Seat
from tests.ui.inspection import faults, laid_out


def start(game, players=2, referee=None):
    seat = Seat(referee)
    seat.tap(f"game-{game}")
    seat.tap(f"players-{players}", "pad")
    return seat


def number(seat, value):
    return seat.tap(*["minus"] * (value < 0), *(f"digit-{digit}" for digit in str(abs(value))), "done")


def enter_board(seat, reasons):
    for tile in (reason for reason in reasons if reason.why is Why.TILE):
        key = f"wall-{tile.line}-{tile.column}"
        if seat.tap(key if key in seat.ids else f"wall-{tile.line}").kind == "pad-colour":
            seat.tap(f"colour-{tile.colour}")
    key = f"floor-{sum(reason.count for reason in reasons if reason.why is Why.FLOOR)}"
    while key not in seat.ids:
        seat.tap("floor-more")
    seat.tap(key)


def rescored(history):
    record = json.loads(json.dumps(record_of(history)))
    again = score(Document(fields=record, place="record"))
    assert again.breach is None and again.record == record
    return again.history.result


@pytest.mark.parametrize(("name", "players"), [("classic", 3), ("classic-grey", 2), ("nine-row", 2)])
def test_a_whole_game_on_the_pad_scores_as_its_moves_do(name, players):
    seat, truth = start(name, players), new_game(Referee(), Random(3), name, "ABC"[:players]).history
    for round_ in truth.rounds:
        for reasons in round_.reasons:
            taps = seat.taps
            enter_board(seat, reasons)
            assert name != "classic" or seat.taps - taps <= 6
        assert seat.history.state.scores == round_.scores
        if seat.view.kind == "round-end":
            seat.tap("skip")
    if not seat.history.over:  # the pieces ran out, which the pad cannot know
        seat.tap("menu", "end-game", "yes")
    assert seat.view.kind == "game-end" and seat.history.result == truth.result == rescored(seat.history)


@pytest.mark.parametrize("seed", [0, 1])
def test_sintra_on_the_pad_scores_as_its_moves_do(seed):
    seat, truth = start("sintra"), new_game(Referee(), Random(seed), "sintra").history
    for turn in (turn for turn in truth.turns if turn.move.takes):
        player, (before, after) = turn.move.player, (s.boards[turn.move.player] for s in (turn.before, turn.after))
        broken = after.steps - before.steps + (after.lost - before.lost) // 18 * 9
        seat.tap(f"pad-{player}", *["broken-6"] * (broken // 6), *[f"broken-{broken % 6}"] * bool(broken % 6))
        if after.windows != before.windows:
            matching = sum(reason.count for reason in turn.reasons if reason.why is ROUND_COLOUR)
            seat.tap(f"window-{turn.move.to}", f"keep-{choices(turn.move).keep}", f"matching-{matching}")
        assert seat.history.state.scores == turn.after.scores
    seat.tap("finish")
    for board in truth.state.boards:
        number(seat, sum(bool(piece) for strip in board.pieces for piece in strip))
    assert seat.history.result[1:] == truth.result[1:] == rescored(seat.history)[1:]


def test_final_scores_alone_are_stored_with_the_winner_of_a_tie(tmp_path):
    with Journal(tmp_path) as journal:
        seat = start("nine-row", 3, Referee(journal))
        seat.tap("totals")
        for value in (41, -3, 41):
            number(seat, value)
        assert seat.tap("winner-2").body.headline == "Player 3 wins"
        assert rescored(seat.history) == seat.history.result
    [stored] = stored_games(tmp_path)
    assert (stored.summary.scores, stored.summary.winners) == ((41, -3, 41), (2,))


def test_an_entry_is_corrected_after_a_restart_unless_a_later_round_has_that_tile(tmp_path):
    with Journal(tmp_path) as journal:
        start("classic", 2, Referee(journal)).tap("wall-0-0", "floor-0", "floor-0", "skip", "wall-0-1", "floor-0")
    with Journal(tmp_path) as journal:
        seat = Seat(Referee(journal))
        seat.tap("floor-0", "skip")
        assert seat.history.state.scores == (3, 0)
        assert "blue already" not in str(seat.tap("menu", "moves", "more", "step-0", "wall-0-3", "floor-0").banner)
        assert seat.history.state.scores == (2, 0)
        assert "already has yellow" in seat.tap("step-0", "wall-0-1", "floor-0").banner.text
        assert seat.history.state.scores == (2, 0)


def test_each_phone_enters_its_own_board_and_nobody_enters_one_twice():
    table = start("classic")
    phones = [Seat(table.referee) for _ in range(2)]
    for place, phone in enumerate(phones):
        phone.presenter = Presenter(table.referee, session=Session(visitor=Visitor(place=1 - place)))
    assert [phone.view.header.title for phone in phones] == ["Player 2", "Player 1"]
    for seat, tile in zip((*phones, table), ("wall-0-0", "wall-1-0", "wall-2-0"), strict=True):
        seat.tap(tile)
    for seat in (*phones, table):
        seat.presenter.context.actions["floor-0"]()
    assert [reasons[0].line for reasons in table.history.rounds[0].reasons] == [1, 0]
    assert len(table.history.entries) == 2 and "too late" in table.view.banner.text


def test_the_buttons_alone_can_enter_a_board():
    seat = start("classic")
    seat.press("confirm", "confirm", "confirm")
    while seat.view.focus != "floor-0":
        seat.press("next")
    seat.press("confirm")
    assert seat.history.game.would_score(seat.history.state, 0) == 1


@pytest.mark.parametrize("name", GAMES)
def test_the_pad_fits_the_touchscreens(name):
    seat = start(name, 4)
    views = [seat.view, seat.tap("totals")]
    assert [faults(laid_out(view, size)) for view in views for size in ((800, 480), (720, 1280))] == [[]] * 4
