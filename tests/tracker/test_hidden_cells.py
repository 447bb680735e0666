"""Hands, heads and the picture's edge hide single cells. Play goes on, and nobody is accused for what is hidden."""

from itertools import permutations

import pytest

from companion.rules import CENTRE, FLOOR, Code
from companion.tracker.model.observer import Observer
from tests.tracker.table import DEAL, MODELS, ROUND, ROUND_SCORES, Table, played

FLOORS = {(0, "floor", 0), (1, "floor", 0)}


def test_a_whole_round_is_scored_with_the_floors_out_of_the_picture():
    table = Table()
    table.hidden = FLOORS
    for move in ROUND:
        table.play(*move)
    table.tidy().wait(5)
    assert table.history.rounds[0].scores == ROUND_SCORES and table.undisturbed


def test_a_take_to_a_hidden_floor_is_not_entered_while_it_may_be_in_the_hand_and_is_marked_when_it_is():
    table = played(ROUND[:1])
    table.hidden = FLOORS
    table.take("yellow", 1).put(1, FLOOR).wait(2)
    assert len(table.moves) == 1
    table.play(*ROUND[2]).wait()
    assert table.moves[1:] == [(1, 1, "yellow", FLOOR), ROUND[2]] and table.undisturbed
    assert [turn.inferred for turn in table.history.turns[:2]] == [False, True]


def test_the_round_ends_on_a_take_to_a_hidden_floor():
    table = played(ROUND[:-1])
    table.hidden = FLOORS
    table.take("white", CENTRE).put(1, FLOOR).wait(12).tidy().wait(3)
    assert table.moves[-1] == (1, CENTRE, "white", FLOOR) and table.undisturbed


def last_takes_to_hidden_floors(colours, *covered):
    """The centre has 4 blue, 2 white and 1 red."""
    table = played(ROUND[:5])
    table.hidden, table.covered = FLOORS, set(covered)
    for turn, colour in enumerate(colours, 1):
        table.play(turn % 2, CENTRE, colour, FLOOR)
    table.covered = set()
    return table.wait(15).tidy().wait(35)


@pytest.mark.parametrize("colours", list(permutations(("blue", "white", "red"))), ids="-".join)
def test_the_centre_tells_who_took_what_to_hidden_floors_while_every_board_was_covered(colours):
    table = last_takes_to_hidden_floors(colours, 0, 1)
    assert tuple(move[2] for move in table.moves[5:]) == colours and table.undisturbed


def test_the_players_are_asked_who_took_what_if_the_centre_was_covered_too():
    table = last_takes_to_hidden_floors(("red", "blue", "white"), 0, 1, "centre")
    assert len(table.moves) == 8 and table.tracker.question and table.tracker.ledger.doubts


def test_a_move_under_a_resting_hand_does_not_put_the_next_player_out_of_turn():
    table = played(ROUND[:1])
    table.hidden = {(1, "lines", 1), (1, "floor", 0)}
    table.play(*ROUND[1]).play(*ROUND[2]).wait(6)
    table.hidden = set()
    assert table.wait().moves == ROUND[:3] and not table.tracker.flag_log


def test_tiles_under_a_hand_are_not_missing():
    table = played(ROUND[:3])
    table.hidden = {(0, "lines", 2), (0, "lines", 3)}
    assert table.wait(30).undisturbed and table.moves == ROUND[:3] and table.tracker.camera.following


def test_a_mistake_in_plain_view_is_flagged_though_a_hand_rests_elsewhere():
    table = played([(0, 1, "blue", 4), (1, 3, "yellow", 3)])
    table.hidden = {(0, "floor", 0), (0, "wall", 4)}
    assert table.take("red", 0).put(0, 4).wait(2).flag.code is Code.MIXED_COLOURS


@pytest.mark.parametrize("moves", [1, 3, 6])
def test_players_keep_their_boards_when_the_camera_numbers_them_anew(moves):
    table = played(ROUND[:moves])
    table.turned, table.numbering = 1, 1
    for move in ROUND[moves:]:
        table.wait().play(*move)
    assert [(player, colour, to) for player, _, colour, to in table.moves] == [(p, c, t) for p, _, c, t in ROUND]
    assert table.undisturbed


