"""A piece too many, laid on the bare paper at the open end of a full row."""

import numpy as np

from vision.arrays import Array
from vision.games.nine_row import measures as m
from vision.games.nine_row.cells import Cells, on_grid, top_colours
from vision.games.nine_row.colours import GROUND, Colours
from vision.games.nine_row.flat_view import PATCH, BoardView
from vision.nets.network import softmax

ENDS = np.array([m.cell_middle("lines", row, row + 1) for row in range(m.ROWS - 1)])  # the last row ends at a marker
_WHITE = m.COLOURS.index("white")
DARKER_THAN_SHADOW = 2.3  # times the other rows' ink
NUMERAL_LEFT = (0.2, 0.44, 0.46)  # of the other rows' ink: where a number is gone, all but gone, and still showing


def read_overflow(view: BoardView, cells: Cells, lean: Array, colours: Colours, showed: Array | None = None) -> Array:
    """Class probabilities for the place at the end of each row but the last.

    `showed` is kept up to date: it marks the rows whose number has been seen since they were filled.
    """
    showed = np.zeros(len(ENDS), bool) if showed is None else showed
    p = np.zeros((len(ENDS), len(m.CLASSES)))
    kinds = on_grid(cells.kinds)[: len(ENDS), : m.ROWS]
    full = kinds[..., GROUND].max(axis=1) < 0.5
    showed &= full
    if full.any():
        scores = colours.likelihoods(top_colours(view, ENDS, np.tile(lean, (len(ENDS), 1))))
        # The paper is white too. A white piece shows only by hiding the row's number, which a leaning one may also do.
        scores[:, _WHITE] = np.logaddexp(scores[:, _WHITE], scores[:, GROUND])
        numerals = view.raw((ENDS + m.NUMERAL)[:, None] + 0.3 * PATCH).mean(axis=2)
        ink = 1 - numerals.mean(axis=1) / (view.white_at(ENDS).mean(axis=1) + 1)
        ink /= max(np.median(ink), 1e-3)
        hidden = np.interp(ink, NUMERAL_LEFT, (1.0, 0.85, 0.0))
        showed |= full & (np.abs(ink - 1) < 0.35)
        scores[:, [_WHITE, GROUND]] -= 3 * (ink[:, None] > DARKER_THAN_SHADOW)
        p[:, :-1] = 0.99 * softmax(scores)[:, :GROUND] * full[:, None]
        p[:, _WHITE] *= hidden * (kinds[:, -1, _WHITE] > 0.5) * (showed | (lean.min() > -4))
    p[:, -1] = 1 - p.sum(axis=1)
    return p
