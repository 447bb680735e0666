"""Random classic positions on a simulated table."""

import numpy as np

from vision.games.classic import measures as m
from vision.render.scene import BoardScene, FactoryScene, Scene


def heap(table, rng, count, on, colours=m.COLOURS):
    pieces = []
    for colour in rng.choice(colours, count):
        pieces.append(table.drop(pieces, str(colour), rng, on))
    return tuple(pieces)


def dealt(table, centre=8):
    rng = np.random.default_rng(table.seed)

    def tile(zone, row, column):
        printed = zone == "wall" and table.game == "classic"
        return m.printed_colour(row, column) if printed else str(rng.choice(m.COLOURS))

    boards = [BoardScene({cell: tile(*cell) for cell in m.CELLS if rng.random() < 0.4}) for _ in table.board_spots]
    factories = [FactoryScene(heap(table, rng, 4, "factory")) for _ in table.factory_spots]
    return Scene(tuple(boards), tuple(factories), heap(table, rng, centre, "centre"))
