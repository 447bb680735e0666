"""The plan of a board with pattern lines, a wall and a floor."""

from companion.presenter.boards.plan import BoardPlan
from companion.presenter.words import Words
from companion.rules import FLOOR, Cells, Game, State


def plan(w: Words, game: Game, state: State, player: int, cells: Cells) -> BoardPlan:
    size = game.zones["wall"].rows
    board = BoardPlan(2 * size + 0.8, size + (1.25 if game.floor_costs else 0))
    for row in range(size):
        board.label(size - 0.1, row, w.number(row + 1))
        board.lanes[row] = (size - 1 - row, row, row + 1.9, 1)
        board.places |= {("lines", row, column): (size - 1 - column, row) for column in range(row + 1)}
        if ("lines", row, row + 1) in cells:  # one too many, beyond the line's open end
            board.places["lines", row, row + 1] = (size - 2 - row, row)
        board.places |= {("wall", row, column): (size + 0.8 + column, row) for column in range(size)}
    for column, cost in enumerate(game.floor_costs):
        board.places["floor", 0, column] = (column, size + 0.25)
        board.texts["floor", 0, column] = w.number(-cost)
    board.lanes[FLOOR] = (0, size + 0.25, len(game.floor_costs), 1) if game.floor_costs else (0, 0, 3, 3)
    if not game.floor_costs:  # a heap, in the corner that the lines leave free
        corner = sorted(((x, y) for x in range(size) for y in range(size - 3 - x)), key=lambda at: (max(at), at[1]))
        board.unprinted = [("floor", 0, column) for column in range(len(corner))]
        board.places |= dict(zip(board.unprinted, corner, strict=True))
        if beyond := sum(cell[0] == "floor" and cell not in board.places for cell in cells):
            board.label(size - 3, 0, w.number(beyond, signed=True))
    return board
