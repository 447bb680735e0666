"""The end of the game: the winner, the bonuses and the scores by round."""

from functools import partial

from companion.history import History
from companion.presenter.context import Context
from companion.presenter.pages.ways import start_afresh
from companion.presenter.reasons import HEADINGS, resigned_sentence
from companion.presenter.words import Words
from companion.rules import total
from ui.model import Button, Card, Chart, Results, View

MOST_LABELS = 11  # under the chart


def chart(w: Words, history: History, final: tuple[int, ...]) -> Chart:
    scored = [round_ for round_ in history.rounds if round_.scores is not None]
    columns = [history.opening.scores, *(round_.scores or () for round_ in scored), final]
    every = -(-len(columns) // MOST_LABELS)
    numbers = [w.number(round_.number + 1) if round_.number % every == 0 else "" for round_ in scored]
    low, high = min(0, *map(min, columns)), max(1, *map(max, columns))
    gap = next((gap for gap in (1, 2, 5, 10, 20, 25, 50, 100) if (high - low) / gap <= 5), 250)
    levels = tuple((level, w.number(level)) for level in range(low // gap * gap, high + gap, gap))
    return Chart(("", *numbers, w("End")), tuple(zip(*columns, strict=True)), levels)


def results(c: Context, *actions: Button) -> View:
    w, history = c.w, c.history
    result, state = history.result, history.state
    assert result
    names = [w.name(player) for player in result.winners]
    headline = w("{names} share the win", names=w.all_of(names)) if names[1:] else w("{name} wins", name=names[0])
    lines = [(w("In play"), *map(w.number, state.scores))] if any(result.bonuses) else []
    for why in sorted({reason.why for own in result.bonuses for reason in own}, key=list(HEADINGS).index):
        points = (total(reason for reason in own if reason.why is why) for own in result.bonuses)
        lines.append((w(HEADINGS[why]), *(w.number(value, signed=True) for value in points)))
    lines.append((w("Total"), *map(w.number, result.scores)))
    cards = tuple(Card(player, w.name(player), w.number(score)) for player, score in enumerate(result.scores))
    jotted = history.game.scores_in_turns and not history.by_moves  # such a game has no other way to end
    subtitle = w("Ended by hand") if history.ended_by_hand and not jotted else ""
    if result.scores.count(max(result.scores)) > len(result.winners):
        subtitle = w("Won on the tie-break")
    if state.resigned:
        subtitle = resigned_sentence(w, state)
    again = c.button("new-game", w("New game"), partial(start_afresh, c), tone="primary")
    c.first = "new-game"
    body = Results(headline, cards, tuple(lines), chart(w, history, result.scores))
    return c.view("game-end", w("Game over"), body, *actions, again, subtitle=subtitle)