def test_a_full_line_under_a_hand_has_not_been_tiled_yet():
    table, model = played(ROUND), MODELS["classic"]
    table.hidden = {(0, "lines", row) for row in range(5)} | FLOORS
    seen = Observer(model).observe(table.reading()).boards[0]
    tidying = model.tidying(table.history.rounds[0].ended, 0)
    assert tidying.waiting > {FLOOR} and model.tidied(table.history.state, 0, seen, tidying) == tidying


def test_more_tiles_than_a_hand_holds_are_no_accusation():
    table = played(ROUND[:1])
    table.misread = {(1, line): lambda _, line=line: ["black"] * (line + 1) for line in (2, 3, 4)}
    assert not table.wait(2.6).tracker.flag_log


def test_a_flag_for_a_wall_tile_stays_while_a_head_hides_the_tile():
    table = played(ROUND).tile(0, 2, column=0).wait(2)
    table.hidden = {(0, "wall", 2)}
    assert table.wait(5).flag.code is Code.WRONG_WALL_CELL
    table.hidden, table.walls[0] = set(), {(2, 4): "red"}
    assert table.wait().flag is None and len(table.tracker.flag_log) == 1


def test_a_lone_tile_of_the_last_move_that_goes_to_a_hidden_wall_cell_rewrites_no_move():
    table = played([*ROUND[:6], (0, CENTRE, "white", 0), (1, CENTRE, "red", 2)]).tidy().wait()
    table.hidden = {(1, "wall", 2)}
    table.tile(1, 2).wait(3).hidden = set()
    assert table.wait(2).flag.code is Code.WRONG_WALL_CELL and table.moves[-1] == (1, CENTRE, "red", 2)


def test_a_head_over_one_wall_at_the_start_does_not_pass_for_a_game_in_progress():
    table = Table(deal=None)
    table.walls[1] = {(row, column): "white" for row in range(2) for column in range(4)}
    table.deal(DEAL).wait(3).walls[1] = {}
    assert table.play(*ROUND[0]).moves == ROUND[:1] and not table.history.joined and table.undisturbed


def test_a_mistake_is_flagged_after_a_move_whose_line_is_still_hidden():
    table = Table(players=3, deal="RBYK RRWY KKWR YYYY WBKK BBWW RYKB").play(0, 3, "yellow", 3)
    table.hidden = {(1, "lines", line) for line in range(5)}
    table.play(1, 0, "red", 2).wait(2)
    table.take("red", 1).wait().put(2, 0, 1).put(2, 1, 1).wait(4)
    assert (table.flag.violation.code, table.flag.player) == ("split-take", 2)
    assert len(table.moves) == 1  # nor is the hidden line guessed


def test_a_hand_that_rests_on_the_only_tiles_does_not_end_the_game():
    table = played([(0, 0, "red", 2), (1, 4, "white", 0), (0, 3, "yellow", 3)])
    moves = table.moves
    table.hidden = {(0, "lines", 2), (0, "lines", 3)}
    assert table.wait(5).moves == moves and table.undisturbed


def test_the_first_player_is_whoever_took_first_though_a_hand_hides_where_the_tiles_went():
    table = Table().wait()
    table.hidden = {(1, "lines", 2)}
    table.take("red", 0).wait().put(1, 2).take("yellow", 1).put(0, 1).wait(0.4)
    table.cover("factory 0").cover()
    table.hidden = set()
    assert table.wait(2).moves == [(0, 0, "red", 2), (1, 1, "yellow", 1)] and not table.tracker.flag_log


def test_the_first_player_is_not_guessed_from_a_move_that_no_board_shows():
    table = Table("nine-row", deal="RBBYY GGGGK RRRBG YYYYW GRRBY")
    table.hidden = {(1, "lines", 0)}
    assert not table.take("red", 0).put(1, 0).wait(2).take("green", 1).wait(40).moves
    table.hidden = set()
    assert table.wait(3).put(0, 8).wait(3).moves == [(0, 0, "red", 0), (1, 1, "green", 8)]
