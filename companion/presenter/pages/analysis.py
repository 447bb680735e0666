"""The review of a game at a glance: the chances move by move, accuracy, luck, and the moments that decided it."""

from dataclasses import dataclass
from functools import partial

from companion.computer.review import GameReview, Point
from companion.history import History
from companion.presenter import verdicts
from companion.presenter.computer import percent
from companion.presenter.context import Context, Page
from companion.presenter.pages.better import BetterPage
from companion.presenter.pages.computer_turn import engine_words
from companion.presenter.pages.review import Review
from companion.presenter.words import Words
from ui.model import Card, Chart, Prompt, Results, View


def review_page(c: Context, w: Words, history: History) -> Page:
    """A game with no moves can only be stepped through."""
    return AnalysisPage(w, history) if c.status.computer and history.turns else Review(w, history)


@dataclass
class AnalysisPage:
    w: Words
    history: History

    def _open(self, c: Context, review: GameReview, point: Point) -> None:
        c.open(page := Review(self.w, self.history, review))
        page.go_to_step(point.step if point.judgement else point.step - 1)
        if point.poor:
            c.open(BetterPage(self.w, self.history, point))

    def _chart(self, c: Context, w: Words, review: GameReview) -> Chart:
        history, points = self.history, review.points
        deals = tuple(at for at, point in enumerate(points, 1) if point.judgement is None)
        steps = [w.number(history.entries[p.step].before.round + 1) * (p.judgement is None) for p in points]
        chances = zip(review.opening, *(point.chances for point in points), strict=True)
        targets = tuple(
            (c.target(f"point-{at}", partial(self._open, c, review, point)), verdicts.step_words(w, history, point))
            for at, point in enumerate(points)
        )
        return Chart(
            ("", *steps),
            tuple(tuple(round(100 * chance) for chance in own) for own in chances),
            tuple((level, percent(w, level / 100)) for level in (0, 50, 100)),
            w("Chance to win, move by move. Each shaded band is a deal."),
            deals,
            tuple((points.index(point) + 1, w.number(number)) for number, point in enumerate(review.moments, 1)),
            (("", ""), *targets),
        )

    def __call__(self, c: Context) -> View:
        w, history = Words(c.w.language, self.w.game, self.w.names, True), self.history
        assert c.status.computer
        review = c.status.computer.review(history)
        ready = review if isinstance(review, GameReview) else None
        moves = c.button("moves", w("Move by move"), lambda: c.open(Review(w, history, ready, 0)), tone="primary")
        if not isinstance(review, GameReview):
            text = engine_words(c, w("Going through the moves: {done}", done=percent(w, review)))
            return c.view("reviewing", w("Review"), Prompt(w("One moment"), text), c.back_button(), moves)
        cards = tuple(Card(player, w.name(player), "") for player in range(history.players))
        moments = tuple(
            c.button(
                f"moment-{number}",
                w("{place}. {name}", place=number, name=verdicts.moment(w, history, review, point)),
                partial(self._open, c, review, point),
            )
            for number, point in enumerate(review.moments, 1)
        )
        lines = tuple(verdicts.summary(w, review, range(history.players)))
        body = Results("", cards, lines, self._chart(c, w, review), choices=moments)
        subtitle = w("Chance to win. Shaded bands are deals.")
        return c.view("analysis", w("Review"), body, c.back_button(), moves, subtitle=subtitle)
