"""Naming loose pieces. The finder goes by shape; here their colour, and the kit's grey ground, are weighed too."""

import numpy as np

from vision.arrays import Array
from vision.games.nine_row import colours as c
from vision.games.nine_row import measures as m
from vision.games.nine_row.washed_out import unwashed
from vision.layout import Pieces
from vision.nets.network import WHITE, Network, softmax
from vision.reading import SURE

NETWORK = Network("vision.games.nine_row", "loose.onnx")
AROUND = np.vstack([14.5 * c.ring(16), 18.0 * c.ring(16)])  # millimetres from a piece's middle to the ground
APART = 13.5  # the least between the middles of two tops
LIGHT_DOUBT = 1.0  # log odds against glare or shade, which change a piece and the ground round it alike
DEEPEST_SHADE = 0.35  # the least share of the ground's level that is left in it
SHADE_TINT = 0.45  # and the most chroma that it gives the ground, over its level
STANDS_OUT = 12.0  # what a clear colour on the kit's ground multiplies the odds of a piece by
FOUND_ODDS = 3  # log odds: the finder has seldom taken print or skin for a piece
GOES_ON, SHADY, SHADE_ODDS = 0.4, 0.7 * WHITE, 5  # a share of the samples round it; a level; log odds for the ground
GROUND_SPREAD, MOST_AGAINST_GROUND = 0.12, 8  # of the ground's log level; log odds
# In balanced levels
GREY_CHROMA, GREY_LEVELS = 22, (93, 201)  # what may be the ground
SAME_GROUND, SAME_IN_SHADE, SAME_COLOUR, EVEN_TOP = 14, 12, 16, 35  # the most by which samples of each differ
SOLID_CHROMA, SOLID_CONTRAST = 45, 0.17  # either sets a piece off from the ground; the second is a logarithm


def name_pieces(pieces: Pieces, colours: c.Colours) -> Array:
    """n x classes probabilities."""
    if not len(pieces.spots):
        return np.zeros((0, len(m.CLASSES)))
    spots = pieces.spots[:, None] + np.vstack([c.TOP * c.TOP_RADIUS, AROUND]) * pieces.scale
    tops, around = np.split(c.sample(pieces.view, spots), [len(c.TOP)], axis=1)
    as_lit, gains = c.middle_colour(tops), _unshading(around)
    seen, tops, around = as_lit * gains, tops * gains[:, None], around * gains[:, None]
    levels = around.mean(axis=2)
    grey = (c.chroma(around) < GREY_CHROMA) & (levels > GREY_LEVELS[0]) & (levels < GREY_LEVELS[1])
    ground = np.sort(np.where(grey, levels, 255), axis=1)[np.arange(len(seen)), grey.sum(axis=1) // 2 % len(AROUND)]
    on_ground = (grey & (np.abs(levels - ground[:, None]) < SAME_GROUND)).sum(axis=1) >= len(AROUND) // 5
    glare = on_ground * np.maximum(ground - c.GROUND_LEVEL, 0)  # or else brighter light: the likelier counts
    scores = np.maximum(colours.likelihoods(as_lit), colours.likelihoods(seen - glare[:, None]) - LIGHT_DOUBT)
    even = np.sort(np.abs(tops - seen[:, None]).max(axis=2), axis=1)[:, 2 * len(c.TOP) // 3] < EVEN_TOP
    scores[:, c.GROUND : c.OTHER] -= FOUND_ODDS
    contrast = np.abs(np.log((seen.mean(axis=1) + 1) / ground))
    # Ground in deep shade is as dark as a black piece under glare, but it goes on beyond where a piece would end.
    goes_on = (np.abs(around - seen[:, None]).max(axis=2) < SAME_COLOUR).mean(axis=1) > GOES_ON
    against = on_ground * np.minimum(0.5 * (contrast / GROUND_SPREAD) ** 2, MOST_AGAINST_GROUND)
    scores[:, c.GROUND] -= np.where(goes_on & (seen.mean(axis=1) < SHADY), -SHADE_ODDS, against)

    kinds = softmax(scores)
    set_off = (contrast > SOLID_CONTRAST) | (c.chroma(seen) > SOLID_CHROMA)
    solid = on_ground & even & set_off & (kinds[:, : c.GROUND].max(axis=1) > SURE)
    named = kinds[:, : c.GROUND] + kinds[:, c.OTHER :] * softmax(0.5 * scores[:, : c.GROUND])
    named = unwashed(named, pieces, gains, colours)
    named = _confirmed(pieces, solid)[:, None] * (0.998 * named + 0.001 / len(c.PIECES))
    return np.column_stack([named, 1 - named.sum(axis=1)])


def _unshading(around: Array) -> Array:
    """For each piece, the gains that would bring the ground round it back to its grey, if that lies in shade."""
    levels = around.mean(axis=2)
    greyish = (c.chroma(around) < SHADE_TINT * levels) & (levels > DEEPEST_SHADE * c.GROUND_LEVEL)
    middle = np.argsort(np.where(greyish, levels, np.inf), axis=1)[np.arange(len(around)), greyish.sum(axis=1) // 2]
    ground = around[np.arange(len(around)), middle]
    plain = (greyish & (np.abs(around - ground[:, None]).max(axis=2) < SAME_IN_SHADE)).sum(axis=1) >= len(AROUND) // 5
    shaded = plain & (ground.mean(axis=1) < c.GROUND_LEVEL)
    gains: Array = np.where(shaded[:, None], c.GROUND_LEVEL / (ground + 1), 1.0)
    return gains


def _confirmed(pieces: Pieces, solid: Array) -> Array:
    """A doubtful piece is likelier if it is solid and no surer piece is in its place."""
    sure = pieces.sure.astype(float)
    near = np.linalg.norm(pieces.spots[:, None] - pieces.spots, axis=2) < APART * pieces.scale
    taken = np.zeros(len(sure), bool)
    for index in np.argsort(-sure):
        if solid[index] and not taken[index]:
            sure[index] *= STANDS_OUT / (1 + (STANDS_OUT - 1) * sure[index])
        taken |= near[index] & (sure[index] > 0.5)
    return sure
