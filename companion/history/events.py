"""What can happen to a game. Events are only ever appended; everything counts from 0.

A step is a thing done at the table. The other events start the game, edit its list of steps, or record a question,
a flag, or evidence from which steps are worked out.
What a person said is marked (`by_hand`, `told`, `chosen`), and the camera may not revise it.
`time` is in seconds on the game's own clock, which stops during a pause and goes on after a restart.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from companion.history.doubts import Doubt
from companion.history.flags import Flag
from companion.history.photos import Note, Photo, Verdict
from companion.history.questions import Claim, Question
from companion.rules import Cell, Code, Jotting, Move, Setup, Tiles, Tiling, Unknown, Violation


class Keeping(StrEnum):
    """How a game's score is kept."""

    MOVES = "moves"  # by the camera or by hand
    PAD = "pad"
    PHOTOS = "photos"


class Placed(NamedTuple):
    """What lies in one cell of a player's board; "" for nothing."""

    player: int
    cell: Cell
    tile: str


class Told(NamedTuple):
    """A part of the set-up, as a person gave it."""

    unknown: Unknown
    answer: Tiles


@dataclass(frozen=True)
class Dealt:
    time: float
    factories: tuple[Tiles, ...]
    by_hand: bool = False


@dataclass(frozen=True)
class Moved:
    time: float
    move: Move
    by_hand: bool = False
    inferred: bool = False  # the camera did not see it made, and worked it out


@dataclass(frozen=True)
class Tiled:
    """A player's choice of wall column."""

    time: float
    tiling: Tiling
    by_hand: bool = False


@dataclass(frozen=True)
class Stood:
    """A mistake was left standing: `move`, if any, is made unchecked, and then the table is taken as it is."""

    time: float
    code: Code
    player: int | None
    move: Move | None
    changes: tuple[Placed, ...]  # the cells that differ from what `move` alone would give
    factories: tuple[Tiles, ...]
    centre: Tiles  # with the marker, if that lies there
    turn: int  # who plays next
    scores: tuple[int, ...] = ()  # as the players gave them, where moves were missed
    by_cubes: bool = False  # the camera took those from the score cubes, and nobody has checked them

    @property
    def is_gap(self) -> bool:
        """It stands for moves that were missed, not for one player's mistake."""
        return self.code is Code.UNEXPLAINED and self.player is None


@dataclass(frozen=True)
class Ended:
    """The game was ended by hand."""

    time: float


@dataclass(frozen=True)
class Adjusted:
    """The players gave one of them these points, or took them away."""

    time: float
    player: int
    points: int


@dataclass(frozen=True)
class Resigned:
    """The others play on without this player. When one is left, the game ends as it does by hand."""

    time: float
    player: int


@dataclass(frozen=True)
class Counted:
    """One player's board at the end of a round, before it is tiled. The round is scored once everybody's is in."""

    time: float
    player: int
    cells: tuple[Placed, ...]
    tiling: tuple[Tiling, ...] = ()
    whole: bool = False  # `cells` has the wall too, as a photo shows it; else the wall is the one that the game has
    before: int | None = None  # the player's score, and the round, where earlier rounds were not counted
    round: int | None = None


@dataclass(frozen=True)
class Jotted:
    time: float
    jotting: Jotting


@dataclass(frozen=True)
class Totalled:
    """The final scores, as the players added them up."""

    time: float
    scores: tuple[int, ...]
    winners: tuple[int, ...]


SheetStep: TypeAlias = Counted | Jotted | Totalled  # of a game whose moves are not kept
Ruling: TypeAlias = Adjusted | Resigned  # what the players settle among themselves, outside the rules
Step: TypeAlias = Dealt | Moved | Tiled | Stood | Ended | Ruling | SheetStep


class Aids(NamedTuple):
    """What the engine does at a table."""

    levels: tuple[int, ...] = ()  # for each player: the computer's level, or 0 or nothing for a person
    hints: bool = False
    chances: bool = False  # watchers see each player's chance to win

    def level(self, player: int) -> int:
        return self.levels[player] if player < len(self.levels) else 0


@dataclass(frozen=True)
class Started:
    """A new game. Whatever came before belongs to another."""

    time: float
    game: str
    setup: Setup
    names: tuple[str, ...] = ()  # "" or missing for a player with no name yet
    seats: tuple[int, ...] = ()  # each player's board among the camera's; () for a game begun with no camera
    told: tuple[Told, ...] = ()
    chosen: tuple[str, ...] = ()  # the house options that a person has set, even to their defaults
    keeping: Keeping = Keeping.MOVES
    bag: int | None = None  # of a game with no box: the seed from which the product deals


