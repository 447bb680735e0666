from itertools import islice

import numpy as np
import pytest

from training.render import SOURCES


@pytest.mark.parametrize("network", SOURCES)
def test_a_seed_always_gives_the_same_examples(network):
    first, second = (list(islice(SOURCES[network][0](np.random.default_rng(5)), 3)) for _ in range(2))
    for ours, theirs in zip(first, second, strict=True):
        assert len({len(column) for column in ours}) == 1
        assert all(np.array_equal(a, b) for a, b in zip(ours, theirs, strict=True))
