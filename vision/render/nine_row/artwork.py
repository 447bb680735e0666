"""What the kit's components look like."""

import cv2
import numpy as np

from vision.arrays import Array, Point
from vision.games.nine_row import measures as m
from vision.palette import Shade
from vision.reading import MARKER
from vision.render.nine_row.drawing import FilledShape, Label, Mark, VectorArt, box, circle, mixed, placed, square

WHITE: Shade = (255, 255, 255)
BLACK: Shade = (0, 0, 0)
NAVY: Shade = (20, 36, 78)
GOLD: Shade = (206, 160, 62)
MIST: Shade = (222, 230, 243)
LIGHT_PETAL: Shade = (210, 210, 210)
DARK_PETAL: Shade = (102, 102, 102)
SEATS = "ABCD"


def symbol(colour: str, at: Point, size: float, fill: Shade) -> Mark:
    """A colour's sign, for those who cannot tell the colours apart."""
    if colour == MARKER:
        return Label("1", at, size * 1.3, fill, bold=True)
    arm = np.array([(-0.13, -0.13), (-0.13, -0.55), (0.13, -0.55)])
    turn = np.array([[0, 1], [-1, 0]])
    outlines = {
        "red": circle((0, 0), 0.46),
        "blue": square((0, 0), 0.8),
        "yellow": circle((0, 0.12), 0.6, 3),
        "green": circle((0, 0), 0.6, 4) * (0.8, 1.0),
        "white": circle((0, 0), 0.6, 10) * np.tile([1.0, 0.42], 5)[:, None],
        "black": np.concatenate([arm @ np.linalg.matrix_power(turn, quarter) for quarter in range(4)]),
    }
    return FilledShape(outlines[colour] * size + at, fill)


def piece(colour: str) -> VectorArt:
    """A cut-out. Its sign is small, so that its colour fills most of what the camera sees."""
    ink = m.INKS[colour]
    sign = mixed(ink, BLACK, 0.5) if colour in ("yellow", "white") else mixed(ink, WHITE, 0.75)
    outline = square((0, 0), m.PIECE)
    return VectorArt(outline, [FilledShape(outline, ink), symbol(colour, (0, 0), 6.5, sign)])


def flower(at: Point, size: float, light: Shade, dark: Shade) -> list[Mark]:
    """Four petals: light at the top left and bottom right, dark at the others."""
    half = size / 2
    petal = box(0, 0, half, half, (0, 0.62 * half, 0, 0.62 * half))
    return [mark for turn in range(4) for mark in placed([FilledShape(petal, (light, dark)[turn % 2])], at, 90 * turn)]


def tag(number: int, corner: Point) -> list[Mark]:
    modules = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50).generateImageMarker(number, 6)
    step = m.TAG / 6
    lap = 0.02  # so that no viewer shows hairlines between white modules
    ground: list[Mark] = [FilledShape(box(*corner, m.TAG, m.TAG), BLACK)]
    return ground + [
        FilledShape(
            box(corner[0] + column * step - lap, corner[1] + row * step - lap, step + 2 * lap, step + 2 * lap), WHITE
        )
        for row, column in np.argwhere(modules)
    ]


def _cells(sheet: m.Sheet) -> list[Mark]:
    marks: list[Mark] = []
    for (row, column), middle in zip(sheet.cells, sheet.middles, strict=True):
        if sheet is m.WINDOW and row == column:
            marks += [
                FilledShape(square(middle, m.CELL, 3.0), NAVY),
                FilledShape(square(middle, m.CELL - 2.4, 4.5), m.GROUND),
            ]
        else:
            marks.append(FilledShape(square(middle, m.CELL, 3.0), m.GROUND))
        marks += flower(middle, m.MOTIF, LIGHT_PETAL, DARK_PETAL)
    return marks + [mark for number, corner in sheet.tags.items() for mark in tag(number, corner)]


def lines_sheet() -> VectorArt:
    marks = [*_cells(m.LINES), FilledShape(m.GLASS, m.GROUND)]
    for row in range(m.ROWS):
        x, y = m.cell_middle("lines", row, -1)
        (across, down), size = (m.NUMERAL, 7.0) if row < m.ROWS - 1 else ((9.0, 0.0), 4.4)  # a marker crowds the last
        marks.append(Label(str(row + 1), (x + across, y + down), size, NAVY, bold=True))
        marks.append(FilledShape(circle((m.SHEET_SIZE[0] - 3.6, y), 2.0, 3, 90), GOLD))
    faint = mixed(m.GROUND, WHITE, 0.3)
    marks += [FilledShape(circle(place, 1.1, 4), faint) for place in m.GLASS_PLACES]
    middle = m.LINES.grid_left + 1.5 * m.PITCH
    marks.append(Label("BROKEN GLASS", (middle, m.TOP + 2 * m.PITCH), 5.2, faint, bold=True))
    marks.append(Label("−1 each", (middle, m.TOP + 3 * m.PITCH), 5.2, faint))
    return VectorArt(m.LINES.outline, marks)


