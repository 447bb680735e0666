from dataclasses import replace

import numpy as np
import pytest

from tests.vision.render.dealing import dealt, heap
from vision.render.boxes import BOXES
from vision.render.heaps import gaps
from vision.render.scene import BoardScene, Hand, Light, Push
from vision.render.table import SimulatedTable

SMALL = (960, 540)


def small_table(seed=1):
    return SimulatedTable("classic", 2, 5, seed, SMALL, clutter=True)


@pytest.mark.parametrize("game", BOXES)
@pytest.mark.parametrize("players", [2, 3, 4])
def test_everything_lies_apart_and_in_view_with_seats_clockwise(game, players):
    for seed in range(4):
        factories = 5 if game == "nine-row" else 2 * players + 1
        table = SimulatedTable(game, players, factories, seed, hard=seed % 2 == 1, clutter=seed > 1)
        for board in table.board_spots:
            seen = table.plane.pixels(board.corners(15))
            assert (seen > 0).all() and (seen < table.size).all()
            assert all(board.distance(other.corners()).min() > 0 for other in table.spots if other is not board)
        turns = np.array([np.arctan2(y, x) for x, y in map(table.board, range(players))])
        assert ((np.roll(turns, -1) - turns) % (2 * np.pi)).sum() == pytest.approx(2 * np.pi)


@pytest.mark.parametrize(("on", "count"), [("factory", 4), ("centre", 28), ("lid", 12)])
def test_dropped_tiles_do_not_overlap(on, count):
    table = SimulatedTable("classic", 4, 9, 0)
    for seed in range(20):
        places = np.array([(p.x, p.y, p.angle) for p in heap(table, np.random.default_rng(seed), count, on)])
        assert all(gaps(places[i : i + 1], places[:i], 19.6)[0] >= 0 for i in range(1, count))


def test_a_repainted_table_looks_like_one_painted_afresh():
    table, fresh = small_table(), small_table()
    scene = dealt(table)
    moved = replace(scene, centre=scene.centre[3:], boards=(BoardScene(push=Push(9, 4, 3)), scene.boards[1]))
    story = [
        replace(scene, light=Light(0.6, 1, (0, 0)), nudge=Push(5, 5, 1)),
        replace(scene, hands=(Hand(0, (0, 0), ("red",)),)),
        replace(scene, lens_covered=True),
        moved,
    ]
    for each in story:
        repainted = table.draw(each)
        afresh = fresh.draw(moved)
    assert np.array_equal(repainted, afresh)


def test_a_picture_stays_as_it_was_handed_out():
    table = small_table()
    scene = dealt(table)
    picture = table.draw(scene)
    kept = picture.copy()
    for count in range(5):
        table.draw(replace(scene, centre=scene.centre[:count], hands=(Hand(1, (0, 0)),)))
    assert np.array_equal(picture, kept)


def test_a_tile_appears_where_the_plane_says_its_top_is():
    table = SimulatedTable("classic", 2, 5, 3, SMALL, hard=True)
    scene = replace(dealt(table), boards=(BoardScene({("lines", 4, 2): "blue"}), BoardScene()))
    top = table.board_plane(0, scene).pixels([table.box.cell(0, ("lines", 4, 2))], table.box.look("blue").height)
    x, y = top[0].round().astype(int)
    blue, _, red = table.draw(scene)[y, x].astype(int)
    assert blue > red + 25


def test_a_covered_lens_sees_darkness():
    table = small_table()
    assert table.draw(replace(dealt(table), lens_covered=True)).mean() < 20
