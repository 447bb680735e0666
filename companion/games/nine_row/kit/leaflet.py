"""The kit's two pages of words: how to make it up, and the rules."""

from collections.abc import Sequence

import numpy as np

from companion.games.nine_row.glazing import scoring_example
from companion.games.nine_row.kit import words as text
from companion.games.nine_row.kit.page import INK, PENCIL, RULER, Page
from vision.arrays import Point
from vision.games.nine_row import measures as m
from vision.geometry.plane import project, rigid
from vision.render.nine_row import artwork
from vision.render.nine_row.artwork import BOARD_GROUND, GOLD, JEWELS, MIST, NAVY, WHITE
from vision.render.nine_row.drawing import FilledShape, Label, Mark, box, circle, placed, square

COLUMN = 94.0
RING = 142.0  # from the middle of the table to a factory's
TABLE = {"narrow": 50, "across": 85, "square": 95, "long": 100}  # centimetres, with a little room round the boards
COMMAND = "companion\u00a0teach\u00a0PHOTO"


def _sections(page: Page, sections: Sequence[Sequence[str]], at: Point, size: float, gap: float) -> float:
    x, y = at
    for heading, *paragraphs in sections:
        page.draw(artwork.flower((page.across(x + 2.2), y + 2), 4.4, GOLD, JEWELS[0]))
        page.write(page.say.words(heading), (x + 7, y + 2), 4.3, NAVY, bold=True)
        y += 5
        for paragraph in paragraphs:
            y = page.paragraph(page.say.words(paragraph, command=COMMAND, **TABLE), (x, y + 1.5), COLUMN, size)
        y += gap
    return y


def _small_piece(page: Page, colour: str, at: Point, side: float) -> None:
    face = placed(artwork.piece(colour, page.say.wording).marks, at, scale=side / m.PIECE)
    page.draw([FilledShape(square(at, side + 0.3), PENCIL), *face])


def _frame(page: Page, top: float, height: float) -> None:
    page.draw([FilledShape(box(0, top, page.width, height, 4), JEWELS[0])])
    page.draw([FilledShape(box(0.4, top + 0.4, page.width - 0.8, height - 0.8, 3.6), WHITE)])


def _table() -> list[Mark]:
    """Four boards round the factories, one to a side, about the table's middle."""
    side = 10 * TABLE["square"]
    marks: list[Mark] = [FilledShape(square((0, 0), side, 30), MIST)]
    for seat in range(len(artwork.SEATS)):
        sheets = (artwork.lines_sheet(), artwork.window_sheet(seat))
        shapes = [mark for sheet in sheets for mark in (FilledShape(sheet.outline, WHITE), *sheet.marks)]
        ((x, y),) = project(rigid(angle=90 * seat), [np.array([-1, 1]) * m.SHEET_SIZE[0] + (0, 12)]).tolist()
        marks += placed([mark for mark in shapes if isinstance(mark, FilledShape)], (x, y), 90 * seat)
    discs = [((0.0, 0.0), m.MAT_RADIUS), *((at, m.FACTORY_RADIUS) for at in circle((0, 0), RING, m.FACTORIES))]
    for at, radius in discs:
        disc = artwork.disc(radius)
        marks += placed([FilledShape(disc.outline, WHITE), *disc.marks], at)
    return marks


def assembly(page: Page) -> None:
    w, second = page.say.words, page.width - COLUMN
    page.banner(w.terms.title, text.TAGLINE)
    _sections(page, text.STEPS, (0, 35), 3.55, 5)
    middle, side = page.across(second + COLUMN / 2), 80.0
    page.draw(placed(_table(), (middle, 35 + side / 2), scale=side / (10 * TABLE["square"])))
    page.draw(FilledShape(box(middle + way * side / 2 - 0.125, 116.5, 0.25, 2.25), INK) for way in (-1, 1))
    page.draw([FilledShape(box(middle - side / 2, 117.5, side, 0.25), INK)])
    page.draw([Label(page.say(text.CENTIMETRES, count=TABLE["square"]), (middle, 121), 3.3, INK)])
    y = _sections(page, text.OWN_COUNTERS, (second, 129), 3.55, 8)
    for row, colour in enumerate(m.COLOURS):
        at = (middle + 11, y + 8.5 * row)
        page.draw(FilledShape(square((at[0] - 8.5 * column, at[1]), 7.8, 2), BOARD_GROUND) for column in range(row + 1))
        page.draw(
            [
                FilledShape(circle(at, 3.2), m.INKS[colour]),
                Label(w.number(row + 1), (at[0] + 7.5, at[1]), 3.4, NAVY, True),
            ]
        )
        page.draw([Label(page.say.shaped(w.colour(colour)), (at[0] + 11.5, at[1]), 3.4, INK, align="left")])
    _frame(page, 236, 30)
    page.draw([Label(page.say(text.CHECK), (page.width / 2, 242), 4.0, NAVY, bold=True)])
    page.ruler(((page.width - RULER) / 2, 247))
    page.draw([Label(page.say(text.TOLERANCE), (page.width / 2, 260.5), 3.2, INK)])


def rules(page: Page, window_fill: str) -> None:
    w, second = page.say.words, page.width - COLUMN
    page.banner(text.RULES, text.MOTTO)
    _sections(page, text.PLAY, (0, 35), 3.6, 8)
    y = _sections(page, text.round_end(window_fill), (second, 35), 3.6, 4)
    example, newest = scoring_example(window_fill)
    top, left = min(example)[1:]
    for row, column in np.ndindex(2, 4):
        at, cell = (page.across(second, 50) + 6 + 12.5 * column, y + 4 + 12.5 * row), ("wall", top + row, left + column)
        page.draw([FilledShape(square(at, 11.8, 2.6), GOLD if cell == newest.cells[0] else BOARD_GROUND)])
        if cell in example:
            _small_piece(page, example[cell], at, 8.6)
    page.paragraph(w(text.EXAMPLE), (second + 54, y), 40, 3.3)
    _sections(page, text.ENDINGS, (second, y + 27), 3.6, 4)
    _frame(page, 238, 28)
    for index, colour in enumerate(m.INKS):
        x = page.across(page.width * (index + 0.75) / 7.5)
        _small_piece(page, colour, (x, 248.5), 13)
        supply = page.say(text.SUPPLY, colour=w.colour(colour), count=m.SUPPLY.get(colour, 1))
        page.draw([Label(supply, (x, 260.5), 3.4, INK)])
