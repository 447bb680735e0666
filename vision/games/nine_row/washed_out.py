"""Telling a white piece from one whose top the lamp's reflection has washed out.

The reflection turns any top white, but seldom its edge. Where the edge is blank too, only the other pieces tell:
a reflection covers many at once, and one piece in six is truly white.
"""

import numpy as np

from vision.arrays import Array
from vision.games.nine_row import colours as c
from vision.layout import Pieces
from vision.nets.network import WHITE, softmax

EDGE = np.vstack([radius * c.ring(16) for radius in np.linspace(6.5, 10, 4)])  # millimetres, for any size and shape
EDGE_SHARES = (1.0, 0.65, 0.4, 0.25)  # how much of a piece's own colour may be left at its edge
TINTED, DARK, EDGE_DOUBT = 30, 95, 4  # a chroma and a level that a white piece's edge does not pass, and their spread
PALE = 0.05  # the probability of white from which a piece is looked at here
BLANK_ODDS = 0.03  # that a piece which is white to its very edge is washed out
EACH_PALE, MOST_PALE = 3.0, 4  # what the odds are multiplied by for each pale piece beyond the coloured ones; a limit
_IS_WHITE = np.array(c.PIECES) == "white"


def unwashed(named: Array, pieces: Pieces, gains: Array, colours: c.Colours) -> Array:
    """The probabilities `named`, with white's share divided among the colours that it may hide."""
    pale = named[:, _IS_WHITE][:, 0] > PALE
    if not pale.any():
        return named
    edges = _edges(pieces, pale) * gains[pale, None]
    unlike_white = np.maximum(c.chroma(edges) - TINTED, DARK - edges.mean(axis=2))
    clearest = unlike_white.argsort(axis=1)[:, -len(EDGE) // 8 :]
    coloured = 1 / (1 + np.exp(-np.take_along_axis(unlike_white, clearest[:, :1], axis=1) / EDGE_DOUBT))
    edge = np.take_along_axis(edges, clearest[..., None], axis=1).mean(axis=1)
    unmixed = np.max([colours.likelihoods(WHITE + (edge - WHITE) / share) for share in EDGE_SHARES], axis=0)
    hue = softmax(np.where(_IS_WHITE, -np.inf, 0.5 * unmixed[:, : c.GROUND]))
    more_pale = np.where(pale, 1, -1)[pieces.sure > 0.5].sum() - 1
    odds = BLANK_ODDS * EACH_PALE ** np.clip(more_pale, 0, MOST_PALE)
    blank = np.where(_IS_WHITE, 1, odds / (len(c.PIECES) - 1)) / (1 + odds)
    shared_out = named.copy()
    shared_out[pale] = named[pale] * ~_IS_WHITE + named[pale][:, _IS_WHITE] * (coloured * hue + (1 - coloured) * blank)
    return shared_out


def _edges(pieces: Pieces, which: Array) -> Array:
    """Samples across these pieces' edges. One that is nearer to another piece says nothing, so it is given as white."""
    spots = pieces.spots[which, None] + EDGE * pieces.scale
    nearest = np.linalg.norm(spots[:, :, None] - pieces.spots, axis=3).argmin(axis=2)
    own = nearest == np.flatnonzero(which)[:, None]
    return np.where(own[..., None], c.sample(pieces.view, spots), WHITE)
