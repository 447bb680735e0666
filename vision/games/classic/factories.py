"""What a classic factory looks like: a terracotta rim round a wide pale band of dark scrolls, and a busy middle.

Levels are natural logarithms, and only their differences count, so a lamp's strength and colour drop out.
"""

from dataclasses import replace

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.draft.discs import DEPTHS, STEP, DiscPrint, find_printed
from vision.games.classic import measures
from vision.geometry.plane import Plane
from vision.layout import Disc

RADIUS = measures.FACTORY / 2
BAND = round(4.5 / STEP)  # samples from the rim's middle inwards to the pale edge of the band
BLACK = 6.0  # added to a level before its logarithm, so that noise in the dark is not colour
LIFT = 0.3  # and this share of the levels round it, since a camera may push a strong colour's weakest channel to 0
PALEST = 0.3  # a scroll may lie just where the band is sampled, so its palest sample nearby counts for this much
# The limits were set on 51 factories in seven real photos, also dimmed, tinted, shaded and partly hidden.
LEAST_WARMER, LEAST_PALER = 0.16, 0.12  # on one ray: the rim against the band in red over blue, and in blue
LEAST_REDDER = 0.16  # the same in red over green, which tells terracotta from yellow and from pale wood
WARM_TO_RED = 2.5  # in terracotta, red leads blue by at most so many times its lead over green
LEAST_BAND = 0.33  # how much paler in blue the band still is further in; a mug's lip is narrower
MOST_UNDER_TILES = 0.75  # of the band: four tiles that lie apart hide more than half of it
LEAST_BUSY = 0.33  # from the dark to the pale of the middle; a plate is plain
LEAST_RING = 0.1  # how far the rim differs from the table, or from the dark line inside it
UNEVEN = 0.16  # how far the rim's hue may stray on one ray
LEAST_SCORE = 0.42  # boards, cloths and other games' pieces reached 0.38
# Millimetres from the rim's middle, outwards
MIDDLE, SCROLLS, PALE_EDGE = (-20, -8), (-11.3, -6.5), (-5.3, -3.7)
DARK_LINE, RIM, TABLE = (-3.1, -1), (-0.8, 0.8), (2, 5)


def _lifted(colours: Array) -> Array:
    """Rays of colours with their blacks raised, by a share of each ray's own mean."""
    lifted: Array = colours + (BLACK + LIFT * cv2.reduce(colours, 1, cv2.REDUCE_AVG))
    return lifted


def _rim(colours: Array) -> Array:
    """The rim is redder than the band just inside it, and darker in blue.

    A yellow or green cloth can have even less blue than the rim, so warmth counts only as far as red leads green too.
    """
    soft = _lifted(cv2.blur(colours.reshape(-1, len(DEPTHS), 3), (3, 1)))
    blue, green, red = cv2.split(cv2.log(soft))
    warmth, beside = red - blue, np.ones((1, 5), np.uint8)
    band_blue = cv2.addWeighted(blue, 1 - PALEST, cv2.dilate(blue, beside), PALEST, 0)
    band_warmth = cv2.addWeighted(warmth, 1 - PALEST, cv2.erode(warmth, beside), PALEST, 0)
    warmer, paler = warmth[:, BAND:] - band_warmth[:, :-BAND], band_blue[:, :-BAND] - blue[:, BAND:]
    redness, likeness = red - green, np.zeros_like(red)
    terracotta = np.maximum(WARM_TO_RED * (redness[:, BAND:] - redness[:, :-BAND]), LEAST_WARMER)
    likeness[:, BAND:] = np.minimum(warmer, terracotta) * ((warmer > LEAST_WARMER) & (paler > LEAST_PALER))
    return likeness.reshape(colours.shape[:-1])


def _between(levels: Array, inner: float, outer: float) -> Array:
    return levels[:, (inner <= DEPTHS) & (outer >= DEPTHS)]


def _median(values: Array) -> Array:
    """Along the first axis. On so few values, numpy's own takes several times as long."""
    middle: Array = np.sort(values, axis=0)[len(values) // 2]
    return middle


def _agreeing(colours: Array) -> float:
    """The share of these rays that have one colour of rim, if together they show a factory."""
    levels = np.log(colours + BLACK)
    levels -= _between(levels, *RIM).mean(axis=1, keepdims=True)
    usual = _median(levels)[None]
    _, green, red = _between(usual, *PALE_EDGE).mean(axis=1)[0]
    inner = np.sort(_between(levels, *MIDDLE)[..., 1], axis=None)
    dark, pale = inner[len(inner) // 10], inner[9 * len(inner) // 10]
    bands = np.sort(_between(levels, *SCROLLS)[..., 0].max(axis=1))
    band = bands[int(MOST_UNDER_TILES * len(bands))]
    ring = max(np.abs(_between(usual, *TABLE)).max(), -_between(usual, *DARK_LINE)[..., 2].min())
    if green - red < LEAST_REDDER or band < LEAST_BAND or pale - dark < LEAST_BUSY or ring < LEAST_RING:
        return 0.0
    rim = np.log(_between(colours, -1.6, 1.6).mean(axis=1) + BLACK + LIFT * _median(_median(colours)))
    hue = rim[:, ::2] - rim[:, 1:2]
    return float((np.abs(hue - _median(hue)).max(axis=1) < UNEVEN).mean())


# Real ones measure 75 to 80 millimetres across by the boards beside them, so the rim is sought a little wide.
FACTORY = DiscPrint(RADIUS, RADIUS, _rim, LEAST_SCORE, 24, _agreeing)
MINI_FACTORY = replace(FACTORY, radius=measures.MINI_FACTORY / 2, rim_radius=measures.MINI_FACTORY / 2)


def find_factories(picture: Picture, table: Plane, corner: Point, size: Point, mini: bool = False) -> list[Disc]:
    return find_printed(picture, table, corner, size, [MINI_FACTORY if mini else FACTORY])
