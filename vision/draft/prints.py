"""Print that passes for a piece: a petal or an emblem on a factory, a motif of the tablecloth.

One test serves for all. What a *witness* shows in the same place is print. For a factory the witnesses are two other
factories, however they are turned: all are printed alike, and no two are dealt alike. For the centre it is the centre
itself, as it looked before the first move.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.reading import less_likely

PLAINLY = 0.99  # a piece that is this likely is not questioned
HARDLY = 0.8  # nor is one that is this likely to be nothing
WITNESSES = 3  # factories that are asked, the emptiest first
ALIKE = 0.955  # the correlation between two views of one stretch of print; under a clear piece it is below 0.92
ALIKE_CLOTH = 0.8  # the same for a cloth, which is seen again in other light and from a nudged camera
PIECE_REACH = 15.0  # pixels from its middle, with its shadow
LEFT = 0.03  # the probability that is left to a piece which looks like print

_STEPS = np.linspace(-10, 10, 9)  # pixels, at about one a millimetre
_SQUARE = (_STEPS[:, None] + 1j * _STEPS).ravel().astype(np.complex64)
_SLIPS = (np.arange(-6, 7, 1.5)[:, None] + 1j * np.arange(-6, 7, 1.5)).ravel().astype(np.complex64)
_TURNS = np.exp(2j * np.pi * np.arange(90) / 90).astype(np.complex64)
_OFF_CENTRE = np.array([-1.4, 0, 1.4], np.float32)  # a factory's middle is known no better


class Witness(NamedTuple):
    view: Picture  # flattened
    middle: Array  # of a factory's print, in the view's pixels


def _looks(face: Witness, places: Array) -> Array:
    """A row of length 1 for each row of places, which are complex offsets from the middle."""
    places = places + np.complex64(complex(*face.middle))
    soft = cv2.GaussianBlur(face.view, (0, 0), 1.1)
    seen = cv2.remap(soft, places.view(np.float32).reshape(len(places), -1, 2), None, cv2.INTER_LINEAR)
    detail = seen.transpose(0, 2, 1).astype(np.float32)
    detail = (detail - detail.mean(axis=2, keepdims=True)).reshape(len(places), -1)
    looks: Array = detail / (np.linalg.norm(detail, axis=1, keepdims=True) + 1)
    return looks


def likeness(face: Witness, spot: Array, pieces: Array, others: Sequence[Witness]) -> float:
    """How well two of the other faces show what this one shows around a spot, between the pieces that lie on it."""
    offset = complex(*(spot - face.middle))
    free = (np.abs(_SQUARE[:, None] + (spot - pieces) @ (1, 1j)) > PIECE_REACH).all(axis=1)
    if free.mean() < 0.3:
        return 0.0
    square = _SQUARE[free] + np.complex64(offset)
    own, outwards = _looks(face, square[None])[0], np.complex64(np.exp(1j * np.angle(offset)))
    places = ((square + outwards * _OFF_CENTRE[:, None]) * _TURNS[:, None, None]).reshape(-1, len(square))
    matches = sorted(float((_looks(other, places) @ own).max()) for other in others)
    return matches[-2] if len(matches) > 1 else 0.0


def questionable(p: Array) -> Array:
    unsure: Array = (p[:, -1] > 1 - PLAINLY) & (p[:, -1] < HARDLY)
    return unsure


def doubted(face: Witness, spots: Array, p: Array, others: Sequence[Witness]) -> Array:
    """The probabilities of the pieces at these spots of a face, with print made unlikely."""
    for index in np.flatnonzero(questionable(p)).tolist():
        likelier = spots[p[:, -1] < min(p[index, -1], 0.1)]
        if likeness(face, spots[index], likelier, others) > ALIKE:
            p = less_likely(p, [index], LEFT)
    return p


def coloured(p: Array) -> Array:
    """Which pieces are not the marker, which lies in the centre of a fresh deal by right."""
    own: Array = p[:, :-1].argmax(axis=1) < p.shape[1] - 2
    return own


class Cloth(NamedTuple):
    """The bare centre as a witness."""

    view: Picture
    origin: Array  # of the table's millimetres, in the view's pixels

    def doubted(self, view: Picture, origin: Array, spots: Array, p: Array) -> Array:
        """The probabilities of the pieces at these spots of a later view, with the cloth's motifs made unlikely."""
        now, before = Witness(view, origin), Witness(self.view, self.origin)
        for index in np.flatnonzero(coloured(p)).tolist():
            square = _SQUARE + np.complex64(complex(*(spots[index] - origin)))
            if (_looks(before, square + _SLIPS[:, None]) @ _looks(now, square[None])[0]).max() > ALIKE_CLOTH:
                p = less_likely(p, [index], LEFT)
        return p
