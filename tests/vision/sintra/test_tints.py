import numpy as np
import pytest

from vision.games.sintra import measures as m
from vision.games.sintra import tints
from vision.layout import Pieces


def named(colour, cloth):
    tiles = np.eye(len(m.COLOURS) + 1)[[m.COLOURS.index(colour)]]
    pieces = Pieces(np.full((80, 80, 3), cloth, np.uint8), 1.0, np.array([[40.0, 40.0]]), np.ones(1), tiles)
    return {name: chance for name, chance in zip(m.COLOURS, tints.allowed_for(pieces)[0], strict=False) if chance}


def test_on_a_blue_cloth_a_clear_piece_may_be_blue_and_a_blue_one_clear():
    assert named("clear", (230, 170, 110)) == pytest.approx({"clear": 0.8, "blue": 0.2})
    assert named("blue", (230, 170, 110)) == pytest.approx({"blue": 0.8, "clear": 0.2})
    assert named("pink", (230, 170, 110)) == {"pink": 1}


@pytest.mark.parametrize("cloth", [(200, 195, 190), (60, 140, 60), (0, 0, 0)], ids=["grey", "green", "black"])
def test_a_cloth_of_no_pieces_colour_leaves_no_doubt(cloth):
    assert named("clear", cloth) == {"clear": 1}
