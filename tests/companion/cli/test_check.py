import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from companion.cli import run

STILLS = Path(__file__).parents[2] / "recordings" / "classic-grey-stills"


@pytest.fixture
def check(tmp_path, capsys):
    def call(*more):
        status = run(["check", str(tmp_path / "cases"), "--data-dir", str(tmp_path), *map(str, more)])
        return status, capsys.readouterr().out.splitlines()

    shutil.copytree(STILLS, tmp_path / "cases/club/evening.1")
    shutil.copy(sorted(STILLS.iterdir())[3], tmp_path / "cases/table.jpg")
    return call


def test_saved_results_can_be_read_and_an_edit_shows_as_a_difference_with_its_picture(check, tmp_path):
    assert check()[0] == 2 and check("--save")[1][-1] == "2 saved"
    assert check("--save")[1][-1] == "2 ok"
    saved = tmp_path / "cases/club/evening.1.json"
    assert max(map(len, saved.read_text().splitlines())) < 130
    record = json.loads(saved.read_text())
    record["rounds"][0]["moves"][2]["to"] = "floor"
    saved.write_text(json.dumps(record))
    status, lines = check("--overlays", tmp_path / "seen", "--junit", tmp_path / "out.xml")
    assert (status, lines[-1]) == (1, "1 differs, 1 ok") and "round 1, move 3: expected" in lines[1]
    [overlay] = (tmp_path / "seen").iterdir()
    assert Image.open(overlay).size == (1280, 720)
    suite = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert (suite.get("tests"), suite.get("failures"), len(suite.findall("*/failure"))) == ("2", "1", 1)


def test_a_case_that_cannot_be_run_is_named_and_the_others_go_on(check, tmp_path):
    shutil.copy(STILLS.with_suffix(".json"), tmp_path / "cases/club/evening.1.json")
    (tmp_path / "cases/table.json").write_text("{'game': 1}")
    status, lines = check()
    assert (status, lines[-1]) == (2, "1 ok, 1 error") and "single quotes" in lines[-2]


def test_explanations_are_printed_line_by_line(tmp_path, capsys):
    assert run(["replay", str(STILLS), "--explain", "--data-dir", str(tmp_path)]) == 0
    first, second, *_ = capsys.readouterr().err.splitlines()
    assert "Move: 1:5/black/3" in first and second.startswith(" " * 10) and "Move" not in second
