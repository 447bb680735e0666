"""Boards and pieces as drawings. Each game has a plan that says where its cells lie."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from companion.games import part
from companion.presenter.words import Words, capital
from companion.rules import Cell, Cells, Game, State
from ui import model
from ui.model import Drawing, Mark


def board(
    w: Words,
    game: Game,
    state: State,
    player: int,
    cells: Cells | None = None,
    marks: Mapping[Cell, Mark] | None = None,
    arrows: Iterable[tuple[Cell, Cell]] = (),
    target: Callable[[Cell], str] | None = None,
    lit: Mapping[int, model.Button] = {},
) -> Drawing:
    """A player's board as the state has it, or with these `cells` on it.

    `target` gives the id that a touch on a cell sends. Each line in `lit` does what its button does.
    """
    cells, marks = game.cells(state, player) if cells is None else cells, marks or {}
    plan, printed = part(game.name, "board").plan(w, game, state, player, cells), game.printed(state, player)
    texts = {cell: text for cell, text in plan.texts.items() if cell not in cells}
    spare = [cell for cell in plan.unprinted if cell not in cells][:1] if target else []  # room to add to a heap

    def touch(cell: Cell) -> tuple[str, str]:
        if target is None:
            return "", ""
        return target(cell), w(
            "{name}: {text}", name=cell_name(w, game, cell), text=w.colour(cells.get(cell)) or w("nothing")
        )

    spaces = [
        model.Cell(x, y, cells.get(cell), printed.get(cell), texts.get(cell, ""), marks.get(cell), True, *touch(cell))
        for cell, (x, y) in plan.places.items()
        if cell not in plan.unprinted
    ]
    spaces += [
        model.Cell(x, y, cells.get(cell), None, "", marks.get(cell), cell in spare, *touch(cell))
        for cell in plan.unprinted
        for x, y in [plan.places[cell]]
        if cell in cells or cell in marks or cell in spare
    ]
    framed = {plan.places[cell] for cell in plan.framed}
    spaces = [replace(space, framed=True) if (space.x, space.y) in framed else space for space in spaces]
    paths = tuple((plan.places[start], plan.places[end]) for start, end in arrows if {start, end} <= plan.places.keys())
    lanes = tuple(
        model.Patch("lit", x + across / 2, y + down / 2, across + 0.1, down + 0.04, id=key.id, spoken=key.label)
        for line, key in lit.items()
        for x, y, across, down in [plan.lanes[line]]
    )
    spoken = _spoken(w, game, cells)
    return Drawing(plan.width, plan.height, (*plan.labels, *spaces), paths, True, spoken, lanes, w.terms.glass)


def wall(w: Words, game: Game, state: State, player: int) -> Drawing:
    """That part of a board alone."""
    cells, printed = game.cells(state, player), game.printed(state, player)
    plan = part(game.name, "board").plan(w, game, state, player, cells)
    places = {cell: at for cell, at in plan.places.items() if cell[0] == game.wall_zone}
    (left, right), (top, bottom) = ((min(axis), max(axis) + 1) for axis in zip(*places.values(), strict=True))
    drawn = tuple(model.Cell(x - left, y - top, cells.get(at), printed.get(at)) for at, (x, y) in places.items())
    spoken = _spoken(w, game, {cell: tile for cell, tile in cells.items() if cell in places})
    return Drawing(right - left, bottom - top, drawn, board=True, spoken=spoken, glass=w.terms.glass)


def _row_name(w: Words, game: Game, zone: str, row: int) -> str:
    if zone == game.wall_zone:
        return w(w.terms.wall_row, number=row + 1)
    return w.line(row) if zone == game.target_zone else w(w.terms.floor_name)


def cell_name(w: Words, game: Game, cell: Cell) -> str:
    zone, row, column = cell
    return capital(w("{row}, space {number}", row=_row_name(w, game, zone, row), number=column + 1))


def _spoken(w: Words, game: Game, cells: Cells) -> str:
    """What lies on a board, row by row."""
    parts = []
    for (zone, row), held in groupby(sorted(cells.items()), key=lambda item: item[0][:2]):
        if game.zones[zone].ordered and game.zones[zone].pieces:
            text = w.listed(w("{colour} in column {number}", colour=w.colour(t), number=c[2] + 1) for c, t in held)
        elif game.zones[zone].pieces:
            text = w.tiles(tile for _, tile in held)
        else:
            parts += [w("{name}: {text}", name=w(w.terms.pawn), text=w.line(row))] * (game.zones[zone].columns == 1)
            continue
        parts.append(w("{name}: {text}", name=_row_name(w, game, zone, row), text=text))
    return capital(w("; ").join(parts)) or w("An empty board")


def pieces(tiles: Sequence[str], across: int = 10, marks: Mapping[int, Mark] | None = None) -> Drawing:
    """Loose pieces in rows."""
    cells = tuple(
        model.Cell(index % across, index // across, tile, mark=(marks or {}).get(index), space=False)
        for index, tile in enumerate(tiles)
    )
    return Drawing(max(1, min(across, len(tiles))), max(1, -(-len(tiles) // across)), cells)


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
    return Drawing((count - 1) * pitch + 1, size + 0.9, tuple(cells), board=True, glass=w.terms.glass)
