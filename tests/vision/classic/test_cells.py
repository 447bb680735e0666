from dataclasses import replace

import numpy as np
import pytest

from tests.vision.render.dealing import dealt
from vision.games.classic import measures as m
from vision.games.classic.cells import CLASSES, cut_cells, name_cells
from vision.geometry.plane import rigid
from vision.render.scene import Hand, Light
from vision.render.table import SimulatedTable


@pytest.fixture(scope="module")
def table():
    return SimulatedTable("classic", 2, 5, 2)


def names(picture, plane):
    cut = cut_cells(picture, plane)
    return [CLASSES[index] for index in name_cells(cut.patches, cut.leans).argmax(axis=1)]


def truth(scene, seat):
    return [scene.boards[seat].cells.get(cell, "empty") for cell in m.CELLS]


@pytest.mark.parametrize(("game", "hard"), [("classic", False), ("classic", True), ("classic-grey", True)])
def test_tiles_are_told_from_the_print_beneath_them(game, hard):
    table = SimulatedTable(game, 2, 5, 1, hard=hard)
    scene = dealt(table)
    for seat in range(2):
        assert names(table.draw(scene), table.board_plane(seat, scene)) == truth(scene, seat)


def test_a_dim_warm_lamp_changes_nothing(table):
    scene = replace(dealt(table), light=Light(0.5, 1))
    assert names(table.draw(scene), table.board_plane(0, scene)) == truth(scene, 0)


def test_a_cell_under_a_hand_is_covered(table):
    cell = ("wall", 2, 2)
    scene = replace(dealt(table), hands=(Hand(0, table.cell(0, cell)),))
    assert names(table.draw(scene), table.board_plane(0, scene))[m.CELLS.index(cell)] == "covered"


def test_a_board_off_the_picture_is_covered(table):
    scene = dealt(table)
    plane = table.board_plane(0, scene)
    away = replace(plane, homography=rigid(5000, 0) @ plane.homography, up=rigid(5000, 0) @ plane.up)
    assert set(names(table.draw(scene), away)) == {"covered"}


def test_some_cells_read_as_they_do_among_all(table):
    scene = dealt(table)
    patches, leans, _ = cut_cells(table.draw(scene), table.board_plane(1, scene))
    every = name_cells(patches, leans)
    assert np.allclose(every.sum(axis=1), 1)
    for which in ([], [46], [30, 2, 17]):
        assert np.allclose(name_cells(patches, leans, which), every[which], atol=1e-4)
