"""The real photos, judged by the outside grader. `python -m benchmarks.photos read` tries every copy of each."""

import json
import subprocess
import sys

import cv2
import pytest

from benchmarks.photos import COPIES, cropped, grade
from companion import cli
from vision.table import read_picture

ONE_COPY_EACH = {
    "photos/table-high": "shrunk",
    "photos/table-low": "upside-down",
    "photos/empty-board": "askew",
    "wild/black-table": "quarter-turn",
    "wild/cropped-warm": "mirrored",
    "wild/dim-full-floor": "cooler",
    "wild/dim-table": "mirrored",
    "wild/hands-overhead": "shrunk",
    "wild/product-board": "shadowed",
    "wild/sideways-overhead": "dimmed",
}


def read(photo, folder, capsys):
    assert cli.run(["read", str(photo), "--json", "--data-dir", str(folder)]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("name", ONE_COPY_EACH)
def test_a_labelled_photo_passes(shared, tmp_path, capsys, name):
    grader = [sys.executable, shared / "tools" / "grade.py", shared / f"{name}.json"]
    output = read(shared / f"{name}.jpg", tmp_path, capsys)
    graded = subprocess.run(grader, input=output, capture_output=True, text=True, check=False)
    assert graded.returncode == 0, graded.stdout


@pytest.mark.parametrize(("name", "copy"), [*ONE_COPY_EACH.items(), ("photos/table-low", "cropped")])
def test_an_altered_copy_passes(shared, name, copy):
    passed, said = grade(shared, shared / f"{name}.jpg", cropped(0) if copy == "cropped" else COPIES[copy])
    assert passed, said


@pytest.mark.parametrize(
    "name",
    ["grey-top-cut", "grey-wall-finished", "low-angle-wood", "mini-four-boards", "overexposed", "three-boards-end"],
)
def test_a_hard_photo_passes(shared, name):
    passed, said = grade(shared, shared / "hard-photos" / f"{name}.jpg", COPIES["same"])
    assert passed, said


def test_a_grey_wall_whose_track_is_cut_off_is_read_with_no_cube(shared, tmp_path, capsys):
    photo = shared / "hard-photos" / "grey-no-track.jpg"
    (board,) = json.loads(read(photo, tmp_path, capsys))["boards"]
    assert board["wall"] == json.loads(photo.with_suffix(".json").read_text())["boards"][0]["wall"]
    assert board["cube"] is None


def test_hands_over_grey_walls_give_no_fault_and_the_right_side(shared, tmp_path, capsys):
    position = json.loads(read(shared / "wild" / "look" / "hands.jpg", tmp_path, capsys))
    assert position["game"] == "classic-grey"
    assert len(position["boards"]) >= 2
    assert not any(board["problems"] for board in position["boards"])


def test_other_games_are_refused(shared):
    photos = sorted((shared / "wild" / "not-azul").glob("*.jpg"))
    assert photos
    assert [photo.name for photo in photos if read_picture(cv2.imread(str(photo)))] == []
