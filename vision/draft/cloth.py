"""A motif of the tablecloth can pass for a piece. What the centre showed there while it was bare is the cloth."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.reading import less_likely

PLAINLY = 0.99  # how likely a piece must be to count as one while the cloth is learnt
ALIKE = 0.8  # the correlation between two views of one motif, in other light and from a nudged camera
PIECE_REACH = 23  # pixels from a piece's middle, with its shadow and some room
LEFT = 0.03  # the probability that is left to a piece which looks like the cloth

_SQUARE = np.mgrid[-10:10:9j, -10:10:9j].reshape(2, -1).T  # pixels, at about one a millimetre
_SLIPS = np.mgrid[-6:7:1.5, -6:7:1.5].reshape(2, -1).T


def _looks(view: Picture, middles: Array) -> Array:
    """A row of length 1 for the square round each of these pixels."""
    places = (middles[:, None] + _SQUARE).astype(np.float32)
    seen = cv2.remap(cv2.GaussianBlur(view, (0, 0), 1.1), places, None, cv2.INTER_LINEAR).astype(np.float32)
    detail = (seen - seen.mean(axis=1, keepdims=True)).reshape(len(places), -1)
    looks: Array = detail / (np.linalg.norm(detail, axis=1, keepdims=True) + 1)
    return looks


def coloured(p: Array) -> Array:
    """Which pieces are not the marker, which lies in the centre of a fresh deal by right."""
    own: Array = p[:, :-1].argmax(axis=1) < p.shape[1] - 2
    return own


class Cloth(NamedTuple):
    view: Picture
    origin: Array  # of the table's millimetres, in the view's pixels

    def doubted(self, view: Picture, origin: Array, spots: Array, p: Array) -> Array:
        """The probabilities of the pieces at these spots of a later view, with the cloth's motifs made unlikely."""
        for index in np.flatnonzero(coloured(p)).tolist():
            before = _looks(self.view, spots[index] - origin + self.origin + _SLIPS)
            if (before @ _looks(view, spots[[index]])[0]).max() > ALIKE:
                p = less_likely(p, [index], LEFT)
        return p
