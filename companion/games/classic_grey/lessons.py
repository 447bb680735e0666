"""How to play on the grey wall."""

from companion.games.classic import lessons as classic
from companion.presenter.catalogue import N_
from companion.presenter.lessons import Example, Lesson, row_of_tiles
from companion.rules import Cell
from ui.model import Mark

_FREE: dict[Cell, Mark] = {("wall", 1, 0): "right", ("wall", 1, 2): "right", ("wall", 1, 4): "wrong"}
_CHOICE = Lesson(
    N_("Choose the column"),
    N_(
        "When no tiles are left to take, each full line moves one to any free cell of its row. No colour twice in a "
        "row or column. With no such cell, the line drops to the floor."
    ),
    Example(classic.SOME_TILES | row_of_tiles("lines", 1, "yellow", "yellow") | {("wall", 3, 4): "yellow"}, _FREE),
)
LESSONS = (*classic.LESSONS[:4], _CHOICE, *classic.LESSONS[5:])
