"""What simulated people do at the table that is particular to a game."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from companion.rules import Cells, Game, Move, Setup

if TYPE_CHECKING:
    from companion.simulation.mistakes import WrongTable
    from companion.simulation.staging import Staging

MISTAKES: "Mapping[str, Callable[[Staging, Move], Iterator[WrongTable]]]" = {}


def printed(game: Game, setup: Setup, player: int) -> Cells:
    """What a board shows of the set-up."""
    return {}
