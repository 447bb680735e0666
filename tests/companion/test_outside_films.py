"""`companion replay` on the outside films, judged by the outside grader."""

import subprocess
import sys

import pytest

from companion import cli


@pytest.mark.parametrize("name", ["calm-2p", "calm-4p", "messy-2p", "messy-3p"])
def test_every_move_score_and_mistake_is_right(shared, tmp_path, capsys, name):
    film = shared / "films" / f"{name}.mp4"
    assert cli.run(["replay", str(film), "--json", "--data-dir", str(tmp_path)]) == 0
    grader = [sys.executable, shared / "tools" / "grade.py", film.with_suffix(".json")]
    graded = subprocess.run(grader, input=capsys.readouterr().out, capture_output=True, text=True, check=False)
    assert graded.returncode == 0, graded.stdout
