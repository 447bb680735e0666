"""Classic Azul's components, as the table reader needs them."""

from collections.abc import Mapping, Sequence

import numpy as np

from vision.arrays import Array, Picture, Point
from vision.games.classic import factories, finder, measures
from vision.games.classic.board import CLASSES, ClassicBoard, Sides
from vision.games.classic.glazes import Glazes
from vision.games.classic.mini import is_mini
from vision.geometry.plane import Plane
from vision.layout import BoardReader, Disc, Pieces
from vision.reading import Zone


class ClassicLayout:
    classes = CLASSES
    piece_height = measures.TILE_HEIGHT

    def __init__(self) -> None:
        self._sides = Sides()
        self._glazes = Glazes()
        self._mini: bool | None = None  # one table has one box, which its first boards tell

    def _boards(self, picture: Picture, homographies: Sequence[Array], flip: Array) -> list[BoardReader]:
        if homographies and self._mini is None:
            self._mini = 2 * sum(is_mini(picture, homography) for homography in homographies) > len(homographies)
        return [ClassicBoard(flip @ homography, self._sides, bool(self._mini)) for homography in homographies]

    def find_boards(self, picture: Picture) -> Sequence[BoardReader]:
        return self._boards(picture, finder.find_boards(picture), np.eye(3))

    def find_either_way(self, picture: Picture) -> tuple[Sequence[BoardReader], bool]:
        boards, mirrored = finder.find_either_way(picture)
        flip = np.array([[-1, 0, picture.shape[1] - 1], [0, 1, 0], [0, 0, 1]]) if mirrored else np.eye(3)
        return self._boards(picture, boards, flip), mirrored

    def board_at(self, picture: Picture, corners: Array) -> BoardReader:
        homography = finder.from_corners(picture, corners, measures.MINI_TOP if self._mini else 0.0)
        return ClassicBoard(homography, self._sides, bool(self._mini))

    def find_factories(self, picture: Picture, table: Plane, corner: Point, size: Point) -> Sequence[Disc]:
        return factories.find_factories(picture, table, corner, size, bool(self._mini))

    def name_pieces(self, pieces: Pieces) -> Array:
        return np.column_stack([self._glazes.colours(pieces) * pieces.sure[:, None], 1 - pieces.sure])

    def extras(self, picture: Picture, table: Plane) -> Mapping[str, Zone]:
        return {}
