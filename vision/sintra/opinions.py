"""Whether a piece lies on a space, from several opinions together.

The network is asked three times: beside the space's own bare view, beside a bare space of the same print, and with
neither. A stale bare view misleads only the first. A clear piece can escape all three, but it still changes the
space's detail by more than light and a small shift can account for. `training/sintra_opinions.py` fits the weights.
"""

import numpy as np

from vision.arrays import Array
from vision.sintra import patches
from vision.sintra.network import PIECE, judge

WEIGHTS = np.array([0.19, 0.51, 0.66, 4.7, -4.1, 1.1])  # of `evidence`, in log odds that there is a piece
NOISE = 0.004  # of white
USUAL = 0.01  # how unlike one another bare spaces are, until that has been seen
_EMPTY = PIECE.stop - 1


def _odds(answers: Array) -> Array:
    odds: Array = np.logaddexp.reduce(answers[:, :_EMPTY], axis=1) - answers[:, _EMPTY]
    return odds


def evidence(answers: Array, views: Array, own: Array, lent: Array, usual: float) -> tuple[Array, Array]:
    """A row of evidence for each view, and the three opinions' mean on which piece it would be."""
    both = judge(np.concatenate([views, views]), np.concatenate([lent, lent]), np.arange(2 * len(views)) < len(views))
    opinions = [answers, *np.split(both.raw, 2)]
    unlike = np.minimum(patches.unlikeness(views, own), patches.unlikeness(views, lent))
    levels = np.log(NOISE + np.column_stack([unlike, np.full(len(views), usual)]))
    rows = np.column_stack([*map(_odds, opinions), levels, np.ones(len(views))])
    return rows, np.mean([each[:, :_EMPTY] for each in opinions], axis=0)


def weighed(answers: Array, views: Array, own: Array, lent: Array, usual: float) -> Array:
    """The network's answers beside `own`, with the other opinions taken in.

    `usual` is how unlike their `lent` views this board's bare spaces are.
    """
    rows, pieces = evidence(answers, views, own, lent, usual)
    answers = answers.copy()
    answers[:, :_EMPTY] = pieces
    answers[:, _EMPTY] = np.logaddexp.reduce(pieces, axis=1) - rows @ WEIGHTS
    return answers
