"""Legal play, tidy and untidy."""

import pytest

from companion.history import Moved
from companion.records.writing import record_of
from companion.rules import CENTRE, FLOOR, MARKER
from companion.tracker import Ask, Stage
from tests.tracker.table import DEAL, ROUND, ROUND_SCORES, Table, played


def test_a_round_is_followed_and_scored_before_anyone_tiles():
    table = played(ROUND)
    assert table.moves == ROUND and table.undisturbed
    assert table.history.state.scores == ROUND_SCORES and table.tracker.stage is Stage.DEALING


def test_a_move_is_announced_on_the_first_reading_that_shows_it():
    table = Table().take("red", 0).put(0, 2).wait(0.2)
    assert isinstance(table.events[-1], Moved)


@pytest.mark.parametrize("first", [0, 1])
def test_after_an_unseen_first_turn_each_the_next_move_tells_who_began(first):
    table = Table(deal=None).deal(DEAL, look=False)
    table.take("red", 0).put(first, 2).take("yellow", 1).put(1 - first, 1).wait(5)
    table.play(first, 3, "yellow", 3).wait(5)
    placed = {(player, colour, line) for player, _, colour, line in table.moves}
    assert placed == {(0, "red", 2), (1, "yellow", 1), (0, "yellow", 3)} and table.undisturbed
    assert table.history.started.seats == (first, 1 - first)


def test_whoever_moves_first_is_the_first_player():
    table = Table(players=3, deal="RRRB BBYY KKWR YYYY WBKK RRWW BYKW").play(2, 0, "red", 2).play(0, 1, "blue", 1)
    assert table.moves == [(0, 0, "red", 2), (1, 1, "blue", 1)] and table.history.started.seats == (2, 0, 1)


def test_tiles_held_for_a_minute_are_no_move_yet():
    table = Table().take("red", 0).wait(60)
    assert table.moves == []
    assert table.put(0, 3).wait().moves == [(0, 0, "red", 3)] and table.undisturbed


def test_leftovers_may_stay_on_the_factory_through_the_next_turn():
    table = Table().take("red", 0, push=False).put(0, 2).wait(10).play(1, 1, "yellow", 1).wait(10)
    assert table.push(0).wait().moves == ROUND[:2] and table.undisturbed


def test_a_move_changed_to_another_line_is_revised():
    table = played(ROUND[:1]).lift(0, 2).wait(5)
    assert table.moves == ROUND[:1]
    assert table.put(0, 4).wait().moves == [(0, 0, "red", 4)] and table.undisturbed


def test_a_move_taken_back_is_undone():
    table = played(ROUND[:2]).take("yellow", 3).put(0, 3).wait().lift(0, 3).drop(3).wait()
    assert table.moves == ROUND[:2] and table.history.state.turn == 0 and table.undisturbed


def test_the_last_move_of_a_round_can_be_changed_after_it_was_scored():
    table = played(ROUND).lift(1, 2).put(1, FLOOR).wait()
    assert table.moves[-1] == (1, CENTRE, "white", FLOOR) and table.undisturbed


def test_five_turns_under_a_covered_lens_give_the_right_scores():
    table = played(ROUND[:1]).cover("lens")
    for move in ROUND[1:6]:
        table.play(*move)
    table.cover().wait().play(*ROUND[6]).play(*ROUND[7])
    assert table.history.state.scores == ROUND_SCORES and table.undisturbed


def test_a_round_may_end_and_the_next_begin_under_a_covered_lens():
    table = played(ROUND[:6]).cover("lens").play(*ROUND[6]).play(*ROUND[7])
    table.tidy().deal("BBBB YYRW KKKR WWYB RRKY", look=False).play(1, 2, "black", 0).cover().wait(6)
    assert table.moves == [*ROUND, (1, 2, "black", 0)] and not table.tracker.flag_log
    assert table.history.rounds[0].scores == ROUND_SCORES
    assert table.history.rounds[1].factories[2] == ("black", "black", "black", "red")


