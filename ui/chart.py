"""The chart of scores or chances. Time runs left to right in both languages, as on Persian charts."""

from ui import theme
from ui.figures import Figure, Label, Shape, Slab, Stroke, Target, disc, faint
from ui.model import Chart, Point

LEFT, RIGHT, TOP, BOTTOM = 3.0, 1.5, 1.0, 2.2  # margins; the figures are one unit high
MOST_DOTS = 30  # in a series; a longer one is only a line


def charted(chart: Chart, width: float = 27.0, height: float = 13.0) -> Figure:
    low, high = chart.levels[0][0], chart.levels[-1][0]
    across, down = width - LEFT - RIGHT, height - TOP - BOTTOM

    def place(step: int, score: int) -> Point:
        return LEFT + across * step / max(1, len(chart.steps) - 1), TOP + down * (high - score) / (high - low)

    shapes: list[Shape] = [Slab(width / 2, height / 2, width, height, 0.7, theme.PANEL)]
    pitch, middle = across / max(1, len(chart.steps) - 1), TOP + down / 2
    shapes += [Slab(place(step, low)[0] - pitch / 2, middle, pitch, down, 0, theme.RAISED) for step in chart.shaded]
    for score, label in chart.levels:
        y = place(0, score)[1]
        shapes += [Slab(LEFT + across / 2, y, across, 0.08, 0, theme.RAISED), Label(label, LEFT / 2, y, 1, theme.MUTED)]
    shapes += [Label(label, place(step, low)[0], height - 1, 1, theme.MUTED) for step, label in enumerate(chart.steps)]
    for scores, colour in zip(chart.series, theme.SEATS, strict=False):
        points = tuple(place(step, score) for step, score in enumerate(scores))
        shapes += [
            Stroke(points, colour, 0.2),
            *(disc(x, y, 0.26, colour) for x, y in points if len(points) <= MOST_DOTS),
        ]
    for number, (step, label) in enumerate(chart.pins):
        x, y = (
            place(step, high)[0],
            TOP + 1.4 * (number % 3 if any(0 < (step - other) * pitch < 1.4 for other, _ in chart.pins) else 0),
        )
        shapes += [
            Slab(x, middle, 0.08, down, 0, faint(theme.GOLD, 0.6)),
            disc(x, y, 0.7, theme.GOLD),
            Label(label, x, y, 1, theme.INK),
        ]
    targets = (
        Target(*own, place(step, low)[0], middle, pitch, down) for step, own in enumerate(chart.targets) if own[0]
    )
    return Figure(0, 0, width, height, tuple(shapes), tuple(targets))
