"""The kit's two pages of words: how to make it up, and the rules."""

from companion.kit.page import INK, PENCIL, RULER, Page, ruler
from vision.arrays import Point
from vision.games.nine_row import measures as m
from vision.render.nine_row import artwork
from vision.render.nine_row.artwork import GOLD, MIST, NAVY, WHITE
from vision.render.nine_row.drawing import FilledShape, Label, Mark, box, circle, placed, square

COLUMN = 94.0

STEPS = (
    (
        "Print",
        "On one side of matt paper or card, at <b>actual size</b> (100%, not “fit to page”). Gloss glares. With "
        "counters of your own, a printer with no colour will do for all but the first-player marker.",
    ),
    (
        "Join the boards",
        "Cut each sheet along its two dashed lines, and keep its white edges. Lay a rows sheet to the left of a "
        "window sheet, with the arrows pointing at the window, and tape them on the back. A few millimetres out does "
        "no harm.",
    ),
    (
        "Cut out the rest",
        "Five factories and the centre, with their white rims; 100 pieces; the purple first-player marker; and a "
        "score marker for each board. Pieces are easier to pick up if the page is glued to card first.",
    ),
    (
        "Set the table",
        "Ring the factories round the centre, and keep the boards close to them. The camera must see every board "
        "whole, with its black corner squares. Keep the bag and the discards away from the middle.",
    ),
)
OWN_COUNTERS = (
    "Any counters or tiles from 16 to 20 mm across and up to 9 mm high will do. Lay one or more of each colour in "
    "the rows of one board, as shown. Then teach the colours from the aiming screen, or take a photo and run "
    "<b>companion teach PHOTO</b>."
)
PLAY = (
    (
        "Set up",
        "Two to four players take a board each, and put its lettered marker on 0 of the score board. All 100 pieces "
        "go in a bag. Choose who starts.",
    ),
    (
        "Deal",
        "Put the first-player marker in the centre, and <b>5 pieces on each of the 5 factories</b>. When the bag runs "
        "out, refill it with the discards. If those run out too, play with short factories.",
    ),
    (
        "Take",
        "In turn, clockwise, take <b>every piece of one colour</b> from one factory, and push the rest to the centre. "
        "Or take every piece of one colour from the centre. The round's first player to take from the centre also "
        "puts the marker with their broken glass.",
    ),
    (
        "Place",
        "Put what you took in <b>one row</b>, as many as fit. The rest go to your broken glass, side by side.",
        "A row holds one colour, and <b>keeps that colour for the whole game</b>, even after it is emptied. Several "
        "rows may have the same colour. A full row takes no more.",
        "You may break a whole take only when no row can take its colour.",
    ),
)
ROUND_END = (
    (
        "Glaze the window",
        "The round ends when the factories and the centre hold no pieces. From the top down, each <b>full row</b> "
        "moves one piece to its own row of the window, and discards the rest. Unfinished rows keep their pieces.",
        "A row's first piece goes on its <b>framed cell</b>. Each later one goes on the next cell to the right, and "
        "after cell 9 comes cell 1.",
    ),
    (
        "Score",
        "Each piece scores as it is placed: its unbroken run <b>of its own colour</b> across, plus its run down. A "
        "direction with no neighbour of that colour counts nothing, and a lone piece scores 1. Runs do not wrap round.",
    ),
)
ENDINGS = (
    (
        "Pay for broken glass",
        "Lose <b>1 for each broken piece</b> and 1 for the marker, then discard the pieces. Scores may go below 0. "
        "The marker's holder starts the next round; if nobody took it, the same player starts again.",
    ),
    (
        "End of the game",
        "After <b>9 rounds</b>, or when nothing is left to deal, add <b>10</b> for each full column of your window, "
        "<b>7</b> for each full row, and <b>4</b> for every five window pieces of one colour. The highest score wins. "
        "A tie is shared.",
    ),
)


def _sections(page: Page, sections: tuple[tuple[str, ...], ...], at: Point, size: float, gap: float) -> float:
    x, y = at
    for heading, *paragraphs in sections:
        page.draw(
            [
                *artwork.flower((x + 2.2, y + 2), 4.4, GOLD, NAVY),
                Label(heading, (x + 7, y + 2), 4.3, NAVY, True, "left"),
            ]
        )
        y += 5
        for paragraph in paragraphs:
            y = page.text(paragraph, (x, y + 1.5), COLUMN, size)
        y += gap
    return y


