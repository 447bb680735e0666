"""Checks the network's name for a loose tile against the colour of its top.

With its pattern blurred away, a white tile passes for a blue one and a yellow one for a red one. No blue one is so
light, unless the lamp mirrors in it. Red and yellow differ in hue, but by box and by lamp, so their hues are learnt
from this table's own tiles.
"""

from collections import deque

import cv2
import numpy as np

from vision.arrays import Array
from vision.games.classic.measures import COLOURS
from vision.layout import Pieces
from vision.reading import SURE

LIGHTER_THAN_BLUE = (175, 210)  # levels of green in a tile's top; real blue ones have about 105
MOST_WHITER = 3.0  # the odds on white for a light top that the network took for blue, which leave it unsure
RED_HUE, YELLOW_HUE = 9.0, 29.0  # degrees, until they are learnt: the most orange of real reds, and a plain yellow
FEWEST, REMEMBERED = 3, 64  # tiles of a colour from which its hue is learnt
LEAST_APART = 10.0  # degrees; hues that are nearer tell nothing
TOWARDS_YELLOW = (0.5, 0.9)  # of the way from red's hue to yellow's
MOST_ODDS = 6.0  # the log odds that a top's colour can add to the network's

_BLUE, _WHITE, _RED, _YELLOW = map(COLOURS.index, ("blue", "white", "red", "yellow"))
_TOP = np.mgrid[-6:7:3, -6:7:3].reshape(2, -1).T  # millimetres from a tile's middle


class Glazes:
    def __init__(self) -> None:
        self._reds: deque[float] = deque(maxlen=REMEMBERED)
        self._yellows: deque[float] = deque(maxlen=REMEMBERED)

    def colours(self, pieces: Pieces) -> Array:
        """For each tile, the probability of each colour and of the marker."""
        tiles, places = pieces.tiles.copy(), (pieces.spots[:, None] + _TOP * pieces.scale).astype(np.float32)
        tops = cv2.remap(pieces.view, places, None, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE).astype(float)
        blue, green, red = np.moveaxis(tops, 2, 0)
        hues = np.median(60 * (green - blue) / np.maximum(red - np.minimum(blue, green), 1), axis=1)
        named, real = tiles.argmax(axis=1), pieces.sure > SURE
        self._reds.extend(hues[real & (tiles[:, _RED] > SURE)])
        self._yellows.extend(hues[real & (named == _YELLOW)])
        tiles[:, _WHITE] *= np.exp(np.interp(green.mean(axis=1), LIGHTER_THAN_BLUE, (0, MOST_ODDS)) * (named == _BLUE))
        tiles[:, _WHITE] = np.minimum(tiles[:, _WHITE], np.where(named == _BLUE, MOST_WHITER * tiles[:, _BLUE], 1))
        tiles[:, _YELLOW] *= np.exp(self._yellowness(hues) * (named == _RED))
        tiles /= tiles.sum(axis=1, keepdims=True)
        return tiles

    def _yellowness(self, hues: Array) -> Array:
        """In log odds. Some of the remembered reds may be yellows, so red's hue is taken from the redder ones."""
        red = np.percentile(self._reds, 25) if len(self._reds) >= FEWEST else RED_HUE
        yellow = np.median(self._yellows) if len(self._yellows) >= FEWEST else YELLOW_HUE
        odds: Array = np.interp((hues - red) / max(yellow - red, LEAST_APART), TOWARDS_YELLOW, (0, MOST_ODDS))
        return odds * (yellow - red >= LEAST_APART)
