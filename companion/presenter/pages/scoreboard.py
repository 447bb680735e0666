"""All that a watcher sees. Nothing on it can be pressed."""

from dataclasses import replace

from companion.presenter.computer import percent
from companion.presenter.context import Context
from companion.presenter.flags import flag_sentence
from companion.presenter.pages.computer_turn import live_analysis
from companion.presenter.pages.play import play
from companion.presenter.pages.results import results
from ui.model import Banner, Prompt, Scores, View


def scoreboard(c: Context) -> View:
    w, status = c.w, c.status
    if status.history is None:
        return c.view("scoreboard", w("Scoreboard"), Prompt(w("No game has started yet.")))
    view = results(c) if status.history.over else play(c)
    if isinstance(body := view.body, Scores):
        cards = [replace(card, id="") for card in body.cards]
        if status.history.aids.chances and (analysis := live_analysis(c)):
            shares = (w("{chance} to win", chance=percent(w, own)) for own in analysis.advice[0].outlook.chances)
            cards = [replace(card, outlook=share) for card, share in zip(cards, shares, strict=True)]
        view = replace(view, body=replace(body, cards=tuple(cards)))
    banner = Banner(flag_sentence(w, status.flag), "alarm") if status.flag else None
    return replace(view, kind="scoreboard", actions=(), banner=banner)
