"""One classic board, read cell by cell. Only cells that look different from last time go to the network."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from vision.arrays import Array, Picture, Point
from vision.boards.changes import Looks
from vision.boards.cover import COVERED, UNCOVERED, CellCover, in_picture
from vision.games.classic import cells, finder, fit, light, overflow, twins
from vision.games.classic import measures as m
from vision.games.classic.cube import Cube
from vision.games.classic.leaning import extra_lean, leaning
from vision.games.classic.side import Side
from vision.geometry.distortion import Marks
from vision.geometry.plane import Plane, rectangle, rigid
from vision.reading import EMPTY, MARKER, SURE, Zone

CLASSES = (*m.COLOURS, MARKER, EMPTY)
SHAPES = {"lines": (5, 5), "wall": (5, 5), "floor": (1, 7)}
MAYBE_HELD = 0.2  # the chance that a tile beside a hand is in its fingers, with only one picture to go by
IN_PICTURE = 0.55  # the share of a cell that must be in the picture
PACKED_PITCH = 21.0  # millimetres between the middles of tiles that touch
LOWER = 5.0  # millimetres below its space's middle at which a doubtful floor tile is looked for again
MISCOUNT = 0.12  # the chance that a row of tiles that touch has one fewer, once it has drifted by half a space
SECOND_MARKER = 0.03  # the odds that are left to a second marker on one board
OFF_ITS_SPACE = 6.0  # a floor tile that is expected this far left of its space is looked for there

_ALL = np.arange(len(m.CELLS))
_ZONES = np.array([zone for zone, _, _ in m.CELLS])
_FLOOR = np.flatnonzero(_ZONES == "floor")
_ROWS, _COLUMNS = np.array([(row, column) for _, row, column in m.CELLS]).T
_LINES = np.array([(_ZONES == "lines") & (row == _ROWS) for row in range(overflow.LINES)])
_COVER = CellCover(cells.MIDDLES, reach=40, edge=0.04)
_TOPS = cells.MIDDLES[:, None] + np.mgrid[-8:9:4, -8:9:4].reshape(2, -1).T
_EMPTY = cells.CLASSES.index(EMPTY)


@dataclass
class Sides:
    """What one table's boards share: the side that was last told, for a board whose own wall is hidden."""

    coloured: bool = True


