"""The wall prints each picture five times. A doubtful cell that looks just like a bare one of the five is bare too.

The network judges a cell alone, by its edges and shadows, and the wall's painted shadows can mislead it. A tile is
never quite in its picture's place, size and shade.
"""

import cv2
import numpy as np

from vision.arrays import Array
from vision.games.classic import cells
from vision.games.classic import measures as m
from vision.reading import EMPTY

# The RMS difference of two cells, each over its own mean. In real photos, most prints are within 0.06 of a twin; a tile
# is typically 0.3 from one, and at the least 0.07.
UNLIKE, LIKE = 0.085, 0.045
STRONGEST = 4.5  # log odds that LIKE lends
BARE = 0.7  # how sure of it the network must be, for a cell to serve as a twin
BEYOND_DOUBT = 0.985  # a tile that the network is this sure of stays

_EMPTY = cells.CLASSES.index(EMPTY)
_PRINTED = np.array([(column - row) % 5 if zone == "wall" else -1 for zone, row, column in m.CELLS])
_SPOTS = np.mgrid[-7.5:8, -7.5:8].reshape(2, -1).T  # millimetres from a cell's middle


def compared(view: cells.CellView, p: Array, fresh: Array) -> Array:
    """Every cell's probabilities of `cells.CLASSES`, with those of the `fresh` ones weighed against their twins."""
    fitting = p[np.arange(len(p)), _PRINTED]
    doubtful = np.flatnonzero(fresh & (_PRINTED >= 0) & (fitting > 1 - BEYOND_DOUBT) & (fitting < BEYOND_DOUBT))
    if not len(doubtful):
        return p
    bases = cells.MIDDLES - m.TILE_HEIGHT * view.leans - cells.CORNER  # the print lies below the view's height
    grid = ((bases[:, None] + _SPOTS) * cells.SCALE).astype(np.float32)
    looks = cv2.remap(cv2.GaussianBlur(view.picture, (0, 0), 0.8), grid, None, cv2.INTER_LINEAR).astype(float)
    looks /= looks.mean(axis=(1, 2), keepdims=True) + 1
    bare, p = p[:, _EMPTY] > BARE, p.copy()
    for index in doubtful:
        twins = np.setdiff1d(np.flatnonzero(bare & (_PRINTED[index] == _PRINTED)), index)
        apart = np.sqrt(((looks[twins] - looks[index]) ** 2).mean(axis=(1, 2))).min(initial=UNLIKE)
        p[index, _EMPTY] *= np.exp(STRONGEST * min((UNLIKE - apart) / (UNLIKE - LIKE), 1))
        p[index] /= p[index].sum()
    return p
