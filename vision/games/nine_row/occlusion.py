"""Hands, sleeves and other things over a board.

A sleeve may be just the colour of a piece. But an arm has to cross the board's margin, skin is no piece's colour, and
where four pieces meet there is always a seam.
"""

from collections.abc import Collection
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Point
from vision.games.nine_row import measures as m
from vision.games.nine_row.cells import SQUARES, Cells, on_grid
from vision.games.nine_row.colours import SKIN, chroma
from vision.games.nine_row.flat_view import BOTTOM_MARGIN, LEFT_MARGIN, MIDDLES, SLOPE, TOP_MARGIN, BoardView
from vision.nets.network import WHITE

INSIDE = 8.0
OUTSIDE = 18.0  # millimetres from a margin's middle to the table, past where any piece could lean
BURNT_OUT = 250.0
PLAIN = 0.9  # the probability of a piece that is not in doubt
LONE, LONE_ODDS = 0.9, 0.12  # with less skin than this in a square of nine cells, its odds are multiplied by that
_BLACK = m.COLOURS.index("black")  # the last colour. Hair passes for it
SMOOTH = 9.0  # levels; four pieces differ from an even slope by more than this where they meet
_SLOPE = np.arange(m.ROWS - 1), np.arange(m.ROWS - 1, 0, -1)  # the first cell of each row that has bare paper beside it
_BESIDE_TAGS = {
    number: on_grid(np.linalg.norm(MIDDLES - sheet.tag_corners(number).mean(axis=0), axis=1) < 2 * m.PITCH)
    for sheet in m.SHEETS
    for number in sheet.tags
}
_STEPS = np.arange(-9.0, 9.1, 1.5)
_CROSSING = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)
_RAMPS = np.column_stack([np.ones(len(_CROSSING)), _CROSSING])
_ROUGH = (np.eye(len(_CROSSING)) - _RAMPS @ np.linalg.pinv(_RAMPS)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Occlusion:
    cells: Array  # for each of `view.MIDDLES`
    glass: bool  # something reaches over the broken glass


def find_cover(
    view: BoardView, cells: Cells, leans: Array, covered_tags: Collection[int] = (), trust_colours: bool = True
) -> Occlusion:
    taken = on_grid(~view.bare)
    bare, on_slope = on_grid(view.bare), _not_paper(view, SLOPE)
    top = _crossed(view, TOP_MARGIN, (0, -1), bare[0], leans)
    left = _crossed(view, LEFT_MARGIN, (-1, 0), np.zeros(m.ROWS, bool), leans)
    seeds = _seamless(view, cells, taken)
    seeds[0] |= top
    seeds[-1] |= _crossed(view, BOTTOM_MARGIN, (0, 1), bare[-1], leans)
    for number in covered_tags:
        seeds |= _BESIDE_TAGS[number]
    if leans.min() > -m.PITCH / 2:  # or the rows' pieces may lean over the slope
        seeds[_SLOPE] |= _in_groups(on_slope[None], 2 if leans.max() < m.PITCH / 3 else 3)[0]
    if trust_colours:
        seeds |= _in_groups(on_grid(cells.kinds[:, SKIN:].sum(axis=1) > 0.6), 3)
    covered = _spreading(seeds & taken, taken, on_grid(cells.kinds[:, :_BLACK].max(axis=1) > PLAIN))
    covered |= cv2.blur(covered.astype(np.float32), (3, 3)) > 0.6  # a cloth's pattern may pass for a flower
    over_glass = (covered[_SLOPE] & on_slope).any() or top[: m.ROWS - 2].any() or left[:-2].any()
    return Occlusion(covered[SQUARES[:, 0], SQUARES[:, 1]], bool(over_glass))


def without_lone_skin(cells: Cells, covered: Array) -> Cells:
    """A faded red or yellow is near the colour of skin, but a fingertip has a finger behind it."""
    skin = on_grid(np.maximum(cells.kinds[:, SKIN:].sum(axis=1), covered)).astype(np.float32)
    around = cv2.boxFilter(skin, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    kinds = cells.kinds.copy()
    kinds[around[SQUARES[:, 0], SQUARES[:, 1]] < LONE, SKIN:] *= LONE_ODDS
    return Cells(cells.colours, kinds / kinds.sum(axis=1, keepdims=True))


def _spreading(seeds: Array, taken: Array, plain: Array) -> Array:
    """There is no telling where a sleeve ends, so it takes in the pieces that it touches.

    But a single file of `plain` pieces is too thin to be one, and loses only its nearest.
    """
    square = np.ones((2, 2), np.uint8)
    thick = cv2.dilate(cv2.erode(taken.astype(np.uint8), square, borderValue=(0,)), square, anchor=(0, 0))
    thin = plain & (thick == 0)
    labels = cv2.connectedComponents((seeds | taken & ~thin).astype(np.uint8))[1]
    reached = np.isin(labels, labels[seeds]).astype(np.uint8)
    covered: Array = taken & (cv2.dilate(reached, np.ones((3, 3), np.uint8)) > 0)
    return covered


def _not_paper(view: BoardView, spots: Array) -> Array:
    """Too coloured to be white paper, or darker than any shadow on it. Where glare burns it out, its tint is lost."""
    raw = view.raw(spots)
    colours = view.balance(raw, spots)
    bright = colours.min(axis=1) > 0.78 * WHITE  # overexposure tints it, for one channel gives out first
    other: Array = (chroma(colours) > np.where(bright, 60, 30)) | (colours.max(axis=1) < 0.5 * WHITE)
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
    foreign = from_table > 22 + 1.5 * from_table[~gone].max()
    outwards, inwards = (np.abs(other - paper).max(axis=1) for other in (outside, inside))
    upright = (leans @ outward).max() < 2.0  # no piece leans over this margin
    goes_on = np.maximum(outwards, inwards) < 30  # as a leaning piece also does, on a table of its own colour
    over = gone & ~bare & (foreign & (outwards < 70) | goes_on & (upright | (from_table > 30)))
    crossed: Array = _in_groups(over[None], 2)[0] | over & upright & foreign
    return crossed


def _seamless(view: BoardView, cells: Cells, taken: Array) -> Array:
    """The top left cell of each block of four that is one smooth thing. Black pieces show no seams, so black is not."""
    light = taken & on_grid(cells.colours.max(axis=1) > 85)
    blocks = np.zeros_like(taken)
    blocks[:-1, :-1] = light[:-1, :-1] & light[1:, :-1] & light[:-1, 1:] & light[1:, 1:]
    blocks[:, m.ROWS - 1] = False  # the join between the sheets
    if blocks.any():
        crossings = on_grid(MIDDLES)[blocks] + m.PITCH / 2
        seen = view.raw(crossings[:, None] + _CROSSING) * (WHITE / (view.white_at(crossings) + 1))[:, None]
        rough = np.abs(_ROUGH @ seen).max(axis=2)
        blocks[blocks.copy()] = np.sort(rough, axis=1)[:, -8] < SMOOTH
    return blocks
