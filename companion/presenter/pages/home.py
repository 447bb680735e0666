"""The screen that the game itself calls for, when no page has been opened over it."""

from functools import partial

from companion.history import History
from companion.loop.commands import Do
from companion.loop.status import Camera
from companion.match import Match
from companion.presenter.context import Context
from companion.presenter.pages import alerts, entry, play, scoring
from companion.presenter.pages.against import against_button
from companion.presenter.pages.aiming import aiming
from companion.presenter.pages.better import leave_button
from companion.presenter.pages.computer_turn import bag_deal, computer_turn, hint_buttons
from companion.presenter.pages.dealing import DealEntry
from companion.presenter.pages.menu import menu
from companion.presenter.pages.moves import MoveList
from companion.presenter.pages.new_game import NewGamePage
from companion.presenter.pages.pad import pad
from companion.presenter.pages.photos import camera_buttons, photos
from companion.presenter.pages.results import results
from companion.presenter.pages.undoing import undo_button
from companion.presenter.pages.ways import ways
from companion.rules import Phase
from ui.model import Button, Prompt, View


def home(c: Context) -> View:
    w, status = c.w, c.status
    if status.closing:
        text = w("Wait until the screen goes dark and the Pi's green light stops before you unplug it.")
        text = text if status.powers_off else ""
        return c.view("goodbye", w("Shutting down"), Prompt(w("Goodbye"), text, tone="primary"))
    to_menu = c.button("menu", w("Menu"), partial(c.open, menu))
    to_menu = leave_button(c) if c.session.practice else to_menu
    if status.paused:
        go_on = c.button("resume", w("Go on"), partial(c.submit, Do(Match.pause, False)), tone="primary")
        text = w("The clocks are stopped and the camera is not watching.")
        return c.view("pause", w("Pause"), Prompt(w("Paused"), text, tone="warning"), go_on, to_menu)
    if status.history is None and c.visitor:
        filming = c.visitor.filming or status.camera is Camera.RUNNING
        return aiming(c, to_menu, against_button(c)) if filming else ways(c, to_menu)
    if status.history is None:
        return NewGamePage().show(c, to_menu, against_button(c)) if c.by_hand else aiming(c, to_menu, against_button(c))
    to_moves = c.button("moves", w("Moves"), lambda: c.open(MoveList()))
    beside = (*camera_buttons(c), undo_button(c), to_menu) if c.history.by_photos else (to_moves, to_menu)
    if status.flag:
        return alerts.flag(c, status.flag, *beside)
    if status.question:
        return alerts.question(c, status.question, *beside)
    if (visitor := c.visitor) and visitor.filming and visitor.aiming and status.watching and not c.history.over:
        return aiming(c, c.button("scores", w("Boards"), partial(setattr, visitor, "aiming", False)))
    undo = undo_button(c)
    if c.history.by_photos:
        return photos(c, undo, to_menu)
    if view := _round_end(c).show(c):
        return view
    if c.history.over:
        return results(c, undo, to_menu)
    if not c.history.by_moves:
        return pad(c, undo, c.button("scores", w("Boards"), partial(c.open, play.overview)), to_menu)
    if not c.history.has_box and c.history.state.phase is Phase.DEAL:
        return bag_deal(c, undo, to_menu)
    if view := computer_turn(c, undo, to_menu):
        return view
    if c.by_hand:
        return _by_hand(c, undo, to_menu)
    c.first = "menu"
    return scoring.just_scored(c) or play.play(c, undo, *hint_buttons(c), to_menu)


def _by_hand(c: Context, undo: Button, to_menu: Button) -> View:
    history = c.history
    state = history.state
    away = []
    if history.has_box and not c.status.watching and (c.status.reading or history.started.seats):
        away.append(c.button("camera", c.w("Camera"), partial(c.submit, Do(Match.watch))))
    if view := c.game_pages.set_up(c, to_menu):
        return view
    view = None
    if state.phase is Phase.DEAL:
        view = c.kept("deal", state, lambda: DealEntry(state)).show(c, undo, to_menu, *away)
    elif state.phase is Phase.TILING:
        view = entry.next_column(c, undo, *away, to_menu)
    return view or c.kept("move", state, lambda: entry.MoveEntry(state)).show(c, undo, *away, *hint_buttons(c), to_menu)


def _last_scored(history: History) -> int | None:
    """The place among the rounds of the one that has just ended."""
    return len(history.rounds) - 1 if history.rounds and history.rounds[-1].scores is not None else None


def _round_end(c: Context) -> scoring.RoundEnd:
    index = _last_scored(c.history)
    occasion = (c.status.moment.game, index)
    page: scoring.RoundEnd = c.kept("round-end", occasion, lambda: scoring.RoundEnd(index, c.now))
    return page


def skip_scoring(c: Context) -> None:
    """After a restart, points that were explained before it are not explained again."""
    if c.status.history:
        _round_end(c).close()
        scoring.skip_just_scored(c)
