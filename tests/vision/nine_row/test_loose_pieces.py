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


def white_tops(*edges):
    view = np.full((80, 40 * len(edges) + 40, 3), GROUND_LEVEL, np.uint8)
    spots = np.array([(40.0 * place + 40, 40.0) for place in range(len(edges))])
    for colour, x in zip(edges, spots[:, 0].astype(int), strict=True):
        view[31:50, x - 9 : x + 10] = 22 + 0.8 * np.array(m.INKS[colour][::-1])
        view[33:48, x - 7 : x + 8] = 235
    return name_pieces(Pieces(view, 1.0, spots, np.full(len(edges), 0.999), np.zeros((len(edges), 6))), Colours())


@pytest.mark.parametrize("colour", m.COLOURS)
def test_a_top_washed_out_by_the_lamp_is_named_by_its_edge(colour):
    assert m.CLASSES[white_tops(colour)[0].argmax()] == colour


def test_a_factory_of_nothing_but_blank_tops_is_unsure_since_the_lamp_may_be_in_them():
    named = white_tops(*["white"] * 5)
    assert (named.argmax(axis=1) == m.CLASSES.index("white")).all()
    assert named.max() < 0.5
