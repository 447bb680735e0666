from companion.presenter.boards.plan import BoardPlan
from companion.rules import FLOOR


def plan(w, game, state, player, cells):
    places = {("baskets", row, at): (at, row) for row in range(2) for at in range(3)}
    return BoardPlan(3, 3, places, lanes={0: (0, 0, 3, 1), 1: (0, 1, 3, 1), FLOOR: (0, 2, 3, 1)})
