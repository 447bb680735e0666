"""Undo, which says what it will take back and asks first if that is not one's own, and Redo."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from companion.history import Adjusted, Correction, Counted, Dealt, History, Jotted, Moved, Photographed, Settled, Tiled
from companion.loop.commands import Do
from companion.loop.status import TakenBack
from companion.match import Match
from companion.match.pad import may_withdraw
from companion.presenter.context import Context
from companion.presenter.steps import step_sentence
from companion.presenter.words import Words
from ui.model import Button, View

MOST_ACTIONS = 5  # that fit the bar
SPARE = ("moves", "scores", "share")  # the first of these that is there makes room for Redo


def _name(w: Words, history: History, what: object, briefly: bool = False) -> str:
    match what:
        case int():
            step = history.steps[what]
            if briefly and isinstance(step, Moved | Tiled):
                return w("{name}'s move", name=w.name((step.move if isinstance(step, Moved) else step.tiling).player))
            if isinstance(step, Counted) or (briefly and isinstance(step, Jotted)):
                return w(
                    "{name}'s entry", name=w.name(step.player if isinstance(step, Counted) else step.jotting.player)
                )
            if briefly:
                return w("The deal") if isinstance(step, Dealt) else w("The last step")
            return step_sentence(w, history, what)
        case Correction():
            return w("The correction")
        case Photographed():
            return w("Photo {number}", number=len(history.photos))
        case Settled():
            return w("The result was confirmed")
    return w("An answer or a correction")


def taken_back_sentence(w: Words, back: TakenBack) -> str:
    return w("Put back.") if back.what is None else w("Taken back: {step}", step=_name(w, back.history, back.what))


def _is_own(c: Context, index: int) -> bool:
    step = c.history.steps[index]
    return not isinstance(step, Counted | Jotted) or replace(step, time=0.0) in c.session.entered


def _meant(c: Context) -> object:
    """On the score pad, several screens enter at once, and each means its own last entry."""
    history, last = c.history, c.history.last_done
    if isinstance(last, int) and not _is_own(c, last) and not history.over:
        return next((at for at in reversed(range(last)) if _is_own(c, at) and may_withdraw(history, at)), last)
    return last


def _sure(kind: str, question: str, verb: str, steps: Hashable, c: Context) -> View | None:
    if c.status.moment.steps() != steps:
        return None
    text = c.w("This takes back: {step}", step=_name(c.w, c.history, c.history.last_done))
    return c.sure(kind, c.w("Undo"), question, text, verb, partial(c.submit, Do(Match.undo)), c.home)


def undo(c: Context) -> None:
    w, history, meant, steps = c.w, c.history, _meant(c), c.status.moment.steps()
    if isinstance(meant, int) and meant != history.last_done:
        c.submit(Do(Match.withdraw, meant))
    elif isinstance(meant, int) and history.over and not isinstance(history.steps[meant], Adjusted):
        c.open(partial(_sure, "reopen", w("The game is over. Reopen it?"), w("Reopen the game"), steps))
    elif isinstance(meant, int) and not _is_own(c, meant):
        c.open(partial(_sure, "undo-other", w("That was entered on another screen. Undo it?"), w("Undo"), steps))
    elif meant is not None:
        c.submit(Do(Match.undo))


def undo_button(c: Context) -> Button:
    """The undo key does the same."""
    c.on_undo, meant = partial(undo, c), _meant(c)
    detail = "" if meant is None else _name(c.w, c.history, meant, briefly=True)
    c.undo = c.button("undo", c.w("Undo"), c.on_undo, detail=detail, enabled=meant is not None)
    return c.undo


def with_redo(c: Context, view: View) -> View:
    """Redo stands beside Undo, on whichever screen, for as long as there is something to put back."""
    actions, ids = list(view.actions), [action.id for action in view.actions]
    if not c.status.can_redo or "undo" not in ids:
        return view
    redo = c.button("redo", c.w("Redo"), partial(c.submit, Do(Match.redo)))
    actions.insert(ids.index("undo"), redo)  # on this side, Undo keeps its place
    if len(actions) > MOST_ACTIONS and (spare := next((id for id in SPARE if id in ids), None)):
        actions = [action for action in actions if action.id != spare]
    return replace(view, actions=tuple(actions))
