"""The printable kit as a PDF."""

import io
from collections.abc import Sequence
from functools import partial

import numpy as np
from reportlab.pdfgen.canvas import Canvas

from companion.games.nine_row.kit import leaflet
from companion.games.nine_row.kit import words as text
from companion.games.nine_row.kit.lettering import Lettering
from companion.games.nine_row.kit.page import INK, RULER, Page
from companion.rules.nine_row.game import fill_order
from vision.arrays import Point
from vision.games.nine_row import measures as m
from vision.reading import MARKER
from vision.render.nine_row import artwork
from vision.render.nine_row.drawing import Label, VectorArt, placed

PIECE_SHEETS = (("red", "yellow", "white"), ("blue", "green", "black"))  # fifty pieces each
ACROSS, FOLD = 10, 123.0  # pieces in a row, and how far down the page it is folded


def make_kit(paper: str = "a4", players: int = 4, language: str = "en", window_fill: str = "diagonal") -> bytes:
    """Every page, for `paper` "a4" or "letter". The same arguments give the same bytes."""
    say, output = Lettering.of(language), io.BytesIO()
    w, words = say.words, say.wording
    canvas = Canvas(output, invariant=True, pageCompression=True, initialFontName=say.font(False), lang=language)
    canvas.setTitle(w(text.TITLE))
    canvas.setAuthor("Azul Companion")
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "Simplex")
    new_page = partial(Page, canvas, paper, say)
    with new_page(w(text.MAKING)) as page:
        leaflet.assembly(page)
    with new_page(w(text.RULES)) as page:
        leaflet.rules(page, window_fill)
    for seat in range(players):
        window = artwork.window_sheet(seat, words, firsts=[fill_order(row, window_fill)[0] for row in range(9)])
        halves = {text.ROWS_SHEET: artwork.lines_sheet(words), text.WINDOW_SHEET: window}
        for half, drawing in halves.items():
            with new_page(title := w(half, letter=say.seats[seat]), sideways=True) as page:
                _sheet(page, drawing, title, on_left=half == text.ROWS_SHEET)
    with new_page(w(text.FACTORIES)) as page:
        _factories(page)
    with new_page(w(text.CENTRE)) as page:
        _centre(page)
    with new_page(w(text.SCORE_BOARD)) as page:
        page.draw(placed(artwork.score_board(words).marks, ((page.width - m.SCORE_SIZE[0]) / 2, 1)))
    for number, colours in enumerate(PIECE_SHEETS, 1):
        with new_page(title := w(text.PIECES, number=number)) as page:
            _pieces(page, title, colours)
            if number == 1:
                _first_marker(page)
            else:
                _tokens(page, players)
    canvas.save()
    return output.getvalue()


def _sheet(page: Page, drawing: VectorArt, title: str, on_left: bool) -> None:
    """A sheet is as tall as A4 is wide, so only its ends need cutting."""
    left, top = (np.array([page.width, page.height]) - drawing.size) / 2
    page.draw(placed(drawing.marks, (left - drawing.corner[0], top)))
    for x in (left, page.width - left):
        page.line(np.array([(x, 0), (x, page.height)]), dashed=True)
    joined, outer = (page.width - left + 5, 2.0) if on_left else (left - 5, page.width - left + 3)
    page.draw([Label(page.say(text.JOIN, sheet=title), (joined, page.height / 2), 3.2, INK, angle=-90)])
    page.ruler((outer, (page.height + RULER) / 2), angle=-90)


def _caption(page: Page, title: str, note: str) -> None:
    page.write(title, (0, 3.5), 5.5, artwork.NAVY, bold=True)
    page.paragraph(page.say.words(note), (0, 9), page.width)


def _factories(page: Page) -> None:
    _caption(page, page.say.words(text.FACTORIES), text.FACTORIES_NOTE)
    radius = m.FACTORY_RADIUS
    for x in (radius + 0.1, page.width - radius - 0.1):
        for y in (78.0, 186.0):
            page.cut_out(artwork.disc(radius), (x, y))
    page.ruler(((page.width - RULER) / 2, page.height - 9))


def _centre(page: Page) -> None:
    _caption(page, page.say.words(text.CENTRE), text.CENTRE_NOTE)
    page.cut_out(artwork.disc(m.FACTORY_RADIUS), (page.across(page.width - m.FACTORY_RADIUS - 1), m.FACTORY_RADIUS + 8))
    page.cut_out(artwork.disc(m.MAT_RADIUS), (page.across(m.MAT_RADIUS + 1), page.height - m.MAT_RADIUS - 1))


def _pieces(page: Page, title: str, colours: Sequence[str]) -> None:
    """Each piece and its back, mirrored about the fold."""
    _caption(page, title, text.PIECES_NOTE)
    left = (page.width - (ACROSS - 1) * m.PIECE) / 2
    for index, colour in enumerate(name for name in colours for _ in range(m.SUPPLY[name])):
        row, column = divmod(index, ACROSS)
        for way in (-1, 1):
            _face(page, colour, (left + column * m.PIECE, FOLD + way * (4.5 - row) * m.PIECE), 180 * (way > 0))
    page.line(np.array([(0, FOLD), (page.width, FOLD)]), fold=True)
    page.ruler(((page.width - RULER) / 2, page.height - 9))


def _face(page: Page, colour: str, at: Point, angle: float) -> None:
    piece = artwork.piece(colour, page.say.wording)
    page.cut_out(VectorArt(piece.outline, placed(piece.marks, (0, 0), angle)), at)


def _first_marker(page: Page) -> None:
    page.write(page.say.words(text.FIRST_MARKER), (3.5, 226), 3.3, bold=True)
    fold = page.across(3.5 + m.PIECE)
    for way in (-1, 1):
        _face(page, MARKER, (fold + way * m.PIECE / 2, 241), 0)
    page.line(np.array([(fold, 229.5), (fold, 252.5)]), fold=True)


def _tokens(page: Page, players: int) -> None:
    page.write(page.say.words(text.TOKENS), (3.5, 226), 3.3, bold=True)
    words = page.say.wording
    for index, token in enumerate(
        [*(artwork.score_marker(s, words) for s in range(players)), artwork.round_marker(words)]
    ):
        page.cut_out(token, (page.across(10 + 18 * index), 239))
