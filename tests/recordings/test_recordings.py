"""Each video, picture or folder of stills here must give the result in the `.json` of the same name."""

import json
from pathlib import Path

import pytest

from companion.cli import run
from companion.rules import GAMES

RESULTS = sorted(Path(__file__).parent.glob("*.json"))


def first_result(path):
    return json.JSONDecoder().raw_decode(path.read_text(encoding="utf-8-sig").lstrip())[0]


@pytest.mark.parametrize("result", RESULTS, ids=lambda path: path.stem)
def test_a_recording_gives_its_expected_result(result, capsys):
    recordings = [path for path in result.parent.iterdir() if result.stem in (path.stem, path.name) and path != result]
    assert recordings, f"{result.name} has no recording of the same name"
    command = "replay" if "rounds" in first_result(result) else "read"
    for recording in recordings:
        status = run([command, str(recording), "--expect", str(result)])
        assert status == 0, "".join(capsys.readouterr())


def test_every_game_has_a_recording():
    assert {first_result(path)["game"] for path in RESULTS} == set(GAMES)
