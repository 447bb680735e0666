"""Boards and pieces as drawings. Each game has a plan that says where its cells lie."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from companion.presenter.boards import lines, palace
from companion.presenter.boards.plan import Plan
from companion.presenter.words import Words
from companion.rules import Cell, Cells, Game, State
from ui import model
from ui.model import Drawing, Mark

FACTORY_PITCH = 4.0  # cells between neighbouring factories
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
    as_seen: bool = False,
) -> Drawing:
    """A player's board as the state has it, or with these `cells` on it. `as_seen`: they are the camera's."""
    cells, marks = game.cells(state, player) if cells is None else cells, marks or {}
    plan, printed = PLANS[game.name](w, game, state, player, cells), game.printed(state, player)
    plan.places |= {} if as_seen else plan.tidy
    texts = {cell: text for cell, text in plan.texts.items() if cell not in cells}
    spaces = [
        model.Cell(x, y, cells.get(cell), printed.get(cell), texts.get(cell, ""), marks.get(cell))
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


def heap(tiles: Sequence[str]) -> Drawing:
    """What lies on a factory or in the centre."""
    return replace(pieces(tiles, math.ceil(math.sqrt(len(tiles)))), board=True)


def table(heaps: Sequence[tuple[model.Point, Sequence[str]]], wrong: int) -> Drawing:
    """The factories where the camera sees them, with the tiles on one of them marked."""
    nearest = min((math.dist(a, b) for (a, _), (b, _) in combinations(heaps, 2)), default=1.0)
    scale, cells = FACTORY_PITCH / max(nearest, 1.0), []
    for index, ((x, y), tiles) in enumerate(heaps):
        across = 2 if len(tiles) <= 4 else 3
        for slot, tile in enumerate(tiles or [""]):
            at = (x * scale + slot % across - across / 2, y * scale + slot // across)
            cells.append(model.Cell(*at, tile or None, mark="wrong" if index == wrong else None))
    left, top = min(cell.x for cell in cells), min(cell.y for cell in cells)
    moved = tuple(replace(cell, x=round(cell.x - left, 1), y=round(cell.y - top, 1)) for cell in cells)
    return Drawing(max(cell.x for cell in moved) + 1, max(cell.y for cell in moved) + 1, moved, board=True)


def stack(w: Words, colour: str, count: int) -> Drawing:
    """Several pieces of a colour: one, with the number on its corner."""
    return Drawing(1, 1, (model.Cell(0, 0, colour, text=w.number(count) if count > 1 else "", space=False),))


def row(tiles: Sequence[str], length: int) -> Drawing:
    """A row of spaces that is being filled."""
    return Drawing(length, 1, tuple(model.Cell(x, 0, tiles[x] if x < len(tiles) else None) for x in range(length)))


def numbered(w: Words, tiles: Sequence[str]) -> Drawing:
    labels = [model.Cell(x, 0, text=w.number(x + 1), space=False) for x in range(len(tiles))]
    return Drawing(len(tiles), 2, (*labels, *(model.Cell(x, 1, tile) for x, tile in enumerate(tiles))), board=True)


def factories(w: Words, slots: Sequence[str], count: int, size: int, next_slot: int | None) -> Drawing:
    """Numbered factories, one to a column, with the place that is filled next marked."""
    pitch, cells = 1.4, []
    for factory in range(count):
        cells.append(model.Cell(factory * pitch, 0, text=w.number(factory + 1), space=False))
        for slot in range(factory * size, (factory + 1) * size):
            tile = slots[slot] if slot < len(slots) else ""
            mark: Mark | None = "new" if slot == next_slot else None
            cells.append(model.Cell(factory * pitch, 0.9 + slot % size, tile or None, mark=mark))
    return Drawing((count - 1) * pitch + 1, size + 0.9, tuple(cells), board=True)
