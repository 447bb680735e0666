"""Cloths, lamps and boxes that mislead one step of the reading, which another then has to put right."""

from dataclasses import replace

import numpy as np
import pytest

from vision.reading import EMPTY, MARKER
from vision.render.scene import BoardScene, FactoryScene, Light, Scene
from vision.render.table import SimulatedTable
from vision.table import Table, read_picture

NOTHING = BoardScene()


def laid(game, seed):
    players = 2 + seed % 3
    return SimulatedTable(game, players, 5 if game == "nine-row" else 2 * players + 1, seed, clutter=True)


def heap(table, colours, seed=0, on="factory"):
    pieces, rng = (), np.random.default_rng(seed)
    for colour in colours:
        pieces += (table.drop(pieces, colour, rng, on),)
    return pieces


def bare(table, empty=NOTHING):
    return Scene((empty,) * len(table.board_spots), (FactoryScene(),) * len(table.factory_spots))


def dealt(table, colours, empty=NOTHING):
    factories = tuple(FactoryScene(heap(table, colours, seed)) for seed in range(len(table.factory_spots)))
    return replace(bare(table, empty), factories=factories)


def read(watched, table, scene):
    watched.read(table.draw(scene), watched.parts, 0.0, settled=True)
    return watched.reading(0.0, still=True, settled=True)


def test_the_flowers_of_a_cloth_are_not_counted_and_a_tile_of_their_colour_is():
    table = laid("classic-grey", 10086)
    scene = replace(dealt(table, ["red", "blue", "black", "white"]), centre=heap(table, [MARKER], on="centre"))
    assert len(read_picture(table.draw(scene)).centre.heap.pieces()) > 3
    watched = Table.find(table.draw(scene))
    watched.draft.watched = True
    assert read(watched, table, scene).centre.heap.pieces() == [MARKER]
    played = replace(
        scene,
        factories=(FactoryScene(), *scene.factories[1:]),
        centre=heap(table, [MARKER, "yellow", "red"], on="centre"),
        light=Light(0.7, 0.3),
    )
    assert sorted(read(watched, table, played).centre.heap.pieces()) == [MARKER, "red", "yellow"]


@pytest.mark.parametrize("warmth", [-0.7, 0.8])
def test_overexposed_paper_is_no_sleeve(warmth):
    table = laid("nine-row", 10073)
    reading = read_picture(table.draw(replace(bare(table), light=Light(1.25, warmth))))
    assert [part.clear for part in reading.boards] == [True] * 4


def test_a_white_piece_beyond_a_full_row_is_plainly_seen_at_any_seat():
    table, full = laid("nine-row", 10073), {("lines", 1, 0): "white", ("lines", 1, 1): "white"}
    watched = Table.find(table.draw(bare(table)))
    before = read(watched, table, bare(table, BoardScene(full)))
    after = read(watched, table, bare(table, BoardScene({**full, ("lines", 1, -1): "white"})))
    assert [part.zones["lines"].best(1, 2) for part in before.boards] == [EMPTY] * 4
    white = after.boards[0].zones["lines"].classes.index("white")
    assert min(part.zones["lines"].p[1, 2, white] for part in after.boards) > 0.95
