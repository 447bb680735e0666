"""Where things are on a classic board, in millimetres from its top left corner. Measured from a photo of a real one."""

from vision.arrays import Point

COLOURS = ("blue", "yellow", "red", "black", "white")

BOARD = 250.0
TILE = 19.6
TILE_HEIGHT = 8.5  # estimated from photos; it sets how far a top leans from its base
FACTORY = 75.0  # across

TRACK_X = tuple(16.2 + 11.41 * column for column in range(20))  # every fifth square is orange
TRACK_Y = (20.3, 33.6, 47.3, 61.5, 76.1)
TRACK_SQUARE = 10.2
TRACK_ZERO = (16.0, 7.1)
TRACK_PANEL = (8.0, 12.5, 241.0, 84.0)  # left, top, right, bottom

PLAY_PANEL = (6.5, 86.5, 241.0, 207.0)  # the pale ground of the lines and the wall
ROW_Y = (99.0, 121.0, 143.3, 165.8, 188.2)
LINE_X = (19.6, 41.8, 63.9, 86.0, 108.1)  # line r uses the last r of these
ARROW_X = 123.5
WALL_X = (141.0, 163.0, 185.0, 207.0, 229.0)
WALL_PRINT = 19.2  # the side of a tile's picture on the wall
LOGO = (11.5, 92.5, 69.0, 131.0)

FLOOR_X = tuple(19.5 + 24.1 * space for space in range(7))
FLOOR_Y = 226.0
FLOOR_SPACE = (20.5, 25.5)
LEGEND = (180.0, 202.5, 244.0, 239.0)
BOTTOM_BORDER = 240.0

# Azul Mini is this board at about two thirds of the size, with sliders in place of the track. Its measures are given as
# if it were full size, so that its cells have the same places. They are from one photo.
MINI_TOP = 56.0
MINI_SCALES = 80.0  # the middle of the pale strip that has the sliders' numbers
MINI_FACTORY = 62.0

# The 47 cells as (zone, row, column): lines, then wall, then floor.
CELLS = (
    *(("lines", row, column) for row in range(5) for column in range(row + 1)),
    *(("wall", row, column) for row in range(5) for column in range(5)),
    *(("floor", 0, column) for column in range(7)),
)


def cell(zone: str, row: int, column: int) -> Point:
    """The middle of a cell. A line's column `row + 1` is the place beyond its open end, for a tile too many."""
    if zone == "lines":
        return LINE_X[4 - row + column if column <= row else 3 - row], ROW_Y[row]
    if zone == "wall":
        return WALL_X[column], ROW_Y[row]
    return FLOOR_X[column], FLOOR_Y


def printed_colour(row: int, column: int) -> str:
    """The tile pictured on a cell of the coloured wall."""
    return COLOURS[(column - row) % 5]
