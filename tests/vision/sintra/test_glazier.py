"""The glazier stands on the bare table, so it has to be told from any cloth."""

import numpy as np
import pytest

from companion.simulation import Simulation, Story
from vision.games.sintra.zones import glazier_of
from vision.table import read_picture


def test_one_that_is_under_a_hand_is_not_put_anywhere_else():
    zone = glazier_of(np.full(8, 0.001), np.arange(8) != 3)
    assert zone.p[:, 0, 0].argmax() == 3 and not zone.visible[3, 0]


def test_a_hand_over_another_place_hides_nothing():
    zone = glazier_of(np.where(np.arange(8) == 5, 0.99, 0.001), np.arange(8) != 3)
    assert zone.p[5, 0, 0] > 0.9 and zone.visible.all()


@pytest.mark.parametrize(("seed", "players"), [(32016, 2), (32020, 3)])
def test_each_is_read_surely_on_a_striped_cloth(seed, players):
    simulation = Simulation(Story("sintra", players, seed, rounds=1))
    *_, (_, scene) = simulation.scenes(stills=True)
    places = [board.zones["glazier"].p[:, 0, 0] for board in read_picture(simulation.table.draw(scene)).boards]
    wanted = [strip for board in scene.boards for zone, strip, _ in board.cells if zone == "glazier"]
    assert sorted(p.argmax() for p in places) == sorted(wanted) and min(p.max() for p in places) > 0.99
