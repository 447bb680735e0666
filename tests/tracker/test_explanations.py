"""What `replay --explain` prints."""

import json

from companion.cli import run
from tests.tracker.table import ROUND, played


def explained(table):
    texts = []
    table.tracker.camera.explain = texts.append
    return texts


def costs(text):
    return [float(line.split()[0]) for line in text.splitlines()[2:]]


def test_a_move_is_explained_by_its_rivals_cheapest_first():
    table = played(ROUND[:1])
    texts = explained(table)
    table.play(*ROUND[1]).wait(5)
    (text,) = texts
    heading, position, best, *others = text.splitlines()
    assert heading.endswith("Move: 2:2/yellow/2")
    assert best.split(maxsplit=1) == ["1.5", "2:2/yellow/2"]
    assert position.split(maxsplit=1)[1].endswith("| 0 lines:,,rrr | 0 | round 1 turn 2")
    assert others and costs(text) == sorted(costs(text))


def test_a_flag_is_explained_once_with_the_likeliest_innocent_hypothesis():
    table = played([(0, 0, "red", 4), ROUND[1]])
    texts = explained(table)
    table.play(0, 3, "yellow", 4).wait(5).wait(5)
    (text,) = texts
    assert "Flag: mixed-colours, player 1" in text and "/5 (mixed-colours)" in text.splitlines()[2]
    assert any("(" not in line for line in text.splitlines()[3:])


def test_a_question_is_explained_by_hypotheses_that_are_level():
    table = played(ROUND[:1]).cover(1).play(1, 1, "yellow", 2).play(*ROUND[2])
    texts = explained(table)
    table.wait(32)
    best, second, *_ = costs(texts[0])
    assert "(inferred). Question: move" in texts[0] and best == second


def test_replay_explains_each_move_on_standard_error_and_keeps_its_json(tmp_path, capfd):
    stills = tmp_path / "stills"
    assert run(["simulate", str(stills), "--game", "classic", "--rounds", "1", "--stills"]) == 0
    capfd.readouterr()
    assert run(["replay", str(stills), "--json", "--explain", "--data-dir", str(tmp_path)]) == 0
    out, err = capfd.readouterr()
    assert err.count("  Move: ") == len(json.loads(out)["rounds"][0]["moves"]) > 0
