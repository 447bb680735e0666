"""The colour of the light on a classic board, from its own pale print."""

import numpy as np

from vision.arrays import Array, Picture
from vision.boards.light import WhiteMeter, brighter, colours_at
from vision.games.classic import measures as m
from vision.geometry.plane import Plane

PLASTER = np.array([0.9, 0.93, 0.97])  # BGR, as shares of the track's white: typical of the real boards

_SQUARES = np.array([(x, y) for y in m.TRACK_Y for column, x in enumerate(m.TRACK_X) if column % 5 != 4])
# The score track's 80 white squares, each against the bar below it
_TRACK = WhiteMeter(
    _SQUARES[:, None] + np.array([(-1.2, -1.2), (1.2, 1.2)]),
    _SQUARES[:, None] + np.array([(0, 5.9), (0, 6.9)]),
    channel=2,
    contrast=1.12,
    least=10,
)
_PLASTER = np.array(
    [(x, y) for row, y in enumerate(m.ROW_Y[2:], 2) for x in m.LINE_X[: 4 - row]]
    + [(x, y) for x in (14, 30, 46, 62, 78, 92) for y in (90.5,)]
    + [(x, y) for x in (76, 84, 92) for y in (97, 105)]
    + [m.cell(*cell) for cell in m.CELLS if cell[0] != "wall"]
)


def white_of(picture: Picture, plane: Plane) -> Array:
    """The BGR value of white print: from the score track where it shows, or else from the plaster round the lines."""
    white = _TRACK.white(picture, plane)
    return white_of_plaster(picture, plane) if white is None else white


def white_of_plaster(picture: Picture, plane: Plane) -> Array:
    plaster = colours_at(picture, plane, _PLASTER[None])[0] / PLASTER
    return brighter(plaster[plaster.any(axis=1)], 0.7, 0.95)  # tiles and hands are darker, in some channel
