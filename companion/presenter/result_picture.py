"""A finished game as one picture to share: the winner, each board with its score, and the chart."""

import io

from PIL import Image

from companion.history import History
from companion.journal.shelf import PastGame
from companion.presenter import boards
from companion.presenter.pages.outcome import outcome_note, winners_sentence
from companion.presenter.pages.results import chart, has_boards
from companion.presenter.stored import date_words, game_title, ranking, words_for
from companion.presenter.words import Words
from ui import raster, theme
from ui.chart import charted
from ui.figures import Figure, Label, Shape, Slab
from ui.lettering import fitted
from ui.model import Drawing
from ui.painter import extent, painted

WIDTH, MARGIN, GAP = 1080, 36, 20
HEAD, CARD_HEAD, CHART, FOOT = 200, 104, 330, 56  # heights
MOST_BOARD = 330
CHART_TYPE, PATTERN = 22, 120  # pixels


class Poster:
    def __init__(self, height: int, right_to_left: bool) -> None:
        self.image, self._right_to_left = Image.new("RGB", (WIDTH, height)), right_to_left
        for x in range(0, WIDTH, PATTERN):
            for y in range(0, height, PATTERN):
                self.image.paste(raster.stamp("ground", PATTERN).image, (x, y))

    def show(self, figure: Figure, side: int, x: float, y: float) -> None:
        """About this point."""
        left, top = round(x - figure.width * side / 2), round(y - figure.height * side / 2)
        for sprite, across, down in raster.sprites(figure, side, self._right_to_left):
            self.image.paste(sprite.image, (left + across, top + down), sprite.image)

    def draw(self, *shapes: Shape) -> None:
        """In pixels."""
        self.show(Figure(0, 0, 0, 0, shapes), 1, 0, 0)

    def write(self, text: str, x: float, y: float, size: int, colour: theme.Colour, room: float) -> None:
        self.draw(fitted(Label(text, x, y, size, colour), room))


def _drawings(w: Words, history: History | None) -> list[Drawing]:
    if history is None or not has_boards(history):
        return []
    return [boards.board(w, history.game, history.state, player) for player in range(history.players)]


def result_picture(past: PastGame, history: History | None, language: str) -> bytes:
    """A PNG. Without `history` it has only the scores."""
    summary, w = past.summary, words_for(language, past.summary)
    history = history if history and history.over else None
    drawings, graph = _drawings(w, history), history and chart(w, history, summary.scores)
    width = (WIDTH - 2 * MARGIN - GAP) / 2
    across, down = extent(drawings[0]) if drawings else (1.0, 0.0)
    side = int(min((width - 24) / across, MOST_BOARD / max(down, 1)))
    board = side * down + 12 if drawings else 0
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
    poster.write(w.listed(part for part in about if part), WIDTH / 2, 156, 32, theme.MUTED, room)
    order = ranking(summary.scores, summary.winners)
    for place, player in enumerate(order):
        column = 0.5 if place == len(order) - 1 and place % 2 == 0 else (place + w.right_to_left) % 2
        left, top, colour = MARGIN + column * (width + GAP), HEAD + place // 2 * (card + GAP), theme.SEATS[player]
        panel = Slab(left + width / 2, top + card / 2, width, card, 20, theme.PANEL)
        poster.draw(panel, *[panel._replace(colour=colour, outline=4)] * (player in summary.winners))
        name_at, score_at = (0.66, 0.17) if w.right_to_left else (0.34, 0.83)
        poster.write(w.name(player), left + width * name_at, top + CARD_HEAD / 2, 44, colour, width * 0.6)
        poster.write(
            w.number(summary.scores[player]), left + width * score_at, top + CARD_HEAD / 2, 68, theme.TEXT, width * 0.28
        )
        if drawings:
            poster.show(painted(drawings[player]), side, panel.x, top + CARD_HEAD + side * down / 2)
    if graph:
        poster.show(charted(graph, room / CHART_TYPE, CHART / CHART_TYPE), CHART_TYPE, WIDTH / 2, below + CHART / 2)
    poster.write(w("Azul Companion"), WIDTH / 2, height - FOOT / 2, 22, theme.FADED, room)
    content = io.BytesIO()
    poster.image.save(content, "PNG")
    return content.getvalue()
