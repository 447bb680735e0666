"""Reading one board whose place is known."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision.render.dealing import dealt
from tests.vision.tables import cells_of
from training.photography import PaintedPhoto
from vision.games.classic import cells
from vision.games.classic import measures as m
from vision.games.classic.board import ClassicBoard, Sides
from vision.games.classic.leaning import extra_lean, leaning
from vision.geometry.plane import Lens, project, rigid
from vision.reading import SURE, PartReading
from vision.render import people
from vision.render.box import PlacedSolid
from vision.render.classic.box import ClassicBox, GreyBox, PatternedBox
from vision.render.people import Reach
from vision.render.scene import BoardScene, Light
from vision.render.seating import look_at
from vision.render.sprites import lay
from vision.render.table import SimulatedTable

PLANE = look_at(Lens(1400, (280, 280)), (125, 125), 800, 20, 10, 0)
POSITION = {
    ("lines", 1, 0): "red",
    ("lines", 1, 1): "red",
    ("lines", 3, 3): "blue",
    ("wall", 0, 1): "yellow",
    ("wall", 2, 2): "blue",
    ("wall", 4, 0): "yellow",
    ("floor", 0, 0): "marker",
}


def photo(position=POSITION, kind=ClassicBox, floor=(), hand=None, skin=0, head=None):
    """One board on a brown table. `floor` is a row of tiles that touch, and `hand` the place of a palm."""
    box, rng = kind(np.random.default_rng(3), 1), np.random.default_rng(3)
    shot = PaintedPhoto(
        rng, PLANE, np.full((560, 560, 3), (60, 90, 130), np.uint8), np.zeros((560, 560), np.uint8), 1.75
    )
    (board,), tiles = box.board(0, BoardScene(position))
    lay(board.print, PLANE, board.at, 0).paint(shot.picture)
    packed = [PlacedSolid(box.look(name), (m.FLOOR_X[0] + 20.2 * index, m.FLOOR_Y)) for index, name in enumerate(floor)]
    shot.set_out([*tiles, *packed])
    if hand:
        arm = Reach.of(people.arm(np.random.default_rng(skin)), PLANE, hand, (hand[0] + 300, hand[1] + 100))
        for sprite in arm.sprites(560, 560):
            sprite.paint(shot.picture)
    if head:
        shot.lean_over(people.head(rng), head, (head[0], head[1] + 100))
    return cv2.GaussianBlur(shot.picture, (0, 0), 0.6)


def new_board():
    return ClassicBoard(PLANE.homography, Sides())


def seen(zones):
    return {cell: name for cell, name in cells_of(PartReading(zones)).items() if zones[cell[0]].visible[cell[1:]]}


def hidden(zones):
    return {cell for cell in m.CELLS if not zones[cell[0]].visible[cell[1:]]}


def lit(picture, edge, gain):
    """With this gain to the left of a soft edge, 25 mm wide."""
    beyond = np.clip((edge - np.arange(560)) / 44 + 0.5, 0, 1)[None, :, None]
    return (picture * (1 + (np.array(gain) - 1) * beyond)).clip(0, 255).astype(np.uint8)


@pytest.fixture
def asked(monkeypatch):
    """The cells that go to the network."""
    cells_asked, name = [], cells.CellView.name

    def counted(view, which, *slides, **drop):
        cells_asked.extend(which)
        return name(view, which, *slides, **drop)

    monkeypatch.setattr(cells.CellView, "name", counted)
    return cells_asked


@pytest.mark.parametrize(
    ("game", "hard", "light"),
    [("classic", False, Light(0.5, 1)), ("classic", True, Light()), ("classic-grey", True, Light())],
)
def test_tiles_are_told_from_the_print_beneath_them(game, hard, light):
    table = SimulatedTable(game, 2, 5, 1, hard=hard)
    scene = replace(dealt(table), light=light)
    for seat in range(2):
        plane = table.board_plane(seat, scene)
        board = ClassicBoard(plane.homography, Sides())
        assert seen(board.read(table.draw(scene), plane)) == scene.boards[seat].cells
        assert board.game == game


def test_patterned_red_and_blue_tiles_are_red_and_blue():
    assert seen(new_board().read(photo(kind=PatternedBox), PLANE)) == POSITION


@pytest.mark.parametrize("gain", [(0.5, 0.48, 0.45), (1.3, 1.4, 1.45)], ids=["shadow", "sun"])
def test_light_that_sweeps_across_a_board_changes_no_cell_and_asks_about_few(asked, gain):
    board, picture = new_board(), (photo() * 0.7).astype(np.uint8)
    board.read(picture, PLANE)
    asked.clear()
    edges = range(0, 600, 40)
    for edge in edges:
        zones = board.read(lit(picture, edge, gain), PLANE)
        assert (seen(zones), hidden(zones), board.game) == (POSITION, set(), "classic")
    assert len(asked) < 0.2 * len(edges) * len(m.CELLS)


def test_a_swaying_camera_asks_about_no_cell(asked):
    board, picture, sway = new_board(), photo(), rigid(2.4, -1.7, 0.3)
    zones = board.read(picture, PLANE)
    asked.clear()
    swayed = replace(PLANE, homography=sway @ PLANE.homography, up=sway @ PLANE.up)
    assert board.read(cv2.warpPerspective(picture, sway, (560, 560)), swayed) is zones
    assert not asked


@pytest.mark.parametrize("column", range(5))
def test_a_tile_laid_on_its_own_picture_is_noticed_as_a_shadow_arrives(column):
    board, after = new_board(), POSITION | {("wall", 1, column): m.printed_colour(1, column)}
    board.read(photo(), PLANE)
    assert seen(board.read(lit(photo(after), 380, 0.55), PLANE)) == after


def test_tiles_pushed_together_on_the_floor_are_each_counted():
    floor = ["marker", "red", "blue", "blue", "yellow", "black", "white"]
    for count in (5, 7):
        assert new_board().read(photo({}, floor=floor[:count]), PLANE)["floor"].pieces() == floor[:count]


@pytest.mark.parametrize("skin", range(6))
@pytest.mark.parametrize(("kind", "game"), [(ClassicBox, "classic"), (GreyBox, "classic-grey")])
def test_a_hand_hides_cells_and_invents_neither_a_tile_nor_a_side(kind, game, skin):
    board = new_board()
    zones = board.read(photo(kind=kind, hand=(205, 175), skin=skin), PLANE)
    assert ("wall", 3, 3) in hidden(zones)
    assert seen(zones) == {cell: name for cell, name in POSITION.items() if cell not in hidden(zones)}
    assert board.game == game


def test_in_a_lone_picture_a_tile_beside_a_hand_is_unsure():
    board, picture = new_board(), photo({("lines", row, row): "black" for row in range(5)}, hand=(210, 175))
    first, second = (board.read(picture, PLANE)["lines"] for _ in range(2))
    assert first.p.max(axis=2)[first.visible].min() < SURE < second.p.max(axis=2)[second.visible].min()


def test_a_side_once_seen_is_kept_while_a_head_hides_the_wall_and_is_lent_to_a_neighbour():
    sides, covered = Sides(), photo(kind=GreyBox, head=(200, 144))
    board, neighbour = ClassicBoard(PLANE.homography, sides), ClassicBoard(PLANE.homography, sides)
    board.read(photo(kind=GreyBox), PLANE)
    for each in (board, neighbour):
        assert not each.read(covered, PLANE)["wall"].visible.any()
        assert each.game == "classic-grey"


def test_a_pose_that_was_guessed_under_a_head_is_put_right_when_the_head_leaves():
    askew = PLANE.moved(np.array([[1, 0, 0], [0, 1, 0], [-1e-4, 0, 1]]))  # 6 mm out at the wall's far side
    board = ClassicBoard(askew.homography, Sides())
    board.read(photo(head=(230, 144)), askew)
    assert board.homography is askew.homography
    board.read(photo(), askew)
    assert np.abs(PLANE.millimetres(project(board.homography, cells.MIDDLES)) - cells.MIDDLES).max() < 1.5


def test_the_tiles_tell_their_lean_when_a_crop_has_misled_the_lens():
    misled = leaning(PLANE, np.array([0, -1.0]))
    assert np.abs(extra_lean(photo(), misled, np.arange(47)) - (0, 1)).max() < 0.45
    assert seen(new_board().read(photo(), misled)) == POSITION


def test_a_tile_beyond_a_full_line_is_seen_while_a_hand_lies_on_the_wall():
    zones = new_board().read(photo(POSITION | {("lines", 1, 2): "red"}, hand=(240, 200)), PLANE)
    assert hidden(zones)
    assert zones["lines"].pieces(1) == ["red"] * 3


@pytest.mark.parametrize("border", [False, True], ids=["cut", "black border"])
def test_a_floor_beyond_the_picture_is_not_visible_and_the_rest_is(border):
    turn = rigid(angle=-np.degrees(np.arctan2(*np.diff(PLANE.pixels([(0, 208), (250, 208)]), axis=0)[0, ::-1])))
    plane = replace(PLANE, homography=turn @ PLANE.homography, up=turn @ PLANE.up)
    picture, edge = cv2.warpPerspective(photo(), turn, (600, 600)), int(project(plane.homography, [(0, 208)])[0, 1])
    picture[edge:] = 0
    zones = new_board().read(picture if border else picture[:edge], plane)
    assert hidden(zones) == {cell for cell in m.CELLS if cell[0] == "floor"}


@pytest.mark.parametrize("cover", [0, (120, 150, 215)], ids=["out of view", "under a sleeve"])
def test_the_white_holds_without_the_score_track(cover):
    board, picture = new_board(), photo()
    board.read(picture, PLANE)
    white = board.white()
    cv2.fillConvexPoly(picture, PLANE.pixels([(0, 0), (250, 0), (250, 86), (0, 86)]).astype(np.int32), cover)
    assert seen(board.read(picture, PLANE)) == POSITION
    assert np.allclose(board.white(), white, rtol=0.05)
