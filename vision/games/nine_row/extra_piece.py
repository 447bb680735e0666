"""A piece too many, laid on the bare paper at the open end of a full row."""

import numpy as np

from vision.arrays import Array
from vision.games.nine_row import measures as m
from vision.games.nine_row.cells import Cells, on_grid, top_colours
from vision.games.nine_row.colours import GROUND, Colours
from vision.games.nine_row.flat_view import PATCH, BoardView, correlate
from vision.nets.network import softmax

ENDS = np.array([m.cell_middle("lines", row, row + 1) for row in range(m.ROWS - 1)])  # the last row ends at a marker
_WHITE = m.COLOURS.index("white")
DARKER_THAN_SHADOW = 2.3  # times the other rows' ink
NUMERAL_LEFT = (0.2, 0.44, 0.46)  # of the other rows' ink: where a number is gone, all but gone, and still showing
USUAL_INK = 0.35  # by which a number's may differ from the other rows'
# A piece's own shadow may stand in for the ink, or a corner of the number still show, so its shape is watched too.
LOOK_LEFT = (0.2, 0.65, 0.72)  # as NUMERAL_LEFT, of its own pattern
ALIKE, UNLIKE = 0.85, 0.7  # correlations with that pattern
LEARNING = 0.1  # the share of it that one read replaces, so that a passing hand leaves little
AROUND = 0.45  # of a cell: the part that a number takes up
_NUMERALS = (ENDS + m.NUMERAL)[:, None]


class Numerals:
    """The number at the open end of each row. The paper is white, so a white piece shows only by hiding that.

    Arrays have one entry for each of ENDS.
    """

    def __init__(self) -> None:
        self._looks = np.zeros((len(ENDS), len(PATCH)))  # as each is seen while its row has room in it
        self._inked = np.zeros(len(ENDS), bool)  # those that have had their usual ink since their rows were filled
        self._known = np.zeros(len(ENDS), bool)  # and their own look

    def hidden(self, view: BoardView, ink: Array, full: Array, lean: Array) -> Array:
        """The chance that something lies on each, other than the row's own last piece, which may lean over it."""
        usual = np.abs(ink - 1) < USUAL_INK
        greys = view.raw(_NUMERALS + AROUND * PATCH).mean(axis=2)
        looks = greys / (greys.max(axis=1, keepdims=True) + 1)
        _, likeness, left = correlate(looks, self._looks, np.ones(len(PATCH)))
        left *= np.maximum(self._looks.max(axis=1), 1e-3)
        left /= max(np.median(left), 1e-3)  # blur weakens them all
        bare = ~full & usual
        self._looks[bare] += LEARNING * (looks - self._looks)[bare]
        self._inked = full & (self._inked | usual)
        self._known = full & (self._known | (likeness > ALIKE))
        inkless = np.interp(ink, NUMERAL_LEFT, (1.0, 0.85, 0.0)) * (self._inked | (lean.min() > -4))
        unlike = np.interp(left, LOOK_LEFT, (0.95, 0.85, 0.0)) * self._known
        hidden: Array = np.maximum(inkless, unlike) * (likeness < UNLIKE)  # sun can pass for a lack of ink
        return hidden


def read_overflow(view: BoardView, cells: Cells, lean: Array, colours: Colours, numerals: Numerals) -> Array:
    """Class probabilities for the place at the end of each row but the last."""
    p = np.zeros((len(ENDS), len(m.CLASSES)))
    kinds = on_grid(cells.kinds)[: len(ENDS), : m.ROWS]
    full = kinds[..., GROUND].max(axis=1) < 0.5
    ink = 1 - view.raw(_NUMERALS + 0.3 * PATCH).mean(axis=(1, 2)) / (view.white_at(ENDS).mean(axis=1) + 1)
    ink /= max(np.median(ink), 1e-3)
    hidden = numerals.hidden(view, ink, full, lean)
    if full.any():
        scores = colours.likelihoods(top_colours(view, ENDS, np.tile(lean, (len(ENDS), 1))))
        scores[:, _WHITE] = np.logaddexp(scores[:, _WHITE], scores[:, GROUND])
        scores[:, [_WHITE, GROUND]] -= 3 * (ink[:, None] > DARKER_THAN_SHADOW)
        p[:, :-1] = 0.99 * softmax(scores)[:, :GROUND] * full[:, None]
        p[:, _WHITE] *= hidden * (kinds[:, -1, _WHITE] > 0.5)
    p[:, -1] = 1 - p.sum(axis=1)
    return p
