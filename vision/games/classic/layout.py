"""Classic Azul's components, as the table reader needs them."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.games.classic import factories, finder, measures
from vision.games.classic.board import CLASSES, ClassicBoard, Sides
from vision.geometry.plane import Plane
from vision.layout import BoardReader, Disc, Pieces
from vision.reading import Zone

LIGHTER_THAN_BLUE = (175, 210)  # levels of green in a tile's top; real blue ones have about 105
_BLUE, _WHITE = CLASSES.index("blue"), CLASSES.index("white")
_TOP = np.mgrid[-6:7:3, -6:7:3].reshape(2, -1).T  # millimetres from a tile's middle


class ClassicLayout:
    classes = CLASSES
    piece_height = measures.TILE_HEIGHT

    def __init__(self) -> None:
        self._sides = Sides()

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
        """A white tile whose pattern is blurred away passes for a blue one, but no blue one is so light."""
        tiles, places = pieces.tiles.copy(), (pieces.spots[:, None] + _TOP * pieces.scale).astype(np.float32)
        green = cv2.remap(pieces.view, places, None, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE)[..., 1].mean(axis=1)
        tiles[:, _WHITE] *= np.exp(np.interp(green, LIGHTER_THAN_BLUE, (0.0, 6.0)) * (tiles.argmax(axis=1) == _BLUE))
        tiles /= tiles.sum(axis=1, keepdims=True)
        return np.column_stack([tiles * pieces.sure[:, None], 1 - pieces.sure])

    def extras(self, picture: Picture, table: Plane) -> Mapping[str, Zone]:
        return {}
