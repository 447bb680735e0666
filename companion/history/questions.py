"""A question to the players, as data. The sentences are made elsewhere. Everything counts from 0."""

from dataclasses import dataclass
from enum import StrEnum

from companion.rules import Move, Tiles, Tiling


class Ask(StrEnum):
    MOVE = "move"  # which of these happened? Each answer has `moves`
    KEEP = "keep"  # which piece did `player` keep from strip `number`? `tiles` is the one colour
    COLUMN = "column"  # where did `player` put the `colour` tile of line `number`? `number` is the column
    SCORES = "scores"  # a game was joined: call `set_scores`. Its one answer keeps the scores shown
    ROUND_COLOUR = "round-colour"  # what is the colour of round `number`? `tiles` is the one colour
    OPTION = "option"  # which value has the house option that `colour` names (Sintra's side)? `tiles` is the one value
    TABLE = "table"  # the game was lost and taken up from the table as it is. One answer, "go on"; or `set_scores`
    # Never asked. The names are part of the public interface.
    TURN = "turn"
    FACE = "face"


@dataclass(frozen=True)
class Answer:
    moves: tuple[Move, ...] = ()
    tiles: Tiles = ()
    number: int | None = None
    tiling: tuple[Tiling, ...] = ()  # all the player's columns of that round, if this answer is true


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
    round: int = 0  # of a question about a column