def window_sheet(seat: int) -> VectorArt:
    marks = _cells(m.WINDOW)
    left = m.BOARD_SIZE[0] - m.OUTER_MARGIN - m.TAG
    x, top, bottom = left + m.TAG / 2, m.TOP + m.TAG + 8, m.BOTTOM - m.TAG - 8
    marks.append(FilledShape(box(left, top, m.TAG, bottom - top, (14, 14, 2, 2)), NAVY))
    marks += placed(score_marker(seat).marks, (x, top + 15), scale=1.6)
    for index, (points, reason) in enumerate((("+10", "full column"), ("+7", "full row"), ("+4", "5 of a colour"))):
        y = top + 46 + 27 * index
        marks += flower((x, y - 11), 4.0, GOLD, GOLD)
        marks += [Label(points, (x, y), 7.0, WHITE, bold=True), Label(reason, (x, y + 7), 3.4, MIST)]
    return VectorArt(m.WINDOW.outline, marks)


def disc(radius: float) -> VectorArt:
    """A factory or the centre's mat. The camera finds it by its rings, and tells the two apart by size."""
    white, dark, inner = (radius - depth for depth in m.RIM)
    marks: list[Mark] = [
        FilledShape(circle((0, 0), white), NAVY),
        FilledShape(circle((0, 0), dark), WHITE),
        FilledShape(circle((0, 0), inner), m.GROUND),
    ]
    stud = [FilledShape(circle((0, -(white + dark) / 2), 1.0, 4), GOLD)]
    studs = 5 * round(radius / 8)
    marks += [mark for index in range(studs) for mark in placed(stud, (0, 0), 360 * index / studs)]
    return VectorArt(circle((0, 0), radius), marks + _rose(inner - 3, 10 if radius < 60 else 16))


def _rose(radius: float, petals: int) -> list[Mark]:
    """A rose window, too faint to be taken for pieces."""
    along = np.linspace(0, 1, 24)
    edge: Array = np.stack([np.sin(np.pi * along**1.7) * 1.9 / petals, -(0.2 + 0.8 * along)], axis=1) * radius
    faint = mixed(m.GROUND, WHITE, 0.12)
    petal = [FilledShape(np.concatenate([edge, edge[::-1] * (-1, 1)]), faint)]
    marks = [mark for index in range(petals) for mark in placed(petal, (0, 0), 360 * index / petals)]
    return [*marks, FilledShape(circle((0, 0), 0.13 * radius), faint)]


def score_marker(seat: int) -> VectorArt:
    outline = circle((0, 0), m.SCORE_MARKER / 2)
    rings = [FilledShape(outline, GOLD), FilledShape(circle((0, 0), m.SCORE_MARKER / 2 - 1.1), WHITE)]
    return VectorArt(outline, [*rings, Label(SEATS[seat], (0, 0), 7.0, NAVY, bold=True)])


def score_board() -> VectorArt:
    width, height = m.SCORE_SIZE
    marks: list[Mark] = [
        FilledShape(box(8, 3, width - 16, 14, 3), NAVY),
        Label("S C O R E", (width / 2, 10), 7.0, WHITE, bold=True),
        *flower((18, 10), 8, GOLD, MIST),
        *flower((width - 18, 10), 8, MIST, GOLD),
        Label("Past either end, go round again and count 100 more, or less.", (width / 2, height - 3.5), 3.0, NAVY),
    ]
    for score in range(m.LOWEST_SCORE, m.HIGHEST_SCORE + 1):
        at = m.score_middle(score)
        fill, ink = (MIST, NAVY) if score >= 0 else ((247, 226, 220), (150, 44, 36))
        if score % 5 == 0:
            fill = mixed(fill, ink, 0.16) if score else GOLD
        marks.append(FilledShape(square(at, m.SCORE_PITCH - 1.2, 2.5), fill))
        marks.append(Label(str(score).replace("-", "−"), at, 5.2, ink, bold=score % 5 == 0))
    return VectorArt(box(0, 0, width, height), marks)
