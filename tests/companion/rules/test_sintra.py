from random import Random

import pytest

from companion.rules import FLOOR, GAMES, Move, SetupError, total
from companion.rules.sintra.moves import ROUND_COLOUR, WINDOW, WINDOW_TO_RIGHT, choices
from companion.rules.sintra.strips import JOKER, Strip, face
from tests.companion.rules.tables import held, table, take

game = GAMES["sintra"]
ROUND_COLOURS = ("yellow", "pink", "orange", "yellow", "blue", "clear")
PAIRS = "YYYYY/YYOOO OOOOO/OOBBB BBBBB/BBPPP YPPPP/B*C*O PPPPP/PPCCC POOOO/OCCCC BYYYY/CBBBB YYOOO/YYYYY"
STRIPS = tuple(Strip(*map(face, pair.split("/"))) for pair in PAIRS.split())


def palace(strips=None, windows=None, glazier=1):
    """`strips` and `windows` map a number from 1 to letters; a dot is a free space."""
    cells = {("glazier", glazier - 1, 0): "pawn"}
    for zone, rows in (("strips", strips), ("windows", windows)):
        for number, letters in (rows or {}).items():
            cells |= {(zone, number - 1, i): face(letter)[0] for i, letter in enumerate(letters) if letter != "."}
    return cells


def sintra(*boards, options=None, steps=(0, 0), lost=(0, 0), **more):
    setup = game.setup(2, 0, options, ROUND_COLOURS, [STRIPS] * 2)
    gauges = [{"steps": step, "lost": loss} for step, loss in zip(steps, lost, strict=True)]
    return table(game, *boards, setup=setup, gauges=gauges, **more)


def test_leftover_pieces_are_counted_together():
    assert total(game.bonuses(sintra(palace({1: "YY", 2: "OO", 3: "BB"})), 0)) == 2


def test_two_full_windows_of_a_pair_give_ten_on_side_a():
    assert total(game.bonuses(sintra(palace(windows={1: "YO", 2: "OB"})), 0)) == 10
    assert total(game.bonuses(sintra(palace(windows={2: "OB", 3: "BP"})), 0)) == 6


def test_side_b_multiplies_full_windows_by_the_best_colour():
    state = sintra(palace(windows={1: "YO", 2: "OB", 6: "O"}), options={"side": "B"})
    assert total(game.bonuses(state, 0)) == 2 * 3


def test_a_full_strip_scores_at_once_flips_and_then_leaves():
    state = sintra(palace({1: "YYY"}, {3: "B", 8: "YY"}), factory=["yellow"] * 2)
    assert [(reason.why, reason.points) for reason in game.move_reasons(state, take("yellow", 1))] == [
        (ROUND_COLOUR, 5),
        (WINDOW, 4),
        (WINDOW_TO_RIGHT, 3),
        (WINDOW_TO_RIGHT, 2),
    ]
    state = game.play(state, take("yellow", 1))
    assert (state.scores[0], held(game, state, "strips"), held(game, state, "faces")) == (14, [], list(face("YYOOO")))
    state = game.play(sintra(palace({1: "YYO"}, {1: "Y"}), factory=["orange"] * 2), take("orange", 1, keep="yellow"))
    assert (held(game, state, "faces"), held(game, state, "windows")) == ([], ["yellow", "yellow"])


def test_the_kept_piece_must_be_named_and_be_on_the_strip():
    state = sintra(palace({4: "YPPP"}), factory=["pink"])
    assert [game.refusal(state, take("pink", 4, keep=keep)).kind for keep in (None, "blue")] == ["keep", "keep"]


def test_the_glazier_moves_right_or_returns():
    state = sintra(palace(glazier=3), factory=["yellow"])
    assert game.refusal(state, take("yellow", 1)).code == "glazier"
    assert game.refusal(state, take("yellow", 3)).code == "colour-not-allowed"
    assert game.refusal(state, take("yellow", "floor")).code == "must-place"
    assert held(game, game.play(state, Move.passing(0)), "glazier") == ["pawn"]


@pytest.mark.parametrize(("laid", "keep"), [("", None), ("YYYY", None), ("YYYY", "yellow")])
def test_pieces_may_not_be_broken_while_the_strip_under_the_glazier_has_room(laid, keep):
    state = sintra(palace({1: laid}), factory=["yellow"])
    assert game.refusal(state, take("yellow", "floor", keep=keep)).code == "must-place"
    assert game.complete(state, take("yellow", "floor", keep=keep)).to == FLOOR


@pytest.mark.parametrize(("glazier", "allowed"), [(1, False), (2, False), (3, True)])
def test_returning_needs_a_strip_to_the_left(glazier, allowed):
    state = sintra(palace(windows={1: "YY"}, glazier=glazier), factory=["yellow"])
    assert (game.refusal(state, Move.passing(0)) is None) == allowed


