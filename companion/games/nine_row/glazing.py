"""Nine-row windows for the lessons and the kit. The rules fill them, so none can be illegal."""

from collections.abc import Mapping

from companion.rules import GAMES, Cells, Position, Reason

GAME = GAMES["nine-row"]


def glazed(*rounds: Mapping[int, str], window_fill: str = "diagonal") -> tuple[Cells, Reason]:
    """The window after these rounds, each given as the colours of its full rows; and what its last piece scored."""
    setup, cells = GAME.setup(2, options={"window_fill": window_fill}), dict[tuple[str, int, int], str]()
    for full in rounds:
        cells |= {("lines", row, at): colour for row, colour in full.items() for at in range(row + 1)}
        state = GAME.join(setup, Position((cells, {}), ()), (0, 0), 0)
        last, cells = GAME.round_reasons(state, 0)[-1], dict(GAME.cells(GAME.end_round(state), 0))
    return cells, last


def scoring_example(window_fill: str = "diagonal") -> tuple[Cells, Reason]:
    """A red piece that makes 3 across and 2 down."""
    earlier = {"diagonal": 0, "left": 1}[window_fill]  # on the diagonal, the lower row starts a cell further right
    both = {2: "red", 3: "red"}
    return glazed(*[{3: "red"}] * earlier, both, both, {2: "red"}, window_fill=window_fill)
