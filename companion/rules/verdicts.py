"""What the rules say about a move or a board, as data. The sentences are made elsewhere."""

from collections.abc import Iterable
from typing import NamedTuple

from companion.rules import kernel
from companion.rules.state import Cell, Colour, OpenWords


class Code(OpenWords):
    MIXED_COLOURS = "mixed-colours"
    COLOUR_NOT_ALLOWED = "colour-not-allowed"
    TILES_LEFT_BEHIND = "tiles-left-behind"
    SPLIT_TAKE = "split-take"
    MUST_PLACE = "must-place"
    MARKER_NOT_TAKEN = "marker-not-taken"
    OUT_OF_TURN = "out-of-turn"
    WRONG_WALL_CELL = "wrong-wall-cell"
    LINE_FULL = "line-full"
    NOT_ON_OFFER = "not-on-offer"
    MISDEAL = "misdeal"
    UNEXPLAINED = "unexplained"


NOT_AS_PLANNED = Code("not-as-planned")  # no rule of any game: what was laid for the computer is not what it chose


class Violation(NamedTuple):
    """One breach of the rules. `kind` tells apart the cases of a code; "" is its plain case.

    mixed-colours       line, colour, other (what the line holds)
    colour-not-allowed  "on-wall": line, colour. "tied": line, colour, other
    must-place          colour, allowed (the lines that can take it)
    out-of-turn         expected (whose turn it is). "round-over", "game-over", "not-dealt"
    wrong-wall-cell     line, column, colour, allowed (columns). "not-full": line. "no-choice": line, colour, allowed.
                        "twice" (a colour twice in a row or column): line, column, colour
    line-full           line, colour
    not-on-offer        source, colour
    misdeal             "too-many" and "too-few": source (a factory), count, expected. "factories": count, expected.
                        "total": count, expected. "supply" (more than are left): colour, count, expected.
                        "bag" (refilled before it was empty): colour, count, expected. "round-not-over", "game-over"
    unexplained         "no-such-line": line. "no-such-move". "markers"
    """

    code: Code
    player: int | None = None
    kind: str = ""
    line: int | None = None
    column: int | None = None
    source: int | None = None
    colour: Colour | None = None
    other: Colour | None = None
    count: int | None = None  # type: ignore[assignment]
    expected: int | None = None
    allowed: tuple[int, ...] = ()
    cells: tuple[Cell, ...] = ()  # those at fault, where they are on the board already


class Why(OpenWords):
    TILE = "tile"  # cells: the new tile, then its runs; across and down are their lengths, 0 where they do not count
    DROPPED = "dropped"  # 0 points: `count` tiles of `line` had no wall cell and fell to the floor
    FLOOR = "floor"  # `count` tiles on the floor or broken, the marker included
    STOPS_AT_ZERO = "stops-at-zero"  # gives back what would have taken the score below 0
    ROW = "row"
    COLUMN = "column"
    COLOUR = "colour"  # `count` tiles of `colour`


class Reason(NamedTuple):
    """One term of a score."""

    why: Why
    points: int
    cells: tuple[Cell, ...] = ()
    line: int | None = None
    column: int | None = None
    colour: Colour | None = None
    count: int = 0  # type: ignore[assignment]
    across: int = 0
    down: int = 0


Reasons = tuple[Reason, ...]


def total(reasons: Iterable[Reason]) -> int:
    return sum(reason.points for reason in reasons)


def stopped_at_zero(score: int, reasons: Reasons) -> Reasons:
    """The reasons, and one more if they would take this score below 0."""
    debt = kernel.stopped_at_zero(after := score + total(reasons)) - after
    return (*reasons, Reason(Why.STOPS_AT_ZERO, debt)) if debt > 0 else reasons


class Appraisal(NamedTuple):
    """What the rules make of one board seen with no history."""

    problems: tuple[Violation, ...]
    round: Reasons  # if the round ended now; the score is unknown, so it does not stop at 0
    bonuses: Reasons  # if the game ended after that
    finished: bool  # this board ends the game


class SetupError(ValueError):
    """A game cannot start like this. The message is one line for the user."""


class IllegalMove(Exception):
    def __init__(self, violation: Violation) -> None:
        super().__init__(violation.code.value)
        self.violation = violation
