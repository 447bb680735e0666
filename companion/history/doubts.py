"""Why a result is provisional, as data. The sentences are made elsewhere. Everything counts from 0."""

from enum import StrEnum
from typing import NamedTuple


class Because(StrEnum):
    QUESTION = "question"  # one is open
    # Photos
    UNFINISHED = "unfinished"  # the last photo of a board was taken before its round ended
    NO_PHOTO = "no-photo"  # of this player's board in a round that needs one; with no player, of a whole board at all
    UNCLEAR = "unclear"  # too much of this player's board is hidden to ask about each cell
    TILE_COUNT = "tile-count"  # the boards do not hold as many tiles as were dealt
    CUBE = "cube"  # this player's score cube says otherwise, and nothing shows that it is wrong
    # The camera
    MISSED_MOVES = "missed-moves"  # the score goes on from the table as it lay
    SCORES_AT_JOINING = "scores-at-joining"  # nobody has given them
    ILLEGAL_MOVE = "illegal-move"  # a correction has made a later move impossible
    IMPORTED = "imported"  # its record said so


class Doubt(NamedTuple):
    because: Because
    round: int | None = None
    player: int | None = None
    message: str = ""  # from a record
