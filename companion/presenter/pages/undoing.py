"""Undo, which asks before it reopens a finished game, and Redo."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from companion.history import Adjusted, Photographed, Settled
from companion.loop.commands import Do
from companion.match import Match
from companion.presenter.context import Context
from companion.presenter.pages.moves import step_sentence
from ui.model import Button, Prompt, View

MOST_ACTIONS = 5  # that fit the bar
SPARE = ("pause", "moves", "scores")  # the first of these that is there makes room for Redo


def _last_step(c: Context) -> str:
    match last := c.history.last_done:
        case int():
            return step_sentence(c.w, c.history, last)
        case Photographed():
            return c.w("Photo {number}", number=len(c.history.photos))
        case Settled():
            return c.w("The result was confirmed")
    return c.w("An answer or a correction")


def _take_back(c: Context) -> None:
    c.submit(Do(Match.undo))
    c.toast(c.w("Taken back: {step}", step=_last_step(c)))


def _reopen(steps: Hashable, c: Context) -> View | None:
    if c.status.moment.steps() != steps:
        return None
    w, c.first = c.w, "back"
    yes = c.button("yes", w("Reopen the game"), partial(_take_back, c), c.home, tone="alarm")
    text = w("This takes back: {step}", step=_last_step(c))
    body = Prompt(w("The game is over. Reopen it?"), text, tone="warning")
    return c.view("reopen", w("Undo"), body, c.back_button(), yes)


def undo(c: Context) -> None:
    if (last := c.history.last_done) is None:
        return
    if c.history.over and isinstance(last, int) and not isinstance(c.history.steps[last], Adjusted):
        c.open(partial(_reopen, c.status.moment.steps()))
    else:
        _take_back(c)


def undo_button(c: Context) -> Button:
    """The undo key does the same."""
    c.on_undo = partial(undo, c)
    return c.button("undo", c.w("Undo"), c.on_undo, enabled=c.history.last_done is not None)


def with_redo(c: Context, view: View) -> View:
    """Redo stands beside Undo, on whichever screen, for as long as there is something to put back."""
    actions, ids = list(view.actions), [action.id for action in view.actions]
    if not c.status.can_redo or "undo" not in ids:
        return view
    redo = c.button("redo", c.w("Redo"), partial(c.submit, Do(Match.redo)), partial(c.toast, c.w("Put back.")))
    actions.insert(ids.index("undo") + 1, redo)
    if len(actions) > MOST_ACTIONS and (spare := next((id for id in SPARE if id in ids), None)):
        actions = [action for action in actions if action.id != spare]
    return replace(view, actions=tuple(actions))
