"""How to play Sintra."""

from functools import partial

from companion.presenter import boards, lessons
from companion.presenter.catalogue import N_
from companion.presenter.lessons import DEAL, TAKE, Lesson, marked, row_of_tiles
from companion.presenter.words import Words
from companion.rules import PAWN, Cell, Game
from companion.rules.sintra.strips import face
from ui.model import Drawing

STRIPS = "POOOO/OCCCC CCCCC/CCYYY BBBBB/BBPPP YYYYY/YYOOO BYYYY/CBBBB PPPPP/PPCCC OOOOO/OOBBB YPPPP/B*C*O"
Example = partial(lessons.Example, layout=tuple(tuple(map(face, pair.split("/"))) for pair in STRIPS.split()))


def _round_colours(w: Words, game: Game) -> Drawing:
    return boards.numbered(w, ("yellow", "blue", "pink", "clear", "orange", "yellow"))


def _glazier(strip: int) -> dict[Cell, str]:
    return {("glazier", strip, 0): PAWN}


_BLUES = row_of_tiles("strips", 2, *["blue"] * 3)
_FULL = row_of_tiles("strips", 2, *["blue"] * 5)
_RIGHT = row_of_tiles("windows", 4, "yellow") | row_of_tiles("windows", 7, "pink")
_PAIR = row_of_tiles("windows", 0, "orange", "clear") | row_of_tiles("windows", 1, "clear")
_SCORED = _RIGHT | row_of_tiles("windows", 2, "blue")
SCORE = Example(_SCORED | _glazier(2), marked(_RIGHT) | {("windows", 2, 0): "right"})
LESSONS = (
    Lesson(
        N_("The aim"),
        N_(
            "For 6 rounds, fill your strips with glass of the colours that they show. Each full strip glazes a window "
            "and scores. Most points wins."
        ),
        Example(_RIGHT | _BLUES | _glazier(2), {}),
    ),
    Lesson(
        N_("Set-up"),
        N_("Lay your 8 strips above your palace in any order, with no joker showing. The glazier starts on the left."),
        Example(_glazier(0), {}),
    ),
    DEAL,
    TAKE,
    Lesson(
        N_("Fill one strip"),
        N_(
            "Choose a strip under your glazier or to its right, and move the glazier there. Place all that fit. A "
            "joker takes any colour."
        ),
        Example(_BLUES | _glazier(2), marked(_BLUES), ((("glazier", 0, 0), ("glazier", 2, 0)),)),
    ),
    Lesson(
        N_("Or go back"),
        N_("Instead of taking pieces, you may spend your turn moving the glazier back to your leftmost strip."),
        Example(_BLUES | _glazier(5), {}, ((("glazier", 5, 0), ("glazier", 0, 0)),)),
    ),
    Lesson(
        N_("A full strip"),
        N_(
            "Keep one piece for the window below, and discard four. The first time, turn the strip over. The second "
            "time, it leaves the game."
        ),
        Example(_FULL | _RIGHT | _glazier(2), marked(_FULL) | {("windows", 2, 0): "right"}),
    ),
    Lesson(
        N_("Score at once"),
        N_("Score that window, and each to its right that holds a piece. Here 3, 2 and 2 make 7."),
        SCORE,
    ),
    Lesson(
        N_("The round's colour"),
        N_(
            "Each round has a colour. A full strip scores 1 more for each of its pieces in that colour. A round ends "
            "when no pieces are left to take."
        ),
        _round_colours,
    ),
    Lesson(
        N_("Pay for broken glass"),
        N_(
            "Go one step down the track for each piece that does not fit. So does the first to take from the centre, "
            "who starts the next round. At the bottom, lose 18 and begin again."
        ),
        Example(_BLUES | _glazier(2), {}, steps=3),
    ),
    Lesson(
        N_("The end"),
        N_(
            "After round 6, add 1 for every three pieces left on your strips, and lose what your track shows. Least "
            "broken glass breaks a tie."
        ),
        Example(_BLUES | _RIGHT | _glazier(2), marked(_BLUES), steps=3),
    ),
    Lesson(
        N_("The palace bonus"),
        N_(
            "First side: each pair of windows gives 3, 6 or 10 for 2, 3 or 4 pieces. Second side: your full windows, "
            "times your window pieces of one colour."
        ),
        Example(_PAIR | _RIGHT | _glazier(2), marked(_PAIR)),
    ),
)
