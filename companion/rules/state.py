"""The immutable values that every game shares. Players, rounds, factories, lines and cells count from 0."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

from companion.rules.kernel import next_in_play

Colour: TypeAlias = str
Tiles: TypeAlias = tuple[Colour, ...]
Cell: TypeAlias = tuple[str, int, int]  # zone, row, column
Cells: TypeAlias = Mapping[Cell, str]  # only the cells that are not empty
Own: TypeAlias = tuple[Any, ...]  # only its own game looks inside: numbers, words, None and tuples of those
OptionValue: TypeAlias = str | bool | tuple[int, ...]

MARKER = "marker"
PAWN = "pawn"
UNSAID = "tile"  # one whose colour nobody gave, since it does not matter

CENTRE = -1  # as a move's source
NOWHERE = -2  # the source of a turn that takes nothing
FLOOR = -1  # as a move's destination; also broken glass


def row_of(cell: Cell) -> tuple[str, int]:
    """The zone and the row in which a cell lies."""
    zone, row, _ = cell
    return zone, row


class OpenWords(StrEnum):
    """Its members are what all games share. A game makes one of its own by calling the class with a new word."""

    @classmethod
    def _missing_(cls, value: object) -> Any:
        if not isinstance(value, str):
            return None
        word = str.__new__(cls, value)
        word._name_ = word._value_ = value
        return cls._value2member_map_.setdefault(value, word)


class Phase(StrEnum):
    DEAL = "deal"  # waiting for `deal`
    DRAFT = "draft"  # waiting for a move
    TILING = "tiling"  # the table is empty: waiting for `end_round`
    OVER = "over"


class Move(NamedTuple):
    player: int
    source: int  # a factory, CENTRE or NOWHERE
    colour: Colour
    to: int  # a row of the game's target zone, or FLOOR
    more: Own = ()  # any further choices that the game has

    @staticmethod
    def passing(player: int) -> "Move":
        """A turn that takes nothing, where the game has one."""
        return Move(player, NOWHERE, "", FLOOR)

    @property
    def takes(self) -> bool:
        return self.source != NOWHERE

    @property
    def take(self) -> tuple[int, int, Colour]:
        """Who took what from where, wherever it then went."""
        return self.player, self.source, self.colour


class Tiling(NamedTuple):
    """The wall column to which a full line's tile goes."""

    player: int
    line: int
    column: int


class Jotting(NamedTuple):
    """What a score pad is told of a game that scores during its rounds."""

    player: int
    kind: str
    number: int
    more: Own = ()


class Choice(NamedTuple):
    """A full line whose player has still to pick one of these columns."""

    player: int
    line: int
    colour: Colour
    columns: tuple[int, ...]


@dataclass(frozen=True)
class Setup:
    """All that is settled before the first deal. `Game.setup` makes a checked one."""

    players: int
    first_player: int = 0
    options: Mapping[str, OptionValue] = field(default_factory=dict, hash=False)  # only those that are not defaults
    table_layout: Own = field(default=(), hash=False)  # what chance has laid out for everybody
    board_layouts: tuple[Own, ...] = field(default=(), hash=False)  # and for each player


class Unknown(NamedTuple):
    """A part of the set-up that matters now and has not been seen. `Game.tell` supplies it."""

    kind: str  # also that of a question about it
    player: int | None  # None for a part of the table's layout
    number: int
    answers: tuple[Tiles, ...]  # likeliest first
    side: int = 0


class State(NamedTuple):
    setup: Setup
    boards: tuple[Any, ...]  # hashable, and private to the game: look at one through `Game.cells`
    scores: tuple[int, ...]  # before the end bonuses, even when the game is over
    factories: tuple[Tiles, ...]  # each sorted
    centre: Tiles  # sorted, without the marker
    marker: int | None  # who holds it; None while it lies in the centre
    turn: int
    starter: int  # who began this round
    round: int  # the one being dealt, played or tiled; once the game is over, how many were played
    phase: Phase
    bag: Tiles | None  # sorted; None when unknown, as in a game joined late
    resigned: tuple[int, ...] = ()  # they take no more turns, and cannot win

    @property
    def players(self) -> int:
        return len(self.boards)

    @property
    def key(self) -> Hashable:
        """Equal for two states of a round that have the same table, scores and player to move."""
        return self.boards, self.scores, self.factories, self.centre, self.marker, self.turn

    def in_play_from(self, player: int) -> int:
        """This player, or the next one clockwise who has not resigned."""
        return next_in_play(player, len(self.boards), sum(1 << out for out in self.resigned) if self.resigned else 0)

    def source(self, source: int) -> Tiles:
        return self.centre if source == CENTRE else self.factories[source]


@dataclass(frozen=True)
class Position:
    """A table as it is seen."""

    boards: tuple[Cells, ...]
    factories: tuple[Tiles, ...]
    centre: Tiles = ()  # with MARKER, if that lies there


@dataclass(frozen=True)
class Shape:
    """A zone of a board. Where it is not `ordered`, only what a row holds matters, not where in the row."""

    rows: int
    columns: int
    ordered: bool
    pieces: bool = True  # False for what is not a tile: printed faces, a pawn
    triangle: bool = False  # row r has only r + 1 cells


@dataclass(frozen=True)
class Option:
    """A house option: one of `choices`, or, with none, a list of whole numbers."""

    key: str
    default: OptionValue
    choices: tuple[OptionValue, ...] = ()
    lengths: tuple[int, int] = (0, 0)  # of a list: the shortest and the longest
    rising: bool = False  # a list that starts at 0 and never falls


class Edition(NamedTuple):
    """A game as catalogues of board games know it."""

    title: str
    number: int | None = None  # at BoardGameGeek
    board: str = ""  # which side is used, if not the usual one
