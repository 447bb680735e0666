"""A tablecloth's pattern can pass for pieces. Before the first move, whatever is in the centre is the cloth."""

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.reading import less_likely

SIDE = 24  # pixels, at about one a millimetre: a piece and its edges
REACH = 20  # how far a motif may seem to move when a board or the camera has been pushed
ALIKE = 0.8  # the correlation of a motif with its earlier self
LEFT = 0.02  # the probability that is left to a piece which looks like the cloth beneath it


def _soft(view: Picture) -> Picture:
    edge = SIDE + REACH
    return cv2.copyMakeBorder(cv2.GaussianBlur(view, (0, 0), 1.2), edge, edge, edge, edge, cv2.BORDER_REPLICATE)


def _around(soft: Picture, spot: Array, side: int) -> Picture:
    return cv2.getRectSubPix(soft, (side, side), (spot[0] + SIDE + REACH, spot[1] + SIDE + REACH))


def _coloured(p: Array) -> Array:
    """Which pieces are not the marker, which lies in the centre of a fresh deal by right."""
    coloured: Array = p[:, :-1].argmax(axis=1) < p.shape[1] - 2
    return coloured


class Cloth:
    """Views are of the centre, flattened; spots are in their pixels."""

    def __init__(self) -> None:
        self._bare: Picture | None = None  # kept only if something in it passed for a piece
        self._middle: Array = np.zeros(2)

    def learn(self, view: Picture, p: Array) -> None:
        """No piece but the marker lies in this view, though `p` is what was found in it."""
        if _coloured(p).any():
            self._bare, self._middle = _soft(view), np.array(view.shape[1::-1]) / 2

    def doubted(self, view: Picture, spots: Array, p: Array) -> Array:
        """The probabilities, with whatever was there on the bare cloth made unlikely."""
        if self._bare is None or not len(p):
            return p
        soft, shift = _soft(view), self._middle - np.array(view.shape[1::-1]) / 2
        for index in np.flatnonzero(_coloured(p)).tolist():
            before = _around(self._bare, spots[index] + shift, SIDE + 2 * REACH)
            if cv2.matchTemplate(before, _around(soft, spots[index], SIDE), cv2.TM_CCOEFF_NORMED).max() > ALIKE:
                p = less_likely(p, [index], LEFT)
        return p