class ClassicBoard:
    """`homography` is of a full-size board. A Mini's own millimetres begin further down."""

    def __init__(self, homography: Array, sides: Sides, mini: bool = False) -> None:
        self._top = m.MINI_TOP if mini else 0.0
        self.size = m.BOARD, m.BOARD - self._top
        self.homography, self._sides = homography @ rigid(0, self._top) if mini else homography, sides
        self._white = np.full(3, 230.0)
        self._looks, self._side, self._overflow = Looks(), Side(), overflow.Overflow()
        self._cube = Cube()
        self._p = np.zeros((len(m.CELLS), len(cells.CLASSES)))
        self._named, self._shifts = self._p.copy(), np.zeros(len(m.CELLS))  # the networks' answers, uncorrected
        self._outside = np.zeros(len(m.CELLS), bool)
        self._held = np.zeros(len(m.CELLS), bool)
        self._hidden_at_fit: int | None = None  # how many cells were covered when its pose was last fitted
        self._lean: Array = np.zeros(2)
        self._zones: Mapping[str, Zone] = {}

    @property
    def game(self) -> str:
        coloured = self._side.coloured
        return "classic" if (self._sides.coloured if coloured is None else coloured) else "classic-grey"

    @property
    def cube(self) -> int | None:
        return self._cube.score

    def cell(self, zone: str, row: int, column: int) -> Point:
        x, y = m.cell(zone, row, column)
        return x, y - self._top

    def white(self) -> Array:
        return self._white

    def marks(self, picture: Picture) -> Marks:
        """Its printed lines, in the picture in which it was found."""
        marks = fit.marks(picture, self.homography @ rigid(0, -self._top))
        own = marks.at[:, 1] > (m.PLAY_PANEL[1] - 1 if self._top else 0)
        return Marks(marks.at[own] - (0, self._top), marks.across[own], marks.pixels[own])

    def read(self, picture: Picture, plane: Plane) -> Mapping[str, Zone]:
        plane = plane.moved(rigid(0, -self._top))
        if not self._zones:
            self._lean = extra_lean(picture, plane, _ALL[~_outside(picture, plane)])
        plane = leaning(plane, self._lean)
        if not self._top:
            self._cube.read(picture, plane)
        view = cells.CellView.of(picture, plane, light.white_of_plaster(picture, plane) if self._top else None)
        outside = _outside(picture, plane)
        changed = self._looks.changed(view.patches(_ALL), ~outside)
        self._ask(view, changed)
        self._p[outside] = self._named[outside] = np.eye(len(cells.CLASSES))[-1]
        hand = self._p[:, -1]
        covered, beside, visible = hand > COVERED, _COVER.beside(hand, outside), _COVER.visible(hand, outside)
        if visible.any():
            self._white = view.white
        self._refit_once_uncovered(picture, plane, int(covered.sum()))
        best = self._p.argmax(axis=1)
        full = [row for row, own in enumerate(_LINES) if (visible & (best < len(m.COLOURS)))[own].all()]
        held = beside & visible & (best != _EMPTY) & (not self._zones)
        news = changed.any() or (outside != self._outside).any() or self._held.any() or not self._zones
        self._outside, self._held = outside, held
        if not (self._overflow.read(view, full, cells.MIDDLES[covered & ~outside]) or news):
            return self._zones
        # What the network leaves to "covered" on a cell that counts as visible is doubt about every class.
        p = self._p[:, :-1] + self._p[:, -1:] / len(CLASSES)
        self._side.see(picture, plane, view.white, p, changed & visible & (hand < _COVER.edge))
        if self._side.coloured is not None:
            self._sides.coloured = self._side.coloured
        p = _with_one_marker(self._side.weighed(p), visible)
        p[held] = (1 - MAYBE_HELD) * p[held] + MAYBE_HELD * np.eye(len(CLASSES))[_EMPTY]
        self._zones = {name: _zone(name, p, visible) for name in SHAPES}
        for row, tile in self._overflow.tiles.items():
            self._zones["lines"].p[row, row + 1] = tile
        return self._zones

    def _refit_once_uncovered(self, picture: Picture, plane: Plane, hidden: int) -> None:
        """The part of a board that was hidden when it was found was only guessed at."""
        if self._hidden_at_fit is None:
            self._hidden_at_fit = hidden
        elif hidden <= self._hidden_at_fit - UNCOVERED:
            self._hidden_at_fit = hidden
            if (better := finder.refitted(picture, plane.homography)) is not None:
                self.homography = better @ rigid(0, self._top)

    def _ask(self, view: cells.CellView, changed: Array) -> None:
        """Bring the changed cells up to date. The floor's tiles are followed from its first space again."""
        quick = bool(self._zones)  # a photo has no later look to mend it
        self._named[changed], self._shifts[changed] = view.name(_ALL[changed], quick=quick)
        self._p = twins.compared(view, np.where(changed[:, None], self._named, self._p), changed)
        if changed[_FLOOR].any():
            self._p[_FLOOR] = self._named[_FLOOR]
            self._look_lower(view, quick)
            self._follow_floor(view, m.FLOOR_X + self._shifts[_FLOOR])

    def _look_lower(self, view: cells.CellView, quick: bool) -> None:
        """The penalty is printed at the top of a floor space, and people leave it showing."""
        best = self._p[_FLOOR].argmax(axis=1)
        gaps = (best == _EMPTY) & np.append(best[1:] < _EMPTY, False)
        again = gaps | (self._p[_FLOOR].max(axis=1) < SURE)
        which = _FLOOR[again]
        lower, _ = view.name(which, drop=LOWER, quick=quick)
        better = (lower.max(axis=1) > self._p[which].max(axis=1)) | (gaps[again] & (lower.argmax(axis=1) < _EMPTY))
        self._p[which[better]] = lower[better]

    def _follow_floor(self, view: cells.CellView, places: Array) -> None:
        """Tiles pushed together drift left of their spaces, so look for each one beside the one before it."""
        for space in range(1, len(_FLOOR)):
            index, expected = _FLOOR[space], places[space - 1] + PACKED_PITCH
            slide = expected - m.FLOOR_X[space]
            if slide > -OFF_ITS_SPACE or self._p[index - 1].argmax() >= _EMPTY:
                continue
            (p,), (shift,) = view.name(np.array([index]), slide)
            if p.argmax() != _EMPTY or places[space] < expected + OFF_ITS_SPACE:
                if slide < -PACKED_PITCH / 2:
                    p = (1 - MISCOUNT) * p + MISCOUNT * np.eye(len(p))[_EMPTY]
                self._p[index], places[space] = p, expected + shift


def _with_one_marker(p: Array, visible: Array) -> Array:
    """There is only one, so a cell that looks less like it than another does holds something else."""
    marker = CLASSES.index(MARKER)
    shown = p[:, marker] * visible
    p[shown.argmax() != _ALL, marker] *= 1 - shown.max() * (1 - SECOND_MARKER)
    shares: Array = p / p.sum(axis=1, keepdims=True)
    return shares


def _outside(picture: Picture, plane: Plane) -> Array:
    """Which cells lie beyond the picture's edge."""
    if in_picture(picture, plane.pixels(rectangle(m.BOARD, m.BOARD), m.TILE_HEIGHT)).all():
        return np.zeros(len(m.CELLS), bool)
    tops = in_picture(picture, plane.pixels(_TOPS, m.TILE_HEIGHT).reshape(_TOPS.shape))
    return np.asarray(tops.mean(axis=1) < IN_PICTURE)


def _zone(name: str, p: Array, visible: Array) -> Zone:
    own = name == _ZONES
    zone = Zone(CLASSES, np.zeros((*SHAPES[name], len(CLASSES))), np.ones(SHAPES[name], bool))
    zone.p[..., -1] = 1
    zone.p[_ROWS[own], _COLUMNS[own]] = p[own]
    zone.visible[_ROWS[own], _COLUMNS[own]] = visible[own]
    return zone
