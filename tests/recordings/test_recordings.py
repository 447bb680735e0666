"""Each video, picture or folder of stills here must give the result in the `.json` of the same name."""

import json
from pathlib import Path

from companion.cli import run
from companion.rules import GAMES

RESULTS = sorted(Path(__file__).parent.glob("*.json"))


def first_result(path):
    return json.JSONDecoder().raw_decode(path.read_text(encoding="utf-8-sig").lstrip())[0]


def test_every_recording_gives_its_expected_result(capsys):
    status, said = run(["check", str(Path(__file__).parent)]), capsys.readouterr()
    assert (status, said.out.splitlines()[-1]) == (0, f"{len(RESULTS)} ok"), "".join(said)


def test_every_game_has_a_recording():
    assert {first_result(path)["game"] for path in RESULTS} == set(GAMES)
