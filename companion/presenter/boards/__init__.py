"""Boards and pieces as drawings. Each game has a plan that says where its cells lie."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from companion.presenter.boards import lines, palace
from companion.presenter.boards.plan import Plan
from companion.presenter.words import Words
from companion.rules import Cell, Cells, Game, State
from ui import model
from ui.model import Drawing, Mark

PLANS: Mapping[str, Callable[[Words, Game, State, int, Cells], Plan]] = {
    "nine-row": lines.plan,
    "classic": lines.plan,
    "classic-grey": lines.plan,
    "sintra": palace.plan,
}


def board(
    w: Words,
    game: Game,
    state: State,
    player: int,
    cells: Cells | None = None,
    marks: Mapping[Cell, Mark] | None = None,
    arrows: Iterable[tuple[Cell, Cell]] = (),
) -> Drawing:
    """A player's board as the state has it, or with these `cells` on it."""
    cells, marks = game.cells(state, player) if cells is None else cells, marks or {}
    plan, printed = PLANS[game.name](w, game, state, player, cells), game.printed(state, player)
    spaces = [
        model.Cell(x, y, cells.get(cell), printed.get(cell), plan.texts.get(cell, ""), marks.get(cell))
        for cell, (x, y) in plan.places.items()
        if cell not in plan.unprinted
    ]
    spaces += [
        model.Cell(*plan.places[cell], cells.get(cell), mark=marks.get(cell), space=False)
        for cell in plan.unprinted
        if cell in cells or cell in marks
    ]
    paths = tuple((plan.places[start], plan.places[end]) for start, end in arrows if {start, end} <= plan.places.keys())
    return Drawing(plan.width, plan.height, (*plan.labels, *spaces), paths, board=True)


def pieces(tiles: Sequence[str], across: int = 10, marks: Mapping[int, Mark] | None = None) -> Drawing:
    """Loose pieces in rows."""
    cells = tuple(
        model.Cell(index % across, index // across, tile, mark=(marks or {}).get(index), space=False)
        for index, tile in enumerate(tiles)
    )
    return Drawing(max(1, min(across, len(tiles))), max(1, -(-len(tiles) // across)), cells)


def spaces(printed: Sequence[str]) -> Drawing:
    """The printed face of a strip, lying on its side. Its colours are drawn at full strength, to be told apart."""
    return pieces(printed)
