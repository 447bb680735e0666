"""What stands in each cell of the rows and the window.

A cell is empty when its flower shows. The height of the pieces is not known, so a piece's colour is taken from the part
of its cell that a piece of any height would fill, and that the tallest neighbour would not hide.
"""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Array
from vision.games.nine_row import measures as m
from vision.games.nine_row.colours import GROUND, SKIN, TOP, TOP_RADIUS, Colours, middle_colour
from vision.games.nine_row.flat_view import MIDDLES, PATCH, BoardView, correlate
from vision.nets.network import softmax

SQUARES = np.vstack([m.LINES.squares, m.WINDOW.squares + np.array([0, m.ROWS])])  # both grids as one of 9 x 18
FURTHEST_LEAN = 10.0  # millimetres; to look further would miss a flat piece


@dataclass(frozen=True, eq=False)
class Cells:
    """One row for each of `view.MIDDLES`."""

    colours: Array  # balanced BGR
    kinds: Array  # probabilities: the pieces, then GROUND for an empty cell, SKIN and OTHER

    @property
    def p(self) -> Array:
        """Probabilities of the game's classes. What is neither piece nor empty could be any of them."""
        known = self.kinds[:, :SKIN]
        doubt = 1 - known.sum(axis=1, keepdims=True)
        leaning = softmax(0.5 * np.log(known + 1e-12))
        p: Array = (known + doubt * (0.6 * leaning + 0.4 / len(m.CLASSES))) * 0.999 + 0.001 / len(m.CLASSES)
        return p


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


def read_cells(view: BoardView, leans: Array, colours: Colours) -> Cells:
    """`leans` is how far the top of the tallest piece would appear from each cell's middle, in millimetres."""
    hidden = _behind_neighbours(view, leans)
    evidence = _flower_evidence(view, hidden)

    def judge(furthest: float) -> Cells:
        seen = top_colours(view, MIDDLES, leans, furthest)
        scores = colours.likelihoods(seen)
        scores[:, GROUND] += evidence
        return Cells(seen, softmax(scores))

    cells = judge(FURTHEST_LEAN)
    crowded = hidden.mean(axis=1) * (np.abs(leans).max(axis=1) > FURTHEST_LEAN + 2) > 0.5
    if not crowded.any():
        return cells
    # From so low an angle, what was seen may be the neighbour. Look past it too, and be sure only of what agrees.
    either = 0.43 * (cells.kinds + judge(np.inf).kinds)
    either[:, GROUND] += 0.14
    return Cells(cells.colours, np.where(crowded[:, None], either, cells.kinds))


def _behind_neighbours(view: BoardView, leans: Array) -> Array:
    """Which samples of each cell the pieces between it and the camera may hide."""
    taken = on_grid(~view.bare, border=1)
    rows, columns = SQUARES.T + 1
    across, down = np.where(leans < 0, -1, 1).T
    reach = np.abs(leans) - m.PITCH / 2 + 1
    beside, below = PATCH[:, 0] * across[:, None] < reach[:, :1], PATCH[:, 1] * down[:, None] < reach[:, 1:]
    hidden: Array = beside & taken[rows, columns - across, None] | below & taken[rows - down, columns, None]
    hidden |= beside & below & taken[rows - down, columns - across, None]
    return hidden


def _flower_evidence(view: BoardView, hidden: Array) -> Array:
    """Log odds that each cell's flower shows, whole or in the part that is not hidden."""
    expected, ground = view.flower_strength_at(MIDDLES) + 1e-3, view.ground_at(MIDDLES).mean(axis=1) + 1
    shows = []
    for weights in (np.ones(len(PATCH), np.float32), np.where(hidden, 0.01, 1).astype(np.float32)):
        level, likeness, strength = correlate(view.greys, view.flower, weights)
        # Part of a piece's symbol can pass for a petal, but not on a ground so much lighter or darker.
        astray = np.maximum(np.abs(np.log((level + 1) / ground)) - 0.2, 0)
        shows.append(np.minimum(likeness, 1.4 * strength / expected) - astray * np.minimum(1, 5 * (1 - likeness)))
    evidence: Array = 22 * (np.max([*shows, view.likeness], axis=0) - 0.48)
    return evidence
