import json
import os

import pytest

from companion import cli
from companion.bench import goals
from companion.bench.goals import Measure

ROWS = [
    Measure("Yardstick", 1129.4, "ms"),
    Measure("Quick", 0.463, "ms", 1.13),
    Measure("Slow", 60, "ms", 56),
    Measure("No", None, ""),
]


@pytest.fixture(autouse=True)
def measured(monkeypatch):
    """The real measures take minutes."""
    monkeypatch.setattr(goals, "rows", lambda *_: iter(ROWS))
    monkeypatch.setattr("companion.simulation.film.write_video", lambda *_: None)
    monkeypatch.setattr(os, "sched_setaffinity", lambda *_: None, raising=False)


def test_each_figure_stands_beside_its_goal(capsys):
    assert cli.run(["bench"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines == [
        "Yardstick 1129 ms",
        "Quick 0.463 ms at most 1.13 ms met",
        "Slow 60 ms at most 56 ms MISSED",
        "No not measured",
    ]


def test_json_says_which_goals_are_met(capsys):
    assert cli.run(["bench", "--json"]) == 0
    assert [json.loads(line)["met"] for line in capsys.readouterr().out.splitlines()] == [None, True, False, None]
