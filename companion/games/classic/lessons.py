"""How to play classic."""

from companion.presenter.catalogue import N_
from companion.presenter.lessons import DEAL, TAKE, Example, Lesson, marked, row_of_tiles
from companion.rules import MARKER, Cell
from companion.rules.classic.game import COLOURS


def _wall(*places: tuple[int, int]) -> dict[Cell, str]:
    return {("wall", row, column): COLOURS[(column - row) % 5] for row, column in places}


_PLACED = row_of_tiles("lines", 2, *["red"] * 3) | row_of_tiles("floor", 0, "red")
_FLOOR = row_of_tiles("floor", 0, MARKER, "red", "black")
_RUNS = _wall((1, 1), (1, 2), (1, 3), (0, 2))
_FINISHED = _wall(*((0, at) for at in range(5)), *((at, 1) for at in range(5)))
SOME_TILES = _wall((1, 1), (1, 3), (0, 2))
SCORE = Example(_RUNS, marked(_RUNS) | {("wall", 1, 2): "right"})
LESSONS = (
    Lesson(
        N_("The aim"),
        N_("Collect tiles in your lines, and move them to your wall. Tiles that touch score more. Most points wins."),
        Example(_wall((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (3, 2)) | row_of_tiles("lines", 3, "red", "red"), {}),
    ),
    DEAL,
    TAKE,
    Lesson(
        N_("Fill one line"),
        N_(
            "A line holds one colour, and never one that its wall row has already. What does not fit, or is not "
            "wanted, goes to the floor."
        ),
        Example(_PLACED | row_of_tiles("lines", 3, "blue", "blue"), marked(_PLACED)),
    ),
    Lesson(
        N_("Tile the wall"),
        N_(
            "When no tiles are left to take, each full line, from the top, moves one tile to its colour on the wall "
            "and discards the rest. Other lines stay."
        ),
        Example(
            SOME_TILES | row_of_tiles("lines", 1, "yellow", "yellow"),
            {("wall", 1, 2): "right"},
            ((("lines", 1, 0), ("wall", 1, 2)),),
        ),
    ),
    Lesson(
        N_("Score each tile"),
        N_(
            "Count the tiles joined to it across, and then down, itself included. Here 3 and 2 make 5. A lone tile "
            "scores 1."
        ),
        SCORE,
    ),
    Lesson(
        N_("Pay for the floor"),
        N_(
            "Lose the points printed there, but never go below 0. The first to take from the centre puts the marker "
            "there too, and starts the next round."
        ),
        Example(_FLOOR, marked(_FLOOR)),
    ),
    Lesson(
        N_("The end"),
        N_(
            "The game ends after a round in which a wall row is filled. Add 2 a full row, 7 a full column, and 10 for "
            "all five of a colour. Most full rows breaks a tie."
        ),
        Example(_FINISHED, marked(_FINISHED)),
    ),
)
