"""Hands and gaps. In one patch a sleeve and the bare table look alike; on a whole board they do not."""

import cv2
import numpy as np

from vision.arrays import Array
from vision.games.sintra.cells import GRID, PATCHES

SPACE_ROWS = slice(1, 6)  # of GRID
HINT = 0.05  # next to a hand, this probability of cover is enough
_AROUND = np.ones((3, 3), np.uint8)


def _near(mask: Array) -> Array:
    return cv2.dilate(mask.astype(np.uint8), _AROUND).astype(bool)


def hands_and_gaps(covered: Array, nothing: Array, like_table: Array, was_gone: Array) -> tuple[Array, Array]:
    """Which patches are hidden, and which strips have gone.

    For each patch: the probability that it is covered, that it shows no print, and whether it has the table's colour.
    """
    cover = covered[GRID]
    blank = (1 - (1 - cover) * (1 - nothing[GRID]))[:, SPACE_ROWS].mean(axis=1) > 0.7
    # A hand is wider than a strip, and is not the colour of the table.
    fresh = blank & ~was_gone & (cover[:, SPACE_ROWS].mean(axis=1) > 0.5)
    fresh &= like_table[GRID][:, SPACE_ROWS].mean(axis=1) < 0.5
    gap = blank & ~(fresh & (np.convolve(fresh, [1, 0, 1], "same") > 0))
    on_print = cover.copy()
    on_print[:, 0], on_print[gap, SPACE_ROWS] = 0, 0
    company = cv2.filter2D(on_print, -1, _AROUND, borderType=cv2.BORDER_CONSTANT) - on_print
    hand = (on_print > 0.97) | ((on_print > 0.5) & (company > 0.6))
    for _ in range(3):
        hand |= _near(hand) & (cover > 0.5)
    hand |= _near(hand) & (cover > HINT)
    hidden = np.empty(PATCHES, bool)
    hidden[GRID] = hand
    return hidden, gap & (was_gone | ~hand[:, SPACE_ROWS].any(axis=1))
