"""One player's board, read sheet by sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vision.arrays import Array, Picture, Point
from vision.boards.cover import in_picture
from vision.games.nine_row import lattice
from vision.games.nine_row import measures as m
from vision.games.nine_row.broken_glass import BrokenGlass
from vision.games.nine_row.cells import Cells, read_cells
from vision.games.nine_row.colours import Colours, sample
from vision.games.nine_row.extra_piece import ENDS, read_overflow
from vision.games.nine_row.finder import Place, find_again
from vision.games.nine_row.flat_view import MIDDLES, BoardView
from vision.games.nine_row.shapes import PAPER, Shapes
from vision.games.nine_row.tags import MODULES, modules
from vision.geometry.plane import Plane, project, rectangle
from vision.nets.network import WHITE
from vision.reading import Zone

IN_PLACE = 0.9  # millimetres that a sheet may be from where it was looked for
MOSTLY_IN_PLACE, AGREEING = 0.75, 0.6  # shares of the flowers: to leave a sheet's pose alone, and to correct it
ON_ITS_CELL = 2.0  # millimetres from a cell's middle to its flower
LIKE_ITS_TAG = 0.75  # a correlation
SLIP = 8.0  # when the board is this far from where it was said to be, `homography` says where it is
_MODULES = (np.indices((MODULES, MODULES)).T + 0.5) * m.TAG / MODULES


@dataclass(frozen=True, eq=False)
class _Sheet:
    """A sheet in one picture."""

    homography: Array
    flat: Picture
    flowers: Array  # for each cell, whether a flower shows in its middle
    tags: frozenset[int]  # the markers that show where they should
    faintest: float  # what would count as a flower on the other sheet

    @property
    def proven(self) -> bool:
        """The cells repeat, so only a marker shows that it has not slipped by a whole one. One alone lets it turn."""
        return len(self.tags) > 1 or all(_proof(self))


@dataclass(frozen=True, eq=False)
class BoardSurvey:
    view: BoardView
    cells: Cells
    visible: Array  # for each of `view.MIDDLES`
    glass: Plane | None  # where the broken glass lies, if it is in the picture


def _look(picture: Picture, sheet: m.Sheet, homography: Array, faintest: float, corrections: int = 2) -> _Sheet:
    flat = lattice.flatten(picture, sheet, homography)
    seen, shows, beside = lattice.seek(lattice.bloom(flat), sheet, faintest)
    misses = np.linalg.norm(seen - sheet.middles, axis=1)
    tags = frozenset(number for number in sheet.tags if _tag_shows(flat, sheet, number))
    as_it_is = _Sheet(homography, flat, shows & (misses < ON_ITS_CELL), tags, beside)
    if not corrections or shows.sum() < lattice.ENOUGH:
        return as_it_is
    in_place = (misses[shows] < IN_PLACE).mean() > MOSTLY_IN_PLACE
    if in_place and len(tags) == len(sheet.tags):
        return as_it_is
    change, agree = lattice.correction(sheet.middles[shows], seen[shows], freedom=1.0)
    if agree.mean() < AGREEING or np.abs(project(change, sheet.middles) - sheet.middles).max() < IN_PLACE / 2:
        return as_it_is
    corrected = _look(picture, sheet, homography @ change, faintest, corrections - 1)
    # A pose that was fitted round a hand can suit the flowers, and yet be out at a corner that has none.
    return corrected if not in_place or corrected.tags > tags else as_it_is


def _look_at_both(picture: Picture, homographies: Sequence[Array]) -> list[_Sheet]:
    window = _look(picture, m.WINDOW, homographies[1], lattice.FAINTEST)
    return [_look(picture, m.LINES, homographies[0], window.faintest), window]


def _tag_shows(flat: Picture, sheet: m.Sheet, number: int) -> bool:
    """Judged by its outer two thirds, for a tall piece may lean over the rest."""
    outer = np.s_[:, :-2] if sheet is m.LINES else np.s_[:, 2:]
    spots = _MODULES[outer].reshape(-1, 2) + sheet.tags[number] - lattice.corner_of(sheet)
    white, levels = modules(number)[outer].ravel(), sample(flat, spots * lattice.SCALE)[:, 1]
    white, levels = white - white.sum() / white.size, levels - levels.sum() / levels.size
    return bool(white @ levels > LIKE_ITS_TAG * np.linalg.norm(white) * np.linalg.norm(levels) + 2)


class NineRowBoard:
    game = m.GAME
    size = m.BOARD_SIZE

    def __init__(self, place: Place, colours: Colours) -> None:
        self.homography = place.homography
        self._colours, self._glass = colours, BrokenGlass(colours)
        self._white = np.full(3, WHITE)
        self._cells, self._ends = Shapes(MIDDLES), Shapes(ENDS, PAPER)
        self._join(place)

    def _join(self, place: Place) -> None:
        self._joins = [np.linalg.solve(place.homography, sheet) for sheet in place.sheets]
        self._last = place.homography, place.sheets

    def white(self) -> Array:
        return self._white

    def cell(self, zone: str, row: int, column: int) -> Point:
        loose = zone == "floor" and column < len(self._glass.spots)
        middle = self._glass.spots[column] if loose else np.array(m.cell_middle(zone, row, column))
        told, sheets = self._last
        x, y = project(np.linalg.solve(told, sheets[zone == "wall"]), middle)[0]
        return float(x), float(y)

    def _sheets(self, picture: Picture, plane: Plane) -> list[_Sheet]:
        unmoved = np.array_equal(plane.homography, self._last[0])
        starts = self._last[1] if unmoved else [plane.homography @ join for join in self._joins]
        sheets = _look_at_both(picture, starts)
        if not all(sheet.proven for sheet in sheets) and (place := find_again(picture, plane.homography)):
            again = _look_at_both(picture, place.sheets)
            sheets = [new if _proof(new) > _proof(old) else old for old, new in zip(sheets, again, strict=True)]
        return sheets

    def survey(self, picture: Picture, plane: Plane) -> BoardSurvey | None:
        """The rows and the window, if enough of the window shows to place the board by."""
        lines, window = self._sheets(picture, plane)
        if window.flowers.sum() < lattice.ENOUGH:
            return None
        whole = any(_proof(lines))
        if whole:
            self._last = plane.homography, (lines.homography, window.homography)
            self._joins[0] = self._joins[1] @ np.linalg.solve(window.homography, lines.homography)
        placed = window.homography @ np.linalg.inv(self._joins[1])
        if window.tags and np.abs(plane.millimetres(project(placed, m.WINDOW.outline)) - m.WINDOW.outline).max() > SLIP:
            self.homography = placed / placed[2, 2]
        view = BoardView([lines.flat, window.flat], np.concatenate([lines.flowers & whole, window.flowers]))
        leans = plane.lean(MIDDLES)
        cells = read_cells(view, m.TALLEST_PIECE * leans, self._colours, self._cells.read(view, leans, ~view.bare))
        in_view = [
            _in_picture(picture, lines.homography, m.LINES.middles, m.MOTIF / 2) & whole,
            _in_picture(picture, window.homography, m.WINDOW.middles, m.MOTIF / 2),
        ]
        glass_in_view = whole and _in_picture(picture, lines.homography, m.GLASS_PLACES, 5.0).all()
        left = Plane(lines.homography / np.linalg.solve(plane.homography, lines.homography)[2, 2], plane.up)
        return BoardSurvey(view, cells, np.concatenate(in_view) & ~cells.covered, left if glass_in_view else None)

    def read(self, picture: Picture, plane: Plane) -> Mapping[str, Zone]:
        seen = self.survey(picture, plane)
        if seen is None:
            unknown = np.full((len(MIDDLES), len(m.CLASSES)), 1 / len(m.CLASSES))
            return {**_zones(unknown, np.zeros(len(MIDDLES), bool)), "floor": Zone.hidden_heap(m.CLASSES)}
        self._white = seen.view.white
        floor = self._glass.read(picture, seen.glass, seen.view) if seen.glass else Zone.hidden_heap(m.CLASSES)
        zones = _zones(seen.cells.p, seen.visible)
        rows = np.flatnonzero(zones["lines"].visible[: len(ENDS)].all(axis=1))
        extra = read_overflow(seen.view, seen.cells, plane.lean(ENDS), self._colours, self._ends)
        zones["lines"].p[rows, rows + 1] = extra[rows]
        return {**zones, "floor": floor}


def _in_picture(picture: Picture, homography: Array, points: Array, reach: float = 0.0) -> Array:
    """Which points are in the picture, with `reach` millimetres round them."""
    corners = project(homography, points[:, None] + rectangle(2 * reach, 2 * reach) - reach).reshape(len(points), 4, 2)
    return np.asarray(in_picture(picture, corners).all(axis=1))


def _proof(sheet: _Sheet) -> tuple[bool, bool]:
    return bool(sheet.tags), bool(sheet.flowers.sum() >= lattice.ENOUGH)


def _zones(p: Array, visible: Array) -> dict[str, Zone]:
    zones = {}
    for sheet, own in zip(m.SHEETS, np.split(np.arange(len(p)), [len(m.LINES.cells)]), strict=True):
        grid, seen = np.zeros((m.ROWS, m.ROWS, len(m.CLASSES))), np.ones((m.ROWS, m.ROWS), bool)
        grid[..., -1] = 1
        rows, columns = sheet.cells.T
        grid[rows, columns], seen[rows, columns] = p[own], visible[own]
        zones[sheet.zone] = Zone(m.CLASSES, grid, seen)
    return zones
