"""A page of the kit's PDF, measured in millimetres from the top left of the area that every printer reaches."""

from collections.abc import Iterable

import numpy as np
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph

from vision.arrays import Array, Point
from vision.palette import Shade
from vision.render.nine_row.artwork import GOLD, MIST, NAVY, WHITE, flower
from vision.render.nine_row.drawing import CAPITAL_HEIGHT, FilledShape, Label, Mark, VectorArt, box, font_file, placed

PAPERS = {"a4": A4, "letter": LETTER}
WIDTH, HEIGHT = 197.0, 266.0  # A4's width and Letter's height, less a quarter of an inch all round
FONTS = {False: "Kit", True: "Kit-Bold"}
INK: Shade = (34, 38, 48)
PENCIL: Shade = (130, 130, 130)
RULER = 100


def _colour(shade: Shade) -> list[float]:
    return [channel / 255 for channel in shade]


def register_fonts() -> None:
    for bold, name in FONTS.items():
        pdfmetrics.registerFont(TTFont(name, font_file(bold)))
    pdfmetrics.registerFontFamily(FONTS[False], normal=FONTS[False], bold=FONTS[True])


class Page:
    """Use it in a `with`, which ends the page."""

    def __init__(self, canvas: Canvas, paper: str, title: str, sideways: bool = False) -> None:
        order = -1 if sideways else 1
        width, height = PAPERS[paper][::order]
        self.width, self.height = (WIDTH, HEIGHT)[::order]
        self._canvas = canvas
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
                canvas.setFont(FONTS[mark.bold], mark.size)
                write[mark.align](mark.at[0], -mark.at[1] - mark.size * CAPITAL_HEIGHT / 2, mark.text)

    def cut_out(self, drawing: VectorArt, at: Point) -> None:
        """A thing with its origin `at`, and a line to cut along."""
        self.draw(placed(drawing.marks, at))
        self.line(drawing.outline + at)

    def line(self, points: Array, dashed: bool = False) -> None:
        self._canvas.setStrokeColorRGB(*_colour(PENCIL))
        self._canvas.setLineWidth(0.15)
        self._canvas.setDash([2, 1.5] if dashed else [])
        self._canvas.drawPath(self._path(points), stroke=1, fill=0)

    def text(self, markup: str, at: Point, width: float, size: float = 3.3) -> float:
        """A paragraph from its top left corner. Returns where it ends."""
        style = ParagraphStyle("", fontName=FONTS[False], fontSize=size, leading=1.42 * size, textColor=_colour(INK))
        paragraph = Paragraph(markup, style)
        bottom = at[1] + float(paragraph.wrap(width, self.height)[1])
        paragraph.drawOn(self._canvas, at[0], -bottom)
        return bottom

    def upwards(self, marks: Iterable[Mark], at: Point) -> None:
        """Marks turned to read from the bottom of the page to the top."""
        self._canvas.saveState()
        self._canvas.translate(at[0], -at[1])
        self._canvas.rotate(90)
        self.draw(marks)
        self._canvas.restoreState()

    def banner(self, title: str, subtitle: str) -> None:
        middle = self.width / 2
        self.draw([FilledShape(box(0, 0, self.width, 30, 4), NAVY)])
        self.draw([Label(title, (middle, 11.5), 10.0, WHITE, bold=True), Label(subtitle, (middle, 22.5), 3.8, MIST)])
        self.draw([*flower((17, 15), 16, GOLD, MIST), *flower((self.width - 17, 15), 16, MIST, GOLD)])

    def _path(self, points: Array) -> object:
        path = self._canvas.beginPath()
        first, *rest = np.round(points * (1, -1), 3).tolist()
        path.moveTo(*first)
        for point in rest:
            path.lineTo(*point)
        if len(rest) > 1:
            path.close()
        return path


def ruler() -> list[Mark]:
    """A scale to check the print with, from its top left corner."""
    marks: list[Mark] = [FilledShape(box(0, 0, RULER, 0.2), INK)]
    for tick in range(RULER + 1):
        marks.append(FilledShape(box(tick - 0.08, 0, 0.16, 1.8 + (tick % 5 == 0) + (tick % 10 == 0)), INK))
    marks += [Label(str(tick), (tick, 6), 2.5, INK) for tick in range(0, RULER + 1, 10)]
    return [*marks, Label("mm", (RULER + 4, 6), 2.5, INK, align="left")]
