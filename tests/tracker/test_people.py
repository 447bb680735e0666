"""The camera never revises what a person said, and what people are being asked survives a restart."""

from dataclasses import replace

import pytest

from companion.history import Dealt, Moved
from companion.rules import Move, Tiling, Unknown
from companion.rules.sintra.strips import FACES
from companion.tracker import Ask
from companion.tracker.decisions import RecordMoves, ReviseDeal, ReviseMoves, ReviseSetup
from companion.tracker.policy.table import TablePolicy
from tests.tracker.positions import ROUND_COLOURS, SintraTable
from tests.tracker.table import DEAL, ROUND, ROUND_SCORES, Table, played, tiles

TRUE_DEAL = [tiles(own) for own in DEAL.split()]
restarts = pytest.mark.parametrize("later", [lambda table: table, Table.restart], ids=["at once", "after a restart"])


def misread_deal():
    """The camera takes a red tile of the first factory for yellow."""
    table = Table(deal=None)
    table.misread["factory 0"] = lambda heap: ["yellow", *heap[1:]] if heap else heap
    assert "yellow" in table.deal(DEAL).history.rounds[0].factories[0]
    return table


@restarts
def test_a_deal_corrected_by_hand_stays_though_the_camera_still_misreads_it(later):
    table = later(misread_deal().say("correct", 0, TRUE_DEAL)).wait(10).wait(10)
    assert table.history.rounds[0].factories[0] == ("blue", "red", "red", "red")
    for move in ROUND:
        table.play(*move)
    assert table.history.state.scores == ROUND_SCORES and table.undisturbed


def test_a_deal_given_by_hand_is_not_mended_to_suit_a_later_move():
    given = [tiles("RRYB"), *TRUE_DEAL[1:]]
    table = Table().say("correct", 0, given).wait(3).play(*ROUND[0]).wait(10)
    assert table.history.steps[0] == Dealt(0.2, tuple(tuple(sorted(own)) for own in given), by_hand=True)


@restarts
def test_a_corrected_move_stays_though_the_table_shows_the_old_one(later):
    table = later(played(ROUND[:2]).say("correct", 1, Move(0, 0, "red", 4))).wait(10).play(*ROUND[2]).wait(70)
    assert table.moves == [(0, 0, "red", 4), *ROUND[1:3]] and table.undisturbed


@restarts
def test_an_undone_move_stays_undone_until_the_table_changes(later):
    table = later(played(ROUND[:2]).say("undo")).wait(10)
    assert table.moves == ROUND[:1]
    assert table.lift(1, 1).put(1, 2).wait().moves[-1] == (1, 1, "yellow", 2)


@restarts
def test_a_denied_mistake_is_not_flagged_again(later):
    table = played(ROUND[:1]).take("yellow", 3).put(0, 3).wait(6)
    assert table.tracker.flag.code == "out-of-turn"
    assert not later(table.say("deny_flag")).wait(10).wait(20).tracker.flag


@restarts
def test_denied_stray_tiles_are_not_flagged_again(later):
    table = played(ROUND[:1])
    table.misread[0, 4] = lambda row: ["black", "black"]
    assert table.wait(20).tracker.flag
    assert not later(table.say("deny_flag")).wait(10).wait(20).tracker.flag


@restarts
def test_a_corrected_column_stays(later):
    table = played(ROUND, game="classic-grey").tile(0, 3, 0).tile(0, 0, 0).tile(0, 2, 1).tile(0, 1, 0)
    choices = table.tile(1, 1, 4).wait().history.rounds[0].choices
    index = next(index for index, tiling in choices if tiling.player == 1)
    table = later(table.say("correct", index, Tiling(1, 1, 2))).wait(10)
    assert Tiling(1, 1, 2) in table.history.rounds[0].tiling


@restarts
def test_a_round_colour_that_was_told_stays_though_the_indicator_shows_another(later):
    table = SintraTable()
    assert table.history.setup.table_layout == ROUND_COLOURS
    table = later(table.say("tell", Unknown("round-colour", None, 1, ()), ("clear",))).wait(5)
    assert table.history.setup.table_layout[1] == "clear"


@restarts
def test_a_face_that_was_told_stays_with_its_board_when_the_players_are_renumbered(later):
    table = SintraTable()
    face = next(face for face in FACES if face != table.history.setup.board_layouts[0][7].front)
    table = later(table.say("tell", Unknown("face", 0, 7, ()), face)).wait()
    table.state = table.state._replace(turn=1)
    history = table.play(1, 0, table.colour, 0).wait(5).history
    assert history.started.seats == (1, 0) and [own[7][0] == face for own in history.setup.board_layouts] == [
        False,
        True,
    ]


