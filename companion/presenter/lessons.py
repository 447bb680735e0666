"""How to play: what the games' lessons are made of. Each is short, and has an example."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from companion.games import part
from companion.presenter import boards
from companion.presenter.catalogue import N_
from companion.presenter.words import Words
from companion.rules import MARKER, Cell, Cells, Game, Own, Position, State
from ui import model
from ui.model import Drawing, Mark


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
    steps: int = 0  # the gauge of this name, where the game has one
    layout: Own = ()  # of the board

    def state(self, game: Game) -> State:
        setup, table = game.setup(2, board_layouts=[self.layout] * 2), Position((self.cells, {}), ())
        if problems := game.problems(self.cells):
            raise ValueError(f"An example breaks the rules: {problems[0]}")
        return game.join(setup, table, (0, 0), 0, gauges=[{"steps": self.steps}])

    def __call__(self, w: Words, game: Game) -> Drawing:
        return boards.board(w, game, self.state(game), 0, marks=self.marks, arrows=self.arrows)


def row_of_tiles(zone: str, row: int, *tiles: str, start: int = 0) -> dict[Cell, str]:
    return {(zone, row, column): tile for column, tile in enumerate(tiles, start)}


def marked(cells: Cells, mark: Mark = "run") -> dict[Cell, Mark]:
    return dict.fromkeys(cells, mark)


def dealt(w: Words, game: Game) -> Drawing:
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


TAKE = Lesson(
    N_("Take one colour"),
    N_(
        "Play goes clockwise. Take every {piece} of one colour from a factory, and push the rest to the centre. Or "
        "take one colour from the centre."
    ),
    _take,
)

DEAL = Lesson(
    N_("Deal"),
    N_("Use 5, 7 or 9 factories for 2, 3 or 4 players, and put 4 {pieces} on each. The marker goes in the centre."),
    dealt,
)


def lessons_of(game: str) -> tuple[Lesson, ...]:
    lessons: tuple[Lesson, ...] = part(game, "lessons").LESSONS
    return lessons
