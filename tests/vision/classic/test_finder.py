import cv2
import numpy as np
import pytest

from tests.vision.tables import dealt
from vision.games.classic import finder
from vision.geometry.plane import project, rectangle
from vision.table import Table, read_picture

CELLS = rectangle(220, 135) + np.array([15, 95])


def miss(table, scene, seat, homography):
    return np.abs(table.board_plane(seat, scene).millimetres(project(homography, CELLS)) - CELLS).max()


@pytest.mark.parametrize("seed", [4, 7, 10, 25, 39])  # busy cloths, steep views and dim light among them
def test_every_board_and_factory_is_found(seed):
    players = 2 + seed % 3
    table, scene = dealt(seed, players, hard=seed % 2 == 1, clutter=True)
    found = Table.find(table.draw(scene))
    assert (len(found.seats), len(found.draft.factories)) == (players, 2 * players + 1)
    for seat in range(players):
        assert min(miss(table, scene, seat, each.plane.homography) for each in found.seats) < 1.5


@pytest.mark.parametrize("turn", range(4))
def test_marked_corners_may_start_anywhere_and_be_a_little_out(turn):
    table, scene = dealt(2)
    corners = table.board_plane(0, scene).pixels(rectangle(250, 250)) + np.array([(3, 0), (0, -3), (2, 2), (-3, 1)])
    assert miss(table, scene, 0, finder.from_corners(table.draw(scene), np.roll(corners, turn, axis=0))) < 1.5


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (40, 40), (600, 800)])
@pytest.mark.parametrize("top", [1, 256])
def test_noise_and_slivers_hold_no_game(shape, top):
    assert read_picture(np.random.default_rng(1).integers(0, top, (*shape, 3), np.uint8)) is None


@pytest.mark.parametrize(("name", "game"), [("board-coloured", "classic"), ("board-grey", "classic-grey")])
def test_both_sides_of_a_real_board_are_told_apart(shared, name, game):
    reading = read_picture(cv2.imread(str(shared / "photos" / "parts" / f"{name}.jpg")))
    assert (reading.game, len(reading.boards), len(reading.factories)) == (game, 1, 0)
