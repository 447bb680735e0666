"""A clear piece takes the colour of the cloth under it, so on a blue cloth nobody can be sure of blue or of clear."""

import cv2
import numpy as np

from vision.arrays import Array
from vision.games.sintra import measures as m
from vision.layout import Pieces

HUES = np.array([325.0, 20.0, 55.0, 195.0])  # degrees, of each colour but clear
LIKE_HUE = 30.0  # degrees within which a cloth has a piece's colour
PALE, STRONG = 0.2, 0.4  # the saturation of a cloth that tints nothing, and of one that tints all it can
MOST_MISTAKEN = 0.2  # the chance then that the network has taken the one for the other

_CLEAR = m.COLOURS.index("clear")


def allowed_for(pieces: Pieces) -> Array:
    """The probabilities of the pieces' colours, with that doubt."""
    cloth = np.median(pieces.view[::8, ::8], axis=(0, 1), keepdims=True).astype(np.float32)
    hue, saturation, _ = cv2.cvtColor(cloth, cv2.COLOR_BGR2HSV)[0, 0]
    aside = np.abs((HUES - hue + 180) % 360 - 180)
    chance = np.interp(saturation, (PALE, STRONG), (0, MOST_MISTAKEN)) * (aside.min() < LIKE_HUE)
    tiles, pair = pieces.tiles.copy(), [int(aside.argmin()), _CLEAR]
    tiles[:, pair] += chance * (tiles[:, pair[::-1]] - tiles[:, pair])
    return tiles
