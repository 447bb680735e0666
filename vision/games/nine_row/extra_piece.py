"""A piece too many, laid on the bare paper at the open end of a full row."""

import numpy as np

from vision.arrays import Array
from vision.games.nine_row import measures as m
from vision.games.nine_row.cells import Cells, classes, names, on_grid, top_colours
from vision.games.nine_row.colours import PIECES, Colours
from vision.games.nine_row.flat_view import BoardView
from vision.games.nine_row.shapes import BARE, COVERED, Shapes

ENDS = np.array([m.cell_middle("lines", row, row + 1) for row in range(m.ROWS - 1)])  # the last row ends at a marker


def read_overflow(view: BoardView, cells: Cells, leans: Array, colours: Colours, ends: Shapes) -> Array:
    """Class probabilities for the place at the end of each row but the last. `leans` are for a millimetre of height."""
    full = on_grid(cells.p[:, -1])[: len(ENDS), : m.ROWS].max(axis=1) < 0.5
    shapes = ends.read(view, leans, full)
    if not full.any():
        return classes(np.zeros((len(ENDS), len(PIECES))), shapes)
    shapes[:, BARE] += shapes[:, COVERED]  # nothing is due there, so a finger is no cause for doubt
    shapes[:, COVERED] = 0
    return classes(names(top_colours(view, ENDS, m.TALLEST_PIECE * leans), colours), shapes)
