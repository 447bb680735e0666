"""The pictures and films made from the rulebook's artwork, judged by the outside grader."""

import json
import subprocess
import sys

import pytest

from benchmarks.photos import COPIES, grade
from companion import cli

ALTERED = {
    "2p-round6": ("mirrored", "cooler", "askew"),
    "3p-round4": ("mirrored", "shadowed", "upside-down"),
    "4p-round4": ("mirrored", "dimmed", "quarter-turn"),
}


@pytest.fixture
def graded(shared, tmp_path, capsys):
    def run(command, name):
        path = shared / "sintra" / name
        assert cli.run([command, str(path), "--json", "--data-dir", str(tmp_path)]) == 0
        output, truth = capsys.readouterr().out, path.with_suffix(".json")
        grader = [sys.executable, shared / "tools" / "grade.py", truth]
        result = subprocess.run(grader, input=output, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stdout
        return json.loads(output), json.loads(truth.read_text())

    return run


@pytest.mark.parametrize(("name", "side"), [("2p-round6", "B"), ("3p-round4", "A"), ("4p-round4", "B")])
def test_a_picture_passes_with_its_round_indicator_and_its_side(graded, name, side):
    position, truth = graded("read", f"{name}.jpg")
    assert (position["round"], position["side"]) == (truth["round"], side)


@pytest.mark.parametrize(("name", "copy"), [(name, copy) for name, copies in ALTERED.items() for copy in copies])
def test_an_altered_copy_passes(shared, name, copy):
    passed, said = grade(shared, shared / "sintra" / f"{name}.jpg", COPIES[copy])
    assert passed, said


@pytest.mark.long
@pytest.mark.parametrize("name", ["calm-2p", "messy-3p"])
def test_a_film_is_followed_with_no_question_and_no_gap(graded, name):
    record, truth = graded("replay", f"{name}.mp4")
    assert (record["side"], record["round_colours"]) == (truth["side"], truth["round_colours"])
    assert record["questions"] == record["gaps"] == []
