"""Sintra's own parts of a move and of a set-up, and its own words for mistakes and points."""

from typing import NamedTuple

from companion.rules.state import Colour, Move, Tiles, Unknown
from companion.rules.verdicts import Code, Why

# A strip to the glazier's left: line. "gone": line. "at-start": it has nowhere to return to.
# Of the shared codes, colour-not-allowed has "no-space": line, colour. Unexplained has "keep": line, colour; and
# "jokers": line, count.
GLAZIER = Code("glazier")

ROUND_COLOUR = Why("round-colour")  # `count` pieces of `colour` on strip `line`
WINDOW = Why("window")  # the window `line`, just glazed
WINDOW_TO_RIGHT = Why("window-to-right")  # the window `line`
TRACK_END = Why("track-end")  # the broken-glass track ran out
TRACK = Why("track")  # its value at the end of the game, after `count` steps
LEFTOVERS = Why("leftovers")  # `count` pieces left on strips
ORNAMENT = Why("ornament")  # side A: `count` pieces in windows `line` and `line` + 1
PALACE = Why("palace")  # side B: `across` full windows times `count` pieces of `colour`


class Choices(NamedTuple):
    """A move's `more`."""

    keep: Colour | None = None  # the piece kept from a strip that this move fills
    jokers: int | None = None  # how many pieces go on jokers, where matching spaces do not fill first


class Glazed(NamedTuple):
    """The `more` of a "window" on the score pad. The other entries are "broken" and "leftovers", with a count."""

    keep: Colour | None = None
    matching: int = 0  # how many of its strip's pieces had the round's colour


def choices(move: Move) -> Choices:
    return Choices(*move.more)


def choosing(move: Move, keep: Colour | None = None, jokers: int | None = None) -> Move:
    return Move(*move[:4], () if keep is None and jokers is None else (keep, jokers))


def round_colour(round_: int, answers: tuple[Tiles, ...] = ()) -> Unknown:
    """The table's layout is the colour of each round, and "" for one that is not known. A board's is its strips."""
    return Unknown("round-colour", None, round_, answers)
