import copy
import json
from random import Random

import pytest

from companion.loop.referee import Referee
from companion.records import files
from companion.records.writing import record_of
from companion.rules import GAMES
from tests.companion.loop.by_hand import new_game

RECORD = {
    "game": "classic",
    "players": ["Ann", "Bo"],
    "first_player": 1,
    "rounds": [
        {
            "factories": [["blue"] * 4, ["red"] * 4, ["black"] * 4, ["white"] * 4, ["yellow", "yellow", "red", "red"]],
            "moves": [
                {"player": 1, "from": 1, "colour": "blue", "to": 4},
                {"player": 2, "from": 2, "colour": "red", "to": 3},
                {"player": 1, "from": 5, "colour": "yellow", "to": 2},
                {"player": 2, "from": "centre", "colour": "red", "to": 2},
                {"player": 1, "from": 3, "colour": "black", "to": 5},
                {"player": 2, "from": 4, "colour": "white", "to": "floor"},
            ],
        }
    ],
}
TEXT = json.dumps(RECORD)


@pytest.fixture
def score(companion, tmp_path):
    def run(content, *options):
        content = json.dumps(content) if isinstance(content, dict | list) else content
        (tmp_path / "game.json").write_bytes(content.encode() if isinstance(content, str) else content)
        return companion("score", tmp_path / "game.json", *(options or ["--json"]))

    return run


def with_move(number, **changes):
    record = copy.deepcopy(RECORD)
    record["rounds"][0]["moves"][number - 1] |= changes
    return record


@pytest.mark.parametrize("name", ["classic", "nine-row", "sintra"])
def test_the_reference_games_come_out_as_they_are_given(score, shared, name):
    references = [json.loads(line) for line in (shared / "games" / f"{name}.jsonl").read_text().splitlines()]
    scored = score([{**reference, "final_scores": [], "winners": [9]} for reference in references])
    assert scored.status == 0
    for record, reference in zip(scored.lines, references, strict=True):
        for round_, given in zip(record["rounds"], reference["rounds"], strict=True):
            for move in round_["moves"] if "legal" not in given["moves"][0] else ():
                del move["legal"]
        assert record == reference


def test_given_scores_are_ignored_and_an_unfinished_game_has_no_result(score):
    record = with_move(1, legal=1) | {"final_scores": [9, 9], "winners": [2]}
    record["rounds"][0]["scores"] = [50, 50]
    scored = score(record).json
    assert scored["rounds"][0]["scores"] == [2, 0]
    assert scored["rounds"][0]["moves"][0]["legal"] == 6 * 6
    assert not scored.keys() & {"final_scores", "winners"}
    del record["rounds"][0]["moves"][-1]
    assert "scores" not in score(record).json["rounds"][0]


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        "\r\n\r\n" + json.dumps(RECORD, indent=2).replace("\n", "\r\n") + "\r\n\r\n\x1a",
        TEXT.upper().replace("ANN", "Ann").replace("BO", "Bo"),
        TEXT.replace("colour", "color").replace("centre", "Center").replace("first_player", "firstPlayer"),
        TEXT.replace('"to": 4', '"to": "4"').replace('"from": 1', '"from": 1.0').replace('"blue"', '" Blue "'),
        f"[{TEXT}]",
        f"```json\n{TEXT}\n```\n",
    ],
    ids=["bom", "utf-16", "utf-16-be", "windows", "capitals", "american", "loose", "list", "chat"],
)
def test_a_record_scores_the_same_however_it_was_saved(score, saved):
    assert score(saved) == score(TEXT)


def test_joined_files(score):
    assert len(score(f"\ufeff{TEXT}\n\n\ufeff{json.dumps(RECORD, indent=1)}").lines) == 2


@pytest.mark.parametrize(
    ("number", "changes", "code"),
    [
        (2, {"player": 1}, "out-of-turn"),
        (2, {"colour": "blue"}, "not-on-offer"),
        (4, {"to": 3}, "line-full"),
    ],
)
def test_an_illegal_move_is_reported_and_the_next_record_is_scored(score, number, changes, code):
    scored = score([with_move(number, **changes), RECORD])
    first, second = scored.lines
    assert scored.status == 1
    assert second["rounds"][0]["scores"] == [2, 0]
    assert first["error"].pop("message")
    assert first == {"error": {"round": 1, "move": number, "code": code}}


def test_a_misdeal_is_refused_unless_it_was_left_standing(score):
    record = copy.deepcopy(RECORD)
    record["rounds"][0]["factories"][0].append("blue")
    assert score(record).json["error"]["code"] == "misdeal"
    record["rounds"][0]["misdeal"] = True
    assert score(record).json["rounds"][0]["scores"] == [1, 0]


