"""What the engine says. Importing this does not load the compiler."""

from typing import NamedTuple, TypeAlias

from companion.rules import Move, Tiling

Decision: TypeAlias = Move | Tiling
LEVELS = range(1, 6)


class Outlook(NamedTuple):
    """For each player."""

    leads: tuple[float, ...]  # expected at the end, over the best of the others
    chances: tuple[float, ...]  # of winning


class RatedMove(NamedTuple):
    decision: Decision
    outlook: Outlook  # after it
    worth: float  # to whoever decides: their lead, and their chance as so many more points


class Analysis(NamedTuple):
    advice: tuple[
        RatedMove, ...
    ]  # best first; but for the best and one that was asked about, each is an upper estimate
    depth: int  # in plies, along the best-looking lines
    solved: bool  # every line was followed to the end of the round


class Judgement(NamedTuple):
    """A decision that was made, beside the best that there was."""

    made: RatedMove
    best: RatedMove
    choices: int
    # Where the two differ by much: the rest of the round after each, beginning with itself, as the engine would play
    line: tuple[Move, ...] = ()
    better_line: tuple[Move, ...] = ()
