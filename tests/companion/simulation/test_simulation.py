from collections import Counter
from functools import cache

import pytest

from companion.rules import GAMES, Code, Move, Phase, Tiling
from companion.simulation import Cue, Incident, Simulation, Story, demo_story
from companion.simulation.turns import evident
from tests.companion.rules.tables import move_of, take
from tests.companion.rules.test_sintra import palace, sintra

games = pytest.mark.parametrize("name", GAMES)


@cache
def simulated(name, messy):
    return Simulation(Story(name, 3 if messy else 2, seed=1, messy=messy))


def states(simulation, truth):
    """Each move of the truth with the state after it, checked against the rules."""
    game = simulation.game
    state = game.start(simulation.state.setup)
    for round_ in truth["rounds"]:
        assert game.deal_refusal(state, round_["factories"]) is None
        state = game.deal(state, round_["factories"])
        for entry in round_["moves"]:
            state = game.play(state, move_of(entry))
            yield entry, state
        tiling = [Tiling(step["player"] - 1, step["line"] - 1, step["column"] - 1) for step in round_.get("tiling", ())]
        assert game.tiling_refusal(state, tiling) is None
        state = game.end_round(state, tiling)
        assert list(state.scores) == round_["scores"]
    assert state.phase is Phase.OVER and list(game.final_scores(state)) == truth["final_scores"]


def rows(game, cells):
    return Counter((cell if game.zones[cell[0]].ordered else cell[:2], tile) for cell, tile in cells.items())


def agrees(simulation, scene, state):
    game, position = simulation.game, simulation.game.position(state)
    heaps = [*(factory.pieces for factory in scene.factories), scene.centre]
    return [Counter(p.colour for p in heap) for heap in heaps] == [
        Counter(tiles) for tiles in (*position.factories, position.centre)
    ] and all(
        rows(game, scene.boards[seat].cells) == rows(game, cells)
        for seat, cells in zip(simulation.seats, position.boards, strict=True)
    )


@games
@pytest.mark.parametrize("stills", [False, True])
def test_a_calm_table_shows_each_move_of_its_truth_at_its_time(name, stills):
    simulation = simulated(name, False)
    truth, pictures = simulation.truth(stills), dict(simulation.scenes(stills=True))
    assert truth["faults"] == truth["incidents"] == []
    for entry, state in states(simulation, truth):
        assert agrees(
            simulation, pictures[entry["time"]] if stills else simulation.timeline.scene(entry["time"]), state
        )


@games
def test_a_messy_game_is_legal_once_put_right_and_stages_everything(name):
    simulation = simulated(name, True)
    truth = simulation.truth()
    assert len(list(states(simulation, truth))) > 50
    assert {fault["code"] for fault in truth["faults"]} == simulation.game.codes
    assert {incident["what"] for incident in truth["incidents"]} == set(Incident) - {Incident.BLACKOUT}


@games
def test_a_fault_shows_a_table_that_no_nearby_legal_state_has(name):
    simulation = simulated(name, True)
    legal = [state for _, state in states(simulation, simulation.truth())]
    for fault in simulation.truth()["faults"]:
        assert fault["from"] <= fault["plain"] <= fault["until"] - 5
        assert not any(agrees(simulation, simulation.timeline.scene(fault["until"]), state) for state in legal)


@games
def test_every_fault_is_in_some_still(name):
    assert all(fault["plain"] < fault["until"] for fault in simulated(name, True).truth(stills=True)["faults"])


def test_a_glazier_that_returns_and_moves_back_unseen_leaves_no_trace():
    state = sintra(palace(glazier=2), palace(glazier=2), factory=["orange", "blue"])
    run = [Move.passing(0), Move.passing(1), take("orange", 2)]
    assert not evident(GAMES["sintra"], state, run)
    assert evident(GAMES["sintra"], state, run[:2])


@games
def test_the_last_scene_is_the_last_state(name):
    simulation = simulated(name, True)
    scene, game = simulation.timeline.scene(simulation.timeline.seconds), simulation.game
    for player, seat in enumerate(simulation.seats):
        assert rows(game, scene.boards[seat].cells) == rows(game, game.cells(simulation.state, player))
        assert scene.boards[seat].score == simulation.state.scores[player]


def test_the_same_story_gives_the_same_game_and_another_seed_another():
    first, again, other = (Simulation(Story("classic", seed=seed, messy=True, rounds=1)) for seed in (5, 5, 6))
    assert first.truth() == again.truth() != other.truth()
    assert first.scenes(stills=True) == again.scenes(stills=True)


@games
def test_the_demo_has_one_illegal_move_in_its_first_two_rounds(name):
    truth = Simulation(demo_story(name)).truth()
    [fault] = truth["faults"]
    assert fault["until"] < truth["rounds"][1]["moves"][-1]["time"]


def test_a_mistake_can_be_left_standing():
    simulation = Simulation(Story("classic", cues=(Cue(Code.MIXED_COLOURS, 3, stands=True),), rounds=1))
    [move] = [move for move in simulation.truth()["rounds"][0]["moves"] if move.get("stands")]
    cells = simulation.timeline.scene(move["time"] + 12).boards[simulation.seats[move["player"] - 1]].cells
    assert [problem.code for problem in simulation.game.problems(cells)] == ["mixed-colours"]


def test_readings_hide_what_is_under_a_hand_and_keep_unchanged_parts():
    simulation = Simulation(Story("classic", cues=(Cue(Incident.RESTING_HAND, 2),), rounds=1))
    timed = list(simulation.readings())
    readings = [reading for _, reading in timed if reading]
    assert len(readings) < len(timed) / 2
    assert any(not zone.visible.all() for r in readings for board in r.boards for zone in board.zones.values())
    assert any(not reading.still and not reading.centre.clear for reading in readings)
    assert readings[0].boards[0].zones is readings[1].boards[0].zones
    for player, seat in enumerate(simulation.seats):
        wall = readings[-1].boards[seat].zones["wall"]
        cells = simulation.game.cells(simulation.state, player)
        assert all(
            wall.best(row, column) == cells.get(("wall", row, column), "empty")
            for row in range(5)
            for column in range(5)
        )


def test_misreads_are_less_sure_than_right_readings():
    simulation = Simulation(Story("classic", rounds=1))
    pairs = zip(simulation.readings(stills=True), simulation.readings(stills=True, misreads=0.2), strict=True)
    wrong = [
        noisy.centre.heap.p.max(axis=-1)[clean.centre.heap.p.argmax(axis=-1) != noisy.centre.heap.p.argmax(axis=-1)]
        for (_, clean), (_, noisy) in pairs
    ]
    assert any(map(len, wrong)) and all((chances < 0.96).all() for chances in wrong)
