import json

from click.testing import CliRunner

from benchmarks.accuracy import main


def test_a_run_is_resumed_from_its_results_and_reports_on_them_all(tmp_path):
    results = tmp_path / "results.jsonl"
    arguments = ["--game", "classic", "--misreads", "0", "--results", str(results)]
    CliRunner().invoke(main, [*arguments, "--seeds", "0"])
    output = CliRunner().invoke(main, [*arguments, "--seeds", "0:2"]).output
    assert [json.loads(line)["seed"] for line in results.read_text().splitlines()] == [0, 1]
    assert "seed 0" not in output and "seed 1, 3 players" in output
    assert any("exact scores" in line and "2 of 2" in line for line in output.splitlines())
