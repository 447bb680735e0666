"""The middle of the table: each factory with its number and tiles, the centre, and perhaps who sits where.

It is a sketch map. Directions are the camera's, but the tiles are drawn large and close in, so that it can be read.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from companion.presenter.words import Words, capital
from companion.rules import CENTRE, MARKER, Game, State
from ui.model import Cell, Drawing, Mark, Patch, Point

if TYPE_CHECKING:
    from companion.loop.status import Status
    from vision.reading import PartReading

SEAT = (4.6, 1.7)  # cells
NUMBER = 0.8  # the disc that holds a factory's number
CLEARANCE = 0.15
MOST_STRETCH = 1.6  # a centre that lies against a factory may overlap it, and not shrink all the rest
MOST_SPREAD = 1.25  # of a ring's size. Factories that lie wider apart, as in a row, are shown in a ring

Places = Mapping[int, Point]  # by source


class Heap(NamedTuple):
    source: int
    tiles: list[Cell]  # about its middle
    radius: float
    mark: Mark | None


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


def _plain(point: Point) -> Point:
    return float(point[0]), float(point[1])


def places_of(status: "Status") -> Places:
    """Where the camera sees the factories and the centre. Empty unless it can tell them apart."""
    count = len(status.factory_places or status.reading.factories) if status.reading else 0
    places = {source: _plain(part.at) for source in (*range(count), CENTRE) if (part := source_of(status, source))}
    return places if len(set(places.values()) - {places.get(CENTRE)}) >= 2 else {}


def in_the_corner(status: "Status", players: int) -> int:
    """The player whose board the camera sees furthest to the bottom left."""
    seats = {player: board.at for player in range(players) if (board := board_of(status, player))}
    return min(seats, key=lambda player: seats[player][0] - seats[player][1], default=0)


def _heap(w: Words, source: int, pieces: Sequence[str], size: int, mark: Mark | None, colour: str | None) -> Heap:
    ordered = sorted(pieces, key=lambda piece: (piece == MARKER, -pieces.count(piece), piece))
    stacks = list(Counter(ordered).items()) if source == CENTRE else [(piece, 1) for piece in ordered]
    across = max(1, math.ceil(math.sqrt(len(stacks))))
    rows = [2, 3, 2] if len(stacks) == 7 else [min(across, len(stacks) - at) for at in range(0, len(stacks), across)]
    spots = [(x - count / 2, y - len(rows) / 2) for y, count in enumerate(rows) for x in range(count)]
    tiles = [
        Cell(x, y, piece, None, w.number(count) * (count > 1), mark if piece == colour else None, space=False)
        for (x, y), (piece, count) in zip(spots, stacks, strict=True)
    ]
    return Heap(source, tiles, 1.7 if source == CENTRE else 1.5 if max(size, len(tiles)) <= 4 else 1.85, mark)


def _scale(heaps: Sequence[Heap], places: Places) -> float:
    """Cells to a pixel: just enough for the heaps not to touch."""
    scales = {
        (a.source, b.source): (a.radius + b.radius + CLEARANCE)
        / max(1.0, math.dist(places[a.source], places[b.source]))
        for a, b in combinations(heaps, 2)
    }
    return min(max(scales.values()), MOST_STRETCH * max(scale for pair, scale in scales.items() if CENTRE not in pair))


def _middle(places: Places) -> Point:
    x, y = (sum(axis) / len(axis) for axis in zip(*(at for s, at in places.items() if s != CENTRE), strict=True))
    return x, y


def _laid_out(w: Words, heaps: Sequence[Heap], places: Places) -> tuple[list[Cell], list[Patch]]:
    scale, middle = _scale(heaps, places), _middle(places)
    cells, patches = list[Cell](), []
    for source, tiles, radius, mark in heaps:
        x, y = ((value - origin) * scale for value, origin in zip(places[source], middle, strict=True))
        holds = tuple(dict.fromkeys(tile.id for tile in tiles if tile.id))
        disc = Patch("centre" if source == CENTRE else "factory", x, y, 2 * radius, 2 * radius, mark=mark)
        patches.append(replace(disc, id=f"source-{source}", holds=holds) if holds else disc)
        cells += [replace(tile, x=tile.x + x, y=tile.y + y) for tile in tiles]
        if source != CENTRE:
            up = radius - 0.08 if tiles else 0.0
            patches.append(Patch("number", x, y - up, NUMBER, NUMBER, w.number(source + 1), mark=mark))
    return cells, patches


def _touch(a: Patch, b: Patch) -> bool:
    across, down = abs(a.x - b.x) - a.width / 2, abs(a.y - b.y) - a.height / 2
    if b.seat is None:
        return math.hypot(max(0.0, across), max(0.0, down)) < b.width / 2 + 2 * CLEARANCE
    return across < b.width / 2 + 2 * CLEARANCE and down < b.height / 2 + 2 * CLEARANCE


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


def offer(
    w: Words,
    game: Game,
    state: State,
    places: Places | None = None,
    marks: Mapping[int, Mark] = {},
    colour: str | None = None,
    target: Callable[[int, str], str] | None = None,
) -> Drawing:
    """What can be taken. In the marked sources, tiles of `colour` are marked too. `target` gives a take's id."""
    count, heaps, parts = len(state.factories), [], []
    for source in (*range(count), CENTRE):
        pieces = (*state.source(source), *[MARKER] * (source == CENTRE and state.marker is None))
        heap = _heap(w, source, pieces, game.factory_size, marks.get(source), colour)
        for at, tile in enumerate(heap.tiles):
            if target and tile.piece and tile.piece != MARKER:
                taken = w.tiles([tile.piece] * pieces.count(tile.piece))
                spoken = w("{name}: {text}", name=capital(w.source(source)), text=taken)
                heap.tiles[at] = replace(tile, id=target(source, tile.piece), spoken=spoken)
        heaps.append(heap)
        parts += [w("{name}: {text}", name=w.source(source), text=w.tiles(pieces))] * bool(pieces)
    ring = {n: (100 * math.sin(math.tau * n / count), -100 * math.cos(math.tau * n / count)) for n in range(count)}
    spoken = w("; ").join(parts) or w("The table from above")
    drawing = _framed(w, *_laid_out(w, heaps, ring | {CENTRE: (0.0, 0.0)}), spoken)
    if places and places.keys() == {*ring, CENTRE}:
        seen = _framed(w, *_laid_out(w, heaps, places), spoken)
        return seen if max(seen.width, seen.height) <= MOST_SPREAD * drawing.width else drawing
    return drawing


