import cv2
import numpy as np
import pytest

from companion.simulation import Simulation, Story
from companion.simulation.simulation import sized
from tests.vision.sintra.tables import set_up
from tests.vision.tables import dealt
from vision.games.classic import finder
from vision.geometry.plane import project, rectangle, rigid
from vision.render import surfaces
from vision.render.scene import BoardScene, FactoryScene, Scene
from vision.render.table import SimulatedTable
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


@pytest.mark.parametrize("seed", range(6))
def test_a_checked_cloth_is_no_board(seed):
    cloth = surfaces.checks(np.random.default_rng(seed), (1200, 900), 1.3)
    assert finder.find_either_way(cloth)[0] == []


def test_a_checked_cloth_beside_real_boards_is_not_one_more():
    story = Story("classic", 3, 20038, True, rounds=2, restless=frozenset({"cropped", "sway", "flicker"}))
    assert len(finder.find_boards(next(iter(Simulation(sized(story, 1.25)).frames())).picture())) == 3


def painted_over(picture, plane, left, top, right, bottom):
    outline = plane.pixels(rectangle(right - left, bottom - top) + np.array([left, top]))
    return cv2.fillConvexPoly(picture.copy(), outline.astype(np.int32), (90, 110, 150))


@pytest.mark.parametrize("game", ["classic", "classic-grey"])
@pytest.mark.parametrize("cover", [(0, -30, 250, 86), (0, 90, 250, 198), (125, 0, 280, 250), (0, 200, 250, 280)])
def test_a_board_is_found_with_any_one_part_hidden_and_so_is_its_neighbour(game, cover):
    table, scene = dealt(2, game=game, size=(1600, 900))
    found = finder.find_boards(painted_over(table.draw(scene), table.board_plane(0, scene), *cover))
    assert len(found) == 2
    for seat in range(2):
        assert min(miss(table, scene, seat, each) for each in found) < 2.5


@pytest.mark.parametrize("game", ["classic", "classic-grey"])
@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(("top", "bottom"), [(0, 250), (90, 250), (0, 200)])
def test_a_board_that_overflows_a_dim_warm_picture_is_found_and_told_from_its_mirror_image(game, mirrored, top, bottom):
    table, scene = dealt(3, game=game)
    close = table.board_plane(0, scene).flatten(table.draw(scene), (3, top), (244, bottom - top), 3)
    close, truth = cv2.transform(close, np.diag([0.25, 0.35, 0.5])), rigid(-9, -3 * top, scale=3)
    if mirrored:
        close, truth = cv2.flip(close, 1), np.array([[-1, 0, close.shape[1] - 1], [0, 1, 0], [0, 0, 1]]) @ truth
    (board,), told = finder.find_either_way(close)
    assert told == mirrored
    assert np.abs(project(np.linalg.solve(truth, board), CELLS) - CELLS).max() < 2.5  # as with any part hidden
    assert len(finder.find_boards(close)) == (not mirrored)


@pytest.mark.parametrize("game", ["nine-row", "sintra"])
def test_another_game_is_refused(game):
    table, scene = set_up(4, clutter=True)
    if game == "nine-row":
        table, scene = SimulatedTable(game, 2, 5, 4, clutter=True), Scene((BoardScene(),) * 2, (FactoryScene(),) * 5)
    assert finder.find_either_way(table.draw(scene))[0] == []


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


def test_factories_are_found_far_from_boards_that_stand_side_by_side():
    story = Story("classic", 2, 21009, True, rounds=2, restless=frozenset({"cropped", "wide", "sun"}))
    picture = next(iter(Simulation(sized(story, 1.25)).frames())).picture()
    assert len(Table.find(picture).draft.factories) == 5
