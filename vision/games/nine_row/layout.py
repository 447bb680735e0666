"""The nine-row kit as the table reader needs it."""

from collections.abc import Mapping, Sequence

from vision.arrays import Array, Picture, Point
from vision.draft.discs import find_printed
from vision.games.nine_row import measures as m
from vision.games.nine_row.board import NineRowBoard
from vision.games.nine_row.colours import Colours
from vision.games.nine_row.discs import DISCS
from vision.games.nine_row.finder import find_places, place_at
from vision.games.nine_row.loose_pieces import NETWORK, name_pieces
from vision.geometry.plane import Plane
from vision.layout import Disc, Pieces
from vision.palette import Palette
from vision.reading import Zone


class NineRowLayout:
    classes = m.CLASSES
    piece_height = m.USUAL_HEIGHT
    loose_network = NETWORK

    def __init__(self, palette: Palette | None = None) -> None:
        self._colours = Colours(palette)

    def find_boards(self, picture: Picture) -> Sequence[NineRowBoard]:
        return [NineRowBoard(place, self._colours) for place in find_places(picture)]

    def board_at(self, picture: Picture, corners: Array) -> NineRowBoard:
        return NineRowBoard(place_at(picture, corners), self._colours)

    def find_factories(self, picture: Picture, table: Plane, corner: Point, size: Point) -> Sequence[Disc]:
        return find_printed(picture, table, corner, size, DISCS)

    def name_pieces(self, pieces: Pieces) -> Array:
        return name_pieces(pieces, self._colours)

    def extras(self, picture: Picture, table: Plane) -> Mapping[str, Zone]:
        return {}
