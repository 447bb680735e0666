"""After the players have put the camera right, that round can be saved as a case for `companion check`."""

import io
import json
import zipfile

import cv2
import pytest

from companion import cli
from companion.loop.commands import Do
from companion.loop.live import Live
from companion.loop.referee import Referee
from companion.loop.status import About, Camera
from companion.match import Match
from companion.reporting.case import case_zip
from companion.rules import FLOOR
from companion.simulation import Simulation, Story


@pytest.fixture(scope="module")
def referee():
    """It has followed a game into its second round."""
    referee = Referee(camera=Camera.RUNNING)
    live = Live(referee, None)
    for frame in Simulation(Story("classic", 2, seed=3, rounds=2, size=(1920, 1080))).frames(stills=True):
        live._see(frame)
        if (history := referee.status.history) and history.state.round == 1 and len(history.rounds[-1].turns) == 4:
            break
    referee.submit(Do(Match.rename, ("Ann", "Bo")))
    return referee


def saved(referee, folder, move):
    referee.submit(Do(Match.correct, referee.status.history.turns[-1].index, move))
    referee.obey()
    status = referee.status
    assert status.notices[-1].code is About.CASE
    zipfile.ZipFile(
        io.BytesIO(case_zip(status.disputed, status.history, status.flag_log, status.calibration))
    ).extractall(folder)
    return cli.run(["check", str(folder), "--data-dir", str(folder / "data")])


def test_the_case_fails_on_just_the_move_that_was_corrected_and_passes_if_the_camera_was_right(
    referee, tmp_path, capsys
):
    seen = referee.status.history.turns[-1].move
    assert referee.status.disputed is None and seen.to != FLOOR
    assert saved(referee, tmp_path / "wrong", seen._replace(to=FLOOR)) == 1
    assert [line.split(":")[0].strip() for line in capsys.readouterr().out.splitlines() if "expected" in line] == [
        "round 1, move 4"
    ]
    assert saved(referee, tmp_path / "right", seen) == 0

    text = (tmp_path / "right" / "classic-round-2.json").read_text()
    assert "Ann" not in text and len(json.loads(text)["rounds"][0]["moves"]) == 4
    pictures = sorted((tmp_path / "right" / "classic-round-2").iterdir())
    assert len(pictures) < 12 and cv2.imread(str(pictures[0])).size < 1920 * 1080 * 3
