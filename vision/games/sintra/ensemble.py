"""Whether a piece lies on a space, from several opinions together.

The network is asked three times: beside the space's own bare view, beside a bare space of the same print, and with
neither. A stale bare view misleads only the first. A piece can escape all three, but it still changes the space's
detail by more than light and a small shift can account for. `training/sintra_ensemble.py` fits the weights.
"""

from typing import NamedTuple

import numpy as np

from vision.arrays import Array
from vision.games.sintra import patches
from vision.games.sintra.network import PIECE, judge

WEIGHTS = np.array(
    [0.46, 0.22, 0.62, 1.96, -0.34, 1.84, 4.58, 0.53]
)  # of `evidence`, in log odds that there is a piece
SURE = 12.0  # log odds; no one opinion counts for more
BLIND = 4.0  # nor for more than this against a piece: the network is blind to the pieces of some boxes
NOISE = 0.004  # of white
USUAL = (0.01, 0.01)  # see `evidence`; until it has been measured
_EMPTY = PIECE.stop - 1


class Bare(NamedTuple):
    """How some spaces would look with nothing on them."""

    views: Array
    own: Array  # for each view, whether it is of the very same space
    lent: Array  # views of spaces with the same print


def _odds(answers: Array) -> Array:
    odds: Array = np.logaddexp.reduce(answers[:, :_EMPTY], axis=1) - answers[:, _EMPTY]
    return odds


def evidence(answers: Array, views: Array, bare: Bare, usual: tuple[float, float]) -> tuple[Array, Array]:
    """A row of evidence for each view, and the three opinions' mean on which piece it would be.

    `answers` are the network's beside `bare.views`. `usual` is how unlike their own and their lent views this board's
    bare spaces are.
    """
    lent = bare.lent
    both = judge(np.concatenate([views, views]), np.concatenate([lent, lent]), np.arange(2 * len(views)) < len(views))
    opinions = [answers, *np.split(both.raw, 2)]
    from_own, from_lent = patches.unlikeness(views, bare.views), patches.unlikeness(views, lent)
    unlike, ones = np.log(NOISE + np.minimum(from_own, from_lent)), np.ones(len(views))
    usual_own, usual_lent = np.log(NOISE + np.array(usual))
    odds = [_odds(each).clip(-SURE, SURE) for each in opinions]
    rows = np.column_stack([*odds, unlike, usual_lent * ones, bare.own * (unlike - usual_own), bare.own, ones])
    return rows, np.mean([each[:, :_EMPTY] for each in opinions], axis=0)


def floored(rows: Array) -> Array:
    return np.column_stack([np.maximum(rows[:, :3], -BLIND), rows[:, 3:]])


def weighed(rows: Array, pieces: Array) -> Array:
    """What `evidence` comes to, in the form of the network's answers about a piece."""
    return np.column_stack([pieces, np.logaddexp.reduce(pieces, axis=1) - floored(rows) @ WEIGHTS])