def test_when_nothing_fits_the_glazier_may_stay_or_move_right():
    state = sintra(palace(glazier=6), factory=["clear"] * 2)
    assert [move.to for move in game.legal_moves(state) if move.takes] == [5, 6, 7]
    assert game.play(state, take("clear", "floor")) == game.play(state, take("clear", 6))
    assert game.gauges(game.play(state, take("clear", 8)), 0)["steps"] == 2


def test_a_player_with_no_strips_breaks_all_that_they_take():
    state = sintra(palace(windows=dict.fromkeys(range(1, 9), "YO"), glazier=4), factory=["blue"] * 3)
    [move] = game.legal_moves(state)
    assert move.to == FLOOR and game.gauges(game.play(state, move), 0)["steps"] == 3


def test_matching_spaces_fill_first_but_a_joker_may_be_used_instead():
    state = sintra(palace(windows={4: "Y"}, glazier=4), factory=["blue"])
    assert [choices(move).jokers for move in game.legal_moves(state) if move.to == 3] == [None, 1]
    assert ("strips", 3, 0) in game.cells(game.play(state, take("blue", 4, jokers=0)), 0)
    assert ("strips", 3, 1) in game.cells(game.play(state, take("blue", 4, jokers=1)), 0)
    assert game.refusal(state, take("blue", 4, jokers=2)).kind == "jokers"


def test_the_end_of_the_track_costs_eighteen_and_steps_carry_on():
    state = sintra(palace(glazier=8), centre=["clear"] * 3, steps=(7, 0), scores=[30, 0])
    state = game.play(state, take("clear", 8, "centre"))
    assert (state.scores[0], game.gauges(state, 0)) == (12, {"steps": 2, "track": 2, "lost": 18})


@pytest.mark.parametrize(("below_zero", "score"), [(False, 9), (True, 5 - 18 + 9)])
def test_breakage_is_charged_before_the_strip_scores(below_zero, score):
    options = {"below_zero": below_zero}
    state = sintra(palace({1: "YYYY"}), factory=["yellow"] * 2, steps=(8, 0), scores=[5, 0], options=options)
    assert game.play(state, take("yellow", 1)).scores[0] == score


def test_the_final_score_stops_at_zero_too():
    assert game.final_scores(sintra(steps=(8, 0), scores=[3, 0])) == (0, 0)


def test_the_track_and_the_window_values_are_house_options():
    options = {"track": [0, 1, 2, 4, 6, 8, 11, 14, 18], "window_values": [9] * 8}
    state = sintra(palace({1: "YYYY"}), factory=["yellow"], steps=(4, 0), options=options)
    assert game.final_scores(game.play(state, take("yellow", 1)))[0] == 5 + 9 - 6
    for wrong in ({"track": [3, 1]}, {"window_values": [1, 2]}, {"side": "C"}, {"track": "0,1"}):
        with pytest.raises(SetupError, match=next(iter(wrong))):
            game.setup(2, options=wrong)


def test_earlier_losses_count_in_the_tie_break():
    assert game.winners(sintra(steps=(0, 3), lost=(18, 0), scores=[20, 24])) == (1,)
    assert game.winners(sintra(scores=[20, 20])) == (0, 1)


def test_a_flipped_face_is_unknown_until_it_is_seen():
    setup = game.setup(2, 0, None, ROUND_COLOURS, [[Strip(strip.front) for strip in STRIPS]] * 2)
    state = table(game, palace({2: "OOOO"}), factory=["orange"], setup=setup)
    assert game.unknowns(state) == []
    state = game.play(state, take("orange", 2))
    [unknown] = game.unknowns(state)
    assert (unknown.kind, unknown.number, unknown.answers) == ("face", 1, (face("OOBBB"),))
    seen = {("faces", 1, i): space for i, space in enumerate(face("BBBOO"))}
    assert game.learn(state, [seen, {}]).board_layouts[0][1].back == face("BBBOO")


def test_a_round_colour_that_was_not_seen_is_asked_for():
    state = game.start(game.setup(2, board_layouts=[STRIPS] * 2))
    [unknown] = game.unknowns(state)
    assert game.tell(state.setup, unknown, ("pink",)).table_layout[0] == "pink"


def test_a_shuffled_set_up_has_jokers_down_and_each_colour_once_after_round_one():
    setup = game.shuffled_setup(4, Random(1))
    assert not any(JOKER in strip.front for own in setup.board_layouts for strip in own)
    assert sorted(setup.table_layout[1:]) == sorted(game.colours)