@pytest.mark.parametrize("side", ["A", "B"])
@pytest.mark.parametrize("by_menu", [False, True])
def test_the_side_is_not_asked_again_after_a_restart(side, by_menu):
    table = SintraTable()
    if by_menu:
        table.say("set_options", {"side": side}).restart().wait()
    table.play(0, 0, table.colour, 0)
    if not by_menu:
        table.say("answer", [answer.tiles for answer in table.tracker.question.answers].index((side,)))
    history = table.restart().wait(5).history
    assert table.tracker.question is None and history.game.option(history.setup, "side") == side


def test_a_question_about_a_move_is_still_open_after_a_restart_and_its_answer_counts():
    table = played(ROUND[:1]).cover(1).play(1, 1, "yellow", 2).play(*ROUND[2]).wait(32)
    question = table.tracker.question
    assert question.kind is Ask.MOVE and table.restart().wait().tracker.question == question
    table.say("answer", [answer.moves[0].to for answer in question.answers].index(2)).restart()
    assert table.moves == [ROUND[0], (1, 1, "yellow", 2), ROUND[2]] and table.tracker.question is None


def test_the_table_can_still_settle_a_question_after_a_restart():
    table = played(ROUND[:1]).cover(1).play(1, 1, "yellow", 2).play(*ROUND[2]).wait(32).restart().cover().wait(4)
    assert table.moves == [ROUND[0], (1, 1, "yellow", 2), ROUND[2]]
    assert [(question.closed is None, question.answered) for question in table.tracker.question_log] == [(False, None)]


def test_a_question_about_a_column_is_still_open_after_a_restart_and_its_answer_counts():
    table = played(ROUND, game="classic-grey").tile(0, 3, 0).tile(0, 0, 0).tile(0, 2, 1).tile(0, 1, 0)
    for rows in table.rows:
        rows.pop(-1, None)
    table.rows[1][1] = []
    question = table.wait(10).restart().wait().tracker.question
    table.say("answer", [answer.number for answer in question.answers].index(3))
    assert question.kind is Ask.COLUMN and Tiling(1, 1, 3) in table.history.rounds[0].tiling


def test_a_question_about_a_round_colour_is_still_open_after_a_restart_and_its_answer_counts():
    table = SintraTable(indicator=False).fill_a_strip().restart().wait()
    question, guessed = table.tracker.question, table.history.state.scores[0]
    assert question.kind is Ask("round-colour")
    number = [answer.tiles for answer in question.answers].index((table.colour,))
    other = 0 if number else 1
    table.say("answer", number or other).restart().wait()
    assert abs(table.history.state.scores[0] - guessed) == 5 and table.tracker.question.kind is Ask.OPTION


def test_a_guessed_round_colour_gives_way_to_the_indicator_after_a_restart():
    table = SintraTable(indicator=False).fill_a_strip().restart()
    table.indicator = True
    assert table.wait().history.setup.table_layout == ROUND_COLOURS and table.tracker.question.kind is Ask.OPTION


def test_the_scores_of_a_joined_game_are_asked_for_once_across_restarts():
    table = played(ROUND).tidy().deal("BBBB YYRW KKKR WWYB RRKY").play(1, 2, "black", 0)
    table.events.clear()
    table.restart().wait(3).restart().wait(3).say("set_scores", [5, 0]).restart().wait(3)
    assert [(question.kind, question.answered) for question in table.tracker.question_log] == [(Ask.SCORES, 0)]


def test_a_question_is_withdrawn_when_its_move_is_undone():
    table = played(ROUND[:1]).cover(1).play(1, 1, "yellow", 2).play(*ROUND[2]).wait(32)
    assert table.say("undo").tracker.question and not table.say("undo").tracker.question


def other_options(history):
    return ReviseSetup(replace(history.setup, options={"below_zero": True}))


@pytest.mark.parametrize(
    "decide",
    [
        pytest.param(lambda history: ReviseDeal(history.rounds[0].factories[::-1]), id="the deal"),
        pytest.param(lambda history: ReviseMoves(2, 1, (Move(1, 1, "blue", 1),)), id="the move"),
        pytest.param(lambda history: ReviseMoves(1, 1, (Move(0, 1, "yellow", 1),)), id="the move before it"),
        pytest.param(other_options, id="the options"),
    ],
)
def test_the_writer_refuses_a_policy_that_would_overrule_a_person(decide, monkeypatch):
    table = Table().say("correct", 0, TRUE_DEAL).play(*ROUND[0]).say("enter_move", Move(*ROUND[1]))
    before, decisions = table.history, [decide(table.history), RecordMoves((Move(*ROUND[2]),))]
    monkeypatch.setattr(TablePolicy, "judge", lambda policy, reading: iter(decisions))
    assert table.tracker.observe(table.reading()) == [Moved(table.tracker.time, Move(*ROUND[2]))]
    assert table.history.steps[:-1] == before.steps and table.history.setup == before.setup
