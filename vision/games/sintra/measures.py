"""Sintra's components, measured in the rulebook's artwork.

The rulebook gives no real size, so its unit is the step from one space of a strip to the next. Millimetres are
nominal: they take a piece to be 19 mm wide. A board is a band of table for the glazier, the strips and the palace.
"""

from itertools import pairwise

import numpy as np

from vision.arrays import Array, Point

JOKER = "joker"
COLOURS = ("pink", "orange", "yellow", "blue", "clear")
PRINTS = (*COLOURS, JOKER)
STRIPS, SPACES, ROUNDS = 8, 5, 6

STEP = 27.0  # millimetres
PIECE_HEIGHT, PAWN_HEIGHT = 5.0, 26.0  # millimetres; guesses

# In steps. Heights on a board are down from the middle of a strip's top space.
COLUMN = 1.2
TOP, GLAZIER, HEAD, ICON = -2.3, -1.8, -1.43, -0.91  # `TOP` is the far edge of the glazier's band
LEDGE, BAND, SPIRE, FOOT = 4.45, 4.6, 4.73, 5.24  # `BAND` is where the player's colour begins
FRAMES = (5.73, 6.74)
ORNAMENT, VALUE, BOTTOM = 6.22, 7.45, 7.65
ICON_DIAMONDS = np.array([(-0.15, -0.14), (0.15, -0.14), (0, 0), (-0.15, 0.14), (0.15, 0.14)])  # from its middle
FACTORY = (2.5, 3.0)  # across: the rulebook's pages differ

BOARD = (STRIPS * COLUMN * STEP, (BOTTOM - TOP) * STEP)

_LETTERS = {colour[0].upper(): colour for colour in COLOURS} | {"*": JOKER}
_FACES = """YYYYY OOOOO BBBBB PPPPP CCCCC YYOOO OOBBB BBPPP PPCCC CCYYY
            POOOO OCCCC BYYYY CBBBB YPPPP B*C*O O*P*Y P*Y*B C*O*P"""
FACES = tuple(tuple(_LETTERS[letter] for letter in letters) for letters in _FACES.split())


def icon(face: tuple[str, ...]) -> tuple[str, ...]:
    """The colours of `ICON_DIAMONDS` on the head of a strip that has this face on its back."""
    if JOKER in face:
        return JOKER, JOKER, face[2], face[0], face[4]
    return face if face[0] == face[1] else (face[1], face[1], face[0], face[1], face[1])


def place(strip: float, down: float) -> Point:
    """A board's millimetres, in line with a strip."""
    return (strip + 0.5) * COLUMN * STEP, (down - TOP) * STEP


def cell(zone: str, strip: int, index: int) -> Point:
    down = FRAMES[index] if zone == "windows" else {"glazier": GLAZIER, "backs": ICON}.get(zone, index)
    return place(strip, down)


# The score board, in squares of its track from the middle of the first.
SQUARE = 0.555 * STEP  # millimetres
SCORE_EDGES = (-1.4, 15.4)
ROUND_PLACES = np.column_stack([np.full(ROUNDS, 5.02), np.linspace(3.46, 10.5, ROUNDS)])
_TURNS = """0,0 2,0 2,2 4,2 4,0 6,0 6,2 8,2 8,0 10,0 10,2 12,2 12,0 14,0 14,4 11,4 11,6 14,6 14,8 11,8 11,10 14,10
    14,12 12,12 12,14 10,14 10,12 8,12 8,14 6,14 6,12 4,12 4,14 2,14 2,12 0,12 0,10 3,10 3,8 0,8 0,6 3,6 3,4 0,4 0,0"""


def _track() -> Array:
    turns = np.array([turn.split(",") for turn in _TURNS.split()], int)
    return np.vstack([np.linspace(a, b, np.abs(b - a).sum(), endpoint=False) for a, b in pairwise(turns)])


TRACK = _track()  # for each score from 0 to 99. Every fifth square is pink
