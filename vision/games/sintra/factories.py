"""What a Sintra factory looks like, either side up: a pale disc with colour on it, inside a thin dark ring.

Levels are natural logarithms, and only their differences count, so a lamp's strength and colour drop out.
"""

import numpy as np

from vision.arrays import Array, Picture, Point
from vision.draft.discs import DEPTHS, STEP, DiscPrint, find_printed
from vision.games.sintra import measures as m
from vision.geometry.plane import Plane
from vision.layout import Disc

RADIUS = float(np.mean(m.FACTORY)) * m.STEP / 2
INNER = 0.92  # of the radius, where the ring begins. Its outer edge may not show against the table
ACROSS = round(1.5 / STEP)  # samples to either side of that edge
BLACK = 12.0  # added to a level before its logarithm, so that noise in the dark is not colour
LEAST_DARKER = 0.2  # the ring against the pale beside it
MOST_DARKER = 1.0  # any darker counts as this, or the step from the ring down to a dark table would be the plainer
MOST_DARKER_INSIDE = 0.3  # the paler part of the disc against the same; a drink is dark
DARK_INSIDE = 0.6  # and so are four blue pieces. This share of its score leaves a disc to be judged by its company
LEAST_COLOUR = 0.03  # the spread of red against blue over the disc; a plate is plain
LEAST_SCORE = 0.62  # palaces and the score board reached 0.55


def _ring(colours: Array) -> Array:
    levels = np.log(colours[..., 0] + colours[..., 1] + BLACK)
    levels = np.maximum(levels, np.maximum.accumulate(levels, axis=-1) - MOST_DARKER)
    darker = np.zeros_like(levels)
    darker[..., ACROSS:-ACROSS] = levels[..., : -2 * ACROSS] - levels[..., 2 * ACROSS :]
    likeness: Array = darker * (darker > LEAST_DARKER)
    return likeness


def _agreeing(colours: Array) -> float:
    levels = np.log(colours + BLACK)
    light = levels.max(axis=2)  # in which pieces are about as pale as the print
    inside, edge = (DEPTHS < -6), (DEPTHS > -3) & (DEPTHS < -1)
    pale = np.median(light[:, edge]) - np.percentile(light[:, inside], 70) < MOST_DARKER_INSIDE
    return float(np.std(levels[:, inside, 2] - levels[:, inside, 0]) > LEAST_COLOUR) * (1.0 if pale else DARK_INSIDE)


FACTORY = DiscPrint(RADIUS, INNER * RADIUS, _ring, LEAST_SCORE, 36, _agreeing, exact=False)


def find_factories(picture: Picture, table: Plane, corner: Point, size: Point) -> list[Disc]:
    return find_printed(picture, table, corner, size, [FACTORY])
