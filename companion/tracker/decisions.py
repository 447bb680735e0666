"""What the policy can decide, as data. Each decision is proposed to the match, which may refuse it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from companion.history.flags import Flag
from companion.history.questions import Question
from companion.rules import Code, Move, Position, Setup, State, Tiles, Tiling
from companion.tracker.model.mismatches import Mismatch

# Enter


@dataclass(frozen=True)
class JoinGame:
    """Begin from this position. In a game that has begun, it takes the place of the old position and of any deal."""

    position: Position
    round: int
    marker: int | None  # its holder, where no board shows it


@dataclass(frozen=True)
class StartGame:
    game: str
    setup: Setup
    names: tuple[str, ...]
    chosen: tuple[str, ...]  # the house options that a person has set
    joining: JoinGame | None  # if it is in progress


@dataclass(frozen=True)
class RecordDeal:
    factories: tuple[Tiles, ...]


@dataclass(frozen=True)
class RecordMoves:
    """Make these the open moves. That may add some, change some or take some back."""

    moves: tuple[Move, ...]
    inferred: bool = False  # the new ones were not seen made
    question: Question | None = None  # if they are a guess


@dataclass(frozen=True)
class RecordColumns:
    """Enter those of these that are still awaited."""

    columns: tuple[Tiling, ...]


@dataclass(frozen=True)
class AdoptTable:
    """Moves were missed: go on from this state."""

    state: State


# Revise


@dataclass(frozen=True)
class ReviseDeal:
    """The present round's deal was really this. With `keep`, only so many steps stay."""

    factories: tuple[Tiles, ...]
    keep: int | None = None


@dataclass(frozen=True)
class ReviseMoves:
    """The `count` steps from index `step` were really these moves. Later steps stay."""

    step: int
    count: int
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class ReviseColumns:
    """One player's columns in this round were really these."""

    round: int
    columns: tuple[Tiling, ...]


@dataclass(frozen=True)
class ReviseSetup:
    setup: Setup


@dataclass(frozen=True)
class TakeBack:
    """Only so many steps stay."""

    keep: int


@dataclass(frozen=True)
class ReviseScores:
    """Where the game was last taken up from the table, each player had so many points more."""

    points: tuple[int, ...]


@dataclass(frozen=True)
class GiveTurn:
    """Where nobody knew whose turn it was, it is this player's."""

    player: int


# Flag


class Trouble(Enum):
    TURN = auto()  # a turn broke a rule
    TILING = auto()  # a tile went to the wrong place on a wall
    STRAYS = auto()  # tiles changed in a way that no move explains
    DEAL = auto()  # a factory has too many tiles, or too few


class Topic(NamedTuple):
    """What a flag is about. There is at most one flag for each topic."""

    trouble: Trouble
    subject: int | None  # the player, or None for the factories; for a deal, the factory
    detail: Code | int | None = None  # for a turn, the rule; for a deal, the round


class StandingTurn(NamedTuple):
    base: int  # the index of the first open step
    earlier: RecordMoves  # the legal moves before it
    move: Move
    before: State
    after: State


class StandingTiling(NamedTuple):
    columns: tuple[Tiling, ...]  # everybody's, if they are still awaited
    before: State
    after: State


class StandingStrays(NamedTuple):
    mismatches: tuple[Mismatch, ...]


AsItLies: TypeAlias = StandingTurn | StandingTiling | StandingStrays | None  # None: the game has it so already


@dataclass(frozen=True)
class RaiseFlag:
    """Raise a flag, or bring it up to date. `as_it_lies` is what the game becomes if the flag is left standing."""

    topic: Topic
    flag: Flag
    as_it_lies: AsItLies


@dataclass(frozen=True)
class ClearFlag:
    """End a flag and change nothing."""

    topic: Topic
    stood: bool = False


@dataclass(frozen=True)
class LeaveStanding:
    """End a flag, and go on from the table as it lies."""

    topic: Topic


# Ask


@dataclass(frozen=True)
class AskQuestion:
    question: Question


@dataclass(frozen=True)
class WithdrawQuestion:
    number: int


Entering: TypeAlias = StartGame | JoinGame | RecordDeal | RecordMoves | RecordColumns | AdoptTable
Revising: TypeAlias = ReviseDeal | ReviseMoves | ReviseColumns | ReviseSetup | ReviseScores | TakeBack | GiveTurn
Flagging: TypeAlias = RaiseFlag | ClearFlag | LeaveStanding
Decision: TypeAlias = Entering | Revising | Flagging | AskQuestion | WithdrawQuestion
