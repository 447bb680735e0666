import pytest

from ui import raster
from ui.model import Cell, Drawing
from ui.painter import painted


def sprites(cell, side):
    return len(list(raster.sprites(painted(Drawing(1, 1, (cell,))), side, False)))


@pytest.mark.parametrize("side", [9, 13])
@pytest.mark.parametrize("count", ["2", "12"])
def test_a_small_stack_still_shows_its_count(side, count):
    stack = Cell(0, 0, "red", None, count)
    assert sprites(stack, side) == sprites(stack, 40)


def test_a_word_that_cannot_be_read_in_its_cell_is_left_out():
    word = Cell(0, 0, None, None, "Glazier")
    assert sprites(word, 13) == sprites(word, 80) - 1
