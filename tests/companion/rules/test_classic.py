from collections import Counter

import pytest

from companion.rules import GAMES, IllegalMove, Phase, Why, total
from companion.rules.classic.game import COLOURS
from tests.companion.rules.tables import board, held, table, take

game = GAMES["classic"]


def printed(*cells):
    return {(row, column): COLOURS[(column - row) % 5] for row, column in cells}


def row(number):
    return printed(*((number, column) for column in range(1, 6)))


def test_the_bag_is_dealt_out_before_it_is_refilled():
    state = game.start(game.setup(3))._replace(bag=("red",) * 16)
    assert game.to_deal(state) == 28
    assert game.deal_refusal(state, [["red"] * 4] * 3 + [["blue"] * 4] * 4).kind == "bag"
    assert game.deal_refusal(state, [["red"] * 4] * 3 + [["blue"] * 4] * 4, bag=False) is None
    deal = [["red"] * 4] * 4 + [["blue"] * 4] * 3
    assert game.deal_refusal(state, deal) is None
    assert Counter(game.deal(state, deal).bag) == {"red": 4, "blue": 8, "yellow": 20, "black": 20, "white": 20}


@pytest.mark.parametrize(
    ("deal", "kind"),
    [
        ([["red"] * 5] + [["blue"] * 4] * 4, "too-many"),
        ([["red"] * 3] + [["blue"] * 4] * 4, "too-few"),
        ([["blue"] * 4] * 4, "factories"),
        ([["green"] * 4] * 5, "supply"),
    ],
)
def test_a_misdeal_is_named(deal, kind):
    violation = game.deal_refusal(game.start(game.setup(2)), deal)
    assert (violation.code, violation.kind) == ("misdeal", kind)


def test_a_take_is_never_split_over_two_lines():
    state = game.play(table(game, board({3: ["red"]}), factory=["red"] * 3 + ["blue"]), take("red", 2))
    assert held(game, state, "lines", 2) == ["red", "red"]
    assert held(game, state, "lines", 3) == held(game, state, "floor") == ["red"]


def test_nine_tiles_on_the_floor_cost_fourteen():
    state = game.play(table(game, centre=["red"] * 9, scores=[20, 0], marker=False), take("red", "floor", "centre"))
    assert len(held(game, state, "floor")) == 7
    assert game.end_round(state).scores[0] == 6


def test_the_score_stops_at_zero_and_the_reasons_still_add_up():
    state = table(game, board({1: ["red"]}, floor=["blue"] * 3))
    reasons = game.round_reasons(state, 0)
    assert [(r.why, r.points) for r in reasons] == [(Why.TILE, 1), (Why.FLOOR, -4), (Why.STOPS_AT_ZERO, 3)]
    assert game.end_round(state).scores[0] == game.would_score(state, 0) == 0


@pytest.mark.parametrize(("tiles", "bonus"), [(2, 0), (5, 7)])
def test_only_a_whole_column_earns_its_bonus(tiles, bonus):
    state = table(game, board(wall=printed(*((r, 1) for r in range(1, tiles + 1)))))
    assert total(game.bonuses(state, 0)) == bonus


def test_the_markers_taker_starts_whoever_moved_last():
    state = table(game, factory=["red", "blue", "black", "white"])
    for move in (
        take("red", "floor"),
        take("blue", 1, "centre", 2),
        take("black", 2, "centre"),
        take("white", 2, "centre", 2),
    ):
        state = game.play(state, move)
    assert game.end_round(state).turn == 1

    state = table(game, factory=["red", "blue", "black", "black"])
    state = state._replace(factories=(state.factories[0], ("white",) * 4, (), (), ()))
    for move in (
        take("red", "floor"),
        take("white", 4, 2, 2),
        take("blue", 1, "centre"),
        take("black", 2, "centre", 2),
    ):
        state = game.play(state, move)
    assert game.end_round(state).turn == 0


def test_the_same_player_starts_again_if_nobody_took_from_the_centre():
    assert game.end_round(game.play(table(game, factory=["red"] * 4), take("red", 4))).turn == 0


def test_the_marker_is_back_in_the_next_round_and_costs_one():
    state = game.end_round(game.play(table(game, centre=["red"], scores=[9, 9]), take("red", 5, "centre")))
    state = game.deal(state, [["blue", "blue", "blue", "black"]] * 5)
    state = game.play(game.play(state, take("blue", 4)), take("black", 5, "centre", 2))
    assert held(game, state, "floor", player=2) == ["marker"]
    assert game.would_score(state, 1) == 8


def test_the_marker_on_a_full_floor_costs_nothing_and_still_starts():
    state = table(game, {}, board(floor=["blue"] * 7), centre=["red"], scores=[20, 20], turn=1)._replace(starter=0)
    state = game.end_round(game.play(state, take("red", 5, "centre", 2)))
    assert (state.scores[1], state.turn) == (6, 1)


def test_a_tie_goes_to_the_most_rows_among_the_tied():
    state = table(game, board(wall=row(1)), {}, board(wall=row(1)), scores=[36, 38, 20])
    assert (game.final_scores(state), game.winners(state)) == ((38, 38, 22), (0,))


def test_a_tile_scores_both_of_its_runs_and_names_their_cells():
    state = table(game, board({2: ["blue"] * 2}, printed((2, 1), (2, 3), (1, 2))))
    [reason] = game.round_reasons(state, 0)
    assert (reason.points, reason.across, reason.down) == (5, 3, 2)
    assert reason.cells == (("wall", 1, 1), ("wall", 1, 0), ("wall", 1, 2), ("wall", 0, 1))


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (take("red", 1), "line-full"),
        (take("red", 2), "mixed-colours"),
        (take("red", 3), "colour-not-allowed"),
        (take("white", 4), "not-on-offer"),
        (take("red", 4, source=9), "not-on-offer"),
        (take("red", 4, player=2), "out-of-turn"),
        (take("red", 6), "unexplained"),
    ],
)
def test_each_illegal_move_has_its_reason(move, code):
    state = table(game, board({1: ["red"], 2: ["blue"]}, printed((3, 5))), factory=["red"] * 4)
    with pytest.raises(IllegalMove) as error:
        game.play(state, move)
    assert error.value.violation.code == code


def test_a_mixed_line_left_standing_tiles_its_commonest_colour():
    state = game.apply(table(game, board({3: ["blue"]}), centre=["red"] * 2, marker=False), take("red", 3, "centre"))
    assert held(game, game.end_round(state), "wall", 3) == ["red"]


def test_a_game_ended_by_hand_scores_the_round_as_it_stands():
    state = game.end_by_hand(table(game, board({1: ["red"]}), factory=["red"] * 4))
    assert (state.phase, game.final_scores(state), game.winners(state)) == (Phase.OVER, (1, 0), (0,))


def test_a_seen_board_is_appraised_with_no_history():
    wall = row(1) | {(2, 1): "red"}
    seen = game.appraise(board({1: ["red"], 3: ["red", "red", "blue"]}, wall, floor=["marker"]))
    assert [problem.code for problem in seen.problems] == ["colour-not-allowed", "mixed-colours", "wrong-wall-cell"]
    assert seen.problems[1].cells == (("lines", 2, 2),)
    assert seen.finished and total(seen.bonuses) == 2
