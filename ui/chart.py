"""The chart of scores by round. Time runs left to right in both languages, as on Persian charts."""

from itertools import pairwise

from kivy.graphics import Color, Rectangle, SmoothEllipse, SmoothLine
from kivy.properties import ObjectProperty

from ui import theme
from ui.model import Chart, Point
from ui.text import Painted, write
from ui.theme import u


class Graph(Painted):
    chart = ObjectProperty(None, allownone=True)
    watched = ("chart",)

    def paint(self) -> None:
        chart: Chart = self.chart
        left, right, bottom, top = self.x + u(42), self.right - u(20), self.y + u(34), self.top - u(14)
        low, high = chart.levels[0][0], chart.levels[-1][0]

        def place(step: int, score: int) -> Point:
            across = step / max(1, len(chart.steps) - 1)
            return left + (right - left) * across, bottom + (top - bottom) * (score - low) / (high - low)

        for score, label in chart.levels:
            y: float = round(place(0, score)[1])
            Color(*theme.RAISED)
            Rectangle(pos=(left, y), size=(right - left, max(1, u(1))))
            Color(*theme.MUTED)
            write(label, left - u(10), y, u(16), anchor=1)
        for step, label in enumerate(chart.steps):
            write(label, place(step, low)[0], self.y + u(13), u(16))
        for seat, scores in enumerate(chart.series):
            points = [place(step, score) for step, score in enumerate(scores)]
            Color(*theme.SEATS[seat])
            for start, end in pairwise(points):
                SmoothLine(points=[*start, *end], width=u(3) / 2)
            for x, y in points:
                SmoothEllipse(pos=(x - u(4), y - u(4)), size=(u(8), u(8)))
