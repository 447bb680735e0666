"""`read`, `replay`, `play` and `demo`, from pixels."""

import json
import signal
import subprocess
import sys

import numpy as np
import pytest

from companion.records.positions import position_of
from hardware.pictures import load_picture, save_picture
from tests.companion.loop.tables import dealt_picture, differences, picture_after, short_game
from vision.table import read_picture


@pytest.fixture(scope="module")
def stills(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stills")
    for number, picture in enumerate(short_game()[0], 1):
        save_picture(folder / f"img{number}.jpg", picture)
    return folder


@pytest.fixture
def photo(tmp_path):
    save_picture(tmp_path / "table.jpg", picture_after(1))
    return tmp_path / "table.jpg"


def test_read_gives_the_position_and_an_overlay(companion, photo, tmp_path):
    position = companion("read", photo, "--json", "--overlay", tmp_path / "seen.png").json
    first = short_game()[1]["rounds"][0]["moves"][0]
    assert (position["game"], len(position["boards"]), len(position["factories"])) == ("nine-row", 2, 5)
    assert sorted(set(board["lines"][first["to"] - 1]) for board in position["boards"]) == [set(), {first["colour"]}]
    assert "marker" in position["centre"]
    for board in position["boards"]:
        assert (board["unsure"], board["problems"], board["wall"]) == ([], [], [[None] * 9] * 9)
        assert list(map(len, board["confidence"]["lines"])) == list(range(1, 10))
    assert load_picture(tmp_path / "seen.png").shape == (1296, 2304, 3)
    assert "If the round ended now" in companion("read", photo).out


def test_doubtful_and_covered_cells_are_unsure_and_broken_rules_are_problems():
    reading = read_picture(picture_after(1))
    lines, wall = reading.boards[0].zones["lines"], reading.boards[0].zones["wall"]
    lines.p[8, :2] = np.eye(len(lines.classes))[:2]
    lines.visible[3, 0] = False
    wall.p[1, 2] = 0.8 * wall.p[1, 2] + 0.2 / len(wall.classes)
    board = position_of(reading)["boards"][0]
    assert board["unsure"] == ["line 4", "wall 2 3"]
    assert [problem["code"] for problem in board["problems"]] == ["mixed-colours"]
    lines.p[8, 1, :2] = 0.3, 0.7
    board = position_of(reading)["boards"][0]
    assert (len(set(board["lines"][8])), "line 9" in board["unsure"], board["problems"]) == (2, True, [])


def test_read_checks_a_saved_result(companion, photo, tmp_path):
    saved = companion("read", photo, "--json").json
    saved["boards"].reverse()
    (tmp_path / "saved.json").write_text(json.dumps(saved), encoding="utf-16")
    assert companion("read", photo, "--expect", tmp_path / "saved.json").status == 0
    saved["boards"][0]["wall"][1][2] = "red"
    del saved["factories"][0]
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    checked = companion("read", photo, "--json", "--expect", tmp_path / "saved.json")
    assert (checked.status, checked.json["game"], checked.err.count("\n")) == (1, "nine-row", 2)
    assert "wall 2 3: expected red, found nothing" in checked.err
    companion("replay", tmp_path, "--expect", tmp_path / "saved.json").refused("is not a result saved from")


def test_pictures_with_no_game_are_refused(companion, tmp_path, photo):
    companion("read", photo, "--overlay", photo).refused("overwrite")
    save_picture(photo, np.full((720, 1280, 3), 10, np.uint8))
    companion("read", photo).refused("too dark")
    companion("replay", tmp_path).refused("No game was found")


def test_replay_gives_a_record_that_scores_and_is_a_test(companion, stills, tmp_path):
    record = companion("replay", stills, "--json").json
    assert differences(record) == record["flags"] == record["questions"] == []
    assert not (tmp_path / "home").exists()
    (tmp_path / "saved.json").write_text(json.dumps(record))
    assert (
        companion("score", tmp_path / "saved.json", "--json").json["rounds"][0]["scores"]
        == record["rounds"][0]["scores"]
    )
    record["rounds"][0]["moves"][1]["to"] = "floor"
    (tmp_path / "saved.json").write_text(json.dumps(record))
    checked = companion("replay", stills, "--expect", tmp_path / "saved.json")
    assert (checked.status, checked.out.count("\n")) == (1, 1)
    assert checked.out.startswith("round 1, move 2: expected player 2")


def test_replay_takes_house_options(companion, tmp_path):
    save_picture(tmp_path / "dealt.jpg", dealt_picture())
    record = companion("replay", tmp_path, "--json", "--option", "Window-Fill = LEFT").json
    assert record["options"] == {"window_fill": "left"}


@pytest.mark.long
def test_play_stores_what_it_announces_and_resumes_it(companion, stills):
    played = companion("play", "--camera", stills, "--speed", 3, "--headless", "--json")
    assert played.status == 0 and "no-gpio" not in played.out  # this is no Pi
    announced = [event for event in played.lines if event["type"] == "move"]
    stored = companion("export", "last").json["rounds"][0]["moves"]
    assert stored[-1].items() <= announced[-1].items()
    assert [(game["id"], game["finished"]) for game in companion("games", "--json").json] == [(1, False)]
    assert "Unfinished" in companion("games").out
    companion("export", "2").refused("no game 2")

    command = [sys.executable, "-m", "companion", "play", "--camera", stills, "--speed", "0.1", "--headless", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            assert json.loads(process.stdout.readline())["code"] == "resumed"
            companion("play", "--camera", stills, "--headless").refused("already using")
            assert companion("export", "1").json["rounds"][0]["moves"][0] == stored[0]
            next(line for line in process.stdout if '"running"' in line)
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.wait() == 0


def test_the_demo_runs_headless_with_no_display_and_flags_its_illegal_move(companion, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    demo = companion("demo", "--rounds", 1)
    assert (demo.status, demo.out.count("Flag:"), demo.out.count("After round 1")) == (0, 1, 1)
    assert "headless" in demo.err
