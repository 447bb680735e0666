"""The one painter of boards, factories and pieces, for the touchscreen, the page and the shared picture."""

import math
from collections.abc import Iterator
from functools import lru_cache

from ui import theme
from ui.figures import Figure, Label, Polygon, Shape, Slab, Stamp, Stroke, Target, around, disc, faint, mixed
from ui.lettering import fitted
from ui.model import Cell, Drawing, Patch, Point
from ui.theme import INK, MARKS, TEXT, WHITE

BOARD_RIM, LOOSE_RIM, NUMBER_ABOVE = 0.3, 0.06, 0.35  # cells
SIGNS = {  # wrong and right differ in shape too
    "wrong": (((-0.1, -0.1), (0.1, 0.1)), ((-0.1, 0.1), (0.1, -0.1))),
    "right": (((-0.11, 0), (-0.03, 0.08), (0.11, -0.09)),),
}


def extent(drawing: Drawing) -> Point:
    """A drawing's width and height in cells, with its rim."""
    rim = 2 * (BOARD_RIM if drawing.board else LOOSE_RIM)
    return drawing.width + rim, drawing.height + rim


@lru_cache(maxsize=128)
def painted(drawing: Drawing) -> Figure:
    width, height = extent(drawing)
    x, y, shapes = drawing.width / 2, drawing.height / 2, list[Shape]()
    if drawing.board:
        shapes += [Slab(x, y, width, height, 0.35, theme.BOARD), Slab(x, y, width, height, 0.35, theme.TRIM, 0.09)]
    shapes += [shape for patch in drawing.patches if not patch.label for shape in _under(patch)]
    shapes += sorted(
        Stamp(name, c.x, c.y, c.mark == "new") for c in drawing.cells if (name := _stamp(c, drawing.glass))
    )
    shapes += [
        Slab(p.x, p.y, p.width, p.height, 0.2, faint(theme.GOLD, 0.3)) for p in drawing.patches if p.kind == "lit"
    ]
    shapes += [shape for cell in drawing.cells if cell.text or cell.mark or cell.framed for shape in _on(cell, drawing)]
    shapes += [shape for patch in drawing.patches if patch.label for shape in _over(patch)]
    shapes += [_arrow(start, end) for start, end in drawing.arrows if math.dist(start, end) >= 1.5]
    shapes += [shape for cell in drawing.cells if cell.mark in SIGNS for shape in _sign(cell)]
    targets = [_target(patch) for patch in drawing.patches if patch.id]
    targets += [Target(c.id, c.spoken, c.x + 0.5, c.y + 0.5, 1, 1) for c in drawing.cells if c.id]
    origin = next(((patch.x, patch.y) for patch in drawing.patches if patch.mark == "new"), None)
    return Figure(x - width / 2, y - height / 2, width, height, tuple(shapes), tuple(targets), origin)


def _target(patch: Patch) -> Target:
    """A factory's takes in the number on its rim, so that the ring round it does not strike that out."""
    above = NUMBER_ABOVE * (patch.kind == "factory")
    return Target(patch.id, patch.spoken, patch.x, patch.y - above / 2, patch.width, patch.height + above)


def _stamp(cell: Cell, glass: bool) -> str:
    if cell.piece == "pawn":
        return "pawn"
    if cell.piece:
        look = "glass" if glass and cell.piece != "marker" else "tile"
        return f"{look}-{cell.piece if cell.piece in theme.PIECES else 'tile'}"
    return "" if not cell.space else f"printed-{cell.printed}" if cell.printed else "space"


def _on(cell: Cell, drawing: Drawing) -> Iterator[Shape]:
    x, y = cell.x + 0.5, cell.y + 0.5
    if cell.framed and not cell.piece:
        yield Slab(x, y, 0.9, 0.9, 0.13, faint(theme.BOARD_TEXT, 0.7), 0.07)
    if cell.mark:
        yield Slab(x, y, 1.06, 1.06, 0.2, WHITE, 0.16)
        yield Slab(x, y, 1.02, 1.02, 0.18, MARKS[cell.mark], 0.1)
    if cell.text and cell.piece:
        yield disc(x + 0.27, y + 0.27, 0.29, TEXT)
        yield fitted(Label(cell.text, x + 0.27, y + 0.27, 0.52, INK), 0.5)
    elif cell.text:
        yield fitted(Label(cell.text, x, y, 0.62, theme.BOARD_TEXT if drawing.board or cell.space else TEXT), 0.9)


def _under(patch: Patch) -> Iterator[Shape]:
    x, y, radius = patch.x, patch.y, patch.width / 2
    if patch.kind == "lit":
        yield Slab(x, y, patch.width, patch.height, 0.2, theme.GOLD)
        return
    if patch.kind == "centre":
        yield disc(x, y, radius, faint(WHITE, 0.08))
    else:
        yield disc(x, y, radius, theme.TRIM)
        yield Polygon(around([radius - 0.06, radius - 0.2] * 16, x, y), theme.BOARD)
        yield Polygon(around([0.72 * radius, 0.45 * radius] * 8, x, y), mixed(theme.BOARD, theme.TRIM, 0.16))
    if patch.mark:
        yield disc(x, y, radius + 0.06, theme.GOLD if patch.mark == "new" else MARKS[patch.mark], 0.2)


def _over(patch: Patch) -> Iterator[Shape]:
    x, y, width, height = patch.x, patch.y, patch.width, patch.height
    if patch.seat is None:
        yield disc(x, y, width / 2, theme.RAISED)
    else:
        if patch.mark:
            yield Slab(x, y, width + 0.5, height + 0.5, 0.6, MARKS[patch.mark])
        yield Slab(x, y, width, height, 0.35, theme.SEATS[patch.seat])
    yield fitted(Label(patch.label, x, y, min(1.05, 0.8 * height), TEXT if patch.seat is None else INK), 0.9 * width)


def _sign(cell: Cell) -> Iterator[Shape]:
    x, y = cell.x + 0.8, cell.y + 0.2
    yield disc(x, y, 0.23, MARKS[cell.mark or ""])
    for points in SIGNS[cell.mark or ""]:
        yield Stroke(tuple((x + across, y + down) for across, down in points), WHITE, 0.07)


def _arrow(start: Point, end: Point) -> Polygon:
    length = math.dist(start, end)
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    half = [(0.5, 0.055), (length - 0.75, 0.055), (length - 0.75, 0.2), (length - 0.35, 0.0)]
    outline = [*half, *((along, -aside) for along, aside in half[-2::-1])]
    return Polygon(tuple((start[0] + 0.5 + dx * a - dy * b, start[1] + 0.5 + dy * a + dx * b) for a, b in outline), INK)
