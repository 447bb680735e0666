from random import Random

import pytest

from companion.loop.commands import Do
from companion.match import Match
from companion.rules import GAMES, Move, Phase, Tiling
from tests.companion.presenter.seat import Seat, sensible_move, shuffled_deal


@pytest.mark.parametrize(("name", "players"), [("nine-row", 4), ("classic", 2), ("classic-grey", 3), ("sintra", 2)])
def test_a_whole_game_is_entered_with_at_most_three_taps_a_turn(name, players):
    rng, game, seat = Random(3), GAMES[name], Seat()
    state = game.start(game.shuffled_setup(players, rng))
    seat.start_by_hand(name, players)
    while state.phase is not Phase.OVER:
        seat.enter_set_up(state.setup)
        deal = shuffled_deal(game, state, rng)
        seat.enter_deal(deal)
        state = game.deal(state, deal)
        while state.phase is Phase.DRAFT:
            move, seat.taps = sensible_move(game, state, rng), 0
            seat.enter_move(move)
            state = game.play(state, move)
            assert seat.taps <= 3
            assert state.phase is not Phase.DRAFT or seat.view.kind == "enter-take"
        tiling = []
        while seat.view.kind == "enter-column":
            choice = seat.presenter._context.key
            tiling.append(Tiling(choice.player, choice.line, choice.columns[-1]))
            seat.tap(f"column-{choice.columns[-1]}")
        state = game.end_round(state, tiling)
        if seat.view.kind == "round-end":
            seat.tap("skip")
        assert seat.history.state.scores == state.scores
    assert seat.view.kind == "game-end"
    ranked = sorted(game.final_scores(state), reverse=True)
    assert seat.view.body.lines[-1][1:] == tuple(str(score).replace("-", "−") for score in ranked)


@pytest.fixture
def seat():
    """Ann has taken two red to line 2, and it is Bo's turn."""
    seat = Seat()
    deal = (("red", "red", "blue", "black"), *[("yellow", "yellow", "white", "blue")] * 4)
    for command in (
        Do(Match.new_game, "classic", 2, ("Ann", "Bo")),
        Do(Match.enter_deal, deal),
        Do(Match.enter_move, Move(0, 0, "red", 1)),
    ):
        seat.referee.submit(command)
    return seat


def test_only_legal_places_are_offered_and_each_says_what_does_not_fit(seat):
    seat.enter_move(Move(1, 1, "white", 0))
    places = {choice.label: choice.detail for choice in seat.tap("take-2-yellow").body.choices}
    assert places == {"Line 1": "1 over", "Line 3": "", "Line 4": "", "Line 5": "", "Floor": ""}


def test_undo_says_what_it_took_back(seat):
    view = seat.press("undo")
    assert view.banner.text == "Taken back: Ann: 2 red from factory 1 to line 2"
    assert seat.history.turns == ()


def test_undo_in_the_middle_of_an_entry_only_starts_the_entry_again(seat):
    seat.tap("take-1-white")
    assert seat.press("undo").kind == "enter-take"
    assert len(seat.history.turns) == 1


def test_a_correction_that_spoils_a_later_move_leads_to_that_move(seat):
    seat.enter_move(Move(1, -1, "black", 0))
    seat.tap("menu", "moves", "step-1")
    seat.enter_move(Move(0, 0, "black", 0))
    assert "no longer fits" in seat.tap("back", "back").banner.text
    assert seat.tap("banner").body.rows[0].detail == "No longer legal: Not on offer"
    seat.tap("step-2")
    seat.enter_move(Move(1, -1, "red", 1))
    assert seat.tap("back").banner is None


def test_a_deal_is_corrected_from_what_was_entered(seat):
    seat.tap("menu", "moves", "step-0", "delete", "deal-black", "done")
    assert seat.history.rounds[0].factories[4] == ("black", "blue", "white", "yellow")


def test_ending_by_hand_asks_first_and_can_be_undone(seat):
    assert seat.tap("menu", "end-game").kind == "end-game"
    assert not seat.history.over
    assert seat.tap("yes", "skip").body.headline == "Ann wins"
    assert seat.tap("undo", "yes").kind == "enter-take"


def test_the_other_player_may_start():
    seat = Seat()
    seat.referee.submit(Do(Match.new_game, "classic", 2, ("Ann", "Bo")))
    seat.enter_deal([("red", "blue", "white", "black")] * 5)
    assert seat.tap("starter", "starter-1").header.title == "Bo's turn"
    seat.enter_move(Move(1, 0, "red", 0))
    assert seat.history.names[seat.history.turns[0].move.player] == "Bo"


def test_a_strip_that_is_not_in_the_table_is_entered_space_by_space():
    seat, face = Seat(), ("pink", "blue", "pink", "joker", "clear")
    seat.start_by_hand("sintra", 2)
    seat.tap("tell-pink", "other", *(f"space-{space}" for space in face), "done")
    assert seat.history.setup.board_layouts[0][0].front == face
    seat.tap("back", "tell-" + "-".join(["blue"] * 5))
    assert seat.history.setup.board_layouts[0][0].front == ("blue",) * 5


def test_house_options_reach_the_game_and_a_track_never_falls():
    seat = Seat()
    seat.tap("game-sintra", "options", "side-B", "track", "number-1+1", "number-1+1", "done", "back", "start")
    assert seat.history.setup.options == {"side": "B", "track": (0, 3, 3, 4, 5, 8, 10, 12, 15, 18)}
