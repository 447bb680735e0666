"""What the tracker has to tell the players, as data. The sentences are made elsewhere. Everything counts from 0."""

from dataclasses import dataclass
from enum import StrEnum

from companion.errors import InputError
from companion.rules import Cell, Code, Violation


class Stage(StrEnum):
    LOOKING = "looking"  # no game yet: waiting for boards and a deal
    DEALING = "dealing"
    PLAYING = "playing"
    TILING = "tiling"  # waiting for the players' choices of column
    OVER = "over"  # fresh boards and a deal start the next game


@dataclass(frozen=True)
class Flag:
    """A mistake on the table. Besides those that Violation lists, the camera finds these:

    mixed-colours       "two-colours" (one take): colour, other, source
    tiles-left-behind   colour, source (where they lie now), count, line (where they belong; None for the floor)
    split-take          "two-lines", "floor" (while the line had room): colour, line (where they belong), count
    marker-not-taken
    unexplained         "table": `wrong` holds tiles that should not be there, `right` the cells that lack one.
                        With no player, source (a factory or the centre) has changed
    """

    time: float
    violation: Violation
    wrong: tuple[Cell, ...] = ()  # on the player's board: the tiles to move
    right: tuple[Cell, ...] = ()  # where they may go; none if they go back to `source`
    source: int | None = None  # the factory or CENTRE that the take came from, or that is at fault
    seen: tuple[tuple[Cell, str], ...] = ()  # the player's board as it lies
    cleared: float | None = None
    stood: bool = False  # it ended by being left standing
    denied: bool = False  # it ended by the players' saying that the camera is wrong

    @property
    def code(self) -> Code:
        return self.violation.code

    @property
    def player(self) -> int | None:
        return self.violation.player


class Refused(InputError):
    """A command that cannot be carried out now. `violation` says why, where the rules are the reason."""

    def __init__(self, message: str, violation: Violation | None = None) -> None:
        super().__init__(message)
        self.violation = violation
