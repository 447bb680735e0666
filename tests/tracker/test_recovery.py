"""Restarts, games joined late or lost, the next game, and what people enter by hand."""

import pytest

from companion.history import Started
from companion.rules import CENTRE, FLOOR, Move, Tiling
from companion.tracker import Ask, Refused, Stage, Tracker
from tests.tracker.positions import ROUND_COLOURS, SINTRA, SintraTable, heap_of, reading_of
from tests.tracker.table import DEAL, ROUND, ROUND_SCORES, Table, played, tiles
from vision.reading import EMPTY

SECOND = "BBBB YYRW KKKR WWYB RRKY"


def test_a_restart_catches_up_though_the_camera_numbers_things_afresh():
    table = played(ROUND[:2]).cover("lens").play(*ROUND[2]).restart()
    table.turned = 1
    table.cover().wait()
    for move in ROUND[3:]:
        table.play(*move)
    assert table.history.state.scores == ROUND_SCORES and table.undisturbed
    times = [event.time for event in table.events]
    assert times == sorted(times)


def test_bare_boards_after_a_restart_start_a_new_game_and_leave_the_old_one_alone():
    old = played(ROUND[:6])
    table = Table(deal=None)
    table.tracker = Tracker(old.events)
    table.wait(10).deal(SECOND).wait(3).play(0, 0, "blue", 3)
    assert isinstance(table.events[0], Started) and table.moves == [(0, 0, "blue", 3)]


def test_a_game_in_progress_is_joined_and_its_scores_asked_for():
    table = played(ROUND).tidy().deal(SECOND).play(1, 2, "black", 0)
    table.tracker = Tracker()
    assert table.wait(3).tracker.question.kind is Ask.SCORES
    table.tracker.set_scores([5, 0])
    assert table.tracker.question is None
    assert table.play(0, 0, "blue", 4).moves == [(0, 0, "blue", 4)]
    assert table.history.state.scores == (5, 0) and table.history.state.round == 1


def test_a_game_lost_for_good_goes_on_from_the_table_with_a_question():
    table = played(ROUND[:1]).cover("lens")
    for move in ROUND[1:]:
        table.play(*move)
    table.tidy().deal("BBBB YYYY KKKK WWWW RRKY", look=False)
    for move in [(1, 2, "black", 0), (0, 0, "blue", 3), (1, 3, "white", 1), (0, 1, "yellow", 4)]:
        table.play(*move)
    table.cover().wait(20)
    assert table.tracker.question_log and table.history.state.round == 1 and not table.tracker.flag_log
    assert table.play(1, 4, "red", FLOOR).wait().moves[-1] == (1, 4, "red", FLOOR)
    table.tracker.set_scores([7, 3])
    assert table.history.state.scores == (7, 3)


def test_an_undone_move_is_not_entered_again_until_the_table_changes():
    table = played(ROUND[:2])
    table.tracker.undo()
    assert table.wait(10).moves == ROUND[:1]
    assert table.lift(1, 1).put(1, 2).wait().moves[-1] == (1, 1, "yellow", 2)


def test_a_correction_is_not_overruled_by_the_camera():
    table = played(ROUND[:2])
    table.tracker.correct(table.history.turns[0].index, Move(0, 0, "red", 4))
    assert table.wait(10).play(*ROUND[2]).moves == [(0, 0, "red", 4), *ROUND[1:3]] and table.flag is None


def test_a_pause_stops_the_clock_and_moves_made_meanwhile_are_caught_up_with():
    table = played(ROUND[:1])
    time = table.tracker.time
    table.tracker.pause()
    assert table.play(*ROUND[1]).wait(100).moves == ROUND[:1] and table.tracker.time == time
    table.tracker.pause(False)
    assert table.wait().moves == ROUND[:2] and table.history.thinking[1] < 3


def test_with_the_camera_off_nothing_is_flagged_or_entered():
    table = played(ROUND[:1]).take("yellow", 3).put(0, 3).wait(3)
    table.tracker.watch(False)
    assert table.flag is None and table.play(*ROUND[1]).wait(5).moves == ROUND[:1]


