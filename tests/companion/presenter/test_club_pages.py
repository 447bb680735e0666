"""Naming seats, ratings and erasing, by touch and by the buttons."""

from random import Random

import pytest

from companion.journal.journal import Journal
from companion.journal.shelf import stored_games
from companion.loop.commands import Do
from companion.loop.referee import Referee
from companion.match import Match
from tests.companion.loop.by_hand import new_game, tell
from tests.companion.presenter.seat import Seat
from tests.ui.inspection import faults, laid_out


def finish(seat, names, seed=1):
    new_game(seat.referee, Random(seed), names=names)
    while "skip" in seat.ids or seat.view.kind == "round-end":
        seat.tap(seat.ids[-1])


def fits(view):
    return faults(laid_out(view, (800, 480))) == [] and view


@pytest.fixture
def seat(tmp_path):
    with Journal(tmp_path) as journal:
        yield Seat(Referee(journal))


def test_unnamed_seats_are_asked_for_in_a_tap_each_and_the_result_shows_the_ratings(seat):
    finish(seat, ("Ann", "Bo", "Cy", "Di"))
    finish(seat, ("", "", "", "Ann"), 2)
    assert [choice.label for choice in fits(seat.view).body.choices] == ["Bo", "Cy", "Di"]
    result = fits(seat.tap("known-0-1", "guest-1", "known-2-0"))
    assert (result.kind, seat.history.given_names) == ("game-end", ("Cy", "", "Bo", "Ann"))
    assert [
        card.seat for card, change in zip(result.body.cards, result.body.lines[0][1:], strict=True) if not change
    ] == [1]
    tell(seat.referee, Do(Match.name_player, 1, "ann"))
    assert seat.history.given_names[1] == ""
    assert len(fits(seat.tap("menu", "past", "standings", "period", "period-tonight")).body.rows) == 4
    chart = fits(seat.tap("player-0", "rating")).body.chart
    assert chart.series[0][0] == 1000 < chart.series[0][-1]


def test_with_nobody_to_offer_the_result_comes_first(seat):
    finish(seat, ("", ""))
    assert fits(seat.view).kind == "game-end"
    assert seat.tap("who-played", "type", "key-a", "done", "result").kind == "game-end"
    assert seat.history.given_names == ("A", "")


def test_a_deleted_game_is_erased_after_a_question(seat, tmp_path):
    finish(seat, ("Ann", "Bo"))
    assert fits(seat.tap("menu", "past", "game-1", "delete", "back", "manage", "deleted"))
    assert fits(seat.tap("erase-1")).kind == "erase-game" and stored_games(tmp_path, deleted=True)
    assert not seat.tap("yes").body.rows
    assert stored_games(tmp_path) == stored_games(tmp_path, deleted=True) == []
