"""What simulated people do at a table of Sintra."""

from collections.abc import Iterator

from companion.rules import Cells, Code, Game, Move, Setup
from companion.rules.sintra.moves import GLAZIER
from companion.simulation.mistakes import WrongTable, wrong_line
from companion.simulation.staging import Staging
from companion.simulation.turns import after, with_board


def printed(game: Game, setup: Setup, player: int) -> Cells:
    """What a board shows of the set-up."""
    return {("side", 0, 0): str(game.option(setup, "side"))} | {
        (zone, number, space): name
        for number, strip in enumerate(setup.board_layouts[player])
        for zone, face in zip(("fronts", "backs"), strip, strict=True)
        for space, name in enumerate(face)
    }


def wrong_window(stage: Staging, move: Move) -> Iterator[WrongTable]:
    if not stage.game.clears(move):
        return
    zone, before, position = stage.game.wall_zone, stage.game.cells(stage.state, move.player), after(stage, move)
    cells = dict(position.boards[move.player])
    kept = cells.pop(next(cell for cell in cells if cell[0] == zone and cell not in before))
    for window in (move.to - 1, move.to + 1):
        if 0 <= window < stage.game.zones[zone].rows and (zone, window, 0) not in cells:
            yield WrongTable(with_board(position, move.player, {**cells, (zone, window, 0): kept}), move.player)


MISTAKES = {GLAZIER: lambda stage, move: wrong_line(stage, move, GLAZIER), Code.WRONG_WALL_CELL: wrong_window}
