"""The colour of the light on a classic board, from its own pale print."""

import numpy as np

from vision.arrays import Array, Picture
from vision.boards.light import colours_at
from vision.games.classic import measures as m
from vision.geometry.plane import Plane

PLASTER = np.array([0.9, 0.93, 0.97])  # BGR, as shares of the track's white: typical of the real boards
LEAST_SQUARES = 10  # of the track's 80 white ones, for it to give the white
SQUARE_CONTRAST = 1.12  # in red, of a square against the bar below it. A hand or a sleeve has none

_SQUARES = np.array([(x, y) for y in m.TRACK_Y for column, x in enumerate(m.TRACK_X) if column % 5 != 4])
_TRACK = _SQUARES[:, None] + np.array([(-1.2, -1.2), (1.2, 1.2), (0, 5.9), (0, 6.9)])
_PLASTER = np.array(
    [(x, y) for row, y in enumerate(m.ROW_Y[2:], 2) for x in m.LINE_X[: 4 - row]]
    + [(x, y) for x in (14, 30, 46, 62, 78, 92) for y in (90.5,)]
    + [(x, y) for x in (76, 84, 92) for y in (97, 105)]
    + [m.cell(*cell) for cell in m.CELLS if cell[0] != "wall"]
)


def white_of(picture: Picture, plane: Plane) -> Array:
    """The BGR value of white print: from the score track where it shows, or else from the plaster round the lines."""
    track = colours_at(picture, plane, _TRACK)
    squares = track[:, :2].mean(axis=1)
    showing = (track[:, :2, 2].min(axis=1) > SQUARE_CONTRAST * track[:, 2:, 2].min(axis=1) + 2) & track[:, 3].any(
        axis=1
    )
    if showing.sum() >= LEAST_SQUARES:
        return _brighter(squares[showing], 0.55, 0.8)
    return white_of_plaster(picture, plane)


def white_of_plaster(picture: Picture, plane: Plane) -> Array:
    plaster = colours_at(picture, plane, _PLASTER[None])[0] / PLASTER
    return _brighter(plaster[plaster.any(axis=1)], 0.7, 0.95)  # tiles and hands are darker, in some channel


def _brighter(samples: Array, low: float, high: float) -> Array:
    """The mean of the samples between these ranks. The very brightest may be in glare."""
    if not len(samples):
        return np.zeros(3)
    order = np.argsort(samples.prod(axis=1))
    white: Array = samples[order[int(len(order) * low) : int(len(order) * high) + 1]].mean(axis=0, dtype=float)
    return white
