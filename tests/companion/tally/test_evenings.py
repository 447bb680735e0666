"""Seeded evenings with photos of any moment, in any order. `python -m benchmarks.evenings` tries many more."""

import pytest

from benchmarks.evenings import anyhow, once_a_round


@pytest.mark.parametrize(("name", "count"), [("classic", 12), ("classic-grey", 5), ("nine-row", 3)])
def test_no_result_is_wrong_unless_provisional_and_nobody_is_falsely_accused(name, count):
    outcomes = {seed: anyhow(name, seed) for seed in range(count)}
    assert [seed for seed, outcome in outcomes.items() if any(outcome[:3])] == []
    assert any(outcome.exact for outcome in outcomes.values())


@pytest.mark.parametrize(
    ("name", "seed"), [("nine-row", 10), ("nine-row", 17), ("classic", 26), ("classic", 63), ("classic-grey", 96)]
)
def test_rounds_that_are_hard_to_number_give_no_wrong_result(name, seed):
    assert not anyhow(name, seed).silently_wrong


def test_a_photo_that_is_put_at_the_wrong_moment_accuses_nobody():
    outcome = anyhow("nine-row", 6034)
    assert not (outcome.accused or outcome.silently_wrong)


def test_with_a_photo_a_round_nearly_every_game_is_exact_with_at_most_one_question():
    outcomes = [once_a_round(seed) for seed in range(30)]
    assert not any(outcome.silently_wrong or outcome.accused for outcome in outcomes)
    assert sum(outcome.exact and outcome.questions <= 1 for outcome in outcomes) >= 27
