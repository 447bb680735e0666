"""Where a board's cells are. All its patches are cut and judged together, in the order given here."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Array, Point
from vision.games.sintra import patches
from vision.games.sintra.lattice import SPACES, STRIPS
from vision.geometry.plane import Plane

ABOVE, BELOW = 42.0, 20.0  # millimetres of board beyond the first space (for the glazier) and the lower frame
ON_STRIPS, IN_WINDOWS, FOR_PAWN = slice(0, 40), slice(40, 56), slice(56, 64)
PRINTED, PATCHES = 56, 64
# The patches as they lie: for each strip, the glazier's ground, five spaces and two frames.
GRID = np.hstack([np.arange(PATCHES)[zone].reshape(STRIPS, -1) for zone in (FOR_PAWN, ON_STRIPS, IN_WINDOWS)])


@dataclass(frozen=True)
class Measures:
    """A board's nominal millimetres."""

    steps: Point  # between strips, and between a strip's spaces
    frames: tuple[float, float]  # from a strip's first space down to each frame of its window

    @property
    def first_space(self) -> Point:
        return self.steps[0] / 2 + 2, ABOVE

    @property
    def size(self) -> Point:
        return STRIPS * self.steps[0] + 4, ABOVE + self.frames[1] + BELOW

    def centres(self) -> Array:
        """The middle of every patch."""
        levels = (np.arange(SPACES) * self.steps[1], self.frames, [-patches.PAWN_REACH])
        centres = [(strip * self.steps[0], y) for level in levels for strip in range(STRIPS) for y in level]
        placed: Array = np.array(centres) + self.first_space
        return placed


def board_maps(plane: Plane, centres: Array, strip_step: float) -> Array:
    pawn_span = (patches.PAWN_SPAN[0] * strip_step, patches.PAWN_SPAN[1])
    printed = patches.windows_onto(plane.homography, centres[:PRINTED])
    ground = patches.windows_onto(plane.raised(patches.PAWN_LEVEL), centres[FOR_PAWN], pawn_span)
    return np.concatenate([printed, ground])
