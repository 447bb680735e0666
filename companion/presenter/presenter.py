"""Keeps the view up to date with the referee, and turns touches and presses into commands."""

import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from companion.history.photos import Shows
from companion.loop.commands import Dismiss, Do, ShutDown
from companion.loop.status import Desk, Notice, Status
from companion.match import Match
from companion.presenter.banners import LASTING, banner, lamp, toast
from companion.presenter.context import Context, GamePlan, Session
from companion.presenter.focus import Focus
from companion.presenter.pages.correcting import confirmation
from companion.presenter.pages.home import home, skip_scoring
from companion.presenter.pages.phones import InvitationPage
from companion.presenter.pages.scoreboard import scoreboard
from companion.presenter.pages.seats import follow_seat, own
from companion.presenter.pages.undoing import taken_back_sentence, with_redo
from companion.presenter.photos import photo_sentence
from companion.presenter.speech import last_round_sentence, speech
from ui.commands import ButtonPress, Command, DoubleTap, Drag, Fill, GoBack, Tap, Type
from ui.model import WHOLE_PICTURE, Aim, Crop, Photo, Speech, View

if TYPE_CHECKING:
    from vision.arrays import Picture

NOTICE_SECONDS = 7.0
DOUBLE_TAP_TOAST_SECONDS = 1.5
PREVIEW_SECONDS = 0.2
LAST_ROUND_SECONDS = 12.0
LEFT_OPEN_SECONDS = 20.0  # a flag or a question closes pages that nobody has touched for this long


def _photo(picture: "Picture", crop: Crop, turns: int) -> Photo:
    height, width = picture.shape[:2]
    left, top, right, bottom = (round(share * side) for share, side in zip(crop, (width, height) * 2, strict=True))
    part = picture[top:bottom, left:right]
    for _ in range(turns):
        part = part.swapaxes(0, 1)[::-1]
    return Photo(part.shape[1], part.shape[0], part.tobytes())


