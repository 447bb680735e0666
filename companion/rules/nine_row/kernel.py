"""What nine-row's rules decide, as plain functions of integers."""

SIZE = ROUNDS = 9
ROW_BONUS, COLUMN_BONUS = 7, 10


def fill_column(row: int, number: int, from_left: bool) -> int:
    """The window cell of a row's first, second or later piece."""
    return number if from_left else (row + number) % SIZE


def next_column(row: int, cells: int, from_left: bool) -> int:
    """-1 if the row is full."""
    for number in range(SIZE):
        column = fill_column(row, number, from_left)
        if not cells >> column & 1:
            return column
    return -1


def floor_cost(pieces: int) -> int:
    return pieces


def colour_bonus(pieces: int) -> int:
    return 4 * (pieces // 5)
