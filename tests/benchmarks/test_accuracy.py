import json

from click.testing import CliRunner

from benchmarks.accuracy import Trial, figures, main, play, silently_wrong


def test_a_run_is_resumed_from_its_results_and_reports_on_them_all(tmp_path):
    results = tmp_path / "results.jsonl"
    arguments = ["--game", "classic", "--misreads", "0", "--results", str(results)]
    CliRunner().invoke(main, [*arguments, "--seeds", "0"])
    output = CliRunner().invoke(main, [*arguments, "--seeds", "0:2"]).output
    assert [json.loads(line)["seed"] for line in results.read_text().splitlines()] == [0, 1]
    assert "seed 0" not in output and "seed 1, 3 players" in output
    assert any("exact scores" in line and "2 of 2" in line for line in output.splitlines())


def test_a_restless_run_names_what_it_staged_and_its_goals():
    arguments = ["--game", "classic", "--misreads", "0", "--seeds", "0", "--restless", "sway,aside", "--rounds", "1"]
    lines = [" ".join(line.split()) for line in CliRunner().invoke(main, arguments).output.splitlines()]
    assert lines[0].endswith("[sway, aside]") and "99.9% of moves right met" in lines


def test_only_being_provisional_warns_of_a_wrong_score():
    silent = {"scores_right": False, "provisional": False, "gaps": 1}
    assert silently_wrong([silent, silent | {"provisional": True}, silent | {"scores_right": True}]) == [silent]


def test_a_flag_is_no_warning_of_a_wrong_score():
    wrong = play(Trial("classic", 0, messy=False, hard=False, view="stills", misreads=0, rounds=1))
    wrong |= {"scores_right": False, "flags": 2, "false_flags": 2}
    assert figures([wrong])["wrong scores that are not provisional"] == "1"
