"""What a photo shows, without its pixels, and what was made of it. Everything counts from 0."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from companion.rules import Tiles

Chances: TypeAlias = Mapping[str, float] | None  # of each tile in a cell, with "" for none. None: the cell is hidden
Spot: TypeAlias = tuple[int, int]  # a photo's number, and a board's place among its boards


@dataclass(frozen=True, eq=False)
class Sight:
    """One board in one photo."""

    lines: tuple[tuple[Chances, ...], ...]  # a line may have one cell more, beyond its open end
    wall: tuple[tuple[Chances, ...], ...]
    floor: tuple[Chances, ...] = ()  # its spaces, or the pieces of a heap
    cube: int | None = None
    at: tuple[float, float] = (0.0, 0.0)  # pixels


@dataclass(frozen=True, eq=False)
class Photo:
    game: str
    boards: tuple[Sight, ...]  # clockwise
    factories: tuple[Tiles, ...] = ()  # those that are in view
    centre: Tiles = ()  # with the marker, if that lies there


class Shows(StrEnum):
    END = "round"  # the round's last tiles have been taken. The walls may be tiled, and the next round dealt
    TOO_EARLY = "too-early"  # the round is still being played; with no round, the game has not begun
    REPEAT = "repeat"  # an earlier photo shows the same
    OTHER_GAME = "other-game"


class Verdict(NamedTuple):
    """What was made of one photo."""

    shows: Shows
    round: int | None = None
    players: tuple[int | None, ...] = ()  # whose each board is; None for one that is left out


class Note(NamedTuple):
    """Something that the players may like to know. It changes no score.

    cube        it stands on `seen`, and the photos give `expected`
    from-cube   the score after this round is the cube's, `seen`
    missed      no photo shows this board at the end of this round
    over        the game should have ended with this round
    """

    kind: str
    round: int
    player: int | None = None
    seen: int | None = None
    expected: int | None = None
