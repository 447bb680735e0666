import pytest

from companion.rules import GAMES, Phase, SetupError, Why
from tests.companion.rules.tables import board, held, table, take

game = GAMES["nine-row"]


def test_a_row_keeps_its_colour_after_it_is_emptied():
    state = table(game, board(wall={(2, 2): "blue"}), factory=["red"] * 5)
    violation = game.refusal(state, take("red", 2))
    assert (violation.code, violation.kind, violation.other) == ("colour-not-allowed", "tied", "blue")


def test_a_take_may_be_broken_only_when_no_row_can_take_it():
    assert game.refusal(table(game, factory=["red"] * 5), take("red", "floor")).code == "must-place"
    tied = board(wall={(row, row): "blue" for row in range(1, 10)})
    assert game.legal_moves(table(game, tied, factory=["red"] * 5)) == [take("red", "floor")]


def test_broken_glass_has_no_limit_and_the_score_goes_below_zero():
    state = game.play(table(game, centre=["red"] * 12), take("red", 1, "centre"))
    assert len(held(game, state, "floor")) == 12
    assert game.end_round(state).scores[0] == 1 - 12


def test_three_reds_across_and_two_down_give_five():
    wall = {(3, 3): "red", (3, 4): "red", (4, 4): "red", (4, 5): "red", (2, 5): "blue"}
    assert game.would_score(table(game, board({3: ["red"] * 3}, wall)), 0) == 5


@pytest.mark.parametrize(("options", "columns"), [({}, [8, 0]), ({"window_fill": "LEFT"}, [0, 1])])
def test_the_window_fills_from_its_first_cell_and_wraps_but_runs_do_not(options, columns):
    state = table(game, board({9: ["red"] * 9}), setup=game.setup(2, options=options))
    [first] = game.round_reasons(state, 0)
    state = table(game, board({9: ["red"] * 9}, {(9, first.column + 1): "red"}), setup=state.setup)
    [second] = game.round_reasons(state, 0)
    assert [first.column, second.column] == columns
    assert second.points == (2 if options else 1)


def test_bonuses_for_a_row_a_column_and_every_five_of_a_colour():
    wall = {(1, c): "red" for c in range(1, 10)} | {(r, 1): "red" if r == 2 else "blue" for r in range(2, 10)}
    reasons = game.bonuses(table(game, board(wall=wall)), 0)
    assert [(r.why, r.points) for r in reasons] == [(Why.ROW, 7), (Why.COLUMN, 10), (Why.COLOUR, 8), (Why.COLOUR, 4)]


def test_a_short_deal_may_be_spread_in_any_way_and_an_empty_supply_ends_the_game():
    pieces = iter(sorted(game.stock(game.start(game.setup(3))).elements()))
    boards = [board({row: [next(pieces) for _ in range(row - 1)] for row in range(2, last + 1)}) for last in (9, 9, 8)]
    assert game.end_round(table(game, *boards)).phase is Phase.OVER

    boards[2] = {cell: tile for cell, tile in boards[2].items() if cell[1] != 3}
    state = table(game, *boards)
    a, b, c = game.stock(state).elements()
    assert game.to_deal(state) == 3
    assert game.deal_refusal(state, [[a], [], [b, c], [], []]) is None
    assert game.deal_refusal(state, [[a], [], [b], [], []]).kind == "total"


def test_a_seen_window_may_be_filled_in_either_way():
    left = board(wall={(3, 1): "red", (4, 1): "blue"})
    assert game.problems(left) == ()
    assert [problem.allowed for problem in game.problems(left, {})] == [(2,), (3,)]
    assert [problem.code for problem in game.problems(board(wall={(3, 5): "red"}))] == ["wrong-wall-cell"]


@pytest.mark.parametrize("options", [{"window_fill": "right"}, {"window_fill": ["left"]}, {"track": [0, 1]}])
def test_a_wrong_house_option_is_named(options):
    with pytest.raises(SetupError, match=next(iter(options))):
        game.setup(2, options=options)
