"""How to play nine-row."""

from companion.games.nine_row.glazing import glazed, scoring_example
from companion.presenter.catalogue import N_
from companion.presenter.lessons import TAKE, Example, Lesson, dealt, marked, row_of_tiles
from companion.rules import MARKER

_KEPT = row_of_tiles("lines", 2, *["red"] * 3) | row_of_tiles("floor", 0, "red")
_REDS, _NEWEST = scoring_example()
_BROKEN = row_of_tiles("floor", 0, MARKER, "green", "green")
_FIVE = glazed(*[{0: "blue"}] * 5)[0]
_WRAPPED = glazed(*[{7: "green"}] * 3)
SCORE = Example(_REDS, marked(dict.fromkeys(_NEWEST.cells, "red")) | {_NEWEST.cells[0]: "right"})
LESSONS = (
    Lesson(
        N_("The aim"),
        N_(
            "For 9 rounds, fill your rows with glass and move it to your window. Pieces of one colour that touch "
            "score more. Most points wins."
        ),
        Example({**_REDS, **glazed(*[{0: "blue"}] * 2)[0]} | row_of_tiles("lines", 5, *["green"] * 4), {}),
    ),
    Lesson(
        N_("Deal"),
        N_(
            "Put 5 pieces on each of the 5 factories, and the marker in the centre. Refill an empty bag with the "
            "discards."
        ),
        dealt,
    ),
    TAKE,
    Lesson(
        N_("Fill one row"),
        N_(
            "A row keeps its first colour for the whole game. What does not fit is broken. You may break them all "
            "only if no row can take them."
        ),
        Example(_KEPT | row_of_tiles("lines", 5, *["green"] * 4), marked(_KEPT)),
    ),
    Lesson(
        N_("Glaze the window"),
        N_(
            "When no pieces are left to take, each full row moves one to the window and discards the rest. The first "
            "of row 3 goes on cell 3, later ones to its right."
        ),
        Example(
            row_of_tiles("lines", 2, *["red"] * 3), {("wall", 2, 2): "right"}, ((("lines", 2, 0), ("wall", 2, 2)),)
        ),
    ),
    Lesson(
        N_("After cell 9 comes cell 1"),
        N_("Row 8 fills cell 8, then cell 9, and then cell 1. For points, cell 9 and cell 1 are not neighbours."),
        Example(_WRAPPED[0], marked(_WRAPPED[0]) | {_WRAPPED[1].cells[0]: "right"}),
    ),
    Lesson(
        N_("Score each piece"),
        N_(
            "Count the pieces of its own colour joined to it across, and then down, itself included. Here 3 and 2 "
            "make 5. A lone piece scores 1."
        ),
        SCORE,
    ),
    Lesson(
        N_("Pay for broken glass"),
        N_(
            "Each broken piece costs 1. So does the marker: the first to take from the centre gets it, and starts the "
            "next round. Scores may go below 0."
        ),
        Example(_BROKEN, marked(_BROKEN)),
    ),
    Lesson(
        N_("The end"),
        N_(
            "After round 9, or with nothing left to deal, add 10 a full column, 7 a full row, and 4 for every five of "
            "a colour in your window. A tie is shared."
        ),
        Example(_FIVE, marked(_FIVE)),
    ),
)
