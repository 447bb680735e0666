"""What the kit's components look like."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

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
JEWELS: tuple[Shade, ...] = ((0, 150, 160), (70, 120, 205), (140, 100, 200), (220, 95, 130), (240, 140, 60), GOLD)
PETAL_STEP = 54  # levels by which petals are lighter and darker than their cell
BOARD_GROUND: Shade = (168, 168, 168)  # a lighter one is too like a white piece. Discs keep `measures.GROUND`
ROUNDS = 9
SEATS = "ABCD"


@dataclass(frozen=True)
class Wording:
    """The words on the components, ready to draw from left to right."""

    broken_glass: str = "BROKEN GLASS: −1 EACH"
    bonuses: tuple[str, str, str] = ("full column", "full row", "5 of a colour")
    round: str = "Round"
    score: str = "Score: past either end, go round again and count 100 more, or less."
    seats: tuple[str, ...] = tuple(SEATS)
    digits: Callable[[str], str] = str
    numeral_size: float = 7.0  # a row's number has ink enough for the camera to miss it under a white piece
    thicker_one: float = 0.0  # millimetres, where the digit 1 is a bare stroke


ENGLISH = Wording()


def symbol(colour: str, at: Point, size: float, fill: Shade, words: Wording = ENGLISH) -> Mark:
    """A colour's sign, for those who cannot tell the colours apart."""
    if colour == MARKER:
        return Label(words.digits("1"), at, size * 1.3, fill, bold=True)
    arm = np.array([(-0.18, 0.0), (-0.48, -0.3), (-0.3, -0.48)])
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


def piece(colour: str, words: Wording = ENGLISH) -> VectorArt:
    """A cut-out. Its sign is small, so that its colour fills most of what the camera sees."""
    ink = m.INKS[colour]
    sign = mixed(ink, BLACK, 0.5) if colour in ("yellow", "white") else mixed(ink, WHITE, 0.75)
    outline = square((0, 0), m.PIECE)
    return VectorArt(outline, [FilledShape(outline, ink), symbol(colour, (0, 0), 6.5, sign, words)])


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


def _cells(sheet: m.Sheet, ground: Shade, firsts: Sequence[int] = ()) -> list[Mark]:
    """Grey panes for the camera, and for people a coloured jewel wherever four meet, clear of all that it samples."""
    light, dark = ((level,) * 3 for level in (ground[0] + PETAL_STEP, ground[0] - PETAL_STEP))
    marks: list[Mark] = []
    squares = {(row, column) for row, column in sheet.squares.tolist()}
    for (row, column), middle in zip(sheet.squares.tolist(), sheet.middles, strict=True):
        if firsts and column == firsts[row]:
            marks.append(FilledShape(square(middle, m.CELL, 5.5), NAVY))
            marks.append(FilledShape(square(middle, m.CELL - 2.4, 4.5), ground))
        else:
            marks.append(FilledShape(square(middle, m.CELL, 5.5), ground))
        marks += flower(middle, m.MOTIF, light, dark)
        if {(row + 1, column), (row, column + 1), (row + 1, column + 1)} <= squares:
            band = abs(row - column) if sheet is m.WINDOW else row
            marks.append(FilledShape(circle(middle + m.PITCH / 2, 2.6, 4), JEWELS[band % len(JEWELS)]))
    return marks + [mark for number, corner in sheet.tags.items() for mark in tag(number, corner)]


def lines_sheet(words: Wording = ENGLISH, ground: Shade = BOARD_GROUND) -> VectorArt:
    marks = [*_cells(m.LINES, ground), FilledShape(m.GLASS, ground)]
    for row in range(m.ROWS):
        x, y = m.cell_middle("lines", row, -1)
        last = row == m.ROWS - 1  # a marker crowds it
        (across, down), size = ((9.0, 0.0), 0.63 * words.numeral_size) if last else (m.NUMERAL, words.numeral_size)
        for aside in (-words.thicker_one / 2, words.thicker_one / 2) if words.thicker_one and not row else (0.0,):
            marks.append(Label(words.digits(str(row + 1)), (x + across + aside, y + down), size, NAVY, bold=True))
        marks.append(FilledShape(circle((m.SHEET_SIZE[0] - 3.6, y), 2.0, 3, 90), JEWELS[row % len(JEWELS)]))
    marks += [FilledShape(circle(place, 1.1, 4), mixed(ground, WHITE, 0.3)) for place in m.GLASS_PLACES]
    # On the ground itself, lettering dark enough to read could pass for a piece. So it runs along the slanting edge.
    x, y = (m.GLASS[1] + m.GLASS[2]) / 2 + 3.9 / np.sqrt(2)
    marks.append(Label(words.broken_glass, (x, y), 5.6, NAVY, bold=True, angle=-45))
    return VectorArt(m.LINES.outline, marks)


