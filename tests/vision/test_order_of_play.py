"""The order of play among the boards."""

import pytest

from vision.geometry.plane import rigid
from vision.table import in_turn

SIZE = 260, 260


def from_first(places):
    order = in_turn(SIZE, [rigid(*place) @ rigid(-130, -130) for place in places])
    return order[order.index(0) :] + order[: order.index(0)]


@pytest.mark.parametrize("out_of_line", [-30, -1, 0, 1, 30])
def test_three_boards_in_a_row_play_from_right_to_left(out_of_line):
    assert from_first([(300, 0, 0), (0, out_of_line, 0), (-300, 0, 0)]) == [0, 1, 2]


@pytest.mark.parametrize("turns", [(0, 90, 180, 270), (0, 0, 0, 0)], ids=["each to its player", "all one way up"])
def test_boards_round_a_table_play_clockwise(turns):
    places = [(0, 300), (-300, 0), (0, -300), (300, 0)]
    assert from_first([(*place, turn) for place, turn in zip(places, turns, strict=True)]) == [0, 1, 2, 3]