@dataclass(frozen=True)
class Joined:
    """The position at which a game in progress was joined. A later one replaces it, and the steps stay."""

    time: float
    cells: tuple[Placed, ...]
    factories: tuple[Tiles, ...]
    centre: Tiles  # with the marker, if that lies there
    round: int
    turn: int
    scores: tuple[int, ...]
    scores_known: bool = False
    marker: int | None = None  # its holder, where no board shows it
    steps: tuple[int, ...] = ()  # each player's gauge of this name, where the game has one


@dataclass(frozen=True)
class Seated:
    """This player turns out to move first, so becomes player 0; the others follow. Only before the first move."""

    time: float
    first: int


@dataclass(frozen=True)
class Undone:
    """Only the first `keep` steps stay: a move was taken back, or is about to be revised."""

    time: float
    keep: int
    by_hand: bool = False


@dataclass(frozen=True)
class Corrected:
    """Step `index` was really this one. Later steps stay, and their scores follow."""

    time: float
    index: int
    step: Step
    by_hand: bool = False  # a person's correction, which they can undo


@dataclass(frozen=True)
class Renamed:
    time: float
    names: tuple[str, ...]


@dataclass(frozen=True)
class SetUp:
    """The set-up as now known, from the start of the game: house options, and what chance has laid out."""

    time: float
    setup: Setup
    told: tuple[Told, ...] = ()  # the parts of it that a person has just given
    chosen: tuple[str, ...] = ()  # the house options that a person has just set


@dataclass(frozen=True)
class Aided:
    """From now on."""

    time: float
    aids: Aids


@dataclass(frozen=True)
class Planned:
    """The computer's move or columns in the present position, which a person is to lay."""

    time: float
    move: Move | None = None
    tiling: tuple[Tiling, ...] = ()


@dataclass(frozen=True)
class Asked:
    """A question is put to the players. The game's questions are numbered in the order asked."""

    time: float
    question: Question


@dataclass(frozen=True)
class Closed:
    """Question `number` got this answer, or with None was withdrawn. What the answer changes follows as events."""

    time: float
    number: int
    answer: int | None = None


class Accusation(NamedTuple):
    """The same mistake in a later turn is another, and so is the same fault on the table in a later round."""

    violation: Violation
    wrong: tuple[Cell, ...]
    round: int
    turns: int | None  # how many the game had, if it is about a turn


@dataclass(frozen=True)
class Denied:
    """The players say that the camera is wrong about a flag."""

    time: float
    accusation: Accusation


@dataclass(frozen=True)
class Flagged:
    """Flag `number` is raised, brought up to date or ended. The game's flags are numbered in the order raised."""

    time: float
    number: int
    flag: Flag


@dataclass(frozen=True)
class Photographed:
    """The game's photos are numbered in the order sent."""

    time: float
    photo: Photo
    after: int = 0  # how many steps people had entered: undo takes back whichever came last


@dataclass(frozen=True)
class Stated:
    """An answer or a correction about photos. No photo overrules it."""

    time: float
    claims: tuple[Claim, ...]
    after: int = 0


@dataclass(frozen=True)
class Settled:
    """A person says that a provisional result is right. That holds for as long as these are its scores."""

    time: float
    scores: tuple[int, ...]  # without any adjustments
    after: int = 0


@dataclass(frozen=True)
class Withdrawn:
    """The last piece of evidence is taken back."""

    time: float


@dataclass(frozen=True)
class Recounted:
    """What the photos so far come to. Its boards take the place of all earlier ones, and the other steps stay.

    It is stored, so that a later release that reads photos differently does not change a past result.
    """

    time: float
    game: str
    setup: Setup
    boards: tuple[Counted, ...] = ()
    scores: tuple[tuple[int | None, ...], ...] = ()  # after each round that was played; None where nothing tells
    verdicts: tuple[Verdict, ...] = ()  # for each photo
    notes: tuple[Note, ...] = ()
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True)
class Imported:
    """The game was made from a record, so the questions and the photos behind its doubts are not there."""

    time: float
    provisional_because: str = ""
    unknown: tuple[tuple[int, int], ...] = ()  # the place of each round, and the player, whose score was not known


Remark: TypeAlias = Asked | Closed | Denied | Flagged | Planned  # about the game, and no part of it
Evidence: TypeAlias = Photographed | Stated | Settled
Edit: TypeAlias = Joined | Seated | Undone | Corrected | Renamed | SetUp | Withdrawn | Recounted | Imported | Aided
Event: TypeAlias = Step | Started | Edit | Evidence | Remark
