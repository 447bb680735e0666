"""The printable kit as a PDF."""

import io

import numpy as np
from reportlab.pdfgen.canvas import Canvas

from companion.kit import leaflet
from companion.kit.page import FONTS, INK, RULER, Page, register_fonts, ruler
from vision.games.nine_row import measures as m
from vision.reading import MARKER
from vision.render.nine_row import artwork
from vision.render.nine_row.drawing import Label, VectorArt, placed


def make_kit(paper: str = "a4", players: int = 4) -> bytes:
    """Every page, for `paper` "a4" or "letter". The same arguments give the same bytes."""
    register_fonts()
    output = io.BytesIO()
    canvas = Canvas(output, invariant=True, pageCompression=True, initialFontName=FONTS[False], lang="en")
    canvas.setTitle("Nine-row: the printable kit")
    canvas.setAuthor("Azul Companion")
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "Simplex")
    with Page(canvas, paper, "Making the kit") as page:
        leaflet.assembly(page)
    with Page(canvas, paper, "The rules") as page:
        leaflet.rules(page)
    for seat in range(players):
        for half, drawing in (("rows", artwork.lines_sheet()), ("window", artwork.window_sheet(seat))):
            title = f"Board {artwork.SEATS[seat]}, {half}"
            with Page(canvas, paper, title, sideways=True) as page:
                _sheet(page, drawing, title, on_left=half == "rows")
    with Page(canvas, paper, "Factories") as page:
        _factories(page)
    with Page(canvas, paper, "The centre and the fifth factory") as page:
        _centre(page)
    with Page(canvas, paper, "Score board") as page:
        page.draw(placed(artwork.score_board().marks, ((page.width - m.SCORE_SIZE[0]) / 2, 1)))
    with Page(canvas, paper, "Pieces and markers") as page:
        _pieces(page, players)
    canvas.save()
    return output.getvalue()


def _sheet(page: Page, drawing: VectorArt, title: str, on_left: bool) -> None:
    """A sheet is as tall as A4 is wide, so only its ends need cutting."""
    left, top = (np.array([page.width, page.height]) - drawing.size) / 2
    page.draw(placed(drawing.marks, (left - drawing.corner[0], top)))
    for x in (left, page.width - left):
        page.line(np.array([(x, 0), (x, page.height)]), dashed=True)
    other = "window" if on_left else "rows"
    joined, outer = (page.width - left + 5, 2.0) if on_left else (left - 5, page.width - left + 3)
    note = Label(f"{title}. Cut only the two dashed lines, and tape this end to the {other} sheet.", (0, 0), 3.2, INK)
    page.upwards([note], (joined, page.height / 2))
    page.upwards(ruler(), (outer, (page.height + RULER) / 2))


def _caption(page: Page, title: str, note: str) -> None:
    page.draw([Label(title, (0, 3), 5.5, artwork.NAVY, True, "left"), Label(note, (0, 10), 3.3, INK, align="left")])


def _factories(page: Page) -> None:
    _caption(page, "Factories", "Cut along the thin grey lines, so that each keeps its white rim.")
    radius = m.FACTORY_RADIUS
    for x in (radius + 0.1, page.width - radius - 0.1):
        for y in (78.0, 186.0):
            page.cut_out(artwork.disc(radius), (x, y))
    page.draw(placed(ruler(), ((page.width - RULER) / 2, page.height - 9)))


def _centre(page: Page) -> None:
    _caption(page, "The centre", "The large disc. The small one is the fifth factory.")
    page.cut_out(artwork.disc(m.FACTORY_RADIUS), (page.width - m.FACTORY_RADIUS - 1, m.FACTORY_RADIUS + 8))
    page.cut_out(artwork.disc(m.MAT_RADIUS), (m.MAT_RADIUS + 1, page.height - m.MAT_RADIUS - 1))


def _pieces(page: Page, players: int) -> None:
    _caption(page, "Pieces", "17 each of red, blue, yellow and green; 16 each of white and black.")
    left = (page.width - 9 * m.PIECE) / 2
    colours = [colour for colour, count in m.SUPPLY.items() for _ in range(count)]
    for index, colour in enumerate(colours):
        row, column = divmod(index, 10)
        page.cut_out(artwork.piece(colour), (left + column * m.PIECE, 26 + row * m.PIECE))
    page.cut_out(artwork.piece(MARKER), (left, 234))
    page.draw([Label("First-player marker", (left - m.PIECE / 2, 219), 3.3, INK, True, "left")])
    page.draw([Label("Score markers", (left + 58.5, 219), 3.3, INK, True, "left")])
    for seat in range(players):
        page.cut_out(artwork.score_marker(seat), (left + 65 + 18 * seat, 234))
    page.draw(placed(ruler(), ((page.width - RULER) / 2, page.height - 9)))
