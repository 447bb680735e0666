import numpy as np
import pytest

from vision.games.nine_row import measures as m
from vision.games.nine_row.colours import GROUND_LEVEL, Colours
from vision.games.nine_row.loose_pieces import name_pieces
from vision.layout import Pieces


@pytest.mark.parametrize("glare", [0, 55])
@pytest.mark.parametrize(("colour", "level"), [("black", 70), ("white", 225)])
def test_glare_on_a_factory_does_not_change_a_pieces_name(colour, level, glare):
    view = np.full((80, 80, 3), GROUND_LEVEL)
    view[31:50, 31:50] = level
    view = (view + glare).clip(0, 255).astype(np.uint8)
    pieces = Pieces(view, 1.0, np.array([(40.0, 40.0)]), np.array([0.999]), np.zeros((1, 6)))
    assert name_pieces(pieces, Colours())[0, m.CLASSES.index(colour)] > 0.9


@pytest.mark.parametrize("colour", m.COLOURS)
def test_nor_does_a_deep_blue_shadow(colour):
    view = np.full((80, 80, 3), GROUND_LEVEL + 15)
    view[31:50, 31:50] = 22 + 0.8 * np.array(m.INKS[colour][::-1])
    view = (view * (0.6, 0.5, 0.43)).astype(np.uint8)
    pieces = Pieces(view, 1.0, np.array([(40.0, 40.0)]), np.array([0.999]), np.zeros((1, 6)))
    assert name_pieces(pieces, Colours())[0, m.CLASSES.index(colour)] > 0.9
