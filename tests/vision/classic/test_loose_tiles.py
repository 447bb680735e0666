"""Naming the tiles on factories and in the centre."""

import numpy as np
import pytest

from vision.games.classic.layout import ClassicLayout
from vision.layout import Pieces

CRIMSON, SCARLET, DEEP_ORANGE, ORANGE = (70, 45, 225), (50, 75, 225), (55, 85, 230), (20, 130, 240)


def named(layout, top, guess, other):
    """What a tile with this top is called, when the network is nearly sure of `guess`."""
    tiles = np.array([[{guess: 0.98, other: 0.02}.get(each, 0.0) for each in layout.classes[:-1]]])
    view = np.full((40, 40, 3), top, np.uint8)
    p = layout.name_pieces(Pieces(view, 1.0, np.array([(20.0, 20.0)]), np.ones(1), tiles))
    assert p.sum() == pytest.approx(1)
    return layout.classes[p[0].argmax()]


@pytest.mark.parametrize(
    ("top", "name"), [((235, 205, 85), "white"), ((190, 105, 10), "blue"), ((225, 170, 40), "blue")]
)
def test_a_tile_that_is_far_lighter_than_any_blue_one_is_white(top, name):
    assert named(ClassicLayout(), top, "blue", "white") == name


@pytest.mark.parametrize(("top", "name"), [(ORANGE, "yellow"), (DEEP_ORANGE, "red"), (CRIMSON, "red")])
def test_at_first_only_a_tile_that_is_more_orange_than_any_red_one_is_yellow(top, name):
    assert named(ClassicLayout(), top, "red", "yellow") == name


@pytest.mark.parametrize(
    ("red", "yellow", "name"), [(CRIMSON, DEEP_ORANGE, "yellow"), (SCARLET, ORANGE, "red"), (SCARLET, SCARLET, "red")]
)
def test_a_deep_orange_tile_goes_by_the_other_tiles_on_its_table(red, yellow, name):
    layout = ClassicLayout()
    for _ in range(4):
        assert named(layout, red, "red", "yellow") == "red"
        assert named(layout, yellow, "yellow", "red") == "yellow"
    assert named(layout, DEEP_ORANGE, "red", "yellow") == name
