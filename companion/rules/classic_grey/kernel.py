"""What the grey wall's rules decide, as plain functions of integers."""


def open_columns(row: int, columns_with_colour: int) -> int:
    """Where a tile may go in a row that lacks its colour. Each of the three has a bit for each column."""
    return ~(row | columns_with_colour) & 0b11111
