"""Where everything is on the kit, in millimetres.

A board is two sheets side by side: the rows and the broken glass on the left, the window on the right. Places on a
sheet are given in the board's millimetres, as if the two were joined perfectly.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.arrays import Array, Point
from vision.geometry.plane import project, rectangle, rigid
from vision.palette import Shade
from vision.reading import EMPTY, MARKER

GAME = "nine-row"
COLOURS = ("red", "blue", "yellow", "green", "white", "black")
CLASSES = (*COLOURS, MARKER, EMPTY)
SUPPLY = dict(zip(COLOURS, (17, 17, 17, 17, 16, 16), strict=True))
ROWS = 9
FACTORIES = 5

INKS: Mapping[str, Shade] = {
    "red": (214, 40, 40),
    "blue": (28, 96, 204),
    "yellow": (250, 208, 24),
    "green": (24, 152, 72),
    "white": (255, 255, 255),
    "black": (22, 22, 24),
    MARKER: (176, 52, 184),
}
GROUND: Shade = (156, 156, 156)  # far from all six colours, and the same from a printer with no colour

PITCH = 21.8  # nine of these are the most that A4 holds inside quarter-inch margins
CELL = 20.6
MOTIF = 12.0  # the flower in an empty cell: two light petals and two dark, which no piece's symbol resembles
NUMERAL = (5.0, 3.5)  # a row's number, from the middle of the place at its open end
PIECE = 19.0  # a cut-out
TALLEST_PIECE = 9.0
USUAL_HEIGHT = 4.0  # within half a tile of every piece, from paper up

SHEET_SIZE = (240.0, 210.0)
BOARD_SIZE = (2 * SHEET_SIZE[0], SHEET_SIZE[1])
GRID = ROWS * PITCH
TOP = (SHEET_SIZE[1] - GRID) / 2
BOTTOM = TOP + GRID
INNER_MARGIN = 5.8
OUTER_MARGIN = 4.5
TAG = 28.0  # an ArUco marker: six modules, each more than 5 pixels wide at 1.2 pixels a millimetre

FACTORY_RADIUS = 49.0
MAT_RADIUS = 84.0
RIM = (2.5, 6.5, 9.0)  # from a disc's edge inwards: where its white, dark and white rings end


@dataclass(frozen=True, eq=False)
class Sheet:
    """Half a board."""

    zone: str
    left: float
    grid_left: float
    tags: Mapping[int, Point]  # ids in ArUco's 4x4 dictionary, and their top left corners

    @cached_property
    def cells(self) -> Array:
        """n x 2: the row and column of each cell, as a reading counts them."""
        rows, columns = np.indices((ROWS, ROWS)).reshape(2, -1)
        kept = (columns <= rows) | (self.zone == "wall")
        return np.stack([rows[kept], columns[kept]], axis=1)

    @cached_property
    def squares(self) -> Array:
        """n x 2: the row and column of each cell on the printed grid, where short rows keep to the right."""
        rows, columns = self.cells.T
        return np.stack([rows, columns if self.zone == "wall" else columns + ROWS - 1 - rows], axis=1)

    @cached_property
    def middles(self) -> Array:
        """n x 2: the middle of each cell."""
        return np.array([cell_middle(self.zone, row, column) for row, column in self.cells.tolist()])

    @property
    def outline(self) -> Array:
        return project(rigid(self.left), rectangle(*SHEET_SIZE))

    def tag_corners(self, tag: int) -> Array:
        return project(rigid(*self.tags[tag]), rectangle(TAG, TAG))


_RIGHT_TAGS = BOARD_SIZE[0] - OUTER_MARGIN - TAG
LINES = Sheet(
    "lines", 0.0, SHEET_SIZE[0] - INNER_MARGIN - GRID, {10: (OUTER_MARGIN, TOP), 3: (OUTER_MARGIN, BOTTOM - TAG)}
)
WINDOW = Sheet(
    "wall", SHEET_SIZE[0], SHEET_SIZE[0] + INNER_MARGIN, {11: (_RIGHT_TAGS, TOP), 37: (_RIGHT_TAGS, BOTTOM - TAG)}
)
SHEETS = (LINES, WINDOW)

# The broken glass fills the corner that the short rows leave, around the marker there.
_SLOPE = LINES.grid_left + TOP + 7.1 * PITCH  # x + y along its slanting edge
_NOTCH = TOP + TAG + 5.5
_GLASS_BOTTOM = BOTTOM - TAG - 9.0
GLASS = np.array(
    [
        (LINES.grid_left, TOP),
        (_SLOPE - TOP, TOP),
        (_SLOPE - _GLASS_BOTTOM, _GLASS_BOTTOM),
        (OUTER_MARGIN, _GLASS_BOTTOM),
        (OUTER_MARGIN, _NOTCH),
        (LINES.grid_left, _NOTCH),
    ]
)
# Room for a whole round's 25 pieces and the marker, laid side by side.
GLASS_PLACES = np.array(
    [
        (LINES.grid_left + (column + 0.5) * PITCH, TOP + (row + 0.5) * PITCH)
        for row in range(7)
        for column in range(-1 if row >= 2 else 0, 6 - row)
    ]
)

LOWEST_SCORE, HIGHEST_SCORE = -40, 99
SCORE_PITCH = 17.0
SCORE_SIZE = (186.0, 264.0)
SCORE_MARKER = 13.0


def cell_middle(zone: str, row: int, column: int) -> Point:
    """Where a cell of a reading is. The broken glass has no cells: its pieces get places in turn."""
    if zone == "floor":
        x, y = GLASS_PLACES[column % len(GLASS_PLACES)]
        return float(x), float(y)
    if zone == "lines" and column > row:  # one too many lies at the open end
        column = -1
    left = WINDOW.grid_left if zone == "wall" else LINES.grid_left + (ROWS - 1 - row) * PITCH
    return left + (column + 0.5) * PITCH, TOP + (row + 0.5) * PITCH


def score_middle(score: int) -> Point:
    """Where a score's marker stands. Past either end of the track it goes round again, 100 away."""
    if score > HIGHEST_SCORE:
        score %= 100
    elif score < LOWEST_SCORE:
        score = (score - LOWEST_SCORE) % 100 + LOWEST_SCORE
    row, column = divmod(score - LOWEST_SCORE, 10)
    return 8.0 + (column + 0.5) * SCORE_PITCH, 20.0 + (row + 0.5) * SCORE_PITCH
