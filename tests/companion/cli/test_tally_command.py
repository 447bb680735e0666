"""`companion tally`, on drawn pictures and on the outside sets."""

import json
import subprocess
import sys
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.tally import pictures
from companion import cli
from companion.rules import GAMES
from companion.tally.looking import look
from hardware.pictures import load_picture
from tests.companion.tally.games import ANN_1, BO_1, played, scored, seen, table


@pytest.fixture
def tally(capsys, tmp_path):
    def run(*arguments):
        status = cli.run(["tally", *map(str, arguments), "--data-dir", str(tmp_path / "data")])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def doubtful(tmp_path, monkeypatch):
    """A picture in which the first board's second line may be full, and no marker is seen."""
    unmarked = {cell: tile for cell, tile in ANN_1.items() if tile != "marker"}
    bo = seen(BO_1, doubts={("lines", 4, 2): None})
    photo = table(seen(unmarked, doubts={("lines", 1, 0): {"": 0.6, "red": 0.4}}), bo)
    monkeypatch.setattr("companion.tally.looking.look", lambda *_: photo)
    cv2.imwrite(str(tmp_path / "1.png"), np.zeros((90, 90, 3), np.uint8))
    return tmp_path / "1.png"


@pytest.mark.parametrize("name", ["boards-2p", "table-3p"])
def test_an_outside_set_passes(shared, tally, name):
    _, output, _ = tally(shared / "tally" / name, "--json")
    grader = [sys.executable, shared / "tools" / "grade.py", shared / "tally" / f"{name}.json"]
    graded = subprocess.run(grader, input=output, capture_output=True, text=True, check=False)
    assert graded.returncode == 0, graded.stdout
    assert json.loads(output)["flags"] == json.loads(output)["notes"] == []


@pytest.mark.long
def test_every_outside_evening_passes(shared):
    cases = json.loads((shared / "evenings" / "cases.json").read_text())
    photos = {path.stem: look(load_picture(path)) for path in (shared / "evenings").glob("*.jpg")}
    for name, evening in cases["evenings"].items():
        match = scored(*(photos[picture] for picture in evening["pictures"]))
        exact = sorted(match.history.result.scores) == sorted(cases["final_scores"]) and not match.provisional
        assert exact or (match.provisional and name in ("last: in mid-round", "only the final table")), name
        assert len(match.history.recount.scores) == cases["rounds"] and not match.flag_log, name


def test_spare_tiles_and_a_neighbours_half_board_are_no_fault(shared, tally):
    result = json.loads(tally(shared / "hard-photos" / "low-angle-wood.jpg", "--json")[1])
    assert (result["players"], result["flags"], result["provisional"]) == (["P1"], [], True)
    assert len(result["questions"]) <= 1 and result["rounds"][-1]["boards"][0]["lines"] == [[]] * 5


def test_a_refused_picture_is_named_and_does_not_drop_the_others(shared, tally, tmp_path):
    (tmp_path / "notes.jpg").write_text("no picture")
    cv2.imwrite(str(tmp_path / "cat.png"), np.full((700, 700, 3), (40, 90, 160), np.uint8))
    pictures = [tmp_path / "notes.jpg", *(shared / "evenings" / f"{n}-end.jpg" for n in (2, 1)), tmp_path / "cat.png"]
    result = json.loads(tally(*pictures, pictures[1], "--json")[1])
    shows = [(each["shows"], each["round"]) for each in result["pictures"]]
    assert shows == [("round", 2), ("round", 1), ("repeat", 2), ("refused", None), ("refused", None)]
    assert (
        sorted(result["rounds"][1]["scores"]) == [7, 8, 12] and "2-end.jpg: the end of round 2" in tally(*pictures)[1]
    )


def test_two_rounds_of_nine_row_are_scored_from_a_folder(tally, tmp_path):
    rounds, rng = played("nine-row", 2, 1)[:2], Random(1)
    for name, round_ in zip(("IMG_9.jpg", "IMG_10.jpg"), rounds, strict=True):
        state = round_.turns[-1]
        cv2.imwrite(str(tmp_path / name), next(pictures(GAMES["nine-row"], state, rng, singly=False, cubes=False)))
    result = json.loads(tally(tmp_path, "--json")[1])
    assert (result["game"], result["questions"], "final_scores" in result) == ("nine-row", [], False)
    found = zip(*(round_["scores"] for round_ in result["rounds"]), strict=True)
    assert set(found) == set(zip(*(round_.after.scores for round_ in rounds), strict=True))


def test_questions_are_printed_and_keep_their_numbers_when_answered(tally, doubtful):
    status, output, _ = tally(doubtful, "--name", "Ann")
    assert status == 0
    assert "1. Round 1. Ann: what did line 2 hold?" in output
    assert " +1  Line 1: on its own" in output
    result = json.loads(tally(doubtful, "--answer", "1=2", "--json")[1])
    assert (result["rounds"][0]["scores"], [q["number"] for q in result["questions"]]) == ([2, 2], [2])
    assert (result["provisional"], result["provisional_because"]) == (True, "A question is still open.")
    result = json.loads(tally(doubtful, "--answer", "1=2", "--answer", "2=3", "--final", "--json")[1])
    assert (result["final_scores"], result["winners"], result["provisional"]) == ([2, 1], [1], False)


def test_a_board_is_corrected(tally, doubtful):
    fixes = ["1 1 line 2=Red, red", "1 P2 floor = marker", "1 2 wall 3 3=blue", "1 2 score=10"]
    result = json.loads(tally(doubtful, "--json", *(f"--fix={fix}" for fix in fixes))[1])
    assert (result["rounds"][0]["scores"], result["questions"]) == ([2, 12], [])


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--fix=1 1 wall 2=red", "Cannot read --fix"),
        ("--fix=4 1 floor=red", "no round 4"),
        ("--fix=1 3 floor=red", "player 3"),
        ("--fix=1 1 line 1=red red", "not 2"),
        ("--fix=1 1 line 1=pink", "'pink' cannot lie there"),
        ("--answer=9=1", "no question 9"),
        ("--answer=1=7", "answers 1 to 2"),
        ("--answer=yes", "Cannot read --answer"),
        ("--game=sintra", "scores at each move"),
    ],
)
def test_bad_input_is_refused_in_one_line(tally, doubtful, option, cause):
    status, output, error = tally(doubtful, option)
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert cause in error


def test_a_picture_with_no_board_is_named_and_too_many_are_not_opened(tally, tmp_path):
    cv2.imwrite(str(tmp_path / "cat.png"), np.full((700, 700, 3), (40, 90, 160), np.uint8))
    assert "No board in" in tally(tmp_path / "cat.png")[2]
    assert "at most 80" in tally(*["nowhere.jpg"] * 81)[2]
