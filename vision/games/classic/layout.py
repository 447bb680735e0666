"""Classic Azul's components, as the table reader needs them."""

from collections.abc import Mapping, Sequence

import numpy as np

from vision.arrays import Array, Picture, Point
from vision.games.classic import factories, finder, measures
from vision.games.classic.board import CLASSES, ClassicBoard, Sides
from vision.games.classic.glazes import Glazes
from vision.geometry.plane import Plane
from vision.layout import BoardReader, Disc, Pieces
from vision.reading import Zone


class ClassicLayout:
    classes = CLASSES
    piece_height = measures.TILE_HEIGHT

    def __init__(self) -> None:
        self._sides = Sides()
        self._glazes = Glazes()

    def find_boards(self, picture: Picture) -> Sequence[BoardReader]:
        return [ClassicBoard(homography, self._sides) for homography in finder.find_boards(picture)]

    def find_either_way(self, picture: Picture) -> tuple[Sequence[BoardReader], bool]:
        boards, mirrored = finder.find_either_way(picture)
        flip = np.array([[-1, 0, picture.shape[1] - 1], [0, 1, 0], [0, 0, 1]]) if mirrored else np.eye(3)
        return [ClassicBoard(flip @ homography, self._sides) for homography in boards], mirrored

    def board_at(self, picture: Picture, corners: Array) -> BoardReader:
        return ClassicBoard(finder.from_corners(picture, corners), self._sides)

    def find_factories(self, picture: Picture, table: Plane, corner: Point, size: Point) -> Sequence[Disc]:
        return factories.find_factories(picture, table, corner, size)

    def name_pieces(self, pieces: Pieces) -> Array:
        return np.column_stack([self._glazes.colours(pieces) * pieces.sure[:, None], 1 - pieces.sure])

    def extras(self, picture: Picture, table: Plane) -> Mapping[str, Zone]:
        return {}
