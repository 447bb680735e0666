import numpy as np
import pytest

from tests.vision.nine_row.positions import misread, random_cells
from vision.render.nine_row.box import KINDS, NineRowBox
from vision.render.scene import BoardScene, FactoryScene, Scene
from vision.render.table import SimulatedTable
from vision.table import read_picture


def test_seeds_give_every_kind_of_piece_and_joins_of_their_own():
    boxes = [NineRowBox(np.random.default_rng(seed), 2) for seed in range(30)]
    assert {box.kind for box in boxes} == set(KINDS)
    assert len({box.cell(seat, ("lines", 8, 0)) for box in boxes for seat in range(2)}) == 60


def test_a_piece_keeps_its_place_when_others_arrive():
    box, first = NineRowBox(np.random.default_rng(0), 2), {("lines", 3, 3): "red"}
    _, (before,) = box.board(0, BoardScene(first))
    _, (_, after) = box.board(0, BoardScene({("floor", 0, 0): "blue"} | first))
    assert before == after


@pytest.mark.parametrize("seed", [0, 3, 4])
def test_a_simulated_table_is_read_as_it_was_laid(seed):
    table, rng = SimulatedTable("nine-row", 2, 5, seed), np.random.default_rng(seed)
    boards = [random_cells(rng) for _ in range(2)]
    reading = read_picture(table.draw(Scene(tuple(map(BoardScene, boards)), (FactoryScene(),) * 5)), "nine-row")
    for seat, cells in enumerate(boards):
        at = table.plane.pixels([table.board(seat)])[0]
        assert misread(min(reading.boards, key=lambda part: np.linalg.norm(part.at - at)).zones, cells) == []