def _small_piece(colour: str, at: Point, side: float) -> list[Mark]:
    return [FilledShape(square(at, side + 0.3), PENCIL), *placed(artwork.piece(colour).marks, at, scale=side / m.PIECE)]


def _table() -> list[Mark]:
    """Four boards round the factories, about the table's middle."""
    marks: list[Mark] = [FilledShape(box(-560, -440, 1120, 880, 40), MIST)]
    for seat, (x, y, angle) in enumerate(((-10, 205, 0), (10, -205, 180), (500, -205, 180), (-500, 205, 0))):
        sheets = (artwork.lines_sheet(), artwork.window_sheet((0, 2, 3, 1)[seat]))
        shapes = [mark for sheet in sheets for mark in (FilledShape(sheet.outline, WHITE), *sheet.marks)]
        marks += placed(
            [mark for mark in shapes if isinstance(mark, FilledShape)], (x + (20, -20, -10, 10)[seat], y), angle
        )
    discs = [((0.0, 0.0), m.MAT_RADIUS), *((at, m.FACTORY_RADIUS) for at in circle((0, 0), 142, m.FACTORIES))]
    for at, radius in discs:
        disc = artwork.disc(radius)
        marks += placed([FilledShape(disc.outline, WHITE), *disc.marks], at)
    return marks


def assembly(page: Page) -> None:
    page.banner("N I N E - R O W", "A stained-glass game for 2 to 4 players, refereed by Azul Companion")
    _sections(page, STEPS, (0, 40), 3.8, 9)
    right = page.width - COLUMN
    page.draw(placed(_table(), (right + COLUMN / 2, 77), scale=COLUMN / 1120))
    y = _sections(page, (("Your own counters", OWN_COUNTERS),), (right, 122), 3.8, 8)
    for row, colour in enumerate(m.COLOURS):
        for column in range(row + 1):
            page.draw([FilledShape(square((right + 58 - 8.5 * column, y + 8.5 * row), 7.8, 1.2), m.GROUND)])
        at = (right + 58, y + 8.5 * row)
        page.draw(
            [
                FilledShape(circle(at, 3.2), m.INKS[colour]),
                Label(f"{row + 1}  {colour}", (at[0] + 7, at[1]), 3.4, INK, align="left"),
            ]
        )
    page.draw([FilledShape(box(0, 232, page.width, 34, 4), MIST)])
    page.draw([Label("Check the print: this ruler should measure 100 mm", (page.width / 2, 239), 4.0, NAVY, bold=True)])
    page.draw(placed(ruler(), ((page.width - RULER) / 2, 245)))
    advice = "The camera copes with 94 to 106 mm, if every page is printed alike. Smaller cells may cramp 20 mm tiles."
    page.draw([Label(advice, (page.width / 2, 260), 3.2, INK)])


def rules(page: Page) -> None:
    page.banner("T H E   R U L E S", "Fill rows, glaze your window, and break as little as you can")
    _sections(page, PLAY, (0, 39), 3.6, 8)
    right = page.width - COLUMN
    y = _sections(page, ROUND_END, (right, 39), 3.6, 5)
    example = {(0, 2): "blue", (0, 3): "red", (1, 0): "green", (1, 1): "red", (1, 2): "red", (1, 3): "red"}
    for row in range(2):
        for column in range(4):
            at = (right + 6 + 12.5 * column, y + 4 + 12.5 * row)
            page.draw([FilledShape(square(at, 11.8, 1.6), GOLD if (row, column) == (1, 3) else m.GROUND)])
            if (row, column) in example:
                page.draw(_small_piece(example[row, column], at, 8.6))
    page.text("The new red piece, on gold, makes 3 across and 2 down: <b>5 points</b>.", (right + 54, y), 40, 3.3)
    _sections(page, ENDINGS, (right, y + 28), 3.6, 5)
    page.draw([FilledShape(box(0, 236, page.width, 30, 4), MIST)])
    for index, colour in enumerate(m.INKS):
        x = page.width * (index + 0.75) / 7.5
        page.draw(_small_piece(colour, (x, 247.5), 13))
        page.draw([Label(f"{m.SUPPLY.get(colour, 1)} {colour}", (x, 260), 3.4, INK)])
