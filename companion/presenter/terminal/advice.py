"""The engine's best moves, and its review of a game."""

from collections.abc import Iterator, Sequence

from companion.computer.review import GameReview
from companion.engine.answers import RatedMove
from companion.history import History
from companion.presenter import verdicts
from companion.presenter.computer import decision_phrase
from companion.presenter.terminal.lines import columns
from companion.presenter.words import Words, capital

SHOWN = 5  # moves


def hint_lines(history: History, advice: Sequence[RatedMove]) -> list[str]:
    w, player = Words("en", history.game.name, history.names), advice[0].decision.player
    rows = [
        (
            capital(decision_phrase(w, history.game, history.state, decision)),
            f"{leads[player]:+.1f}",
            f"{chances[player]:.0%}",
        )
        for decision, (leads, chances), _ in advice[:SHOWN]
    ]
    return columns([(f"For {history.names[player]}", "Final lead", "Chance"), *rows])


def review_lines(history: History, review: GameReview) -> Iterator[str]:
    w = Words("en", history.game.name, history.names)
    for point in review.points:
        chances = " ".join(f"{chance:4.0%}" for chance in point.chances)
        yield f"{chances}  {verdicts.step_words(w, history, point)}"
        if point.poor:
            indent = " " * (len(chances) + 4)
            yield f"{indent}{verdicts.better_words(w, history, point)}."
            yield indent + verdicts.reason(w, history, point)
    yield ""
    yield from columns([("", *history.names), *verdicts.summary(w, review, range(history.players))])
    yield ""
    for point in review.moments:
        yield verdicts.moment(w, history, review, point)
