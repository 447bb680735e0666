import cv2
import numpy as np
import pytest

from tests.vision.tables import cells_of, dealt
from vision.games.search import find_game
from vision.geometry.distortion import bend_between
from vision.geometry.optics import Optics
from vision.geometry.plane import Lens, project, rectangle, rigid
from vision.render.scene import BoardScene, FactoryScene, Scene
from vision.render.seating import look_at
from vision.render.table import SimulatedTable
from vision.table import read_picture

SIZE = (1920, 1080)


def through(optics, picture):
    """What a camera with these optics makes of a plain picture."""
    grid = np.stack(np.meshgrid(*map(np.arange, optics.size)), axis=-1)
    return cv2.remap(picture, optics.from_camera(grid).reshape(grid.shape).astype(np.float32), None, cv2.INTER_LINEAR)


@pytest.mark.parametrize("optics", [Optics(SIZE), Optics(SIZE, True), Optics(SIZE, True, -0.3), Optics(SIZE, bend=0.1)])
def test_points_come_back_and_corners_stay_corners(optics):
    points, corners = np.random.default_rng(0).uniform(0, SIZE, (50, 2)), rectangle(*SIZE) - 0.5
    assert np.allclose(optics.to_camera(optics.from_camera(points)), points)
    assert np.allclose(optics.from_camera(corners), corners[[1, 0, 3, 2]] if optics.mirrored else corners)


@pytest.mark.parametrize("shrink", [1, 6])
def test_a_picture_of_any_size_is_corrected_as_its_points_are(shrink):
    optics, picture = Optics(SIZE, True, -0.25), np.zeros(SIZE[::-1], np.uint8)
    cv2.circle(picture, (1650, 240), 18, 255, -1)
    small = cv2.resize(picture, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    dot = cv2.moments(optics.corrected(small))
    middle = (np.array([dot["m10"], dot["m01"]]) / dot["m00"] + 0.5) * shrink - 0.5
    assert np.allclose(middle, optics.from_camera([(1650, 240)])[0], atol=0.5)


@pytest.mark.parametrize(("bend", "mirrored"), [(-0.12, False), (-0.3, True)])
@pytest.mark.long
def test_a_classic_table_is_read_through_a_wide_lens(bend, mirrored):
    table, scene = dealt(5, players=3, size=SIZE)
    optics = Optics(SIZE, mirrored, bend)
    picture = through(optics, table.draw(scene))
    found = find_game(picture)
    assert (found.optics.mirrored, found.optics.bend) == (mirrored, pytest.approx(bend, abs=0.025))
    assert np.array_equal(found.picture, found.optics.corrected(picture))
    boards = read_picture(picture).boards
    for seat, board in enumerate(scene.boards):
        at = optics.to_camera(table.board_plane(seat, scene).pixels([(125, 125)]))[0]
        (read,) = [each for each in boards if np.linalg.norm(at - each.at) < 3]
        assert cells_of(read) == board.cells


def test_nine_row_boards_tell_the_bend_too():
    picture = SimulatedTable("nine-row", 3, 5, 1, SIZE).draw(Scene((BoardScene(),) * 3, (FactoryScene(),) * 5))
    found = find_game(through(Optics(SIZE, bend=-0.2), picture))
    assert (len(found.boards), found.optics.bend) == (3, pytest.approx(-0.2, abs=0.025))


def test_one_large_board_tells_the_bend_by_its_own_lines():
    table, scene = dealt(5, size=SIZE)
    close = table.board_plane(0, scene).flatten(table.draw(scene), (-50, -20), (350, 290), 2)
    assert find_game(close).optics.plain
    assert find_game(through(Optics((700, 580), bend=-0.15), close)).optics.bend == pytest.approx(-0.15, abs=0.03)


@pytest.mark.parametrize("bend", [0, -0.02])
def test_a_bend_too_small_to_matter_is_left_alone(bend):
    table, scene = dealt(5, players=3, size=SIZE)
    assert find_game(through(Optics(SIZE, bend=bend), table.draw(scene))).optics.plain


def test_a_board_propped_on_a_book_is_not_put_down_to_the_lens():
    table = look_at(Lens(1400, (960, 540)), (0, 0), 1000, 15, 0, 0)
    boards = [table.homography @ rigid(x, y) for x, y in ((-550, -125), (300, -125), (-125, 50))]
    square = rectangle(250, 250)
    tipped = np.vstack([table.pixels(square[:2] + np.array([300, -125]), 30), project(boards[1], square[2:])])
    boards[1] = cv2.findHomography(square, tipped)[0]
    assert not bend_between([(each, (250, 250)) for each in boards], Optics(SIZE)).explains