def table(
    w: Words,
    status: "Status",
    seats: Mapping[int, Mark] = {},
    sources: Mapping[int, Mark] = {},
    colour: str | None = None,
    next_game: bool = False,
) -> Drawing | None:
    """The same as the camera sees it, with the seats. None if it does not know where things lie.

    With `next_game`, the players are numbered as the camera's boards are.
    """
    status = replace(status, history=None, seats=(), factory_places=()) if next_game else status
    if status.reading is None or not (places := places_of(status)):
        return None
    size, middle = status.history.game.factory_size if status.history else 0, _middle(places)
    found = ((source, part) for source in places if (part := source_of(status, source)))
    heaps = [_heap(w, source, part.heap.pieces(), size, sources.get(source), colour) for source, part in found]
    cells, patches = _laid_out(w, heaps, places)
    for player in range(status.history.players if status.history else len(status.reading.boards)):
        if board := board_of(status, player):
            seat = Patch("seat", 0, 0, *SEAT, w.name(player), player, seats.get(player))
            patches.append(_seated(seat, _plain((board.at[0] - middle[0], board.at[1] - middle[1])), patches))
    marked = [w.name(player) for player in seats] + [w.source(source) for source in sources]
    spoken = w("The table from above")
    return _framed(w, cells, patches, w("{name}: {text}", name=spoken, text=w.listed(marked)) if marked else spoken)


def _framed(w: Words, cells: Sequence[Cell], patches: Sequence[Patch], spoken: str) -> Drawing:
    """With room round the discs for their numbers and marks, so that it keeps its size as they empty."""
    parts, spare = [patch for patch in patches if patch.kind != "number"], 0.3
    left, top = min(p.x - p.width / 2 for p in parts) - spare, min(p.y - p.height / 2 for p in parts) - spare
    right, bottom = max(p.x + p.width / 2 for p in parts) + spare, max(p.y + p.height / 2 for p in parts) + spare
    return Drawing(
        round(right - left, 1),
        round(bottom - top, 1),
        tuple(replace(cell, x=round(cell.x - left, 1), y=round(cell.y - top, 1)) for cell in cells),
        spoken=capital(spoken),
        patches=tuple(replace(p, x=round(p.x - left, 1), y=round(p.y - top, 1)) for p in patches),
        glass=w.terms.glass,
    )
