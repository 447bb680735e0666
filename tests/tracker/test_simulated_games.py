"""Whole games from the simulation's readings, with no pixels."""

from dataclasses import replace

import pytest

from companion.records.writing import record_of
from companion.rules import Code
from companion.rules.sintra.moves import GLAZIER
from companion.simulation import Cue, Incident, Simulation, Story
from companion.simulation.grading import grade
from companion.tracker import Ask, Tracker
from tests.frozen import frozen_game


def follow(readings, options=None):
    tracker = Tracker(options={"side": "A"} if options is None else options)
    for time, reading in readings:
        tracker.observe(reading) if reading else tracker.tick(time)
    return tracker


def differences(story, stills=False):
    simulation = Simulation(story)
    return graded(simulation.readings(stills=stills), simulation.truth(stills=stills))


def graded(readings, truth):
    tracker = follow(readings)
    flags = [
        {"time": f.time, "cleared": f.cleared, "player": None if f.player is None else f.player + 1, "code": f.code}
        for f in tracker.flag_log
    ]
    replay = record_of(tracker.history) | {"flags": flags, "questions": tracker.question_log}
    return grade(truth, replay).differences


@pytest.mark.parametrize("game", ["nine-row", "classic", "classic-grey", "sintra"])
@pytest.mark.long
def test_a_messy_game_is_followed_with_every_mistake_flagged(game):
    assert differences(Story(game, 3, seed=1, messy=True)) == []


@pytest.mark.parametrize("game", ["nine-row", "classic", "classic-grey", "sintra"])
def test_a_calm_game_is_followed_from_stills(game):
    assert differences(Story(game, 2, seed=2), stills=True) == []


@pytest.mark.parametrize("code", [GLAZIER, Code.COLOUR_NOT_ALLOWED, Code.WRONG_WALL_CELL, Code.MARKER_NOT_TAKEN])
def test_sintra_mistakes(code):
    story = Story("sintra", 2, seed=3, cues=(Cue(code, after=3),), rounds=2)
    assert Simulation(story).truth()["faults"] and differences(story) == []


def test_seven_unseen_turns_still_give_exact_scores():
    simulation = Simulation(Story("nine-row", 3, seed=1, cues=(Cue(Incident.BLACKOUT, after=10),), rounds=3))
    tracker = follow(simulation.readings())
    assert tracker.history.state.scores == simulation.state.scores and not tracker.flag_log


@pytest.mark.parametrize(("printed", "given", "played"), [("A", {}, "A"), ("B", {}, "B"), ("B", {"side": "A"}, "A")])
def test_sintras_side_is_read_from_the_palaces_unless_it_was_given(printed, given, played):
    simulation = Simulation(Story("sintra", 2, seed=2, rounds=1, options={"side": printed}))
    tracker = follow(simulation.readings(stills=True), options=given)
    assert record_of(tracker.history)["side"] == played and not tracker.question_log


def test_sintra_ends_though_the_pieces_of_its_last_move_are_never_seen_again():
    simulation = Simulation(Story("sintra", 2, seed=2))
    readings = list(simulation.readings(stills=True))
    last = max(index for index, (_, reading) in enumerate(readings) if reading.centre.heap.pieces())
    (time, before), after = readings[last], readings[last + 1][1]
    tracker = follow(readings[: last + 1])
    tracker.observe(replace(after, boards=before.boards, time=time + 1, settled=False))
    tracker.tick(time + 6)
    assert not tracker.history.over
    tracker.tick(time + 20)
    tracker.tick(time + 30)
    assert tracker.history.over and len(tracker.history.turns) == sum(
        len(r["moves"]) for r in simulation.truth()["rounds"]
    )


def test_sintra_asks_for_the_side_and_for_a_round_colour_that_it_cannot_see():
    simulation = Simulation(Story("sintra", 2, seed=2, rounds=1))
    tracker = follow(((t, r and replace(r, extras={})) for t, r in simulation.readings(stills=True)), options={})
    assert [question.kind for question in tracker.question_log] == [Ask.OPTION, Ask("round-colour")]
    colour = simulation.state.setup.table_layout[0]
    tracker.answer([answer.tiles for answer in tracker.question.answers].index((colour,)))
    assert tracker.history.state.scores == simulation.state.scores
    tracker.answer(1)
    assert tracker.history.setup.options == {"side": "B"}


@pytest.mark.long
@pytest.mark.parametrize(
    "case",
    [
        "last-take-floored-beside-a-line-with-no-cell",
        "three-unseen-turns-among-nine-factories",
        "unseen-take-from-the-centre-then-a-factory",
        "unseen-return-of-the-glazier",
        "unseen-run-begins-with-the-glaziers-return",
        "piece-that-would-have-broken-is-left-behind",
        "move-changed-to-one-that-fills-a-strip",
        "pieces-broken-by-choice",
    ],
)
def test_tables_that_nearly_fit_another_story(case):
    assert graded(*frozen_game(case)) == []
