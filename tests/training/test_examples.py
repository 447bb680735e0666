from itertools import islice

import numpy as np
import pytest

from training.recipes import RECIPES


@pytest.mark.parametrize("source", dict.fromkeys(source for recipe in RECIPES.values() for source in recipe.sources))
def test_a_seed_always_gives_the_same_examples(source):
    first, second = (list(islice(source(np.random.default_rng(5)), 3)) for _ in range(2))
    for ours, theirs in zip(first, second, strict=True):
        assert len({len(column) for column in ours}) == 1
        assert all(np.array_equal(a, b) for a, b in zip(ours, theirs, strict=True))
