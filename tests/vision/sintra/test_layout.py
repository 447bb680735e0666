import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision.sintra.tables import at_seat, board, cells_of, in_sight, set_up, with_board
from tests.vision.tables import dealt, nearest
from vision.games.sintra.layout import SintraLayout
from vision.geometry.plane import Lens, Plane, rectangle
from vision.render.scene import BoardScene, FactoryScene, Scene
from vision.render.table import SimulatedTable
from vision.table import read_picture


def read_alone(found, picture):
    return found.read(picture, Plane.seen(found.homography, Lens.fit([], *picture.shape[1::-1])))


@pytest.mark.parametrize(("seed", "players"), [(1, 2), (2, 3), (3, 4)])
def test_a_dealt_table_is_read_with_no_help(seed, players):
    table, scene = set_up(seed, players, size=(2304, 1296))
    reading = read_picture(table.draw(scene))
    assert reading.game == "sintra"
    assert (len(reading.boards), len(reading.factories)) == (players, 2 * players + 1)
    for seat, laid in enumerate(scene.boards):
        assert cells_of(reading.boards[nearest(reading.boards, table, scene, table.board(seat))].zones) == laid.cells
    for index, factory in enumerate(scene.factories):
        seen = reading.factories[nearest(reading.factories, table, scene, table.factory(index))].heap.pieces()
        assert sorted(seen) == sorted(piece.colour for piece in factory.pieces)


@pytest.mark.parametrize("turns", [0, 1, 2])
def test_one_picture_of_a_late_game_is_read_any_way_up_though_both_end_strips_have_gone(turns):
    table, scene = set_up(4)
    late = board(
        ("", "OOBBB", "YYYYY", "", "B*C*O", "PPPPP", "BYYYY", ""),
        strips={1: "O.BB.", 4: ".P..O", 5: "PP..."},
        windows={0: "BY", 3: "OO", 4: "P", 7: "YB"},
        glazier=3,
    )
    picture = np.ascontiguousarray(np.rot90(table.draw(with_board(scene, late)), turns))
    assert in_sight(late.cells) in [cells_of(read_alone(each, picture)) for each in SintraLayout().find_boards(picture)]


@pytest.mark.parametrize("first_corner", range(4))
def test_dragged_corners_give_the_board_from_whichever_corner_they_start(first_corner):
    table, scene = set_up(5)
    width, height = table.box.board_size
    corners = rectangle(width, height - 20) + np.array([0, 20]) + np.random.default_rng(1).uniform(-3, 3, (4, 2))
    picture = table.draw(scene)
    found = SintraLayout().board_at(picture, np.roll(table.board_plane(0, scene).pixels(corners), first_corner, axis=0))
    assert cells_of(read_alone(found, picture)) == scene.boards[0].cells


@pytest.mark.parametrize("corners", [rectangle(300, 280) + 50, np.zeros((4, 2)), rectangle(3, 2), rectangle(9e3, 9e3)])
def test_corners_around_nothing_still_give_a_board_that_can_be_read(corners):
    picture = np.full((480, 640, 3), 120, np.uint8)
    zones = read_alone(SintraLayout().board_at(picture, corners), picture)
    assert all(np.allclose(zone.p.sum(axis=-1), 1) for zone in zones.values())


def test_a_picture_of_many_pixels_reads_the_same():
    table, scene = set_up(5)
    picture = cv2.resize(table.draw(scene), None, fx=2.5, fy=2.5)
    boards = SintraLayout().find_boards(picture)
    assert scene.boards[0].cells in [cells_of(read_alone(each, picture)) for each in boards]


def test_nominal_millimetres_are_square_and_near_the_true_ones():
    table, scene = set_up(6)
    found, style = at_seat(SintraLayout().find_boards(table.draw(scene)), table), table.box.style
    across, down = np.array(found.measures.steps) / (style.column_pitch, style.row_pitch)
    assert across == pytest.approx(down, rel=0.03)
    assert down == pytest.approx(1, rel=0.12)


def test_other_games_and_bare_tables_are_not_claimed():
    classic, scene = dealt(1, 3, size=(1920, 1080), clutter=True)
    nine_row = SimulatedTable("nine-row", 2, 5, 2, (1920, 1080))
    colours = ("red", "blue", "yellow", "green")
    rows = BoardScene({("lines", row, column): colours[row % 4] for row in range(9) for column in range(row + 1)})
    sintra, laid = set_up(11, clutter=True)
    palaces = replace(laid, boards=(board(()),) * 2)
    pictures = [classic.draw(scene), nine_row.draw(Scene((rows, rows), (FactoryScene(),) * 5)), sintra.draw(palaces)]
    assert [len(SintraLayout().find_boards(picture)) for picture in pictures] == [0, 0, 0]


def test_a_cloth_with_rows_of_coloured_dots_is_not_claimed():
    cloth = np.full((720, 1280, 3), 190, np.uint8)
    inks = ((150, 80, 230), (40, 120, 240), (50, 215, 240), (215, 150, 50))
    for column, row in np.ndindex(28, 18):
        cv2.circle(cloth, (25 + 45 * column, 20 + 40 * row), 15, inks[column % 4], -1)
    assert not SintraLayout().find_boards(cloth)


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 3000, 3), (40, 30, 3), (720, 1280, 3)])
def test_noise_of_any_size_has_no_board(shape):
    assert not SintraLayout().find_boards(np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8))


def test_real_photos_of_the_classic_game_are_not_claimed(shared):
    photos = sorted((shared / "photos").rglob("*.jpg"))
    assert photos and not [photo.name for photo in photos if SintraLayout().find_boards(cv2.imread(str(photo)))]


def test_the_reader_knows_nothing_of_the_simulated_box():
    code = "import sys, vision.games.sintra.layout; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "vision.games.sintra.board" in loaded and not {
        "vision.render.sintra.box",
        "vision.render.sintra.artwork",
    } & set(loaded)
