"""What the photos come to: each round's boards and points, and what is wrong, odd or unsure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from companion.rules import Cell, Cells, Game, OptionValue, Reasons, Tiles, Tiling, Violation, total
from companion.tally.photos import Spot


@dataclass(frozen=True)
class ScoredBoard:
    cells: Cells  # before the wall is tiled
    before: int
    reasons: Reasons
    tiling: tuple[Tiling, ...]
    spot: Spot  # its latest sight
    at: tuple[float, float]  # in that photo's pixels
    cube: int | None
    settled: tuple[Cell, ...] = ()  # where other photos have overruled this one

    @property
    def score(self) -> int:
        return self.before + total(self.reasons)

    @property
    def photo(self) -> int:
        return self.spot[0]


class SheetRound(NamedTuple):
    number: int  # after a late start or a round with no photo, the earliest that it can be
    boards: tuple[ScoredBoard | None, ...]  # None for one that was not photographed

    @property
    def scores(self) -> tuple[int | None, ...]:
        return tuple(board.score if board else None for board in self.boards)


class SheetFlag(NamedTuple):
    """Besides the rules' own kinds: wrong-wall-cell "missing" and unexplained "cleared", with a line."""

    round: int  # among the sheet's rounds
    player: int
    violation: Violation


class SheetNote(NamedTuple):
    """ "cube": it stands on `seen`, not `expected`. "from-cube": the score before this round is the cube's, `seen`.

    "missed": this board has no photo. "over": the game should have ended with this round.
    """

    round: int
    player: int | None
    kind: str
    seen: int | None = None
    expected: int | None = None


class Doubt(NamedTuple):
    """A question. The sheet goes by the first of its answers.

    lines, wall, floor   what `row` holds: tiles
    column               where the tile of line `row` goes on the grey wall: columns
    marker               who took it: players, or None for nobody
    owner                whose the board at `spot` is: players
    bonuses              whether the cubes have been moved for the end bonuses: False, True
    score                the player's score before this round: any number, so there are no answers
    """

    kind: str
    round: int
    player: int | None
    spots: tuple[Spot, ...]  # the sight that it is about, or one for each player
    answers: tuple[Tiles | int | None, ...] = ()
    row: int = 0
    cells: tuple[Cell, ...] = ()

    @property
    def key(self) -> str:
        """The same for as long as the question and its answers are."""
        return f"{self.kind} {self.spots} {self.row} {self.answers}"


@dataclass(frozen=True)
class Sheet:
    game: Game | None = None
    options: Mapping[str, OptionValue] = field(default_factory=dict)
    names: tuple[str, ...] = ()  # "" for a player with none
    rounds: tuple[SheetRound, ...] = ()
    flags: tuple[SheetFlag, ...] = ()
    notes: tuple[SheetNote, ...] = ()
    questions: tuple[Doubt, ...] = ()
    bonuses: tuple[Reasons, ...] = ()  # once the game is finished
    winners: tuple[int, ...] = ()

    @property
    def players(self) -> int:
        return len(self.names)

    @property
    def scores(self) -> tuple[int, ...]:
        """The running totals, without the end bonuses."""
        seen = ([board.score for round_ in self.rounds if (board := round_.boards[p])] for p in range(self.players))
        return tuple(scores[-1] if scores else 0 for scores in seen)

    @property
    def waiting(self) -> tuple[int, ...]:
        """The players whose boards the last round still needs."""
        return tuple(player for player, board in enumerate(self.rounds[-1].boards) if not board) if self.rounds else ()

    @property
    def finished(self) -> bool:
        return bool(self.bonuses)

    @property
    def final_scores(self) -> tuple[int, ...]:
        return tuple(self.scores[player] + total(reasons) for player, reasons in enumerate(self.bonuses))
