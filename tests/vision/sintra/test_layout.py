from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.simulation import Simulation, Story
from hardware.frames import PictureFrame
from tests.frozen import frozen_picture
from tests.vision.sintra.tables import board, cells_of, in_sight, indicator, set_up, with_board
from tests.vision.tables import dealt, nearest
from vision.games.sintra import measures as m
from vision.games.sintra.board import Palaces, SintraBoard
from vision.games.sintra.layout import SintraLayout
from vision.geometry.plane import Lens, Plane, rectangle, rigid
from vision.reading import EMPTY
from vision.render.scene import BoardScene, FactoryScene, Scene
from vision.render.table import SimulatedTable
from vision.table import Table, read_picture
from vision.watcher import Watcher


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


@pytest.mark.parametrize("side", ["A", "B"])
def test_a_mirrored_picture_is_read_with_its_strips_in_their_order_and_its_side(side):
    table, scene = set_up(6)
    played = board(strips={1: "OO..."}, windows={0: "B"}, glazier=1, side=side)
    reading = read_picture(cv2.flip(table.draw(replace(scene, boards=(played,) * 2)), 1))
    assert [cells_of(part.zones) for part in reading.boards] == [in_sight(played.cells)] * 2
    assert reading.extras["side"].pieces() == [side]
    assert reading.extras["round"].pieces() == list(scene.extras.values())


def test_factories_on_their_colour_blind_side_are_found_and_read():
    table, scene = set_up(1, 3, size=(2304, 1296), clutter=True)
    table.box.colour_blind = True
    table.box._prints.clear()
    scene = replace(scene, factories=(FactoryScene(), FactoryScene(), *scene.factories[2:]))
    factories = read_picture(table.draw(scene)).factories
    for index, factory in enumerate(scene.factories):
        seen = factories[nearest(factories, table, scene, table.factory(index))].heap.pieces()
        assert sorted(seen) == sorted(piece.colour for piece in factory.pieces)


def test_large_factories_on_a_black_table_are_found_at_their_own_size():
    factories = Table.find(frozen_picture("black-table")).draft.factories
    assert [factory.radius for factory in factories] == pytest.approx([39] * 7, abs=1)


def test_a_small_factory_that_four_dark_pieces_fill_is_known_by_its_company():
    assert len(Table.find(frozen_picture("small-dark-factory")).draft.factories) == 9


def test_nearly_every_board_is_found_in_a_steep_view():
    stories = [Story("sintra", 2 + seed % 3, seed, rounds=1, hard=True) for seed in (60001, 60017, 60045, 60117)]
    pictures = (next(Simulation(story).frames(stills=True)).picture() for story in stories)
    found = sum(len(SintraLayout().find_boards(picture)) for picture in pictures)
    assert sum(story.players for story in stories) - found in (0, 1)


def test_the_round_indicator_is_read_after_a_deal_though_the_dealers_arm_was_still_moving():
    table, scene = set_up(7)
    watched = Table.find(table.draw(scene))
    watched.read(table.draw(scene), watched.parts, 0.0, settled=True)
    picture = table.draw(replace(scene, extras=indicator(".POBCY")))
    watched.draft.centre.moving = True
    watched.read(picture, watched.draft.factories, 1.0, settled=False)
    watched.draft.centre.moving = False
    watched.read(picture, watched.seats[:1], 1.2, settled=False)
    assert watched.reading(1.2, still=True, settled=False).extras["round"].best(0, 0) == EMPTY


def test_a_score_board_that_is_laid_out_first_does_not_settle_the_game():
    table, scene = set_up(1, size=(2304, 1296))
    laid, watcher = table.draw(scene), Watcher()
    alone = np.full_like(laid, laid[0, 0])
    left, top, width, height = cv2.boundingRect(table.plane.pixels(table.side_spot.corners(20)).astype(np.float32))
    alone[top : top + height, left : left + width] = laid[top : top + height, left : left + width]
    for time, picture in enumerate([alone] * 2 + [laid] * 6):
        watcher.see(PictureFrame(picture, float(time)))
    assert (watcher.reading.game, len(watcher.reading.boards)) == ("sintra", 2)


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


@pytest.mark.parametrize(("cloth", "players"), [("gingham", 2), ("flowers", 3), ("check", 2)])
def test_a_cloth_that_repeats_as_strips_do_is_not_another_player(cloth, players):
    assert len(SintraLayout().find_boards(frozen_picture(f"{cloth}-cloth"))) == players


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 3000, 3), (40, 30, 3), (720, 1280, 3)])
def test_noise_of_any_size_has_no_board(shape):
    assert not SintraLayout().find_boards(np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8))


def test_real_photos_of_the_classic_game_are_not_claimed(shared):
    photos = sorted((shared / "photos").rglob("*.jpg"))
    assert photos and not [photo.name for photo in photos if SintraLayout().find_boards(cv2.imread(str(photo)))]


def test_a_board_that_is_found_across_two_known_ones_is_not_another_player():
    picture = next(Simulation(Story("sintra", 3, 44017, rounds=1)).frames(stills=True)).picture()
    table = Table.find(picture)
    table.read(picture, table.parts, 0.0, settled=True)
    boards = list(table.find_boards(picture))
    across = SintraBoard(boards[0].homography @ rigid(m.BOARD[0] / 2), Palaces())
    assert table.may_gain_a_board
    table.update(picture, [*boards, across], 1.0)
    assert len(table.seats) == 3
