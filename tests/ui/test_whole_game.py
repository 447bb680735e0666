"""Whole games in the real window, followed from a simulated table: by touch alone, and by the four buttons alone."""

import pytest

from companion.rules import Code
from companion.rules.sintra.moves import GLAZIER, choices
from companion.simulation import Cue, Story
from hardware.panel import Pins
from tests.ui.evening import Evening

FLAGS = (Cue(Code.MIXED_COLOURS, after=3, seconds=8),)


def correct_and_put_back(appliance, work):
    """Send an earlier move somewhere else from the move list, then back to where it really went."""
    history = appliance.status.history
    turn, other = next(
        (turn, move)
        for turn in history.turns[:-5:-1]
        for move in history.game.legal_moves(turn.before)
        if move[:3] == turn.move[:3]
        and move.to != turn.move.to
        and not choices(move).keep
        and not choices(turn.move).keep
    )
    work("menu", "moves")
    for move in (other, turn.move):
        work(f"step-{turn.index}", f"take-{move.source}-{move.colour}", f"to-{move.to}")
        assert appliance.status.history.steps[turn.index].move == move
    assert work("back", "back").kind == "play"


@pytest.mark.long
@pytest.mark.parametrize(("hand", "game"), [("touch", "nine-row"), ("choose", "classic")], ids=["touch", "buttons"])
def test_a_game_with_a_flag_a_question_a_correction_and_a_restart(appliance, hand, game):
    work, evening = getattr(appliance, hand), Evening(appliance, Story(game, players=2, seed=3, cues=FLAGS))
    assert evening.until(lambda status: status.reading).kind == "aiming"
    work("new-game", "name-0", "key-z", "key-o", "key-e", "done", "start")

    assert evening.until(lambda status: status.flag).kind == "flag"
    assert "Zoe" in appliance.status.history.names
    assert appliance.status.history.names[appliance.status.flag.player] in (appliance.view.header.title, "P1", "P2")
    assert "wrong" in {cell.mark for cell in appliance.view.body.drawing.cells}
    assert evening.until(lambda status: not status.flag).kind == "play"

    evening.moves(6)
    correct_and_put_back(appliance, work)

    evening.until(lambda status: status.history.rounds[0].scores)
    assert appliance.view.kind == "round-end"
    assert work("next", "skip").kind == "deal"

    evening.moves(len(appliance.status.history.turns) + 1)
    evening.move_under_a_sleeve()
    assert appliance.view.kind == "question"
    work("answer-1")
    assert appliance.status.question_log[-1].answered == 1
    answered = appliance.status.history.turns[-2]
    assert answered.move == appliance.status.question_log[-1].answers[1].moves[0]
    truth = evening.simulation.truth()["rounds"][1]["moves"][1]
    work("menu", "moves", f"step-{answered.index}", f"take-{answered.move.source}-{answered.move.colour}")
    work(f"to-{-1 if truth['to'] == 'floor' else truth['to'] - 1}", "back", "back")
    evening.show(evening.last)

    evening.moves(len(appliance.status.history.turns) + 3)
    before = appliance.status.history
    evening.restart()
    assert appliance.status.history.steps == before.steps
    assert {"Zoe", "The unfinished game goes on."} <= set(appliance.texts())
    assert appliance.pins.pin(Pins.led).state == 1

    evening.until(lambda status: status.history.over)
    assert work("skip").kind == "game-end"
    final = evening.simulation.truth()["final_scores"]
    assert list(appliance.status.history.result.scores) == final
    assert {str(score) for score in final} <= set(appliance.texts())
    assert "Zoe" in [row.label for row in work("menu", "past", "standings").body.rows]
    assert work("back", "back", "shut-down", "yes").kind == "goodbye"


def test_sintra_with_a_flag_a_correction_and_a_restart(appliance):
    evening = Evening(appliance, Story("sintra", players=2, seed=3, cues=(Cue(GLAZIER, after=3, seconds=8),)))
    assert evening.until(lambda status: status.flag).kind == "flag"
    assert "wrong" in {cell.mark for cell in appliance.view.body.drawing.cells}
    evening.until(lambda status: not status.flag)

    evening.moves(8)
    correct_and_put_back(appliance, appliance.touch)

    evening.until(lambda status: status.history.state.round == 2)
    before = appliance.status.history
    evening.restart()
    assert (appliance.status.history.steps, appliance.status.history.setup) == (before.steps, before.setup)

    assert evening.until(lambda status: status.history.over).kind == "game-end"
    final = evening.simulation.truth()["final_scores"]
    assert list(appliance.status.history.result.scores) == final
    assert {str(score) for score in final} <= set(appliance.texts())


def test_a_mistake_is_left_standing_with_the_buttons_but_never_by_one_press(appliance):
    cue = Cue(Code.MIXED_COLOURS, after=3, stands=True)
    evening = Evening(appliance, Story("classic", players=2, seed=1, cues=(cue,), rounds=1))
    evening.until(lambda status: status.flag)
    assert appliance.push("confirm").kind == "flag"
    appliance.choose("let-stand")
    assert appliance.status.flag is None
    assert appliance.choose("menu", "moves").body.rows[0].detail == "Left standing: Two colours together"
