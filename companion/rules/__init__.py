"""The rules of each game, as pure functions on immutable states. Everything counts from 0.

game = GAMES["classic"]
state = game.deal(game.start(game.setup(players=2)), factories)
state = game.play(state, Move(player=0, source=2, colour="red", to=1))
if state.phase is Phase.TILING:
    state = game.end_round(state)
"""

from collections.abc import Mapping

from companion.rules.classic.game import Classic
from companion.rules.classic_grey.game import Grey
from companion.rules.game import PLAYERS, Game
from companion.rules.nine_row.game import NineRow
from companion.rules.sintra.game import Sintra
from companion.rules.state import (
    CENTRE,
    FLOOR,
    MARKER,
    NOWHERE,
    PAWN,
    UNSAID,
    Cell,
    Cells,
    Choice,
    Colour,
    Jotting,
    Move,
    Option,
    OptionValue,
    Own,
    Phase,
    Position,
    Setup,
    Shape,
    State,
    Tiles,
    Tiling,
    Unknown,
)
from companion.rules.verdicts import Code, IllegalMove, Reason, Reasons, SetupError, Violation, Why, total

GAMES: Mapping[str, Game] = {game.name: game for game in (NineRow(), Classic(), Grey(), Sintra())}

__all__ = [
    "CENTRE",
    "FLOOR",
    "GAMES",
    "MARKER",
    "NOWHERE",
    "PAWN",
    "PLAYERS",
    "UNSAID",
    "Cell",
    "Cells",
    "Choice",
    "Code",
    "Colour",
    "Game",
    "IllegalMove",
    "Jotting",
    "Move",
    "Option",
    "OptionValue",
    "Own",
    "Phase",
    "Position",
    "Reason",
    "Reasons",
    "Setup",
    "SetupError",
    "Shape",
    "State",
    "Tiles",
    "Tiling",
    "Unknown",
    "Violation",
    "Why",
    "total",
]
