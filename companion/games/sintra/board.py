"""The plan of Sintra's board: the glazier, strips above windows, and the broken-glass track beside them."""

from typing import cast

from companion.presenter.boards.plan import BoardPlan
from companion.presenter.words import Words
from companion.rules import FLOOR, Cells, Game, State
from ui import model

PITCH = 1.12
TRACK_ROWS = 8


def plan(w: Words, game: Game, state: State, player: int, cells: Cells) -> BoardPlan:
    strips, spaces = game.zones["strips"].rows, game.zones["strips"].columns
    values = cast(tuple[int, ...], game.option(state.setup, "window_values"))
    track = cast(tuple[int, ...], game.option(state.setup, "track"))
    board = BoardPlan(strips * PITCH + 1.3, spaces + 3.2)
    for strip in range(strips):
        x = strip * PITCH
        board.places["glazier", strip, 0] = (x, 0)
        board.unprinted.append(("glazier", strip, 0))
        if ("glazier", strip, 0) not in cells:
            board.label(x, 0, w.number(strip + 1))
        own = {("strips", strip, space): (x, 1.0 + space) for space in range(spaces)}
        board.places |= own
        if ("windows", strip, 1) in cells and ("faces", strip, 0) not in cells:
            board.unprinted += own
        board.places |= {("windows", strip, frame): (x, spaces + 1.2 + frame) for frame in range(2)}
        board.texts["windows", strip, 1] = w.number(values[strip], signed=True)
        board.lanes[strip] = (x, 0, 1, spaces + 1)
    board.lanes[FLOOR] = (board.width - 1, 0, 1, TRACK_ROWS)
    steps = game.gauges(state, player)["steps"]
    first = max(0, min(steps - TRACK_ROWS // 2, len(track) - 1 - TRACK_ROWS))
    for row, step in enumerate(range(first, min(first + TRACK_ROWS, len(track) - 1))):
        mark: model.Mark | None = "run" if step == steps else None
        board.labels.append(model.Cell(board.width - 1, row, text=w.number(-track[step]), mark=mark))
    return board
