"""Each mistake is flagged within three seconds, and clears when it is put right."""

import pytest

from companion.presenter.sentences import sentence
from companion.rules import CENTRE, FLOOR, MARKER, Phase
from companion.tracker import Refused
from tests.tracker.table import ROUND, Table, played


def flagged(table):
    flag = table.wait(3).flag
    return flag and (flag.code, flag.player)


def test_a_second_colour_in_a_line_is_flagged_until_it_is_moved():
    table = played([(0, 0, "red", 4), ROUND[1]]).take("black", 2).put(0, 4)
    assert flagged(table) == ("mixed-colours", 0)
    assert table.flag.wrong == (("lines", 4, 3), ("lines", 4, 4)) and ("lines", 1, 0) in table.flag.right
    assert table.lift(0, 4, 2).wait().flag
    assert table.put(0, 1).wait().flag is None and table.moves[-1] == (0, 2, "black", 1)


def test_a_take_of_two_colours():
    table = Table().take("red", 0, push=False).take("blue", 0).put(0, 4)
    assert flagged(table) == ("mixed-colours", 0) and table.flag.violation.kind == "two-colours"


def test_a_colour_that_the_wall_row_has():
    table = played(ROUND).tidy().deal("BBBB YYRW KKKR WWYB RRKY").take("yellow", 1).put(1, 1)
    assert flagged(table) == ("colour-not-allowed", 1)


def test_a_tile_left_behind():
    table = Table().take("red", 0).put(0, 2, count=2).drop(CENTRE)
    assert flagged(table) == ("tiles-left-behind", 0) and table.flag.right == (("lines", 2, 2),)
    assert table.take("red", CENTRE, marker=False).put(0, 2).wait().flag is None and table.moves == ROUND[:1]


@pytest.mark.parametrize(
    ("line", "placed", "there"), [(2, 2, "line 3"), (0, 1, "the floor"), (1, 1, "line 2 and the floor")]
)
def test_tiles_left_behind_are_sent_where_there_is_room(line, placed, there):
    table = Table().take("red", 0).put(0, line, count=placed).drop(CENTRE)
    assert sentence(table.wait(4).flag).endswith(f"from the centre to {there}.")


def test_the_rest_of_a_split_take_is_sent_to_its_line_and_the_floor():
    table = Table().take("yellow", 3).put(0, 2, count=2).put(0, 4)
    assert sentence(table.wait(4).flag).endswith("from line 5 to line 3 and the floor.")


@pytest.mark.parametrize(("other", "kind"), [(3, "two-lines"), (FLOOR, "floor")])
def test_a_split_take(other, kind):
    table = Table().take("red", 0).put(0, 2, count=2).put(0, other)
    assert flagged(table) == ("split-take", 0) and table.flag.violation.kind == kind


def test_nine_row_pieces_may_not_be_broken_by_choice():
    table = Table("nine-row", deal="RRRBG BBYYG KKWRG YYYYG WBKKG").take("red", 0).put(0, FLOOR)
    assert flagged(table) == ("must-place", 0)


def test_the_marker_left_in_the_centre():
    table = played(ROUND[:1]).take("blue", CENTRE, marker=False).put(1, 0)
    assert flagged(table) == ("marker-not-taken", 1)
    table.centre.remove(MARKER)
    table.rows[1][FLOOR].append(MARKER)
    assert table.wait().flag is None and table.moves[-1] == (1, CENTRE, "blue", 0)


def test_a_turn_taken_twice_is_flagged_until_the_tiles_go_back():
    table = played(ROUND[:1]).take("yellow", 3).put(0, 3)
    assert flagged(table) == ("out-of-turn", 0) and table.flag.source == 3
    assert table.lift(0, 3).drop(3).wait().flag is None and table.moves == ROUND[:1]


def test_a_tile_added_to_a_full_line():
    table = played([(0, 0, "red", 2), ROUND[1]]).take("red", 2).put(0, 2, count=1)
    assert flagged(table) == ("line-full", 0)


def test_a_wall_tile_on_the_wrong_cell():
    table = played(ROUND).tile(0, 2, column=0)
    assert flagged(table) == ("wrong-wall-cell", 0)
    assert (table.flag.wrong, table.flag.right) == ((("wall", 2, 0),), (("wall", 2, 4),))
    table.walls[0] = {(2, 4): "red"}
    assert table.wait().flag is None


