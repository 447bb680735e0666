"""The glazier stands on the bare table, so it has to be told from any cloth."""

import numpy as np
import pytest

from tests.frozen import frozen_picture
from vision.games.sintra.zones import glazier_of
from vision.table import read_picture


def test_one_that_is_under_a_hand_is_not_put_anywhere_else():
    zone = glazier_of(np.full(8, 0.001), np.arange(8) != 3)
    assert zone.p[:, 0, 0].argmax() == 3 and not zone.visible[3, 0]


def test_a_hand_over_another_place_hides_nothing():
    zone = glazier_of(np.where(np.arange(8) == 5, 0.99, 0.001), np.arange(8) != 3)
    assert zone.p[5, 0, 0] > 0.9 and zone.visible.all()


@pytest.mark.parametrize("strips", [[1, 1], [4, 5, 6]])
def test_each_is_read_surely_on_a_striped_cloth(strips):
    boards = read_picture(frozen_picture(f"striped-cloth-{len(strips)}")).boards
    places = [board.zones["glazier"].p[:, 0, 0] for board in boards]
    assert sorted(p.argmax() for p in places) == strips and min(p.max() for p in places) > 0.99
