"""A flag, as data. The sentences are made elsewhere. Everything counts from 0."""

from dataclasses import dataclass

from companion.rules import Cell, Code, Move, Violation


@dataclass(frozen=True)
class Flag:
    """A mistake on the table. Besides those that Violation lists, the camera finds these:

    mixed-colours       "two-colours" (one take): colour, other, source
    tiles-left-behind   colour, source (where they lie now), count, line (where they belong; None for the floor)
    split-take          "two-lines", "floor" (while the line had room): colour, line (where they belong), count
    marker-not-taken
    unexplained         "table": `wrong` holds tiles that should not be there, `right` the cells that lack one.
                        With no player, source (a factory or the centre) has changed

    And photos show these, each with a line: wrong-wall-cell "missing", and unexplained "cleared".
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
    round: int | None = None  # of one that a photo shows
    message: str = ""  # of one from a record, which has no more of its violation than the code and the player
    move: Move | None = None  # what the computer chose; a column that it chose is in `right`

    @property
    def code(self) -> Code:
        return self.violation.code

    @property
    def player(self) -> int | None:
        return self.violation.player
