from companion.rules import GAMES, Tiling, Why
from tests.companion.rules.tables import board, table

game = GAMES["classic-grey"]
FOUR_REDS = {(1, 1): "red", (2, 2): "red", (3, 3): "red", (4, 4): "red"}


def test_a_line_with_no_allowed_cell_drops_to_the_floor():
    state = table(game, board({5: ["red"] * 5}, FOUR_REDS | {(5, 5): "blue"}, ["blue"] * 4), scores=[20, 0])
    assert game.next_choice(state, 0) is None
    assert [reason.why for reason in game.round_reasons(state, 0)] == [Why.DROPPED, Why.FLOOR]
    assert game.end_round(state).scores[0] == 6


def test_a_column_may_not_hold_a_colour_twice_even_within_one_round():
    state = table(game, board({1: ["red"], 2: ["red"] * 2}))
    assert len(game.tilings(state, 0)) == 20
    assert game.next_choice(state, 0, [Tiling(0, 0, 2)]).columns == (0, 1, 3, 4)
    violation = game.tiling_refusal(state, [Tiling(0, 0, 2), Tiling(0, 1, 2)])
    assert (violation.code, violation.line, violation.allowed) == ("wrong-wall-cell", 1, (0, 1, 3, 4))


def test_the_chosen_column_decides_the_score():
    state = table(game, board({2: ["blue"] * 2}, {(1, 1): "red"}))
    assert game.end_round(state, [Tiling(0, 1, 0)]).scores[0] == game.would_score(state, 0) == 2
    assert game.end_round(state, [Tiling(0, 1, 3)]).scores[0] == 1


def test_only_a_forced_column_may_be_left_out():
    assert game.tiling_refusal(table(game, board({5: ["red"] * 5}, FOUR_REDS)), []) is None
    assert game.tiling_refusal(table(game, board({5: ["red"] * 5})), []).kind == "no-choice"


def test_a_line_that_is_not_full_cannot_be_tiled():
    assert game.tiling_refusal(table(game, board({2: ["red"]})), [Tiling(0, 1, 0)]).kind == "not-full"


def test_a_colour_twice_in_a_column_is_a_problem():
    assert game.problems(board(wall=FOUR_REDS)) == ()
    [problem] = game.problems(board(wall={(1, 1): "red", (4, 1): "red"}))
    assert problem.cells == (("wall", 3, 0), ("wall", 0, 0))


def test_the_best_columns_are_found_as_trying_every_way_would():
    lines = {1: ["red"], 2: ["red"] * 2, 3: ["blue"] * 3, 5: ["red"] * 5}
    state = table(game, board(lines, {(1, 2): "blue", (2, 3): "black", (4, 1): "red", (5, 5): "white"}, ["red"]))
    assert game.would_score(state, 0) == max(game.end_round(state, way).scores[0] for way in game.tilings(state, 0))
