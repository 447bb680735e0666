"""How to play each game: a few short lessons, each with an example."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from companion.presenter import boards
from companion.presenter.catalogue import N_
from companion.presenter.glazing import glazed, scoring_example
from companion.presenter.words import Words
from companion.rules import JOKER, MARKER, PAWN, Cell, Cells, Game, Position, State, Strip
from ui import model
from ui.model import Drawing, Mark

LETTERS = {"P": "pink", "O": "orange", "Y": "yellow", "B": "blue", "C": "clear", "*": JOKER}
STRIPS = "POOOO/OCCCC CCCCC/CCYYY BBBBB/BBPPP YYYYY/YYOOO BYYYY/CBBBB PPPPP/PPCCC OOOOO/OOBBB YPPPP/B*C*O"
WALL_ORDER = ("blue", "yellow", "red", "black", "white")


class Lesson(NamedTuple):
    headline: str
    text: str
    draw: Callable[[Words, Game], Drawing]


@dataclass(frozen=True)
class Example:
    """A board with something on it pointed out."""

    cells: Cells
    marks: Mapping[Cell, Mark]
    arrows: tuple[tuple[Cell, Cell], ...] = ()
    steps: int = 0  # down Sintra's broken-glass track

    def state(self, game: Game) -> State:
        faces = (pair.split("/") for pair in STRIPS.split())
        strips = tuple(Strip(*(tuple(LETTERS[letter] for letter in face) for face in pair)) for pair in faces)
        setup, table = game.setup(2, strips=(strips, strips)), Position((self.cells, {}), ())
        if problems := game.problems(self.cells):
            raise ValueError(f"An example breaks the rules: {problems[0]}")
        return game.join(setup, table, (0, 0), 0, gauges=[{"steps": self.steps}])

    def __call__(self, w: Words, game: Game) -> Drawing:
        return boards.board(w, game, self.state(game), 0, marks=self.marks, arrows=self.arrows)


def _row(zone: str, row: int, *tiles: str, start: int = 0) -> dict[Cell, str]:
    return {(zone, row, column): tile for column, tile in enumerate(tiles, start)}


def _marked(cells: Cells, mark: Mark = "run") -> dict[Cell, Mark]:
    return dict.fromkeys(cells, mark)


def _wall(*places: tuple[int, int]) -> dict[Cell, str]:
    return {("wall", row, column): WALL_ORDER[(column - row) % 5] for row, column in places}


def _deal(w: Words, game: Game) -> Drawing:
    count, size, colours = game.factory_count(2), game.factory_size, game.colours
    slots = [colours[(slot * slot // 3 + slot // size) % len(colours)] for slot in range(count * size)]
    return boards.factories(w, slots, count, size, None)


def _take(w: Words, game: Game) -> Drawing:
    """A factory with one colour ticked, and an arrow from the rest to the centre."""
    first, second, third = game.colours[:3]
    rest = (second, third, third)[: game.factory_size - 2]
    cells = [model.Cell(0, y + 0.5, first, mark="right") for y in range(2)]
    cells += [model.Cell(1, y + 1.5 - len(rest) / 2, tile) for y, tile in enumerate(rest)]
    cells += [model.Cell(4, 0.5, MARKER), model.Cell(5, 0.5, second), model.Cell(4, 1.5), model.Cell(5, 1.5)]
    return Drawing(6, 3, tuple(cells), (((1, 1), (4, 1)),), board=True)


def _round_colours(w: Words, game: Game) -> Drawing:
    return boards.numbered(w, ("yellow", "blue", "pink", "clear", "orange", "yellow"))


TAKE = Lesson(
    N_("Take one colour"),
    N_(
        "Play goes clockwise. Take every {piece} of one colour from a factory, and push the rest to the centre. Or "
        "take one colour from the centre."
    ),
    _take,
)

# Classic, and its grey wall

_PLACED = _row("lines", 2, *["red"] * 3) | _row("floor", 0, "red")
_FLOOR = _row("floor", 0, MARKER, "red", "black")
_RUNS = _wall((1, 1), (1, 2), (1, 3), (0, 2))
_FINISHED = _wall(*((0, at) for at in range(5)), *((at, 1) for at in range(5)))
_SOME = _wall((1, 1), (1, 3), (0, 2))
CLASSIC_SCORE = Example(_RUNS, _marked(_RUNS) | {("wall", 1, 2): "right"})
CLASSIC = (
    Lesson(
        N_("The aim"),
        N_("Collect tiles in your lines, and move them to your wall. Tiles that touch score more. Most points wins."),
        Example(_wall((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (3, 2)) | _row("lines", 3, "red", "red"), {}),
    ),
    Lesson(
        N_("Deal"),
        N_("Use 5, 7 or 9 factories for 2, 3 or 4 players, and put 4 {pieces} on each. The marker goes in the centre."),
        _deal,
    ),
    TAKE,
    Lesson(
        N_("Fill one line"),
        N_(
            "A line holds one colour, and never one that its wall row has already. What does not fit, or is not "
            "wanted, goes to the floor."
        ),
        Example(_PLACED | _row("lines", 3, "blue", "blue"), _marked(_PLACED)),
    ),
    Lesson(
        N_("Tile the wall"),
        N_(
            "When no tiles are left to take, each full line, from the top, moves one tile to its colour on the wall "
            "and discards the rest. Other lines stay."
        ),
        Example(
            _SOME | _row("lines", 1, "yellow", "yellow"),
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
        CLASSIC_SCORE,
    ),
    Lesson(
        N_("Pay for the floor"),
        N_(
            "Lose the points printed there, but never go below 0. The first to take from the centre puts the marker "
            "there too, and starts the next round."
        ),
        Example(_FLOOR, _marked(_FLOOR)),
    ),
    Lesson(
        N_("The end"),
        N_(
            "The game ends after a round in which a wall row is filled. Add 2 a full row, 7 a full column, and 10 for "
            "all five of a colour. Most full rows breaks a tie."
        ),
        Example(_FINISHED, _marked(_FINISHED)),
    ),
)
_FREE: dict[Cell, Mark] = {("wall", 1, 0): "right", ("wall", 1, 2): "right", ("wall", 1, 4): "wrong"}
_CHOICE = Lesson(
    N_("Choose the column"),
    N_(
        "When no tiles are left to take, each full line moves one to any free cell of its row. No colour twice in a "
        "row or column. With no such cell, the line drops to the floor."
    ),
    Example(_SOME | _row("lines", 1, "yellow", "yellow") | {("wall", 3, 4): "yellow"}, _FREE),
)

# Nine-row

_KEPT = _row("lines", 2, *["red"] * 3) | _row("floor", 0, "red")
_REDS, _NEWEST = scoring_example()
_BROKEN = _row("floor", 0, MARKER, "green", "green")
_FIVE = glazed(*[{0: "blue"}] * 5)[0]
_WRAPPED = glazed(*[{7: "green"}] * 3)
NINE_ROW_SCORE = Example(_REDS, _marked(dict.fromkeys(_NEWEST.cells, "red")) | {_NEWEST.cells[0]: "right"})
NINE_ROW = (
    Lesson(
        N_("The aim"),
        N_(
            "For 9 rounds, fill your rows with glass and move it to your window. Pieces of one colour that touch "
            "score more. Most points wins."
        ),
        Example({**_REDS, **glazed(*[{0: "blue"}] * 2)[0]} | _row("lines", 5, *["green"] * 4), {}),
    ),
    Lesson(
        N_("Deal"),
        N_(
            "Put 5 pieces on each of the 5 factories, and the marker in the centre. Refill an empty bag with the "
            "discards."
        ),
        _deal,
    ),
    TAKE,
    Lesson(
        N_("Fill one row"),
        N_(
            "A row keeps its first colour for the whole game. What does not fit is broken. You may break them all "
            "only if no row can take them."
        ),
        Example(_KEPT | _row("lines", 5, *["green"] * 4), _marked(_KEPT)),
    ),
    Lesson(
        N_("Glaze the window"),
        N_(
            "When no pieces are left to take, each full row moves one to the window and discards the rest. The first "
            "of row 3 goes on cell 3, later ones to its right."
        ),
        Example(_row("lines", 2, *["red"] * 3), {("wall", 2, 2): "right"}, ((("lines", 2, 0), ("wall", 2, 2)),)),
    ),
    Lesson(
        N_("After cell 9 comes cell 1"),
        N_("Row 8 fills cell 8, then cell 9, and then cell 1. For points, cell 9 and cell 1 are not neighbours."),
        Example(_WRAPPED[0], _marked(_WRAPPED[0]) | {_WRAPPED[1].cells[0]: "right"}),
    ),
    Lesson(
        N_("Score each piece"),
        N_(
            "Count the pieces of its own colour joined to it across, and then down, itself included. Here 3 and 2 "
            "make 5. A lone piece scores 1."
        ),
        NINE_ROW_SCORE,
    ),
    Lesson(
        N_("Pay for broken glass"),
        N_(
            "Each broken piece costs 1. So does the marker: the first to take from the centre gets it, and starts the "
            "next round. Scores may go below 0."
        ),
        Example(_BROKEN, _marked(_BROKEN)),
    ),
    Lesson(
        N_("The end"),
        N_(
            "After round 9, or with nothing left to deal, add 10 a full column, 7 a full row, and 4 for every five of "
            "a colour in your window. A tie is shared."
        ),
        Example(_FIVE, _marked(_FIVE)),
    ),
)

# Sintra


def _glazier(strip: int) -> dict[Cell, str]:
    return {("glazier", strip, 0): PAWN}


_BLUES = _row("strips", 2, *["blue"] * 3)
_FULL = _row("strips", 2, *["blue"] * 5)
_RIGHT = _row("windows", 4, "yellow") | _row("windows", 7, "pink")
_PAIR = _row("windows", 0, "orange", "clear") | _row("windows", 1, "clear")
_SCORED = _RIGHT | _row("windows", 2, "blue")
SINTRA_SCORE = Example(_SCORED | _glazier(2), _marked(_RIGHT) | {("windows", 2, 0): "right"})
SINTRA = (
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
    CLASSIC[1],
    TAKE,
    Lesson(
        N_("Fill one strip"),
        N_(
            "Choose a strip under your glazier or to its right, and move the glazier there. Place all that fit. A "
            "joker takes any colour."
        ),
        Example(_BLUES | _glazier(2), _marked(_BLUES), ((("glazier", 0, 0), ("glazier", 2, 0)),)),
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
        Example(_FULL | _RIGHT | _glazier(2), _marked(_FULL) | {("windows", 2, 0): "right"}),
    ),
    Lesson(
        N_("Score at once"),
        N_("Score that window, and each to its right that holds a piece. Here 3, 2 and 2 make 7."),
        SINTRA_SCORE,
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
        Example(_BLUES | _RIGHT | _glazier(2), _marked(_BLUES), steps=3),
    ),
    Lesson(
        N_("The palace bonus"),
        N_(
            "First side: each pair of windows gives 3, 6 or 10 for 2, 3 or 4 pieces. Second side: your full windows, "
            "times your window pieces of one colour."
        ),
        Example(_PAIR | _RIGHT | _glazier(2), _marked(_PAIR)),
    ),
)

LESSONS: Mapping[str, tuple[Lesson, ...]] = {
    "nine-row": NINE_ROW,
    "classic": CLASSIC,
    "classic-grey": (*CLASSIC[:4], _CHOICE, *CLASSIC[5:]),
    "sintra": SINTRA,
}