def test_a_wall_tile_from_a_line_that_was_not_full():
    table = played(ROUND).tile(1, 4)
    assert flagged(table) == ("wrong-wall-cell", 1) and table.flag.violation.kind == "not-full"


def test_a_lone_tile_of_the_last_move_that_goes_to_the_wall_is_not_taken_to_have_gone_to_the_floor():
    table = played([*ROUND[:6], (0, CENTRE, "white", 0), (1, CENTRE, "red", 2)]).tidy().wait().tile(1, 2)
    assert flagged(table) == ("wrong-wall-cell", 1) and table.moves[-1] == (1, CENTRE, "red", 2)


def test_five_tiles_on_a_factory():
    table = Table(deal="RRRBY BBYY KKWR YYYY WBKK")
    assert flagged(table) == ("misdeal", None) and table.flag.source == 0
    assert table.deal("RRRB BBYY KKWR YYYY WBKK").flag is None and table.play(*ROUND[0]).moves == ROUND[:1]


def test_a_short_factory_is_a_misdeal_only_once_play_begins():
    table = Table(deal="RRRB BBYY KKWR YYY WBKK").wait(30)
    assert table.undisturbed
    assert flagged(table.play(*ROUND[0])) == ("misdeal", None)
    table.factories[3].append("yellow")
    assert table.wait().flag is None and table.history.rounds[0].misdeal is None and table.moves == ROUND[:1]


def test_a_tile_from_nowhere():
    table = played(ROUND[:2])
    table.rows[1][4].append("black")
    assert flagged(table) == ("unexplained", 1) and table.flag.wrong == (("lines", 4, 0),)
    table.rows[1][4].clear()
    assert table.wait().flag is None


def test_a_mistake_left_standing_is_played_on_from_and_recorded():
    table = Table().take("red", 0).put(0, 2, count=2).put(0, 3).wait(3)
    table.tracker.let_stand()
    assert table.wait(5).flag is None and table.tracker.flag_log[0].stood
    assert table.history.turns[0].stood.code == "split-take"
    assert table.history.game.cells(table.history.state, 0)["lines", 3, 0] == "red"
    assert table.play(*ROUND[1]).moves[-1] == ROUND[1]
    with pytest.raises(Refused):
        table.tracker.let_stand()


def test_a_flag_that_everyone_ignores_does_not_stop_the_game():
    table = Table().take("red", 0).put(0, 2, count=2).put(0, 4).wait(3)
    for move in ROUND[1:4]:
        table.play(*move).wait(2)
    assert table.flag is None and table.history.turns[0].stood and table.moves[1:] == ROUND[1:4]


def test_a_grey_wall_may_be_tiled_from_the_bottom_line_up():
    table = Table("classic-grey", deal="WKKK BBYY RRRK WWWW YYKK")
    mine = [(0, "white", 0), (1, "blue", 1), (2, "red", 2), (3, "white", 3)]
    theirs = [(4, "yellow", 4), (CENTRE, "yellow", 4), (CENTRE, "black", 3), None]
    for first, second in zip(mine, theirs, strict=True):
        table.play(0, *first)
        if table.centre or any(table.factories):
            table.play(1, *second)
    assert table.history.state.phase is Phase.TILING
    assert not table.tile(0, 3, 0).wait(5).tracker.flag_log


def test_a_mistakes_time_in_view_adds_up_though_a_head_keeps_covering_its_board():
    table = Table().take("red", 0).put(0, 2, count=2).put(0, 3)
    for covered in (set(), {0}, set(), {0}, set()):
        table.covered = covered
        table.wait(1)
    assert table.flag.code == "split-take"


def test_a_tile_from_nowhere_is_not_excused_by_a_move_to_another_line():
    table = played(ROUND[:2])
    table.rows[0][4].append("white")
    assert flagged(table.play(*ROUND[2])) == ("unexplained", 0) and table.moves == ROUND[:3]


def test_a_wall_tile_from_a_short_line_is_flagged_though_that_line_is_hidden():
    table = played(ROUND).tile(1, 4)
    table.hidden = {(1, "lines", 4)}
    assert flagged(table) == ("wrong-wall-cell", 1)


def test_a_flag_on_a_wall_stays_while_a_hand_there_passes_for_tiles():
    table = played(ROUND).tile(0, 2, column=0).wait(3)
    table.walls[0] |= {(row, column): "white" for row in (3, 4) for column in (3, 4)}
    assert flagged(table) == ("wrong-wall-cell", 0)
