"""A camera that knows where the parts of a hand-moved table lie."""

import math
from dataclasses import replace

from vision.reading import PartReading

SIZE = (1000, 800)
BOARDS = ((500, 680), (500, 120))  # Player 1 sits at the bottom of the picture
RING = [(500 + 130 * math.sin(n * math.tau / 5), 400 - 130 * math.cos(n * math.tau / 5)) for n in range(5)]


def lying(part, x, y, half):
    outline = tuple((x + dx * half, y + dy * half / 2) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    spots = {("lines", r, c): (x - 100 + 20 * c, y - 40 + 20 * r) for r in range(5) for c in range(r + 1)}
    return PartReading(part.zones, (x, y), outline, part.clear, spots=lambda: spots)


class PlacingLens:
    """Gives a hand-moved table's readings their places in a picture, and passes them to a referee."""

    def __init__(self, referee):
        self.referee, self.turned = referee, 0

    def observe(self, reading):
        boards = [lying(part, *at, 120) for part, at in zip(reading.boards, BOARDS, strict=True)]
        factories = [lying(part, *at, 50) for part, at in zip(reading.factories, RING, strict=True)]
        boards, factories = (tuple(parts[self.turned :] + parts[: self.turned]) for parts in (boards, factories))
        self.referee.observe(
            replace(reading, boards=boards, factories=factories, centre=lying(reading.centre, 500, 400, 50))
        )
        self.referee.report_view((), SIZE)
        return []

    def tick(self, time):
        self.referee.tick(time)
        return []