class Presenter:
    """It never waits and has no thread. `press` may be called from any thread, the rest from one."""

    _view: View

    def __init__(self, desk: Desk, clock: Callable[[], float] = time.monotonic, session: Session | None = None) -> None:
        self._table, self._clock = desk, clock
        self._session = session or Session()
        self._plan = ""
        self._presses: deque[str] = deque()
        self._focus: list[tuple[Hashable, str | None]] = []  # for the home screen and each page over it
        self._focus_shown = True
        self._touched = self._preview_at = clock()
        self._notice: tuple[Notice | None, float] = (None, 0.0)
        self._picture: object = None
        self._photo: Photo | None = None
        self._crop = WHOLE_PICTURE
        self._speech: Speech | None = None
        self._context = Context(desk, desk.status, self._session, clock())
        skip_scoring(self._context)
        self._build()

    @property
    def _desk(self) -> Desk:
        return self._session.practice.desk if self._session.practice else self._table

    @property
    def plan(self) -> GamePlan:
        """The next game, for other presenters at the same table to share."""
        return self._session.draft

    @property
    def context(self) -> Context:
        """That of the latest view."""
        return self._context

    def invite(self) -> None:
        """Show the phones' code until somebody closes it, or it has had its time and the game has moved on."""
        page, until = InvitationPage(), self._clock() + LEFT_OPEN_SECONDS
        history = self._desk.status.history
        self._session.pages.append(lambda c: page(c) if c.status.history is history or c.now < until else None)
        self._build()

    def press(self, button: str) -> None:
        """Confirm, next, undo, pause or shutdown. It takes effect at the next `refresh`."""
        self._presses.append(str(button))

    def refresh(self) -> View:
        """The view, without the live picture: the same object for as long as nothing changes."""
        while self._presses:
            self.handle(ButtonPress(self._presses.popleft()))
        c, session = self._context, self._session
        if (
            self._desk.status is not c.status
            or self._clock() >= c.wake
            or session.too_late
            or repr(session.draft) != self._plan
        ):
            self._build()
        return self._view

    def rebuild(self) -> View:
        """The view, after a change to the session that was made from outside."""
        self._build()
        return self._view

    def view(self) -> View:
        """The view for a window."""
        view = self.refresh()
        if not isinstance(view.body, Aim):
            self._photo = self._picture = None
            return view
        if view.body.crop != self._crop:
            self._crop, self._picture, self._photo = view.body.crop, None, None
        if self._clock() >= self._preview_at:
            self._preview_at = self._clock() + PREVIEW_SECONDS
            if (picture := self._desk.preview()) is not self._picture:
                self._picture = picture
                self._photo = None if picture is None else _photo(picture, self._crop, view.body.turns)
        if view.photo is not self._photo:
            self._view = replace(view, photo=self._photo)
        return self._view

    def handle(self, command: Command, seen: Context | None = None) -> None:
        """Act on the view that was last shown, whatever has happened since.

        A phone may still show an earlier one, whose context is `seen`. If the game has moved on since, the command
        goes with the game as it was, and the referee says whether it still holds. If the page has, it is dropped.
        """
        c, self._touched = self._context, self._clock()
        moved_on = seen is not None and seen.status.moment != c.status.moment
        if seen is not None and seen.showing != c.showing:
            self._session.too_late = True
            self._build()
            return
        c = seen if seen and moved_on else c
        c.now = self._touched
        match command:
            case Tap(id) if id in c.actions:
                self._focus_shown = False
                c.actions[id]()
            case Tap():
                c.too_late()
            case DoubleTap() if c.now >= self._session.toast[1]:
                c.toast(c.w("That second tap was ignored."), "plain", DOUBLE_TAP_TOAST_SECONDS)
            case GoBack():
                c.actions.get("back", c.back)()
            case ButtonPress(button):
                self._pressed(button)
            case Type(text) if c.on_type:
                c.on_type(text)
                self._focus_shown = True
                self._move_focus("done")
            case Fill(text) if c.on_fill:
                c.on_fill(text)
            case Drag(handle, to) if c.on_drag:
                c.on_drag(handle, to)
        self._build()

    def _pressed(self, button: str) -> None:
        c, stops, at = self._context, self._stops, self._focus[-1][1]
        if button == "shutdown":
            self._table.submit(ShutDown())
        elif button == "pause":
            c.submit(Do(Match.pause, not c.status.paused))
            c.home()
        elif button == "undo":
            if self._focus_shown and (group := stops.group_of(at)):
                self._move_focus(group)
            else:
                (c.on_undo or c.back)()
        elif not self._focus_shown and at:
            self._focus_shown = True  # nothing unseen is ever confirmed
        elif button in ("next", "previous") or not at:
            self._focus_shown = True
            self._move_focus(stops.step(at, -1 if button == "previous" else 1))
        elif button == "confirm" and at in stops.groups:
            self._move_focus(stops.groups[at][0])
        elif button == "confirm":
            self._move_focus(stops.group_of(at) or at)
            c.actions[at]()

    def _move_focus(self, to: str | None) -> None:
        self._focus[-1] = (self._focus[-1][0], to)

    def _build(self) -> None:
        if self._table.status.closing:
            self._session.stop_practising()
        status, session = self._desk.status, self._session
        before = self._context.status if self._context.desk is self._desk else status
        self._follow(before, status)
        watcher = session.visitor is not None and session.visitor.watcher
        if session.held:
            session.pages.append(partial(confirmation, status.moment.steps(), tuple(session.held)))
            session.held.clear()
        view, self._plan = None, repr(session.draft)
        while view is None:
            c = Context(self._desk, status, session, self._clock())
            follow_seat(c)
            view = session.pages[-1](c) if session.pages else scoreboard(c) if watcher else home(c)
            if view is None:
                session.pages.pop()
        c.showing = (view.kind, *map(id, session.pages[-1:]))
        if session.too_late:
            session.too_late = False
            c.toast(c.w("That tap came too late, and changed nothing. Look again."), "warning")
        self._announce(before, c)
        word, tone = lamp(c)
        view = replace(view, header=replace(view.header, lamp=word, lamp_tone=tone))
        if watcher:
            c.actions.clear()
            view = replace(view, banner=view.banner or toast(c))
        else:
            self._expire_notice(c)
            view = replace(view, banner=banner(c, view), own=own(c) if c.visitor else None)
            view = with_redo(c, view)
        self._context, self._stops = c, Focus(view)
        focus = self._place_focus(c, view)
        rotation = status.settings.rotation
        view = replace(view, depth=len(session.pages) + ("back" in c.actions and not session.pages))
        self._view = replace(view, focus=focus, right_to_left=c.w.right_to_left, rotation=rotation, speech=self._speech)

    def _follow(self, before: Status, status: Status) -> None:
        """Let what has happened at the table take over the screen."""
        asked = len(status.flag_log) > len(before.flag_log) or len(status.question_log) > len(before.question_log)
        typing = self._context.on_type or self._context.on_fill
        if status.closing or (asked and not typing and self._clock() - self._touched > LEFT_OPEN_SECONDS):
            self._session.pages.clear()

    def _announce(self, before: Status, c: Context) -> None:
        old, new = before.history, c.status.history
        if old and new and new.over and not old.over:
            c.toast("", seconds=0)
        elif old and new and new.last_round and not old.last_round:
            c.toast(last_round_sentence(c.w, new), "primary", LAST_ROUND_SECONDS)
        if (back := c.status.taken_back) and back is not before.taken_back:
            c.toast(taken_back_sentence(c.w, back))
        if old and new and new.recount and len(new.photos) > len(old.photos):
            verdicts = list(enumerate(new.recount.verdicts))[len(old.photos) :]
            welcome = all(verdict.shows is Shows.END for _, verdict in verdicts)
            c.toast(" ".join(photo_sentence(c.w, *each) for each in verdicts[-2:]), "good" if welcome else "warning")
        if c.visitor and (text := speech(before, c.status, c.visitor.language)):
            self._speech = Speech(self._speech.number + 1 if self._speech else 1, text)

    def _expire_notice(self, c: Context) -> None:
        notice = c.status.notices[-1] if c.status.notices else None
        if notice is not self._notice[0]:
            self._notice = (notice, c.now + NOTICE_SECONDS)
        if notice is not None and notice.code not in LASTING:
            if c.now >= self._notice[1]:
                c.submit(Dismiss(notice.code))
                self._notice = (notice, float("inf"))
            c.wake_at(self._notice[1])

    def _place_focus(self, c: Context, view: View) -> str | None:
        depth, key = len(self._session.pages), (view.kind, c.key)
        self._focus = [*self._focus, *[(None, None)] * (depth + 1)][: depth + 1]
        old_key, at = self._focus[depth]
        if old_key != key or not self._stops.has(at):
            at = c.first if c.first == "" or self._stops.has(c.first) else self._stops.step(None, 1)
        self._focus[depth] = (key, at or None)
        return at or None if self._focus_shown and not c.visitor else None
