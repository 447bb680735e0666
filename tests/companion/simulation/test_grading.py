import json
import subprocess
import sys
from copy import deepcopy

import pytest

from companion.simulation import Simulation, Story
from companion.simulation.grading import grade

TRUTH = Simulation(Story("classic", seed=2, messy=True)).truth()


def perfect():
    flags = [
        {"time": fault["plain"] + 1, "cleared": fault["fixed"], "player": fault["player"], "code": fault["code"]}
        for fault in TRUTH["faults"]
    ]
    return deepcopy(TRUTH) | {"flags": flags, "questions": []}


def renumber_factories(replay):
    for round_ in replay["rounds"]:
        round_["factories"].reverse()
        for move in round_["moves"]:
            move["from"] = move["from"] if move["from"] == "centre" else 6 - move["from"]


CHANGES = {
    "renumbered": (renumber_factories, True),
    "a move lost": (lambda replay: replay["rounds"][1]["moves"].pop(3), False),
    "a wrong score": (lambda replay: replay["rounds"][0].update(scores=[99, 0]), False),
    "a wrong code": (lambda replay: replay["flags"][0].update(code="glazier"), False),
    "a flag never cleared": (lambda replay: replay["flags"][0].update(cleared=None), False),
    "a false flag": (lambda replay: replay["flags"].append({"time": 0.0, "player": 1, "code": "misdeal"}), False),
}


def test_a_perfect_replay_is_followed():
    result = grade(TRUTH, perfect())
    assert result.followed and result.exact
    assert (result.right, result.caught) == (result.moves, len(TRUTH["faults"]))
    assert set(result.flag_delays) == {1.0}


@pytest.mark.parametrize("name", CHANGES)
def test_only_what_matters_spoils_the_grade(name):
    change, followed = CHANGES[name]
    change(replay := perfect())
    assert grade(TRUTH, replay).followed == followed


@pytest.mark.parametrize("name", CHANGES)
def test_the_outside_grader_agrees(shared, tmp_path, name):
    change, followed = CHANGES[name]
    change(replay := perfect())
    (tmp_path / "truth.json").write_text(json.dumps(TRUTH))
    command = [sys.executable, shared / "tools" / "grade.py", tmp_path / "truth.json"]
    run = subprocess.run(command, input=json.dumps(replay), capture_output=True, text=True, check=False)
    assert (run.returncode, run.stderr) == (0 if followed else 1, "")
