"""A page of the kit's PDF, measured in millimetres from the top left of the area that every printer reaches."""

from collections.abc import Iterable

import numpy as np
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from companion.games.nine_row.kit import words as text
from companion.games.nine_row.kit.lettering import Lettering
from vision.arrays import Array, Point
from vision.palette import Shade
from vision.render.nine_row.artwork import GOLD, JEWELS, NAVY, flower
from vision.render.nine_row.drawing import CAPITAL_HEIGHT, FilledShape, Label, Mark, VectorArt, box, circle, placed

PAPERS = {"a4": A4, "letter": LETTER}
WIDTH, HEIGHT = 197.0, 266.0  # A4's width and Letter's height, less a quarter of an inch all round
INK: Shade = (34, 38, 48)
PENCIL: Shade = (130, 130, 130)
RULER = 100


def _colour(shade: Shade) -> list[float]:
    return [channel / 255 for channel in shade]


class Page:
    """Use it in a `with`, which ends the page."""

    def __init__(self, canvas: Canvas, paper: str, say: Lettering, title: str, sideways: bool = False) -> None:
        order = -1 if sideways else 1
        width, height = PAPERS[paper][::order]
        self.width, self.height = (WIDTH, HEIGHT)[::order]
        self._canvas, self.say = canvas, say
        canvas.setPageSize((width, height))
        canvas.bookmarkPage(title)
        canvas.addOutlineEntry(title, title)
        canvas.translate((width - self.width * mm) / 2, (height + self.height * mm) / 2)
        canvas.scale(mm, mm)

    def __enter__(self) -> "Page":
        return self

    def __exit__(self, *error: object) -> None:
        self._canvas.showPage()

    def draw(self, marks: Iterable[Mark]) -> None:
        canvas = self._canvas
        for mark in marks:
            canvas.setFillColorRGB(*_colour(mark.fill))
            if isinstance(mark, FilledShape):
                canvas.drawPath(self._path(mark.outline), stroke=0, fill=1)
            else:
                write = {"left": canvas.drawString, "middle": canvas.drawCentredString, "right": canvas.drawRightString}
                canvas.saveState()
                canvas.translate(mark.at[0], -mark.at[1])
                canvas.rotate(-mark.angle)
                canvas.setFont(self.say.font(mark.bold), mark.size)
                write[mark.align](0, -mark.size * CAPITAL_HEIGHT / 2, mark.text)
                canvas.restoreState()

    def across(self, x: float, width: float = 0.0) -> float:
        """The left edge of something that lies `x` from the side at which reading starts."""
        return self.width - x - width if self.say.right_to_left else x

    def write(self, line: str, at: Point, size: float, fill: Shade = INK, bold: bool = False) -> None:
        """A line that starts `at`, counted from the side at which reading starts."""
        start = self.across(at[0]), at[1]
        self.draw(
            [Label(self.say.shaped(line), start, size, fill, bold, "right" if self.say.right_to_left else "left")]
        )

    def cut_out(self, drawing: VectorArt, at: Point) -> None:
        """A thing with its origin `at`, and a line to cut along."""
        self.draw(placed(drawing.marks, at))
        self.line(drawing.outline + at)

    def line(self, points: Array, dashed: bool = False, fold: bool = False) -> None:
        """One to cut along, or a heavier dashed one to fold on."""
        self._canvas.setStrokeColorRGB(*_colour(INK if fold else PENCIL))
        self._canvas.setLineWidth(0.5 if fold else 0.15)
        self._canvas.setDash([2, 1.5] if dashed or fold else [])
        self._canvas.drawPath(self._path(points), stroke=1, fill=0)

    def paragraph(self, paragraph: str, at: Point, width: float, size: float = 3.3) -> float:
        """From its top corner, counted as for `write`. Returns where it ends."""
        leading, y = (1.6 if self.say.right_to_left else 1.42) * size, at[1]
        for line in self.say.lines(paragraph, size, width):
            x = at[0]
            for part, bold in line:
                self.write(part, (x, y + 0.65 * size), size, bold=bold)
                x += self.say.width(part, size, bold) + self.say.width(" ", size, bold)
            y += leading
        return y

    def banner(self, title: str, subtitle: str) -> None:
        middle = self.width / 2
        self.draw(
            [Label(self.say(title), (middle, 8), 9.0, NAVY, True), Label(self.say(subtitle), (middle, 19), 3.8, INK)]
        )
        self.draw([*flower((10, 11), 16, GOLD, JEWELS[0]), *flower((self.width - 10, 11), 16, JEWELS[0], GOLD)])
        jewels = enumerate(np.linspace(2, self.width - 2, 43).tolist())
        self.draw(FilledShape(circle((x, 26.5), 1.8, 4), JEWELS[index % len(JEWELS)]) for index, x in jewels)

    def ruler(self, at: Point, angle: float = 0.0) -> None:
        """A scale to check the print with, from its top left corner."""
        marks: list[Mark] = [FilledShape(box(0, 0, RULER, 0.2), INK)]
        for tick in range(RULER + 1):
            marks.append(FilledShape(box(tick - 0.08, 0, 0.16, 1.8 + (tick % 5 == 0) + (tick % 10 == 0)), INK))
        marks += [Label(self.say.words.number(tick), (tick, 6), 2.5, INK) for tick in range(0, RULER + 1, 10)]
        self.draw(
            placed([*marks, Label(self.say(text.MILLIMETRES), (RULER + 4, 6), 2.5, INK, align="left")], at, angle)
        )

    def _path(self, points: Array) -> object:
        path = self._canvas.beginPath()
        first, *rest = np.round(points * (1, -1), 3).tolist()
        path.moveTo(*first)
        for point in rest:
            path.lineTo(*point)
        if len(rest) > 1:
            path.close()
        return path
