"""Whether an arm lies over the broken glass. A sleeve may be just the colour of its ground, but it has to get there."""

import cv2
import numpy as np

from vision.arrays import Array, Point
from vision.games.nine_row import measures as m
from vision.games.nine_row.cells import Cells, on_grid
from vision.games.nine_row.colours import chroma
from vision.games.nine_row.flat_view import LEFT_MARGIN, SLOPE, TOP_MARGIN, BoardView
from vision.nets.network import WHITE

INSIDE = 8.0
OUTSIDE = 18.0  # millimetres from a margin's middle to the table, past where any piece could lean
BURNT_OUT = 250.0
# Paper, in balanced levels
BRIGHT, DARKEST = 0.78 * WHITE, 0.5 * WHITE
MOST_CHROMA, MOST_WHEN_BRIGHT = 30, 60  # overexposure tints it, for one channel gives out first
# Differences of balanced colours
SAME, NEARLY_SAME = 30, 70
FOREIGN, TABLES_OWN = 22, 1.5  # so many levels from the table, beyond so many times the table's own variety
_SLOPE = np.arange(m.ROWS - 1), np.arange(m.ROWS - 1, 0, -1)  # the first cell of each row that has bare paper beside it


def over_the_glass(view: BoardView, cells: Cells, leans: Array) -> bool:
    """It comes over the rows, or over the top or the left margin."""
    top = _crossed(view, TOP_MARGIN, (0, -1), on_grid(view.bare)[0], leans)
    left = _crossed(view, LEFT_MARGIN, (-1, 0), np.zeros(m.ROWS, bool), leans)
    slope = on_grid(cells.covered)[_SLOPE] & _not_paper(view, SLOPE)
    return bool(slope.any() or top[: m.ROWS - 2].any() or left[:-2].any())


def _not_paper(view: BoardView, spots: Array) -> Array:
    """Too coloured to be white paper, or darker than any shadow on it. Where glare burns it out, its tint is lost."""
    raw = view.raw(spots)
    colours = view.balance(raw, spots)
    bright = colours.min(axis=1) > BRIGHT
    other: Array = (chroma(colours) > np.where(bright, MOST_WHEN_BRIGHT, MOST_CHROMA)) | (colours.max(axis=1) < DARKEST)
    other &= (raw.max(axis=1) < BURNT_OUT) | (raw.min(axis=1) < 0.8 * BURNT_OUT)
    return other


def _in_groups(grid: Array, least: int) -> Array:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(grid.astype(np.uint8))
    large: Array = grid & (np.take(stats[:, cv2.CC_STAT_AREA], labels.astype(int)) >= least)
    return large


def _crossed(view: BoardView, spots: Array, way: Point, bare: Array, leans: Array) -> Array:
    """Where something comes in over a margin. `way` points off the board, and `bare` marks empty cells beside it."""
    paper, outward = view.colours(spots), np.array(way)
    gone = _not_paper(view, spots)
    if not gone.any() or gone.all() or 2 * (gone & bare).sum() > bare.sum():
        return np.zeros_like(gone)  # nothing is there, or this margin was trimmed off
    inside, outside = (view.balance(view.raw(spots + reach * outward), spots) for reach in (-INSIDE, OUTSIDE))
    from_table = np.abs(outside - np.median(outside[~gone], axis=0)).max(axis=1)
    foreign = from_table > FOREIGN + TABLES_OWN * from_table[~gone].max()
    outwards, inwards = (np.abs(other - paper).max(axis=1) for other in (outside, inside))
    upright = (leans @ outward).max() < 2.0  # no piece leans over this margin
    goes_on = np.maximum(outwards, inwards) < SAME  # as a leaning piece also does, on a table of its own colour
    over = gone & ~bare & (foreign & (outwards < NEARLY_SAME) | goes_on & (upright | (from_table > SAME)))
    crossed: Array = _in_groups(over[None], 2)[0] | over & upright & foreign
    return crossed
