"""`companion read` on the real photos, and on copies of them, judged by the outside grader."""

import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

from companion import cli


def turned(angle):
    def turn(picture):
        height, width = picture.shape[:2]
        move = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), angle, 1)
        size = np.round(np.abs(move[:, :2]) @ (width, height))
        move[:, 2] += (size - (width, height)) / 2
        return cv2.warpAffine(picture, move, size.astype(int).tolist(), flags=cv2.INTER_CUBIC), move

    return turn


def tinted(blue, red):
    return lambda picture: (cv2.transform(picture, np.diag([blue, 1.0, red])), np.eye(2, 3))


def recompressed(picture):
    return cv2.imdecode(cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 55))[1], 1), np.eye(2, 3)


def shrunk(picture):
    scale = min(1, 2304 / picture.shape[1])
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.eye(2, 3) * scale


COPIES = {
    "same": None,
    "quarter-turn": turned(90),
    "upside-down": turned(180),
    "askew": turned(-33),
    "recompressed": recompressed,
    "warmer": tinted(0.8, 1.12),
    "cooler": tinted(1.12, 0.82),
    "shrunk": shrunk,
}


def read_and_grade(shared, folder, capsys, name, copy=None):
    photo = shared / "photos" / f"{name}.jpg"
    label = json.loads(photo.with_suffix(".json").read_text())
    if copy:
        picture, move = copy(cv2.imread(str(photo)))
        photo = folder / "copy.jpg"
        cv2.imwrite(str(photo), picture)
        for thing in label["boards"] + label["factories"]:
            thing["at"] = (move @ (*thing["at"], 1)).tolist()
    (folder / "label.json").write_text(json.dumps(label))
    assert cli.run(["read", str(photo), "--json", "--data-dir", str(folder)]) == 0
    grader = [sys.executable, shared / "tools" / "grade.py", folder / "label.json"]
    return subprocess.run(grader, input=capsys.readouterr().out, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("name", ["table-high", "empty-board"])
def test_no_cell_is_wrong(shared, tmp_path, capsys, name, copy):
    graded = read_and_grade(shared, tmp_path, capsys, name, COPIES[copy])
    assert graded.returncode == 0, graded.stdout


def test_from_a_low_angle_at_most_two_cells_are_wrong_and_those_are_unsure(shared, tmp_path, capsys):
    *lines, total = read_and_grade(shared, tmp_path, capsys, "table-low").stdout.splitlines()
    assert int(total.split()[0]) <= 2
    assert "0 components missed, 0 invented" in total
    for line in lines:
        if ": wanted" in line:
            board, _, cell = line.split(": wanted")[0].partition("] ")
            doubts = [each for each in lines if each.startswith(f"{board}] is unsure")]
            assert any(repr(cell.replace(",", " ")) in each for each in doubts), line
