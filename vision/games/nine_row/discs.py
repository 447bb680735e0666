"""What the factories and the centre's mat look like: a dark ring between two white ones, round a grey ground."""

import numpy as np

from vision.arrays import Array
from vision.draft.discs import STEP, DiscPrint
from vision.games.nine_row import measures as m

DARK = (m.RIM[0] + m.RIM[1]) / 2  # from the edge to the middle of the dark ring
WHITE_RING = (m.RIM[1] + m.RIM[2]) / 2 - DARK  # from there inwards to the middle of the white one
LEAST_SCORE = 0.42  # half of a rim, a little blurred
LEAST_CONTRAST = 0.1  # of the white ring's level


def _rim(colours: Array) -> Array:
    levels = (colours[..., 1] + colours[..., 2]) / 2
    near, far = round(WHITE_RING / STEP), round(2 * WHITE_RING / STEP)
    ground, white = levels[..., : -far - near], levels[..., far - near : -2 * near]
    dark, outer = levels[..., far:-near], levels[..., far + near :]
    # The inner ring is lighter than the ground too, unless blur has evened them out.
    lighter = white - 0.93 * ground - 0.2 * (white - dark)
    contrast = np.minimum(np.minimum(white - dark, 2 * (outer - dark)), 3 * lighter) / (white + 8)
    shows = (ground > dark) & (contrast > LEAST_CONTRAST)
    likeness: Array = np.zeros_like(levels)
    likeness[..., far:-near] = (contrast + (white + outer - 2 * dark) / (white + 8)) * shows
    return likeness


DISCS = (
    DiscPrint(m.FACTORY_RADIUS, m.FACTORY_RADIUS - DARK, _rim, LEAST_SCORE, candidates=14),
    DiscPrint(m.MAT_RADIUS, m.MAT_RADIUS - DARK, _rim, LEAST_SCORE, candidates=4, is_centre=True),
)