def test_a_game_can_be_kept_with_no_camera_and_ended_by_hand():
    tracker = Tracker()
    tracker.new_game("classic", 2, ["Ann", "Bo"])
    tracker.enter_deal([tiles(own) for own in DEAL.split()])
    for move in ROUND:
        tracker.enter_move(Move(*move))
    with pytest.raises(Refused) as refusal:
        tracker.enter_move(Move(1, CENTRE, "red", 0))
    assert refusal.value.violation.kind == "not-dealt"
    tracker.end_game()
    assert tracker.stage is Stage.OVER and tracker.history.result.scores == ROUND_SCORES


def test_the_next_game_starts_by_itself_with_the_same_names_in_the_same_seats():
    table = Table().play(1, 0, "red", 2)
    table.tracker.rename(["Ann", "Bo"])
    table.tracker.end_game()
    table.rows[1].clear()
    assert table.deal(SECOND).play(0, 0, "blue", 3).history.names == ("Bo", "Ann")


def test_grey_columns_are_read_and_may_be_changed():
    table = played(ROUND, game="classic-grey")
    assert table.tracker.stage is Stage.TILING
    table.tile(0, 3, 0).tile(0, 0, 0).tile(0, 2, 1).tile(0, 1, 0).tile(1, 1, 4).wait()
    assert table.history.state.scores == (1 + 2 + 1 + 1, 0)
    table.walls[0][2, 3] = table.walls[0].pop((2, 1))
    assert Tiling(0, 2, 3) in table.wait(2).history.rounds[0].tiling and table.undisturbed


def test_a_grey_column_that_is_never_seen_is_asked_for():
    table = played(ROUND, game="classic-grey").tile(0, 3, 0).tile(0, 0, 0).tile(0, 2, 1).tile(0, 1, 0)
    table.rows[0][FLOOR], table.rows[1][FLOOR], table.rows[1][1] = [], [], []
    question = table.wait(10).tracker.question
    assert (question.kind, question.player, question.number) == (Ask.COLUMN, 1, 1)
    table.tracker.answer([answer.number for answer in question.answers].index(3))
    assert Tiling(1, 1, 3) in table.history.rounds[0].tiling


@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_turns_is_remembered_when_no_one_view_shows_them_all(step):
    first, second, third = moves = [(0, 0, "yellow", 1), (1, 1, "blue", 1), (0, 2, "red", 0)][::step]
    table = Table(deal="YYWW BBKK BRWW BKKW KKKW")
    table.covered = {f"factory {first[1]}", 1, "centre"}
    table.take(first[2], first[1]).put(0, first[3]).wait(0.4)
    table.take(second[2], second[1]).put(1, second[3]).take(third[2], third[1]).put(0, third[3]).cover().wait(3)
    assert table.moves == moves and table.undisturbed


def test_a_whole_round_that_was_missed_accuses_nobody_and_the_cubes_mend_the_score():
    table = played(ROUND).tidy().wait().cover("lens")
    table.walls[0] |= {(0, 3): "black", (1, 3): "red", (4, 1): "red"}
    table.walls[1] |= {(0, 0): "blue", (2, 1): "white", (3, 0): "red"}
    table.cubes = [21, 9]
    table.deal(SECOND, look=False).cover().wait(10)
    assert (table.history.state.round, table.history.state.scores, table.tracker.flag_log) == (2, (21, 9), ())
    assert table.restart().tracker.provisional and table.history.state.scores == (21, 9)
    table.say("set_scores", [20, 9]).wait(10)
    assert table.history.state.scores == (20, 9) and not table.tracker.provisional


def test_flags_are_stored_with_the_game():
    table = played(ROUND[:1]).take("yellow", 3).put(0, 3).wait(3)
    assert [flag.code for flag in table.restart().tracker.flag_log] == ["out-of-turn"]


@pytest.mark.parametrize("mended", [True, False])
def test_a_mistake_that_was_left_standing_goes_only_if_it_is_put_right_after_all(mended):
    table = played(ROUND[:2]).take("black", 2).put(0, 0, 1).put(0, 3).wait(4).say("let_stand").wait(3)
    if mended:
        table.lift(0, 0).put(0, 3)
    table.wait(3).play(1, 3, "yellow", 3).wait(3)
    assert [bool(turn.stood) for turn in table.history.turns] == [False, False, not mended, False]
    assert len(table.tracker.flag_log) == 1


