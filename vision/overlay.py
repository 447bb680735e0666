"""Draw a reading over the picture that it came from."""

import cv2
import numpy as np

from vision.arrays import Picture, Point
from vision.reading import EMPTY, SURE, PartReading, Reading, Zone

INKS = {
    "blue": (230, 120, 20),
    "yellow": (20, 215, 255),
    "red": (40, 40, 235),
    "black": (25, 25, 25),
    "white": (255, 255, 255),
    "green": (70, 180, 40),
    "pink": (190, 110, 255),
    "orange": (20, 140, 255),
    "clear": (235, 225, 205),
}
OTHER_INK = (200, 60, 150)  # the marker, a pawn
FOUND = (60, 230, 60)
DOUBT = (255, 0, 255)


def draw(picture: Picture, reading: Reading) -> Picture:
    """Outlines round the parts, a dot of its colour on each piece, and a ring round each cell that is in doubt."""
    canvas = picture.copy()
    unit = max(1, round(max(canvas.shape) / 900))
    named = [(f"board {number}", part) for number, part in enumerate(reading.boards, 1)]
    named += [(str(number), part) for number, part in enumerate(reading.factories, 1)]
    for name, part in [("", reading.centre), *named]:
        if part.outline:
            _draw_part(canvas, name, part, unit)
    return canvas


def _draw_part(canvas: Picture, name: str, part: PartReading, unit: int) -> None:
    outline = np.array(part.outline).round().astype(np.int32)
    cv2.polylines(canvas, [outline], True, FOUND if part.clear else DOUBT, unit, cv2.LINE_AA)
    for (zone, row, column), spot in part.spots().items():
        _draw_cell(canvas, part.zones[zone], row, column, spot, unit)
    x, y = round(part.at[0]) - 4 * unit * len(name), int(outline[:, 1].min())
    for ink, weight in (((0, 0, 0), 3 * unit), (FOUND, unit)):
        cv2.putText(canvas, name, (x, max(y - 4 * unit, 14 * unit)), 0, 0.5 * unit, ink, weight, cv2.LINE_AA)


def _draw_cell(canvas: Picture, zone: Zone, row: int, column: int, spot: Point, unit: int) -> None:
    at, name = (round(spot[0]), round(spot[1])), zone.best(row, column)
    if zone.visible[row, column] and name != EMPTY:
        ink = INKS.get(name, OTHER_INK)
        cv2.circle(canvas, at, 5 * unit, (0, 0, 0) if sum(ink) > 600 else (255, 255, 255), -1, cv2.LINE_AA)
        cv2.circle(canvas, at, 4 * unit, ink, -1, cv2.LINE_AA)
    if not zone.visible[row, column] or zone.p[row, column].max() < SURE:
        cv2.circle(canvas, at, 8 * unit, DOUBT, unit, cv2.LINE_AA)
