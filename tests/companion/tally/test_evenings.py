"""Seeded evenings with photos of any moment, in any order. `python -m benchmarks.evenings` tries many more."""

import pytest

from benchmarks.evenings import anyhow, once_a_round, score
from tests.frozen import frozen_evening


@pytest.mark.long
@pytest.mark.parametrize(("name", "count"), [("classic", 12), ("classic-grey", 5), ("nine-row", 3)])
def test_no_result_is_wrong_unless_provisional_and_nobody_is_falsely_accused(name, count):
    outcomes = {seed: anyhow(name, seed) for seed in range(count)}
    assert [seed for seed, outcome in outcomes.items() if any(outcome[:3])] == []
    assert any(outcome.exact for outcome in outcomes.values())


@pytest.mark.long
@pytest.mark.parametrize("case", ["nine-row-1", "nine-row-2", "classic-3", "classic-4", "classic-grey-5"])
def test_rounds_that_are_hard_to_number_give_no_wrong_result(case):
    assert not score(*frozen_evening(f"hard-to-number-{case}")).silently_wrong


@pytest.mark.long
def test_a_photo_that_is_put_at_the_wrong_moment_accuses_nobody():
    outcome = score(*frozen_evening("photo-put-at-the-wrong-moment"))
    assert not (outcome.accused or outcome.silently_wrong)


@pytest.mark.long
def test_with_a_photo_a_round_nearly_every_game_is_exact_with_at_most_one_question():
    outcomes = [once_a_round(seed) for seed in range(30)]
    assert not any(outcome.silently_wrong or outcome.accused for outcome in outcomes)
    assert sum(outcome.exact and outcome.questions <= 1 for outcome in outcomes) >= 27
