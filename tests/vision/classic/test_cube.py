"""The score cube, on one board whose place is known."""

import json

import cv2
import numpy as np
import pytest

from companion import cli
from training.photography import PaintedPhoto
from vision.games.classic import measures as m
from vision.games.classic.board import ClassicBoard, Sides
from vision.games.classic.cube import cube_on
from vision.geometry.plane import Lens
from vision.render.box import PlacedSolid
from vision.render.classic.box import ClassicBox, score_cube
from vision.render.scene import BoardScene
from vision.render.seating import look_at
from vision.render.sprites import lay

BOX = ClassicBox(np.random.default_rng(3), 1)
BLACK, GREY, WOOD, BLUE, RED = (22, 20, 20), (120, 120, 120), (70, 110, 160), (170, 90, 30), (40, 40, 190)


def view(tilt=20, side=10):
    return look_at(Lens(1400, (280, 280)), (125, 125), 800, tilt, side, 0)


def square(score):
    return (m.TRACK_X[(score - 1) % 20], m.TRACK_Y[(score - 1) // 20]) if score else m.TRACK_ZERO


def photo(plane, *solids):
    table = np.full((560, 560, 3), (60, 90, 130), np.uint8)
    shot = PaintedPhoto(np.random.default_rng(3), plane, table, np.zeros((560, 560), np.uint8), 1.75)
    (board,), _ = BOX.board(0, BoardScene())
    lay(board.print, plane, board.at, 0).paint(shot.picture)
    shot.set_out(list(solids))
    return cv2.GaussianBlur(shot.picture, (0, 0), 0.6)


def cube(score, colour=BLACK):
    return PlacedSolid(score_cube(colour), tuple(np.add(square(score), (1, -1))), 12)


@pytest.mark.parametrize("colour", [BLACK, GREY, WOOD, BLUE, RED])
@pytest.mark.parametrize(
    ("score", "tilt", "side"), [(1, 5, 0), (28, 45, 0), (53, 40, 100), (79, 35, 200), (87, 30, 280)]
)
def test_a_cube_of_any_colour_is_read_at_its_base_from_any_side(colour, score, tilt, side):
    plane = view(tilt, side)
    assert cube_on(photo(plane, cube(score, colour)), plane) == score


@pytest.mark.parametrize("colour", [BLACK, BLUE])
@pytest.mark.parametrize("score", [0, 20, 45, 100])
def test_a_cube_is_read_on_the_orange_squares(colour, score):
    assert cube_on(photo(view(), cube(score, colour)), view()) == score


@pytest.mark.parametrize(
    "solids",
    [
        [],
        [cube(12), cube(67)],
        [PlacedSolid(BOX.look("blue"), square(48))],
        [PlacedSolid(score_cube(), tuple(np.add(square(32), square(33)) / 2))],
    ],
    ids=["none", "two", "a tile", "between squares"],
)
def test_nothing_is_guessed(solids):
    assert cube_on(photo(view(), *solids), view()) is None


def test_a_board_follows_its_cube_though_no_tile_has_moved():
    board, seen = ClassicBoard(view().homography, Sides()), []
    for solids in ([cube(4)], [cube(4)], [], [cube(5)]):
        board.read(photo(view(), *solids), view())
        seen.append(board.cube)
    assert seen == [4, 4, None, 5]


@pytest.mark.parametrize("name", ["photos/table-low", "wild/product-board"])
def test_read_gives_the_cubes_of_a_real_photo(shared, tmp_path, capsys, name):
    assert cli.run(["read", str(shared / f"{name}.jpg"), "--json", "--data-dir", str(tmp_path)]) == 0
    found, labelled = (json.loads(text) for text in (capsys.readouterr().out, (shared / f"{name}.json").read_text()))
    assert {board["cube"] for board in found["boards"]} == {board["cube"] for board in labelled["boards"]}
