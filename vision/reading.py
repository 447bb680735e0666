"""What the camera saw: how likely each colour is in each cell.

Indices count from 0. A board's zones are those of its game's rules, and each game's reader may add some. Line r uses
columns 0 to r, left to right; its other columns are empty. A zone with no cells is a heap, in no order.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

import numpy as np

from vision.arrays import Array, Point

EMPTY = "empty"
MARKER = "marker"
PAWN = "pawn"
SIDES = ("A", "B", EMPTY)

SURE = 0.9  # a cell whose likeliest class is less likely than this is shown as unsure


@dataclass(frozen=True, eq=False)
class Zone:
    """A grid of cells, or a heap of loose pieces as one row. In a heap, EMPTY means "this is no piece"."""

    classes: tuple[str, ...]  # for pieces: the game's colours, then MARKER, then EMPTY
    p: Array  # rows x columns x classes; each cell's probabilities add up to 1
    visible: Array  # rows x columns of bool; a covered cell is no evidence, whatever `p` says
    seen_at: Array | None = (
        None  # rows x columns: when each cell that is not visible was last seen, where that is known
    )

    @property
    def holds_pieces(self) -> bool:
        """It does not tell of print, or of a pawn."""
        return MARKER in self.classes

    def best(self, row: int, column: int) -> str:
        return self.classes[int(self.p[row, column].argmax())]

    def pieces(self, row: int = 0) -> list[str]:
        """The likeliest pieces of a row, left to right."""
        names = (self.classes[index] for index in self.p[row].argmax(axis=-1))
        return [name for name, seen in zip(names, self.visible[row], strict=True) if seen and name != EMPTY]

    @staticmethod
    def heap(classes: tuple[str, ...], p: Array) -> "Zone":
        """One row of loose pieces, from pieces x classes probabilities."""
        return Zone(classes, p.reshape(1, -1, len(classes)), np.ones((1, len(p)), bool))

    @staticmethod
    def hidden_heap(classes: tuple[str, ...], seen_at: float | None = None) -> "Zone":
        """A heap has no cells to be hidden, so one hidden cell stands for all of it."""
        times = None if seen_at is None else np.full((1, 1), seen_at)
        return Zone(classes, np.full((1, 1, len(classes)), 1 / len(classes)), np.zeros((1, 1), bool), times)


def less_likely(p: Array, pieces: Array | list[int], left: float) -> Array:
    """A heap's pieces x classes probabilities, with these pieces keeping only this share of theirs."""
    p = p.copy()
    p[pieces, :-1] *= left
    p[pieces, -1] = 1 - p[pieces, :-1].sum(axis=1)
    return p


@dataclass(frozen=True, eq=False)
class PartReading:
    """One board, factory or centre. An unchanged part keeps the same `zones` object from reading to reading."""

    zones: Mapping[str, Zone]  # a factory and the centre have the one zone "heap"
    at: Point = (0.0, 0.0)  # its middle, in pixels
    outline: tuple[Point, ...] = ()  # in pixels
    clear: bool = True  # False: it was lost or mostly covered after `zones` was read, which may be out of date
    time: float = 0.0  # when `zones` was read
    spots: Callable[[], Mapping[tuple[str, int, int], Point]] = dict  # works out where each cell is, in pixels
    cube: int | None = None  # where the board has a track: the square, 0 to 100, on which the score cube plainly stands

    @property
    def heap(self) -> Zone:
        return self.zones["heap"]


@dataclass(frozen=True)
class Advice:
    """Something to change about the view."""

    # no-board, too-small, too-dark, too-steep, glare, blurred, cut-off, covered, hidden, factories-missing,
    # shaking, no-colour
    code: str
    at: Point | None = None


@dataclass(frozen=True, eq=False)
class Reading:
    """The latest view of every part of the table.

    Boards run clockwise as seen from above. Boards and factories keep their order while their number stays the same;
    parts may still be added before play starts, as they come into view.
    """

    time: float
    game: str
    boards: tuple[PartReading, ...]
    factories: tuple[PartReading, ...]
    centre: PartReading
    still: bool = True  # nothing is moving anywhere on the table
    settled: bool = False  # a still from a folder: it counts as having stood for as long as anyone could ask
    extras: Mapping[str, Zone] = field(default_factory=dict)  # whatever else of the game is seen
    advice: tuple[Advice, ...] = ()
    numbering: int = 0  # goes up when the parts were found anew, and may have changed their order

    def placed(self, move: Callable[[Array], Array]) -> "Reading":
        """The same reading in another picture's pixels, which `move` gives for n x 2 of these."""
        parts = (*self.boards, *self.factories, self.centre)
        points = [point for part in parts for point in (part.at, *part.outline)]
        moved = iter(_moved([*points, *(each.at for each in self.advice if each.at)], move))
        *others, centre = (
            PartReading(
                part.zones,
                next(moved),
                tuple(islice(moved, len(part.outline))),
                part.clear,
                part.time,
                partial(_spots, part, move),
                part.cube,
            )
            for part in parts
        )
        advice = tuple(Advice(each.code, each.at and next(moved)) for each in self.advice)
        boards, factories = tuple(others[: len(self.boards)]), tuple(others[len(self.boards) :])
        return replace(self, boards=boards, factories=factories, centre=centre, advice=advice)


def _moved(points: Iterable[Point], move: Callable[[Array], Array]) -> list[Point]:
    return [(x, y) for x, y in move(np.array(list(points), float).reshape(-1, 2)).tolist()]


def _spots(part: PartReading, move: Callable[[Array], Array]) -> dict[tuple[str, int, int], Point]:
    cells = part.spots()
    return dict(zip(cells, _moved(cells.values(), move), strict=True))
