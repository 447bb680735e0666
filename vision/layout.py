"""What a game's components must tell the table reader. A new game supplies one Layout."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane
from vision.nets.network import Network
from vision.reading import Zone


class BoardReader(Protocol):
    """One player's board. It lives as long as the game, so it may remember how its cells looked."""

    @property
    def game(self) -> str: ...

    @property
    def size(self) -> Point:
        """Width and height in millimetres."""

    @property
    def homography(self) -> Array:
        """Millimetres from its top left corner to pixels, where it was found. `read` may put it right."""

    def read(self, picture: Picture, plane: Plane) -> Mapping[str, Zone]:
        """Read it where `plane` says that it lies now. Cells under a hand come back not visible."""

    def cell(self, zone: str, row: int, column: int) -> Point:
        """Where a cell's middle is, in millimetres. In a heap, the columns past its pieces are spread over it."""

    def white(self) -> Array:
        """The BGR value that white print had at the last `read`."""


@dataclass(frozen=True)
class Disc:
    """A factory or the centre's mat, in the table's millimetres."""

    centre: Point
    radius: float
    is_centre: bool = False


@dataclass(frozen=True, eq=False)
class Pieces:
    """Loose pieces found in a flattened, white-balanced view."""

    view: Picture
    scale: float  # pixels a millimetre
    spots: Array  # n x 2: the middle of each top, in the view's pixels
    sure: Array  # n: the probability that each is a piece at all
    tiles: Array  # n x 6: the common network's five colours and the marker, or those of the layout's own network


@runtime_checkable
class OwnNetwork(Protocol):
    """A layout whose loose pieces the common network would overlook."""

    @property
    def loose_network(self) -> Network: ...


class Layout(Protocol):
    """One table's components. It lives as long as the game, so it may learn colours."""

    @property
    def classes(self) -> tuple[str, ...]:
        """The game's colours, then MARKER, then EMPTY."""

    @property
    def piece_height(self) -> float:
        """Millimetres."""

    def find_boards(self, picture: Picture) -> Sequence[BoardReader]:
        """Every board of this game in the picture; quickly none if it shows another game."""

    def board_at(self, picture: Picture, corners: Array) -> BoardReader:
        """The board whose four corners a person marked, clockwise in pixels, starting at any of them."""

    def find_factories(self, picture: Picture, table: Plane, corner: Point, size: Point) -> Sequence[Disc]:
        """The factories (and the centre's mat) whose middles lie in this rectangle of the table."""

    def name_pieces(self, pieces: Pieces) -> Array:
        """n x classes probabilities for loose pieces. EMPTY takes what is left of `pieces.sure`."""

    def extras(self, picture: Picture, table: Plane) -> Mapping[str, Zone]:
        """Anything else on the table that the game needs. Asked at the start and after each deal."""