def test_a_round_cannot_be_dealt_over_an_unfinished_one(score):
    record = copy.deepcopy(RECORD)
    record["rounds"].insert(0, {**record["rounds"][0], "moves": record["rounds"][0]["moves"][:2]})
    error = score(record).json["error"]
    assert (error["round"], error["code"]) == (2, "misdeal")


def test_grey_columns_are_checked(score):
    record = copy.deepcopy(RECORD) | {"game": "Classic Gray"}
    assert "scores" not in score(record).json["rounds"][0]
    chosen = [(1, 2, 1), (1, 4, 1), (2, 2, 3), (2, 3, 4)]
    record["rounds"][0]["tiling"] = [dict(zip(("player", "line", "column"), own, strict=True)) for own in chosen]
    assert score(record).json["rounds"][0]["scores"] == [2, 0]
    record["rounds"][0]["tiling"][3]["column"] = 3
    assert score(record).json["error"]["code"] == "wrong-wall-cell"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (" \n", "is empty"),
        (TEXT[:-30], "cut off"),
        (TEXT[:5], "cut off"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        ("[" * 100_000, "nested deeper"),
        ("7", "expected a JSON object"),
        (TEXT.replace('"', "'"), "single quotes"),
        (TEXT[:-1] + ",}", "comma"),
        (TEXT[:-1] + ', "note": NaN}', "NaN is not a number"),
        (TEXT.replace('"to": 4', '"to": 4, "to": 5'), "twice"),
        (TEXT.replace('"to": 4', '"to": ' + "4" * 5000), "too long"),
        (TEXT.replace("first_player", "first_playr"), 'Did you mean "first_player"'),
        (RECORD | {"version": 2}, "version 2"),
        (RECORD | {"game": "chess"}, 'no game "chess"'),
        (RECORD | {"game": "sintra"}, "is missing"),
        (RECORD | {"players": ["Ann"]}, "2 to 4 players"),
        (RECORD | {"options": {"window_fill": "left"}}, "no house option"),
        ({"game": "classic", "boards": []}, "companion read"),
        (with_move(2, colour="green"), 'round 1, move 2: there is no colour "green"'),
        (with_move(2, to=0), "no line 0"),
        (with_move(2, to=True), 'round 1, move 2, "to" must be a number'),
        (with_move(2, player=None), 'round 1, move 2, "player" is missing'),
        (with_move(2, **{"from": 6}), "no factory 6"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_is_refused_in_one_line(score, content, cause):
    score(content).refused(cause)


def test_a_file_that_is_missing_or_too_large(score, companion, tmp_path, monkeypatch):
    companion("score", tmp_path / "none.json").refused("No such file")
    companion("score", tmp_path).refused("directory")
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    score(TEXT).refused("over the limit")


def test_a_name_cannot_command_the_terminal(companion, tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(RECORD | {"players": ["\x1b[2JAnn", "B\no"]}))
    out = companion("score", tmp_path / "game.json").out
    assert "\\x1b[2JAnn" in out
    assert "B o" in out


def spoil(value, rng):
    """Replace one part of a record, however deep."""
    keys = list(value) if isinstance(value, dict) else range(len(value))
    key = rng.choice(keys)
    if isinstance(value[key], dict | list) and value[key] and rng.random() < 0.85:
        spoil(value[key], rng)
    else:
        value[key] = rng.choice([None, 0, -1, 1, 2, 5, 9, 10**30, 1.5, "", "red", "floor", [], [[]], {}, True])


@pytest.mark.parametrize("name", GAMES)
def test_no_spoilt_record_crashes(score, name):
    rng = Random(3)
    record = record_of(new_game(Referee(), rng, name, steps=45).history)
    for _ in range(40):
        spoilt = copy.deepcopy(record)
        spoil(spoilt, rng)
        if (outcome := score(spoilt)).status == 2:
            outcome.refused("game.json")


def named(name, encoding="utf-8"):
    return TEXT.replace("Ann", name).encode(encoding) + b"\n"


@pytest.mark.parametrize(("name", "encoding"), [("Иван", "cp1251"), ("Ayşe", "cp1254"), ("太郎", "cp932")])
def test_a_name_in_an_old_encoding_is_not_guessed_at(score, name, encoding):
    score(named("Ann") + named(name, encoding)).refused("line 2 is not UTF-8 but in some older encoding")


def test_the_outside_records_that_were_once_misread(companion, shared):
    def scored(name):
        return companion("score", shared / "faults" / name, "--json")

    scored("cp1256.json").refused("older encoding")
    scored("mixed.jsonl").refused("older encoding")
    broken = scored("sintra-floor.json")
    assert (broken.status, broken.json["error"]["code"]) == (1, "must-place")
