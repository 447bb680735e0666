"""The table as the camera sees it lie: each factory with its number and tiles, the centre, and who sits where.

It is a sketch map. Directions are true, but the tiles are drawn large and the seats close in, so that it can be read.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from companion.presenter.words import Words, capital
from companion.rules import CENTRE
from ui.model import Cell, Drawing, Mark, Patch, Point

if TYPE_CHECKING:
    from companion.loop.status import Status
    from vision.reading import PartReading

SEAT = (4.6, 1.7)  # cells
NUMBER = 1.3  # the disc that holds a factory's number
CLEARANCE = 0.25
MOST_STRETCH = 1.6  # a centre that lies against a factory may overlap it, and not shrink all the rest


class Heap(NamedTuple):
    source: int
    at: Point
    tiles: list[Cell]  # about its middle
    radius: float


def board_of(status: "Status", player: int) -> "PartReading | None":
    boards = status.reading.boards if status.reading else ()
    seats = status.seats or (status.history.places if status.history else range(len(boards)))
    return boards[seats[player]] if player < len(seats) and seats[player] < len(boards) else None


def source_of(status: "Status", source: int) -> "PartReading | None":
    if (reading := status.reading) is None or source == CENTRE:
        return reading.centre if reading else None
    places = status.factory_places or range(len(reading.factories))
    known = 0 <= source < len(places) and places[source] < len(reading.factories)
    return reading.factories[places[source]] if known else None


def _heap(w: Words, source: int, part: "PartReading", least: int, mark: Mark | None, colour: str | None) -> Heap:
    pieces = sorted(part.heap.pieces())
    stacks = list(Counter(pieces).items()) if source == CENTRE else [(piece, 1) for piece in pieces]
    across = max(1, math.ceil(math.sqrt(len(stacks))))
    tiles = []
    for slot, (piece, count) in enumerate(stacks):
        row, column = divmod(slot, across)
        x, y = column - min(across, len(stacks) - row * across) / 2, row - math.ceil(len(stacks) / across) / 2
        text = w.number(count) if count > 1 else ""
        tiles.append(Cell(x, y, piece, text=text, mark=mark if piece == colour else None, space=False))
    reach = max((math.hypot(abs(tile.x + 0.5) + 0.5, abs(tile.y + 0.5) + 0.5) for tile in tiles), default=0.0)
    return Heap(source, part.at, tiles, max(reach, 1.1 if source == CENTRE else 1.5 if least <= 4 else 1.8))


def _scale(heaps: Sequence[Heap]) -> float:
    """Cells to a pixel: just enough for the heaps not to touch."""
    pairs = [
        ((a.radius + b.radius + CLEARANCE) / max(1.0, math.dist(a.at, b.at)), CENTRE in (a.source, b.source))
        for a, b in combinations(heaps, 2)
    ]
    factories = max(scale for scale, with_centre in pairs if not with_centre)
    return min(max(scale for scale, _ in pairs), MOST_STRETCH * factories)


def _touch(a: Patch, b: Patch) -> bool:
    across, down = abs(a.x - b.x) - a.width / 2, abs(a.y - b.y) - a.height / 2
    if b.seat is None:
        return math.hypot(max(0.0, across), max(0.0, down)) < b.width / 2 + CLEARANCE
    return across < b.width / 2 + CLEARANCE and down < b.height / 2 + CLEARANCE


def _seated(seat: Patch, towards: Point, others: Sequence[Patch]) -> Patch:
    """Slid in from its own side of the table until it meets something."""
    length = math.hypot(*towards) or 1.0
    distance = max(math.hypot(other.x, other.y) + other.width for other in others) + seat.width
    while distance > 0:
        nearer = replace(seat, x=towards[0] / length * distance, y=towards[1] / length * distance)
        if any(_touch(nearer, other) for other in others):
            break
        seat, distance = nearer, distance - CLEARANCE
    return seat


def table(
    w: Words,
    status: "Status",
    seats: Mapping[int, Mark] | None = None,
    sources: Mapping[int, Mark] | None = None,
    colour: str | None = None,
    next_game: bool = False,
) -> Drawing | None:
    """None if the camera does not know where things lie. In the marked sources, tiles of `colour` are marked too.

    With `next_game`, the players are numbered as the camera's boards are.
    """
    reading, seats, sources = status.reading, seats or {}, sources or {}
    if reading is None or len({factory.at for factory in reading.factories}) < 2:
        return None
    status = replace(status, history=None, seats=(), factory_places=()) if next_game else status
    least = status.history.game.factory_size if status.history else 0
    count = len(status.factory_places or reading.factories)
    found = [(source, part) for source in (*range(count), CENTRE) if (part := source_of(status, source))]
    heaps = [_heap(w, source, part, least, sources.get(source), colour) for source, part in found]
    if len(heaps) < 3:
        return None
    scale = _scale(heaps)
    middle = [sum(heap.at[axis] for heap in heaps[:-1]) / (len(heaps) - 1) for axis in (0, 1)]
    discs, numbers, cells = [], [], list[Cell]()
    for heap in heaps:
        x, y = ((value - origin) * scale for value, origin in zip(heap.at, middle, strict=True))
        mark = sources.get(heap.source)
        discs.append(Patch(x, y, 2 * heap.radius, 2 * heap.radius, mark=mark))
        cells += [replace(tile, x=tile.x + x, y=tile.y + y) for tile in heap.tiles]
        if heap.source != CENTRE:
            outwards = math.atan2(y, x)
            out = heap.radius + 0.25 if heap.tiles else 0.0
            at = x + out * math.cos(outwards), y + out * math.sin(outwards)
            numbers.append(Patch(*at, NUMBER, NUMBER, w.number(heap.source + 1), mark=mark))
    patches = [*discs, *numbers]
    for player in range(status.history.players if status.history else len(reading.boards)):
        if board := board_of(status, player):
            seat = Patch(0, 0, *SEAT, w.name(player), player, seats.get(player))
            patches.append(_seated(seat, (board.at[0] - middle[0], board.at[1] - middle[1]), patches))
    marked = [w.name(player) for player in seats] + [w.source(source) for source in sources]
    spoken = w("The table from above")
    return _framed(cells, patches, w("{name}: {text}", name=spoken, text=w.listed(marked)) if marked else spoken)


def _framed(cells: Sequence[Cell], patches: Sequence[Patch], spoken: str) -> Drawing:
    left, top = min(p.x - p.width / 2 for p in patches), min(p.y - p.height / 2 for p in patches)
    right, bottom = max(p.x + p.width / 2 for p in patches), max(p.y + p.height / 2 for p in patches)
    return Drawing(
        round(right - left, 1),
        round(bottom - top, 1),
        tuple(replace(cell, x=round(cell.x - left, 1), y=round(cell.y - top, 1)) for cell in cells),
        board=True,
        spoken=capital(spoken),
        patches=tuple(replace(p, x=round(p.x - left, 1), y=round(p.y - top, 1)) for p in patches),
    )
