from random import Random

import pytest

from benchmarks.kills import kill_through_a_game
from tests.companion.loop.tables import STORY


@pytest.mark.long
def test_every_announced_move_survives_a_kill(tmp_path):
    counts = kill_through_a_game(STORY, kills=3, rng=Random(1), folder=tmp_path)
    assert (counts["kills"], counts["lost"]) == (3, 0)
    assert counts["announced"] > 0
