"""What stands in each cell of the rows and the window.

A cell is empty when its flower shows; otherwise `shapes` says what is there. The height of the pieces is not known, so
a piece's colour is taken from the part of its cell that a piece of any height would fill, and that the tallest
neighbour would not hide.
"""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Array
from vision.boards.cover import CellCover
from vision.games.nine_row import measures as m
from vision.games.nine_row.colours import GROUND, TOP, TOP_RADIUS, Colours, middle_colour
from vision.games.nine_row.flat_view import MIDDLES, BoardView
from vision.games.nine_row.shapes import BARE, COVERED, PIECE
from vision.nets.network import softmax
from vision.reading import SURE

SQUARES = np.vstack([m.LINES.squares, m.WINDOW.squares + np.array([0, m.ROWS])])  # both grids as one of 9 x 18
FURTHEST_LEAN = 10.0  # millimetres; to look further would miss a flat piece
FLOOR_OF_DOUBT = 0.001
# Gains, and the log odds against them. The light is metered on bare cells, and a shadow's edge may run between.
OTHER_LIGHTS, LIGHT_DOUBT = (0.65, 1.5), 2.0
MARKER_DOUBT = 3.0  # log odds: it has no place in a cell, and red in a blue shadow comes near its colour
_COVER = CellCover(SQUARES, reach=1.5, edge=1 - SURE)
_MARKER = len(m.COLOURS)


@dataclass(frozen=True, eq=False)
class Cells:
    """One row for each of `view.MIDDLES`."""

    colours: Array  # balanced BGR, where its flower does not show
    p: Array  # of the game's classes
    covered: Array  # or beside a covered cell and not plainly bare, since a fingertip can pass for a piece


def on_grid(values: Array, border: int = 0) -> Array:
    """Cells' values on the 9 x 18 grid, with zeros where there is no cell."""
    grid = np.zeros((m.ROWS + 2 * border, 2 * m.ROWS + 2 * border, *values.shape[1:]), values.dtype)
    grid[SQUARES[:, 0] + border, SQUARES[:, 1] + border] = values
    return grid


def top_colours(view: BoardView, middles: Array, leans: Array, furthest: float = FURTHEST_LEAN) -> Array:
    """The colour of whatever stands at each of these places."""
    shift = np.clip(1.05 * leans, -furthest, furthest)
    radii = np.maximum(TOP_RADIUS - 0.27 * np.abs(shift), 1.5)
    return view.balance(middle_colour(view.raw((middles + 0.42 * shift)[:, None] + TOP * radii[:, None])), middles)


def names(seen: Array, colours: Colours) -> Array:
    """Which piece each is, if it is one. One of no piece's colour, like a coin, could be any of them."""
    lights = np.vstack([gain * seen for gain in (1.0, *OTHER_LIGHTS)])
    scores, *relit = np.split(colours.likelihoods(lights), 1 + len(OTHER_LIGHTS))
    scores[:, :GROUND] = np.maximum(scores, np.max(relit, axis=0) - LIGHT_DOUBT)[:, :GROUND]
    scores[:, GROUND] = -np.inf
    scores[:, _MARKER] -= MARKER_DOUBT
    known = softmax(scores)[:, :GROUND]
    guessed = np.zeros_like(known)
    guessed[:, :_MARKER] = 0.6 * softmax(0.5 * scores[:, :_MARKER]) + 0.4 / len(m.COLOURS)
    named: Array = known + (1 - known.sum(axis=1, keepdims=True)) * guessed
    return named


def classes(named: Array, shapes: Array) -> Array:
    """Probabilities of the game's classes. What is covered could be any of them."""
    p = np.column_stack([named * shapes[:, [PIECE]], shapes[:, BARE]]) + shapes[:, [COVERED]] / len(m.CLASSES)
    doubted: Array = p * (1 - FLOOR_OF_DOUBT) + FLOOR_OF_DOUBT / len(m.CLASSES)
    return doubted


def read_cells(view: BoardView, leans: Array, colours: Colours, shapes: Array) -> Cells:
    """`leans` is how far the top of the tallest piece would appear from each cell's middle, in millimetres."""
    seen, named, taken = np.zeros((len(MIDDLES), 3)), np.zeros((len(MIDDLES), GROUND)), ~view.bare
    if taken.any():
        seen[taken] = top_colours(view, MIDDLES[taken], leans[taken])
        named[taken] = names(seen[taken], colours)
    if (crowded := taken & _behind_a_neighbour(view, leans)).any():
        # From so low an angle, what was seen may be the neighbour. Look past it too, and be sure only of what agrees.
        named[crowded] = (named + names(top_colours(view, MIDDLES, leans, np.inf), colours))[crowded] / 2
    return Cells(seen, classes(named, shapes), ~_COVER.visible(shapes[:, COVERED], doubt=1 - shapes[:, BARE]))


def _behind_a_neighbour(view: BoardView, leans: Array) -> Array:
    """The cells of which a tall piece between them and the camera could hide half."""
    steps = np.sign(leans).astype(int) * (np.abs(leans) > m.PITCH - 4)
    rows, columns = SQUARES.T + 1
    behind: Array = steps.any(axis=1) & on_grid(~view.bare, border=1)[rows - steps[:, 1], columns - steps[:, 0]]
    return behind
