"""`companion replay` on the outside films, judged by the outside grader."""

import json
import subprocess
import sys

import pytest

from companion import cli

FILMS = ["calm-2p", "calm-4p", "messy-2p", "messy-3p"]
RESTLESS = ["aside", "brisk", "cropped", "evening-3p", "fidget", "handheld", "lean", "mirror", "shadows", "sway"]
TRACED = ["traced/lamp-2p", "traced/sintra-ceiling-2p", "traced/sintra-dusk-2p"]


@pytest.fixture
def replay(shared, tmp_path, capsys):
    def run(name):
        assert cli.run(["replay", str(shared / name), "--json", "--data-dir", str(tmp_path)]) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.long
@pytest.mark.parametrize(
    "name", [*(f"films/{name}" for name in FILMS), *(f"restless/{name}" for name in RESTLESS), *TRACED]
)
def test_every_move_score_and_mistake_is_right(shared, replay, name):
    output = replay(f"{name}.mp4")
    grader = [sys.executable, shared / "tools" / "grade.py", shared / f"{name}.json"]
    graded = subprocess.run(grader, input=output, capture_output=True, text=True, check=False)
    assert graded.returncode == 0, graded.stdout
    assert json.loads(output)["gaps"] == []


@pytest.mark.long
@pytest.mark.parametrize("name", ["hole-60s", "hole-75s"])
def test_after_a_hole_the_walls_and_the_cubes_give_the_score(replay, name):
    record = json.loads(replay(f"faults/{name}.mp4"))
    assert (record["final_scores"], record["flags"], record["provisional"]) == ([43, 69], [], True)


def test_stills_that_turn_in_mid_game_do_not_swap_the_players(replay):
    record = json.loads(replay("faults/stills-turned"))
    assert [(len(round_["moves"]), round_["scores"]) for round_ in record["rounds"]] == [(12, [2, 4])]
    assert record["flags"] == record["questions"] == record["gaps"] == []


def test_a_time_lapse_is_named_as_the_reason_why_nothing_was_followed(replay):
    assert [(gap["code"], gap["until"]) for gap in json.loads(replay("faults/time-lapse.mp4"))["gaps"]] == [
        ("too-fast", None)
    ]


def test_a_picture_with_no_colour_is_refused(shared, tmp_path, capsys):
    assert cli.run(["read", str(shared / "faults" / "nine-row-grey.jpg"), "--data-dir", str(tmp_path)]) == 2
    assert "has no colour" in capsys.readouterr().err
