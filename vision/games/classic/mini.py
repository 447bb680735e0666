"""Telling Azul Mini's board from the full-size one. It has a strip of numbers where the other has its score track."""

import numpy as np

from vision.arrays import Array, Picture
from vision.boards.light import colours_at
from vision.games.classic import measures as m
from vision.games.classic.fit import shows_a_track
from vision.geometry.plane import Plane

PALER = 1.1  # in red, the strip against the blue border above it
MOST_OF_THE_STRIP = 0.7  # the sliders and glare hide some

_ALONG = np.linspace(14, 236, 38)[:, None]
_STRIP, _BORDER = (
    np.stack(np.broadcast_arrays(_ALONG, m.MINI_SCALES + np.array(down)), -1) for down in ((-2, 0, 2), (-16, -12, -8))
)


def is_mini(picture: Picture, homography: Array) -> bool:
    plane = Plane(homography, np.zeros(3))
    strip, border = (colours_at(picture, plane, spots)[..., 2].mean(axis=1) for spots in (_STRIP, _BORDER))
    has_strip = ((strip > PALER * border) & (border > 0)).mean() > MOST_OF_THE_STRIP
    return bool(has_strip) and not shows_a_track(picture, homography)
