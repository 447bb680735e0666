"""A loose tile's name, against the colour of its top."""

import numpy as np
import pytest

from vision.games.classic.glazes import Glazes
from vision.games.classic.measures import COLOURS
from vision.layout import Pieces
from vision.reading import SURE

BLUE, WHITE = map(COLOURS.index, ("blue", "white"))


def named(top, **chances):
    tiles = np.array([[chances.get(name, 0.0) for name in (*COLOURS, "marker")]])
    view = np.full((40, 40, 3), top, np.uint8)
    return Glazes().colours(Pieces(view, 1.0, np.array([[20.0, 20.0]]), np.ones(1), tiles))[0]


def test_a_light_top_that_the_network_takes_for_blue_is_white_or_under_glare():
    chances = named((235, 230, 225), blue=0.9, white=0.1)
    assert chances.argmax() == WHITE and chances[WHITE] < SURE and chances[BLUE] > 0.2


@pytest.mark.parametrize(("top", "colour", "other"), [((190, 105, 30), "blue", "white"), ((235,) * 3, "white", "blue")])
def test_a_top_that_agrees_with_the_network_leaves_it_sure(top, colour, other):
    assert named(top, **{colour: 0.99, other: 0.01})[COLOURS.index(colour)] == pytest.approx(0.99)
