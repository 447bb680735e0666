"""What a game's components look like. A new game supplies one GameBox."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from vision.arrays import Picture, Point
from vision.render.glass import Glass
from vision.render.scene import BoardScene, Cell


@dataclass(frozen=True, eq=False)
class Print:
    """Flat artwork in BGRA, stretched to `size` millimetres. Return the same object while it looks the same."""

    picture: Picture
    size: Point


@dataclass(frozen=True, eq=False)
class Solid:
    """A solid piece: its top in BGRA, whose alpha is its outline, raised on plain sides."""

    face: Picture
    side: tuple[float, float, float]  # BGR
    size: float  # millimetres across
    height: float
    glass: Glass | None = None  # if light passes through it
    profile: tuple[float, ...] = ()  # a turned piece's width at even heights from its base, as shares of `size`


@dataclass(frozen=True)
class PlacedSolid:
    """A piece on a board or a side board, in that board's millimetres from its top left corner."""

    look: Solid
    at: Point
    angle: float = 0.0


@dataclass(frozen=True)
class Lying:
    """A print on a board, by its middle: the board itself, one of its sheets, or a loose part."""

    print: Print
    at: Point
    angle: float = 0.0


class GameBox(Protocol):
    """One seeded copy of a game: `GameBox(rng: numpy.random.Generator, players: int)`."""

    @property
    def board_size(self) -> Point: ...

    @property
    def last_row(self) -> Cell:
        """A cell of the lowest row that must stay in view."""

    @property
    def factory(self) -> Print: ...

    @property
    def centre_mat(self) -> Print | None: ...

    def look(self, colour: str) -> Solid:
        """A piece of this colour, or the marker."""

    def cell(self, seat: int, cell: Cell) -> Point:
        """The middle of a cell on that seat's board."""

    def board(self, seat: int, scene: BoardScene) -> tuple[Sequence[Lying], Sequence[PlacedSolid]]:
        """All that makes up a board now, bottom first. A piece that has not moved keeps its exact place."""

    def side_board(
        self, scores: Sequence[int], extras: Mapping[Cell, str]
    ) -> tuple[Print, Sequence[PlacedSolid]] | None:
        """The shared score board, if the game has one, and what stands on it."""


@runtime_checkable
class TowerBox(Protocol):
    """A box whose discards go into a tower, and whose factories are not all alike."""

    @property
    def tower(self) -> Solid: ...

    def factory_print(self, index: int) -> Print: ...
