"""What all the rules decide alike, as plain functions of integers. The rules call them, and the engine compiles them.

A row or a column of cells is an integer with one bit for each cell that counts.
"""

OPEN, FULL, MIXED = range(3)  # what a line says to a colour
NOBODY = -1


def next_in_play(player: int, players: int, resigned: int) -> int:
    """This player, or the next one clockwise who has not resigned. `resigned` has a bit for each player."""
    while player >= players or resigned >> player & 1:
        player = player + 1 if player < players else 0
    return player


def next_starter(starter: int, marker: int) -> int:
    return starter if marker == NOBODY else marker


def deal_size(factories: int, factory_size: int, stock: int) -> int:
    return min(factories * factory_size, stock)


def stopped_at_zero(score: int) -> int:
    return max(score, 0)


def line_verdict(line: int, held: int, same_colour: bool) -> int:
    """Whether a line with so many tiles takes more of a colour, as far as the line itself decides."""
    if held > line:
        return FULL
    return OPEN if held == 0 or same_colour else MIXED


def fitting(line: int, held: int, count: int) -> int:
    return min(count, line + 1 - held)


def run(cells: int, at: int) -> tuple[int, int]:
    """The first cell of the unbroken run through this one, and the run's length."""
    first, last = at, at
    while first > 0 and cells >> (first - 1) & 1:
        first -= 1
    while cells >> (last + 1) & 1:
        last += 1
    return first, last - first + 1


def tile_points(across: int, down: int) -> int:
    """For a new tile whose two runs have these lengths."""
    return across + down if across > 1 and down > 1 else max(across, down)