def test_after_missed_turns_whoever_starts_the_next_round_had_the_marker():
    table = played(ROUND[:1]).cover("lens")
    table.factories, table.centre = [[] for _ in range(5)], tiles("WW")
    table.rows[0] |= {3: tiles("KKK"), 4: tiles("WWW")}
    table.rows[1] |= {3: tiles("BBB"), 4: tiles("RRRR")}
    table.cover().wait(10).play(1, CENTRE, "white", 1).wait(3).tidy().wait(3).deal(SECOND).wait(3)
    other = 1 - table.history.state.turn
    assert table.play(other, 1, "yellow", 0).wait(5).moves[-1] == (other, 1, "yellow", 0)
    assert table.tracker.flag_log == () and table.tracker.provisional


def test_the_unfinished_lines_of_a_missed_round_are_taken_from_the_table():
    table = played(ROUND).tidy().wait().cover("lens")
    table.walls[0] |= {(0, 3): "black", (1, 3): "red", (2, 2): "blue"}
    table.walls[1] |= {(0, 0): "blue", (2, 1): "white"}
    table.rows[0][4] = tiles("YYY")
    table.cover().wait(10).deal(SECOND).wait(10)
    assert table.history.state.boards[0].lines[4] == ("yellow",) * 3 and table.tracker.flag_log == ()


def test_a_game_that_is_far_behind_the_table_accuses_nobody():
    table = played(ROUND).tidy().deal(SECOND).play(1, 2, "black", 0).cover("lens")
    table.rows[1].pop(3)
    table.walls[1][3, 1] = "black"  # as if tiled from a line that is not full
    table.rows[0] |= {2: tiles("KKK"), 4: tiles("WWWWW")}
    table.rows[1] |= {1: tiles("RR"), 3: tiles("YYY")}
    assert table.cover().wait(10).tracker.flag_log == ()


def after_five_unseen_turns():
    table = Table().cover("lens")
    for move in ROUND[:5]:
        table.play(*move)
    assert len(table.cover().wait(3).moves) == 5
    return table


@pytest.mark.parametrize(
    "oddity",
    [
        lambda table: table.play(0, CENTRE, "red", 0),
        lambda table: table.take("blue", CENTRE).put(1, 4, count=2).drop(CENTRE),
        lambda table: table.rows[0][4].extend(tiles("KK")),
    ],
    ids=["out of turn", "tiles left behind", "strays"],
)
def test_what_does_not_fit_after_many_unseen_turns_is_asked_about_and_not_flagged(oddity):
    oddity(table := after_five_unseen_turns())
    assert table.wait(5).tracker.flag_log == () and table.tracker.question.kind is Ask.TABLE
    assert table.tracker.provisional


def test_whoever_starts_a_round_after_many_unseen_turns_is_not_accused():
    table = played(ROUND[:3]).cover("lens")
    for move in ROUND[3:]:
        table.play(*move)
    table.cover().wait(5).tidy().wait(3).deal(SECOND).wait(3)
    assert table.history.state.turn == 1 and table.undisturbed
    table.play(0, 1, "yellow", 1).wait(5)
    assert table.tracker.flag_log == () and table.tracker.provisional


def test_a_board_that_is_wrong_in_itself_is_flagged_even_after_many_unseen_turns():
    table = after_five_unseen_turns().take("white", CENTRE).put(1, 3)
    assert table.wait(3).flag.code == "mixed-colours"


@pytest.mark.parametrize("missed", [True, False])
def test_sintras_round_follows_its_indicator_only_after_missed_turns(missed):
    table = SintraTable().fill_a_strip()
    if missed:
        boards = tuple(
            board._replace(pieces=(*board.pieces[:5], *((*strip.front[:4], "") for strip in strips[5:])))
            for board, strips in zip(table.state.boards, table.state.setup.board_layouts, strict=True)
        )
        table.state = table.state._replace(boards=boards)
        assert table.wait(70).tracker.question.kind is Ask.TABLE
    extras = {"round": heap_of(SINTRA, [EMPTY, *ROUND_COLOURS[1:]])}
    table.reading = lambda: reading_of(SINTRA, SINTRA.position(table.state), table.time, extras)
    assert table.wait(10).history.state.round == missed and table.tracker.flag_log == ()


def test_one_wall_that_is_a_round_ahead_is_no_slip():
    table = played(ROUND).tidy().wait().cover("lens")
    table.rows[1].pop(3)
    table.walls[1] |= {(3, 1): "black", (0, 0): "blue", (1, 3): "red"}
    assert table.cover().wait(10).tracker.flag_log == ()
