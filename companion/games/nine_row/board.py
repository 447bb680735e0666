"""The plan of nine-row's board."""

from companion.games.usual import board as usual
from companion.presenter.boards.plan import BoardPlan
from companion.presenter.words import Words
from companion.rules import Cells, Game, State
from companion.rules.nine_row.game import WINDOW_FILL, fill_order
from companion.rules.nine_row.kernel import SIZE


def plan(w: Words, game: Game, state: State, player: int, cells: Cells) -> BoardPlan:
    """The printed board frames each row's first cell."""
    board, fill = usual.plan(w, game, state, player, cells), game.option(state.setup, WINDOW_FILL.key)
    board.framed = [("wall", row, fill_order(row, fill)[0]) for row in range(SIZE)]
    return board
