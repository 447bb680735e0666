"""The end of the game: the winner, the bonuses and the scores by round."""

from collections.abc import Mapping, Sequence
from functools import partial

from companion.history import History
from companion.history.doubts import Doubt
from companion.journal.shelf import Summary
from companion.loop.commands import Do
from companion.match import Match
from companion.presenter import boards
from companion.presenter.context import Context
from companion.presenter.doubts import provisional_sentence
from companion.presenter.pages.analysis import review_page
from companion.presenter.pages.outcome import outcome_note, winners_sentence
from companion.presenter.pages.sharing import Share
from companion.presenter.pages.standings import MOST_LABELS, changes_in, levels_for
from companion.presenter.pages.ways import start_afresh
from companion.presenter.pages.who_played import WhoPlayed, recent_players
from companion.presenter.reasons import headings
from companion.presenter.stored import ranking
from companion.presenter.words import Words
from companion.rules import total
from ui.model import Button, Card, Chart, Line, Prompt, Results, View


def chart(w: Words, history: History, final: tuple[int, ...]) -> Chart | None:
    scored = [round_ for round_ in history.rounds if round_.scores is not None]
    if not scored:
        return None
    columns = [history.opening.scores, *(round_.scores or () for round_ in scored), final]
    every = -(-len(columns) // MOST_LABELS)
    numbers = [w.number(round_.number + 1) if round_.number % every == 0 else "" for round_ in scored]
    levels = levels_for(w, min(0, *map(min, columns)), max(1, *map(max, columns)))
    series = tuple(zip(*columns, strict=True))
    told = (w("{name}: {text}", name=w.name(p), text=w.listed(map(w.number, own[1:]))) for p, own in enumerate(series))
    spoken = w("{name}: {text}", name=w("Scores by round"), text=w("; ").join(told))
    return Chart(("", *numbers, w("End")), series, levels, spoken)


def has_boards(history: History) -> bool:
    """Not where only the final scores were written down."""
    return history.state.boards != history.game.start(history.setup).boards


def _cards(w: Words, scores: tuple[int, ...]) -> tuple[Card, ...]:
    return tuple(Card(player, w.name(player), w.number(score)) for player, score in enumerate(scores))


def results_body(
    w: Words, history: History, doubts: Sequence[Doubt] = (), ratings: Mapping[int, tuple[int, int]] = {}
) -> Results:
    result, state = history.result, history.state
    assert result
    lines = [(w("In play"), *map(w.number, state.scores))] if any(result.bonuses) else []
    for why in sorted({reason.why for own in result.bonuses for reason in own}, key=list(headings(w)).index):
        points = (total(reason for reason in own if reason.why is why) for own in result.bonuses)
        lines.append((w(headings(w)[why]), *(w.number(value, signed=True) for value in points)))
    if len(ratings) > 1:
        changes = {player: w.number(after - before, signed=True) for player, (before, after) in ratings.items()}
        lines.insert(0, (w("Rating change"), *(changes.get(player, "") for player in range(history.players))))
    lines.append((w("Total"), *map(w.number, result.scores)))
    headline = winners_sentence(w, result.winners)
    note = provisional_sentence(w, doubts, 1)
    order = ranking(result.scores, result.winners)
    ranked = tuple((label, *(figures[player] for player in order)) for label, *figures in lines)
    return Results(headline, _ranked(w, history, order), ranked, chart(w, history, result.scores), note)


def _ranked(w: Words, history: History, order: Sequence[int]) -> tuple[Card, ...]:
    assert history.result
    _, scores, winners = history.result
    standing, cards = [(player in winners, scores[player]) for player in order], []
    for player, own in zip(order, standing, strict=True):
        name = w("{place}. {name}", place=standing.index(own) + 1, name=w.name(player))
        wall = boards.wall(w, history.game, history.state, player) if has_boards(history) else None
        cards.append(Card(player, name, w.number(scores[player]), drawing=wall))
    return tuple(cards)


def summary_body(w: Words, summary: Summary) -> Prompt:
    """All that is left of a game whose moves were lost."""
    lines = tuple(Line(card.name, card.score) for card in _cards(w, summary.scores))
    headline = winners_sentence(w, summary.winners) if summary.finished else ""
    return Prompt(headline, provisional_sentence(w, summary.doubts, 1), lines=lines, tone="primary")


def results(c: Context, *actions: Button) -> View:
    w, shelf = c.w, c.status.shelf
    if c.session.practice:
        return c.view("game-end", w("Game over"), results_body(w, c.history), *actions)
    past = shelf.find(shelf.present)
    share = c.button("share", w("Share"), partial(c.open, Share(past.id))) if past else None
    again = c.button("new-game", w("New game"), partial(start_afresh, c), tone="primary")
    if c.status.doubts:
        share = c.button("settle", w("It is right"), partial(c.submit, Do(Match.settle)), tone="warning")
    c.first = "new-game"
    if past and not all(c.history.given_names) and not (c.visitor and c.visitor.watcher):
        asking: WhoPlayed = c.kept("who-played", c.status.moment.game, WhoPlayed)
        if recent_players(c) and (view := asking(c)):
            return view
        if not c.status.doubts and not asking.passed:
            share = c.button("who-played", w("Who played?"), partial(c.open, asking), tone="warning")
    body = results_body(w, c.history, c.status.doubts, changes_in(shelf, shelf.present))
    review = c.button("review", w("Review"), lambda: c.open(review_page(c, w, c.history)))
    actions = (*actions[:-1], *[review] * (has_boards(c.history) and not c.history.by_photos), *actions[-1:])
    return c.view("game-end", w("Game over"), body, *actions, share, again, subtitle=outcome_note(w, c.history))
