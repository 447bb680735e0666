"""Hands, sleeves and other things over a board.

A sleeve may be just the colour of a piece. But an arm has to cross the board's margin, skin is no piece's colour, and
where four pieces meet there is always a seam.
"""

from collections.abc import Collection
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array
from vision.nine_row import measures as m
from vision.nine_row.cells import SQUARES, Cells, on_grid
from vision.nine_row.colours import SKIN, WHITE, chroma
from vision.nine_row.view import MARGINS, MIDDLES, OUTWARD, BoardView

OUTSIDE = 18.0  # millimetres from a margin's middle to the table, past where any piece could lean
SMOOTH = 9.0  # levels; four pieces differ from an even slope by more than this where they meet
EDGE = 2 * m.ROWS  # spots along the top margin, and along the bottom one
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
class Cover:
    cells: Array  # for each of `view.MIDDLES`
    glass: bool  # something reaches over the broken glass


def find_cover(
    view: BoardView, cells: Cells, leans: Array, covered_tags: Collection[int] = (), trust_colours: bool = True
) -> Cover:
    """Pieces that touch a covered cell count as covered too, for there is no telling where a sleeve ends."""
    taken = on_grid(~view.bare)
    paper = view.balance(view.raw(MARGINS), MARGINS)
    hidden = (chroma(paper) > 30) | (paper.max(axis=1) < 0.6 * WHITE)
    crossed = _crossed(view, paper, hidden, on_grid(view.bare), leans)
    seeds = _seamless(view, cells, taken)
    seeds[[0, -1]] |= crossed
    for number in covered_tags:
        seeds |= _BESIDE_TAGS[number]
    if np.abs(leans).max() < m.PITCH / 2:  # or pieces may lean over the slope
        seeds[_SLOPE] |= _in_groups(hidden[None, 2 * EDGE :], 2)[0]
    if trust_colours:
        seeds |= _in_groups(on_grid(cells.kinds[:, SKIN:].sum(axis=1) > 0.6), 3)
    labels = cv2.connectedComponents(taken.astype(np.uint8))[1]
    covered = taken & np.isin(labels, labels[seeds & taken])
    beside_glass = covered[_SLOPE] & hidden[2 * EDGE :]
    return Cover(covered[SQUARES[:, 0], SQUARES[:, 1]], bool(beside_glass.any() or crossed[0, : m.ROWS - 2].any()))


def _in_groups(grid: Array, least: int) -> Array:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(grid.astype(np.uint8))
    large: Array = grid & (stats[labels, cv2.CC_STAT_AREA] >= least)
    return large


def _crossed(view: BoardView, paper: Array, hidden: Array, bare: Array, leans: Array) -> Array:
    """2 x 18: where something comes in over the top margin and the bottom one."""
    crossed = np.zeros((2, EDGE), bool)
    for side, row in enumerate((0, m.ROWS - 1)):
        span = slice(side * EDGE, (side + 1) * EDGE)
        gone, spots = hidden[span], MARGINS[span]
        if not gone.any() or gone.all() or 2 * (gone & bare[row]).sum() > bare[row].sum():
            continue  # nothing is there, or this margin was trimmed off
        outside = view.balance(view.raw(spots + OUTSIDE * OUTWARD[span]), spots)
        from_table = np.abs(outside - np.median(outside[~gone], axis=0)).max(axis=1)
        foreign = from_table > 22 + 1.5 * from_table[~gone].max()
        alike = np.abs(outside - paper[span]).max(axis=1)
        upright = float((leans @ OUTWARD[span][0]).max()) < 2.0
        over = gone & ~bare[row] & (foreign & (alike < 70) | upright & (alike < 25))
        crossed[side] = _in_groups(over[None], 2)[0] | over & upright & foreign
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
