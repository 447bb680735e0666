"""The chart of scores by round. Time runs left to right in both languages, as on Persian charts."""

from ui import theme
from ui.figures import Figure, Label, Shape, Slab, Stroke, disc
from ui.model import Chart, Point

LEFT, RIGHT, TOP, BOTTOM = 3.0, 1.5, 1.0, 2.2  # margins; the figures are one unit high


def charted(chart: Chart, width: float = 27.0, height: float = 13.0) -> Figure:
    low, high = chart.levels[0][0], chart.levels[-1][0]
    across, down = width - LEFT - RIGHT, height - TOP - BOTTOM

    def place(step: int, score: int) -> Point:
        return LEFT + across * step / max(1, len(chart.steps) - 1), TOP + down * (high - score) / (high - low)

    shapes: list[Shape] = [Slab(width / 2, height / 2, width, height, 0.7, theme.PANEL)]
    for score, label in chart.levels:
        y = place(0, score)[1]
        shapes += [Slab(LEFT + across / 2, y, across, 0.08, 0, theme.RAISED), Label(label, LEFT / 2, y, 1, theme.MUTED)]
    shapes += [Label(label, place(step, low)[0], height - 1, 1, theme.MUTED) for step, label in enumerate(chart.steps)]
    for scores, colour in zip(chart.series, theme.SEATS, strict=False):
        points = tuple(place(step, score) for step, score in enumerate(scores))
        shapes += [Stroke(points, colour, 0.2), *(disc(x, y, 0.26, colour) for x, y in points)]
    return Figure(0, 0, width, height, tuple(shapes))
