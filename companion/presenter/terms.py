"""What a game calls itself and its parts, and the sentences that only it needs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from companion.games import part
from companion.presenter.catalogue import N_

Messages = Mapping[object, str]
NONE: Mapping[Any, Any] = {}


class Terms(NamedTuple):
    title: str
    line: str = N_("line {number}")
    piece: str = N_("tile")
    pieces: str = N_("tiles")
    wall: str = N_("wall")
    wall_row: str = N_("{wall} row {number}")
    wall_cell: str = N_("{wall} row {row}, column {column}")
    floor: str = N_("the floor")
    floor_name: str = N_("floor")
    column: str = N_("column {number}")
    cube: str = N_("score cube")
    glass: bool = False
    pawn: str = ""
    passing: str = ""  # a turn that takes nothing, and the key for one
    passing_key: str = ""
    steps: str = ""  # the gauge that is asked for when a game is joined late
    # Each of these adds to the shared table of its name.
    titles: Messages = NONE
    faults: Messages = NONE
    plain_faults: Messages = NONE
    reasons: Messages = NONE
    headings: Messages = NONE
    together: Messages = NONE
    questions: Messages = NONE
    options: Messages = NONE  # by key and by choice; by key and "item" for one number of a list
    further_choices: Messages = NONE  # by name: a move with this choice, which is its `count` or its `colour`
    jottings: Messages = NONE  # by kind: an entry on the pad that scores nothing at once
    # By language: in each message whose English has the first word, the third takes the place of the second.
    own_words: Mapping[str, tuple[tuple[str, str, str], ...]] = NONE


GLASS = Terms(
    "",
    piece=N_("piece"),
    pieces=N_("pieces"),
    wall=N_("window"),
    floor=N_("broken glass"),
    floor_name=N_("broken glass"),
    glass=True,
)


def terms_of(game: str | None) -> Terms:
    terms: Terms = part(game, "words").TERMS
    return terms if terms.title else terms._replace(title=game or "")
