"""A question to the players, as data. The sentences are made elsewhere. Everything counts from 0."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from companion.history.photos import Spot
from companion.rules import Cell, Move, Tiles, Tiling, Unknown
from companion.rules.state import OpenWords


class Ask(OpenWords):
    """A game adds its own: about a move's further choices, with `moves`; or about an `Unknown`, with `tiles`."""

    MOVE = "move"  # which of these happened? Each answer has `moves`
    COLUMN = "column"  # where did `player` put the `colour` tile of line `number`? `number` is the column
    SCORES = "scores"  # a game was joined: call `set_scores`. Its one answer keeps the scores shown
    OPTION = "option"  # which value has the house option that `colour` names? `tiles` is the one value
    TABLE = "table"  # the game was lost and taken up from the table as it is. One answer, "go on"; or `set_scores`
    # About photos. Each answer has `claims`.
    LINE = "lines"  # what did line `number` of `player` hold at the end of the round? `tiles`
    WALL = "wall"  # what was in row `number` of the wall before it was tiled? `tiles`, with "" for an empty cell
    FLOOR = "floor"  # `number` is how many lay on the floor, with the marker
    MARKER = "marker"  # who took it? `number` is the player, or None for nobody
    SCORE = "score"  # what was the score after the round? Any number is an answer; `number` is the guess
    BONUSES = "bonuses"  # how far have the cubes been moved? `number` is a `Counting`
    OWNER = "owner"  # whose is the board at `spot`? `number` is the player
    MOMENT = "moment"  # when was the photo taken? `number` counts two for each round: during it, and at its end
    PHOTO = "photo"  # is it of this game? `number` is 1 or 0
    PLAYERS = "players"  # `number` is how many play


class Counting(IntEnum):
    """How far a cube has been moved, in a photo of a round's end."""

    ROUND = 0
    BONUSES = 1
    NOT_YET = 2  # as an answer: not all of them


class Claim(NamedTuple):
    """What a person says about a photo: the answer to a question of this kind, asked or not.

    Later photos may renumber the rounds and the players, so it names a board in a photo instead.
    """

    about: Ask
    spot: Spot
    ahead: int = 0  # it is about the round that comes so many after the photo's own
    row: int = 0
    tiles: Tiles = ()  # a floor's may be given instead of its number
    number: int | None = None  # of the marker: 1 if this player took it, else 0
    others: tuple[Spot, ...] = ()  # of an owner: a board of each player, whom `number` counts


@dataclass(frozen=True)
class Answer:
    moves: tuple[Move, ...] = ()
    tiles: Tiles = ()
    number: int | None = None
    tiling: tuple[Tiling, ...] = ()  # all the player's columns of that round, if this answer is true
    claims: tuple[Claim, ...] = ()


@dataclass(frozen=True)
class Question:
    """The game has already gone on with the first answer, which is the likeliest; any other one corrects it."""

    time: float
    kind: Ask
    answers: tuple[Answer, ...]
    player: int | None = None
    number: int | None = None
    colour: str | None = None
    closed: float | None = None
    answered: int | None = None  # None on a closed question: it was withdrawn
    step: int = 0  # of a question about moves: the index of the first in doubt, among the game's steps
    round: int = 0  # of a question about a column or a photo
    spot: Spot | None = None  # of every question about photos
    cells: tuple[Cell, ...] = ()  # those in doubt

    @property
    def about_moves(self) -> bool:
        return any(answer.moves for answer in self.answers)

    @property
    def unknown(self) -> Unknown | None:
        """The part of the set-up that it asks for."""
        own = self.kind not in list(Ask) and not self.about_moves
        return Unknown(self.kind.value, self.player, self.number or 0, ()) if own else None
