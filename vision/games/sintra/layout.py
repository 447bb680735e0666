"""Stained Glass of Sintra for the table reader. It was measured on the rulebook's artwork, and on no real box."""

from collections.abc import Mapping, Sequence

import numpy as np

from vision.arrays import Array, Picture, Point
from vision.games.sintra import factories, finder, score_board, tints
from vision.games.sintra import measures as m
from vision.games.sintra.board import Palaces, SintraBoard
from vision.games.sintra.zones import CLASSES
from vision.geometry.plane import Plane, rigid
from vision.layout import BoardReader, Disc, Pieces
from vision.nets.network import Network
from vision.reading import SIDES, Zone

PATIENCE = 8  # the most times that a missing score board is asked for between two searches


class SintraLayout:
    classes = CLASSES
    piece_height = m.PIECE_HEIGHT
    loose_network = Network("vision.games.sintra", "loose.onnx")

    def __init__(self) -> None:
        self._palaces = Palaces()
        self._score_board: Array | None = None  # from its millimetres to the table's
        self._misses = 0

    def find_boards(self, picture: Picture) -> Sequence[BoardReader]:
        boards, mirrored = self.find_either_way(picture)
        return [] if mirrored else boards

    def find_either_way(self, picture: Picture) -> tuple[Sequence[BoardReader], bool]:
        found, mirrored = finder.find_boards(picture)
        if mirrored:
            flip, over = (rigid(width) @ np.diag([-1, 1, 1]) for width in (picture.shape[1] - 1, m.BOARD[0]))
            found = [flip @ homography @ over for homography in found]
        return [SintraBoard(homography, self._palaces) for homography in found], mirrored

    def board_at(self, picture: Picture, corners: Array) -> BoardReader:
        """The corners are those of the strips and the palace taken together."""
        return SintraBoard(finder.from_corners(picture, corners), self._palaces)

    def find_factories(self, picture: Picture, table: Plane, corner: Point, size: Point) -> Sequence[Disc]:
        return factories.find_factories(picture, table, corner, size)

    def name_pieces(self, pieces: Pieces) -> Array:
        return np.column_stack([tints.allowed_for(pieces) * pieces.sure[:, None], 1 - pieces.sure])

    def extras(self, picture: Picture, table: Plane) -> Mapping[str, Zone]:
        extras, white, sides = {}, self._palaces.white, set(self._palaces.sides.values())
        if self._score_board is None or not score_board.lies_at(picture, table.moved(self._score_board), white):
            self._misses += 1
            due = self._misses in (1, 2, 4) or self._misses % PATIENCE == 0
            self._score_board = score_board.find(picture, table, white) if due else None
        if self._score_board is not None:
            plane, self._misses = table.moved(self._score_board), 0
            extras["round"] = score_board.round_indicator(picture, plane, white, self.loose_network)
        if len(sides) == 1:  # everyone plays the same one
            extras["side"] = Zone.heap(SIDES, np.eye(len(SIDES))[[SIDES.index(sides.pop())]])
        return extras
