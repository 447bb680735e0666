"""A finished game as one picture to share: the winner, each board with its score, and the chart."""

import io
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from companion.history import History
from companion.journal.shelf import PastGame
from companion.presenter import boards
from companion.presenter.pages.results import chart, outcome_note, winners_sentence
from companion.presenter.stored import date_words, game_title, words_for
from companion.presenter.words import Words
from ui import pieces, theme
from ui.bidi import drawn
from ui.model import Chart, Drawing
from ui.pieces import mixed
from ui.typefaces import runs

SCALE = 2  # it is drawn this much too large, for smooth edges
WIDTH, MARGIN, GAP = 1080, 36, 20
HEAD, CARD_HEAD, CHART, FOOT = 200, 104, 330, 56  # heights
MOST_BOARD = 330
RADIUS = 20
Box = tuple[float, float, float, float]  # left, top, right, bottom


@lru_cache(maxsize=32)
def _font(path: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(
        path, size * SCALE, layout_engine=ImageFont.Layout.BASIC
    )  # `drawn` has joined the letters


class Poster:
    def __init__(self, height: int, right_to_left: bool) -> None:
        self.image = Image.new("RGB", (WIDTH * SCALE, height * SCALE))
        tile = pieces.pattern(120 * SCALE)
        for x in range(0, self.image.width, tile.width):
            for y in range(0, self.image.height, tile.height):
                self.image.paste(tile, (x, y))
        self._pen, self._right_to_left = ImageDraw.Draw(self.image), right_to_left

    def panel(self, box: Box, fill: theme.Colour, rim: theme.Colour | None = None) -> None:
        outline = mixed(rim) if rim else None
        self._pen.rounded_rectangle([SCALE * side for side in box], RADIUS * SCALE, mixed(fill), outline, 4 * SCALE)

    def write(
        self, text: str, x: float, y: float, size: int, colour: theme.Colour, room: float, bold: bool = True
    ) -> None:
        """Centred on this point, and made smaller until it fits."""
        parts = runs(drawn(text, self._right_to_left), bold)

        def width(size: int) -> float:
            return sum(_font(face.path, size).getlength(part) for part, face in parts)

        size = max(8, min(size, int(size * room * SCALE / max(1.0, width(size)))))
        left = x * SCALE - width(size) / 2
        for part, face in parts:
            font = _font(face.path, size)
            self._pen.text((left, (y + 0.33 * size) * SCALE), part, mixed(colour), font, anchor="ls")
            left += font.getlength(part)

    def board(self, drawing: Drawing, box: Box) -> None:
        left, top, right, bottom = box
        side = int(min((right - left) / (drawing.width + 0.8), (bottom - top) / (drawing.height + 0.8)))
        x, y = (left + right - side * drawing.width) / 2, (top + bottom - side * drawing.height) / 2
        self.panel(box, theme.BOARD)
        for cell in drawing.cells:
            at = (x + cell.x * side, y + cell.y * side)
            if cell.piece or cell.space:
                square = _piece(cell.piece, cell.printed, side * SCALE)
                self.image.paste(square, (round(at[0] * SCALE), round(at[1] * SCALE)), square)
            if cell.text and not cell.piece:
                self.write(cell.text, at[0] + side / 2, at[1] + side / 2, int(side * 0.6), theme.BOARD_TEXT, side)

    def chart(self, chart: Chart, box: Box) -> None:
        self.panel(box, theme.PANEL)
        left, top, right, bottom = box[0] + 90, box[1] + 32, box[2] - 56, box[3] - 56
        low, high = chart.levels[0][0], chart.levels[-1][0]

        def point(step: float, score: int) -> tuple[float, float]:
            return left + (right - left) * step / (len(chart.steps) - 1), bottom - (bottom - top) * (score - low) / (
                high - low
            )

        def line(points: list[tuple[float, float]], colour: theme.Colour, width: int) -> None:
            self._pen.line([(x * SCALE, y * SCALE) for x, y in points], mixed(colour), width * SCALE, "curve")

        for level, label in chart.levels:
            line([point(0, level), point(len(chart.steps) - 1, level)], theme.RAISED, 2)
            self.write(label, left - 44, point(0, level)[1], 22, theme.MUTED, 70, False)
        for step, label in enumerate(chart.steps):
            self.write(label, point(step, low)[0], bottom + 30, 22, theme.MUTED, 90, False)
        for series, colour in zip(chart.series, theme.SEATS, strict=False):
            points = [point(*each) for each in enumerate(series)]
            line(points, colour, 5)
            for x, y in points:
                self._pen.ellipse([SCALE * side for side in (x - 7, y - 7, x + 7, y + 7)], mixed(colour))


@lru_cache(maxsize=32)
def _piece(piece: str | None, printed: str | None, pixels: int) -> Image.Image:
    return pieces.picture(piece, printed, pixels)


def _drawings(w: Words, history: History | None) -> list[Drawing]:
    """None where only the final scores were written down."""
    if history is None or history.state.boards == history.game.start(history.setup).boards:
        return []
    return [boards.board(w, history.game, history.state, player) for player in range(history.players)]


def result_picture(past: PastGame, history: History | None, language: str) -> bytes:
    """A PNG. Without `history` it has only the scores."""
    summary, w = past.summary, words_for(language, past.summary)
    history = history if history and history.over else None
    drawings, graph = _drawings(w, history), history and chart(w, history, summary.scores)
    graph = graph if graph and len(graph.steps) > 2 else None
    width = (WIDTH - 2 * MARGIN - GAP) / 2
    board = (
        min(MOST_BOARD, (width - 24) * (drawings[0].height + 0.8) / (drawings[0].width + 0.8)) + 12 if drawings else 0
    )
    card, rows = CARD_HEAD + board, -(-len(summary.players) // 2)
    below = HEAD + rows * (card + GAP)
    height = round(below + (CHART if graph else -GAP) + FOOT)
    poster, room = Poster(height, w.right_to_left), WIDTH - 2 * MARGIN
    about = [
        game_title(w, summary.game),
        "" if past.date_unsure else date_words(w, past),
        history and outcome_note(w, history),
        w("provisional") if summary.doubts else "",
    ]
    poster.write(winners_sentence(w, summary.winners), WIDTH / 2, 80, 72, theme.GOLD, room)
    poster.write(w.listed(part for part in about if part), WIDTH / 2, 156, 32, theme.MUTED, room, False)
    order = sorted(range(len(summary.players)), key=lambda p: (p not in summary.winners, -summary.scores[p]))
    for place, player in enumerate(order):
        column = 0.5 if place == len(order) - 1 and place % 2 == 0 else (place + w.right_to_left) % 2
        left, top, colour = MARGIN + column * (width + GAP), HEAD + place // 2 * (card + GAP), theme.SEATS[player]
        poster.panel((left, top, left + width, top + card), theme.PANEL, colour if player in summary.winners else None)
        name_at, score_at = (0.66, 0.17) if w.right_to_left else (0.34, 0.83)
        poster.write(w.name(player), left + width * name_at, top + CARD_HEAD / 2, 44, colour, width * 0.6)
        poster.write(
            w.number(summary.scores[player]), left + width * score_at, top + CARD_HEAD / 2, 68, theme.TEXT, width * 0.28
        )
        if drawings:
            poster.board(drawings[player], (left + 12, top + CARD_HEAD, left + width - 12, top + card - 12))
    if graph:
        poster.chart(graph, (MARGIN, below, WIDTH - MARGIN, below + CHART))
    poster.write(w("Azul Companion"), WIDTH / 2, height - FOOT / 2, 22, theme.FADED, room, False)
    content = io.BytesIO()
    poster.image.reduce(SCALE).save(content, "PNG")
    return content.getvalue()
