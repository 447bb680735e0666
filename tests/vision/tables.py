"""Classic tables for the reader's tests, and what a reading says in plain terms."""

import numpy as np

from vision.games.classic.measures import COLOURS, printed_colour
from vision.reading import EMPTY
from vision.render.scene import BoardScene, FactoryScene, Scene
from vision.render.table import SimulatedTable


def dealt(seed, players=2, game="classic", **options):
    """A table and a scene in the middle of a game."""
    table = SimulatedTable(game, players, 2 * players + 1, seed, **options)
    rng = np.random.default_rng(seed)

    def heap(count, on):
        pieces = ()
        for _ in range(count):
            pieces += (table.drop(pieces, COLOURS[rng.integers(5)], rng, on=on),)
        return pieces

    def board():
        cells = {("wall", r, c): printed_colour(r, c) for r in range(5) for c in range(5) if rng.random() < 0.3}
        cells |= {("lines", 2, 2): "red", ("lines", 2, 1): "red", ("floor", 0, 0): "black"}
        return BoardScene(cells, score=int(rng.integers(60)))

    factories = tuple(FactoryScene(heap(4, "factory")) for _ in range(2 * players + 1))
    return table, Scene(tuple(board() for _ in range(players)), factories, heap(3, "centre"))


def cells_of(board):
    return {
        (name, row, column): zone.best(row, column)
        for name, zone in board.zones.items()
        for row, column in np.ndindex(zone.visible.shape)
        if zone.best(row, column) != EMPTY
    }


def nearest(parts, table, scene, point):
    """The index of the part that was read at this point of the table."""
    pixel = table.nudged_plane(scene).pixels([point])[0]
    return int(np.argmin([np.linalg.norm(pixel - part.at) for part in parts]))


def assert_reads(reading, table, scene):
    assert (len(reading.boards), len(reading.factories)) == (len(scene.boards), len(scene.factories))
    for seat, board in enumerate(scene.boards):
        assert cells_of(reading.boards[nearest(reading.boards, table, scene, table.board(seat))]) == board.cells
    for index, factory in enumerate(scene.factories):
        seen = reading.factories[nearest(reading.factories, table, scene, table.factory(index))]
        assert sorted(seen.heap.pieces()) == sorted(piece.colour for piece in factory.pieces)
    assert sorted(reading.centre.heap.pieces()) == sorted(piece.colour for piece in scene.centre)
    assert all(part.clear for part in (*reading.boards, *reading.factories, reading.centre))
    assert all(zone.visible.all() for board in reading.boards for zone in board.zones.values())
