"""What classic's rules decide, as plain functions of integers."""

FLOOR_COSTS = (1, 1, 2, 2, 2, 3, 3)
ROW_BONUS, COLUMN_BONUS, COLOUR_BONUS = 2, 7, 10


def printed_column(row: int, colour: int) -> int:
    return (colour + row) % 5


def floor_cost(tiles: int) -> int:
    cost = 0
    for space in range(len(FLOOR_COSTS)):
        cost += FLOOR_COSTS[space] * (space < tiles)
    return cost


def colour_bonus(tiles: int) -> int:
    return COLOUR_BONUS * (tiles >= 5)
