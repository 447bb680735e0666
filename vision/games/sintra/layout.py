"""Stained Glass of Sintra for the table reader. It has been tried on simulated tables only."""

import weakref
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.draft.discs import find_alike
from vision.games.sintra import patches
from vision.games.sintra.board import SintraBoard
from vision.games.sintra.board_evidence import hedged
from vision.games.sintra.cells import Measures
from vision.games.sintra.colour_spots import Spots, find_spots
from vision.games.sintra.colours import GlassColours, shares_of_white
from vision.games.sintra.lattice import SPACES, STRIPS, find_lattices, more_lattices
from vision.games.sintra.network import PIECE, PIECES, judge
from vision.games.sintra.palace import Probe, assemble, lattice_within
from vision.games.sintra.round_indicator import Indicator, IndicatorView, likely_places
from vision.games.sintra.table_scale import space_size, survey, survey_agreeing
from vision.geometry.plane import Plane, inside, rigid
from vision.layout import BoardReader, Disc, Pieces
from vision.nets import loose
from vision.nets.network import WHITE
from vision.reading import Zone

PIECE_HEIGHT = 6.0  # millimetres; a guess
PIECE_SPOT = (9.0, 42.0)  # millimetres across, for a spot of colour that may be a piece, or a few run together
HALF_SEEN = 0.4  # a piece that only one of the two networks sees: enough to make up a deal, too little to count
FACTORY_RADII = np.arange(28.0, 62.0, 1.5)  # nominal millimetres: room for four pieces, and not a dinner plate
MOST_BOARDS = 4
PATIENCE = 8  # the most times that a missing round indicator is asked for between two searches


class SintraLayout:
    classes = PIECES
    piece_height = PIECE_HEIGHT

    def __init__(self) -> None:
        self._glass = GlassColours()
        self._indicator = Indicator()
        self._boards: list[SintraBoard] = []
        self._discs: Sequence[Disc] = ()
        self._misses = 0
        self._spots: tuple[weakref.ref[Picture], Spots] | None = None

    def find_boards(self, picture: Picture) -> Sequence[BoardReader]:
        lattices = find_lattices(picture, self._spots_in(picture))
        surveyed = survey_agreeing(picture, lattices) if lattices else None
        if surveyed and len(surveyed.lattices) < MOST_BOARDS:
            table = Plane(surveyed.maps[0], np.zeros(3))
            if more := more_lattices(picture, table, surveyed.steps, surveyed.lattices):
                surveyed = survey_agreeing(picture, [*surveyed.lattices, *more])
        found = assemble(picture, surveyed) if surveyed else None
        if found is None:
            return []
        self._boards = self._boards_of(*found)
        self._misses = 0
        return self._boards

    def board_at(self, picture: Picture, corners: Array) -> BoardReader:
        """The corners are those of the strips and the palace taken together."""
        lattices = [lattice_within(picture, np.asarray(corners, float))]
        found = assemble(picture, survey(picture.shape, lattices, space_size(picture, lattices)), marked=True)
        assert found is not None
        board = self._boards_of(*found)[0]
        self._boards = [*self._boards[-3:], board]
        return board

    def find_factories(self, picture: Picture, table: Plane, corner: Point, size: Point) -> Sequence[Disc]:
        # A small rectangle holds one pushed factory, which is too few to settle their size.
        known = self._discs[0].radius if self._discs and max(size) < 5 * self._discs[0].radius else None
        outlines = [table.millimetres(board.printed_outline()) for board in self._boards]
        radii = FACTORY_RADII if known is None else known * np.array([0.97, 1, 1.03])
        discs = find_alike(picture, table, corner, size, radii, outlines)
        if known is not None:
            return [Disc(disc.centre, known) for disc in discs]
        if len(discs) >= 3:
            self._discs = discs
        return discs

    def name_pieces(self, pieces: Pieces) -> Array:
        maps = patches.windows_onto(rigid(scale=pieces.scale), pieces.spots / pieces.scale)
        views = shares_of_white(patches.cut(pieces.view, maps), np.full(3, WHITE), self._glass.matrix)
        verdicts = judge(views)
        # A rose in a factory's print can pass for a clear piece, so our own network has a veto. It adds no piece.
        empty = verdicts.piece[:, -1]
        piece, no_piece = pieces.sure * (1.005 - empty), (1.04 - pieces.sure) * empty
        sure = np.minimum(pieces.sure, piece / (piece + no_piece + 1e-9))
        named = hedged(self._glass.name(views, verdicts.raw[:, PIECE], sure))
        return np.column_stack([named * sure[:, None], 1 - sure])

    def overlooked(self, view: Picture, spots: Array) -> tuple[Array, Array]:
        maps = patches.windows_onto(rigid(scale=loose.SCALE), spots / loose.SCALE)
        p = judge(shares_of_white(patches.cut(view, maps), np.full(3, WHITE), self._glass.matrix)).piece
        held = 1 - p[:, -1]
        best = [int(held.argmax())] if held.max(initial=0) > 0.97 else []
        named = hedged(p[best, :-1]) * HALF_SEEN
        return spots[best], np.column_stack([named, 1 - named.sum(axis=1)])

    def extras(self, picture: Picture, table: Plane) -> Mapping[str, Zone]:
        if not self._boards:
            return {}
        white = np.median([board.white() for board in self._boards], axis=0)
        view = IndicatorView(picture, table, white, self._glass.matrix, PIECE_HEIGHT)
        zone = self._indicator.read(view)
        self._misses = 0 if zone else self._misses + 1
        if self._misses in (1, 2, 4) or (self._misses and self._misses % PATIENCE == 0):
            self._indicator.search(view, likely_places(*self._stray_spots(picture, table)))
            zone = self._indicator.read(view)
        return {"round": zone} if zone else {}

    def _boards_of(self, measures: Measures, probes: Sequence[Probe]) -> list[SintraBoard]:
        if not self._glass.knows_print:
            xs, ys = np.arange(STRIPS) * measures.steps[0], np.arange(SPACES) * measures.steps[1]
            views = np.concatenate([probe.views(xs, ys)[0] for probe in probes[:2]])
            verdicts = judge(views)
            self._glass.learn_print(views, verdicts.print * verdicts.piece[:, -1:])
        x, y = measures.first_space
        return [SintraBoard(probe.homography @ rigid(-x, -y), measures, self._glass, probe.white) for probe in probes]

    def _spots_in(self, picture: Picture) -> Spots:
        """The boards and the round indicator are sought in the same picture."""
        if self._spots is None or self._spots[0]() is not picture:
            self._spots = weakref.ref(picture), find_spots(picture)
        return self._spots[1]

    def _stray_spots(self, picture: Picture, table: Plane) -> tuple[Array, Array]:
        """The places and hues of spots of colour that are on no board and outside the ring of factories."""
        spots = self._spots_in(picture)
        at = table.millimetres(spots.at, PIECE_HEIGHT)
        sides = [table.millimetres(spots.at + spots.size[:, None] * side, PIECE_HEIGHT) - at for side in np.eye(2)]
        size = np.sqrt(np.abs(np.linalg.det(np.stack(sides, axis=1))))
        free = (size > PIECE_SPOT[0]) & (size < PIECE_SPOT[1])
        for board in self._boards:
            free &= ~inside(board.printed_outline(), spots.at)
        for disc in self._discs:
            free &= np.linalg.norm(at - disc.centre, axis=1) > disc.radius
        if self._discs:
            ring = cv2.convexHull(np.array([disc.centre for disc in self._discs], np.float32)).reshape(-1, 2)
            free &= ~inside(ring, at)
        return at[free], spots.hue[free]