def test_a_wall_may_be_tiled_after_the_next_round_has_begun():
    table = played(ROUND).tile(1, 1)
    table.rows[1][FLOOR] = []
    table.deal("BBBB YYRW KKKR WWYB RRKY").play(1, 2, "black", 0).wait(5)
    assert table.moves[-1] == (1, 2, "black", 0) and table.undisturbed


def test_tiles_past_the_seventh_space_of_the_floor_may_vanish():
    table = played([(0, 3, "yellow", FLOOR), (1, 1, "blue", 1)]).play(0, 0, "red", FLOOR).play(1, 2, "black", 2)
    table.take("black", 4).hand.clear()
    table.wait(5).play(1, CENTRE, "white", 3)
    assert table.moves[-2:] == [(0, 4, "black", FLOOR), (1, CENTRE, "white", 3)] and table.undisturbed


def test_a_marker_that_never_went_back_is_still_taken():
    table = Table()
    table.centre.remove(MARKER)
    for move in ROUND:
        table.play(*move)
    assert table.history.state.scores == ROUND_SCORES and table.history.state.turn == 1 and table.undisturbed


def test_misread_wall_cells_and_a_miscounted_centre_change_nothing():
    table = Table(deal=None)
    table.walls[0][4, 0], table.walls[1][0, 1] = "yellow", "yellow"
    table.misread["centre"] = lambda heap: heap[:-1] if len(heap) > 4 else heap
    table.deal("RRRB BBYY KKWR YYYY WBKK")
    for move in ROUND:
        table.play(*move).wait(3)
    assert table.moves == ROUND and table.undisturbed


def test_a_tile_that_is_always_read_as_another_colour_is_outvoted():
    table = Table()
    table.misread[0, 2] = lambda row: ["white", *row[1:]] if row else row
    for move in ROUND:
        table.play(*move).wait(3)
    assert table.moves == ROUND and table.undisturbed


def test_a_misread_deal_is_mended_when_the_tile_is_played():
    table = Table(deal=None)
    table.misread["factory 0"] = lambda heap: ["yellow", *heap[1:]] if heap else heap
    table.deal("RRRB BBYY KKWR YYYY WBKK")
    for move in ROUND:
        table.play(*move).wait(3)
    assert table.history.rounds[0].factories[0] == ("blue", "red", "red", "red")
    assert table.history.state.scores == ROUND_SCORES and table.undisturbed


def under_a_sleeve():
    table = played(ROUND[:1]).cover(1).play(1, 1, "yellow", 2).play(*ROUND[2]).wait(32)
    assert table.tracker.question.kind is Ask.MOVE and not table.tracker.flag_log
    return table


def test_a_move_made_under_a_sleeve_is_asked_about_and_the_answer_counts():
    table = under_a_sleeve()
    lines = [answer.moves[0].to for answer in table.tracker.question.answers]
    table.tracker.answer(lines.index(2))
    assert table.moves == [ROUND[0], (1, 1, "yellow", 2), ROUND[2]] and table.tracker.question is None


def test_the_question_is_withdrawn_when_the_sleeve_lifts():
    table = under_a_sleeve().cover().wait(4)
    assert table.moves == [ROUND[0], (1, 1, "yellow", 2), ROUND[2]]
    assert table.tracker.question is None and table.tracker.question_log[0].answered is None


def test_stills_need_no_waiting():
    table = Table().still()
    for player, source, colour, line in ROUND:
        table.take(colour, source).put(player, line).still()
    assert table.moves == ROUND


def test_moves_that_were_worked_out_are_marked_in_the_record_and_seen_ones_are_not():
    table = played(ROUND[:1]).cover("lens").play(*ROUND[1]).play(*ROUND[2]).cover().wait().play(*ROUND[3]).restart()
    assert [turn.inferred for turn in table.history.turns] == [False, True, True, False]
    assert [move.get("inferred") for move in record_of(table.history)["rounds"][0]["moves"]] == [None, True, True, None]


def test_a_guessed_move_is_marked_until_a_person_confirms_it():
    table = under_a_sleeve()
    assert table.history.turns[1].inferred and not table.say("answer", 0).history.turns[1].inferred
