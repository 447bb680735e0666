"""Naming the tiles on factories and in the centre."""

import numpy as np
import pytest

from vision.games.classic.layout import ClassicLayout
from vision.layout import Pieces


@pytest.mark.parametrize(
    ("top", "name"), [((235, 205, 85), "white"), ((190, 105, 10), "blue"), ((225, 170, 40), "blue")]
)
def test_a_tile_that_is_far_lighter_than_any_blue_one_is_white(top, name):
    layout = ClassicLayout()
    tiles = np.array([[{"blue": 0.98, "white": 0.02}.get(each, 0.0) for each in layout.classes[:-1]]])
    p = layout.name_pieces(
        Pieces(np.full((40, 40, 3), top, np.uint8), 1.0, np.array([(20.0, 20.0)]), np.ones(1), tiles)
    )
    assert layout.classes[p[0].argmax()] == name and p.sum() == pytest.approx(1)