def window_sheet(
    seat: int, words: Wording = ENGLISH, ground: Shade = BOARD_GROUND, firsts: Sequence[int] = range(9)
) -> VectorArt:
    """`firsts` is the column of each row's framed cell."""
    marks = _cells(m.WINDOW, ground, firsts)
    left = m.BOARD_SIZE[0] - m.OUTER_MARGIN - m.TAG
    x, top, bottom = left + m.TAG / 2, m.TOP + m.TAG + 8, m.BOTTOM - m.TAG - 8
    marks.append(FilledShape(box(left, top, m.TAG, bottom - top, (14, 14, 2, 2)), _seat_colour(seat)))
    inside = box(left + 1, top + 1, m.TAG - 2, bottom - top - 2, (13, 13, 1.2, 1.2))
    marks.append(FilledShape(inside, mixed(_seat_colour(seat), WHITE, 0.88)))
    marks += placed(score_marker(seat, words).marks, (x, top + 15), scale=1.6)
    for index, (points, reason) in enumerate(zip(("+10", "+7", "+4"), words.bonuses, strict=True)):
        y = top + 46 + 27 * index
        marks += flower((x, y - 11), 5.0, JEWELS[2 * index], JEWELS[2 * index + 1])
        marks += [Label(words.digits(points), (x, y), 7.0, NAVY, bold=True), Label(reason, (x, y + 7), 3.4, NAVY)]
    return VectorArt(m.WINDOW.outline, marks)


def _seat_colour(seat: int) -> Shade:
    return JEWELS[(5, 0, 3, 2)[seat]]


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


def _token(text: str, size: float, rim: Shade) -> VectorArt:
    outline = circle((0, 0), m.SCORE_MARKER / 2)
    rings = [FilledShape(outline, rim), FilledShape(circle((0, 0), m.SCORE_MARKER / 2 - 1.3), WHITE)]
    return VectorArt(outline, [*rings, Label(text, (0, 0), size, NAVY, bold=True)])


def score_marker(seat: int, words: Wording = ENGLISH) -> VectorArt:
    return _token(words.seats[seat], 7.0 if len(words.seats[seat]) == 1 else 5.0, _seat_colour(seat))


def round_marker(words: Wording = ENGLISH) -> VectorArt:
    return _token(words.round, 2.6, NAVY)


def score_board(words: Wording = ENGLISH) -> VectorArt:
    """The track of rounds, and below it the scores."""
    width, height = m.SCORE_SIZE
    marks: list[Mark] = [
        Label(words.round, (m.score_middle(0)[0], 8.5), 4.2, NAVY, bold=True),
        FilledShape(box(8.6, 17.8, width - 17.2, 0.5), NAVY),
        Label(words.score, (width / 2, height - 3.0), 3.2, NAVY),
    ]
    for number in range(1, ROUNDS + 1):
        at, jewel = (m.score_middle(number)[0], 8.5), JEWELS[(number - 1) % len(JEWELS)]
        marks += [FilledShape(circle(at, 7.5), jewel), FilledShape(circle(at, 6.7), mixed(jewel, WHITE, 0.85))]
        marks.append(Label(words.digits(str(number)), at, 6.5, NAVY, bold=True))
    for score in range(m.LOWEST_SCORE, m.HIGHEST_SCORE + 1):
        at = m.score_middle(score)
        fill, ink = (MIST, NAVY) if score >= 0 else ((247, 226, 220), (150, 44, 36))
        if score % 5 == 0:
            fill = mixed(fill, ink, 0.1) if score else GOLD
        marks.append(FilledShape(square(at, m.SCORE_PITCH - 1.2, 2.5), fill))
        marks += [FilledShape(square(at, m.SCORE_PITCH - 2.6, 1.9), WHITE)] * (score % 5 != 0)
        marks.append(Label(words.digits(str(score).replace("-", "−")), at, 5.2, ink, bold=score % 5 == 0))
    return VectorArt(box(0, 0, width, height), marks)
