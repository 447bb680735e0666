"""The lamp and the notice, which every screen carries."""

from functools import partial

from companion.history import Keeping
from companion.loop.commands import Dismiss
from companion.loop.status import About, Camera, Notice
from companion.presenter.advice import advice_words
from companion.presenter.context import Context
from companion.presenter.notices import notice_sentence
from companion.presenter.pages.moves import MoveList
from companion.presenter.pages.phones import PHONE
from companion.presenter.pages.sharing import case_page
from ui.model import Aim, Banner, Prompt, Tone, View

# These stay until they are read.
LASTING = {
    About.DISK_FULL,
    About.NOT_SAVED,
    About.JOURNAL_DAMAGED,
    About.SETTINGS,
    About.NO_PHONES,
}
CALM = {About.CUBE, About.CASE}
WELCOME = {About.RESUMED, About.SAVED, About.TAUGHT}


def lamp(c: Context) -> tuple[str, Tone]:
    w, status = c.w, c.status
    if status.paused:
        return w("Paused"), "warning"
    if status.flags:
        return w("Mistake"), "alarm"
    if status.history and not status.history.by_moves:
        return w("Score pad") if status.history.started.keeping is Keeping.PAD else w("Photos"), "plain"
    if status.history and not status.history.has_box:
        return w("Practice") if c.session.practice else w("No box"), "plain"
    if c.by_hand:
        return w("By hand"), "plain"
    if status.camera in (Camera.LOST, Camera.ENDED):
        return w("No camera"), "alarm"
    if status.gap:
        return w("Not following"), "alarm"
    if status.unsaved:
        return w("Following, not saved") if status.following else w("Not saved"), "warning"
    if status.following:
        return w("Following"), "good"
    return w("Waiting") if status.history else w("Looking"), "warning"


def notice_page(notice: Notice, c: Context) -> View:
    """The whole notice, with its cause as the system gave it."""
    done = c.button("ok", c.w("OK"), lambda: c.submit(Dismiss(notice.code)), c.back, tone="primary")
    body = Prompt(notice_sentence(c.w, notice), c.w.plain(notice.text), tone="warning")
    return c.view("notice", c.w("Notice"), body, done)


def _camera_page(c: Context) -> View | None:
    w, status = c.w, c.status
    body = Prompt(w("No camera"), w.plain(status.camera_problem), tone="alarm")
    return c.view("notice", w("Notice"), body, c.back_button()) if status.camera is Camera.LOST else None


def toast(c: Context) -> Banner | None:
    text, until, tone = c.session.toast
    if c.now >= until:
        return None
    c.wake_at(until)
    return Banner(text, tone)


def banner(c: Context, view: View) -> Banner | None:
    """The most urgent thing that this view does not already say."""
    w, status = c.w, c.status
    if status.closing or view.kind in ("notice", "phones-starting", "case"):
        return None
    if view.kind in ("close-up", "camera-wrong"):
        return None
    if c.session.pages and (status.flags or (status.question and not view.kind.startswith("enter-"))):
        text = w("There is a mistake on the table.") if status.flags else w("There is a question to answer.")
        return Banner(text, "alarm", c.target("banner", c.home))
    if status.gap and status.gap.code != "no-camera" and not isinstance(view.body, Aim):
        return Banner("{}. {}".format(*advice_words(w, status.gap.code)), "alarm")  # the lamp says "Not following"
    if said := toast(c):
        return said
    if status.notices:
        notice = status.notices[-1]
        act = partial(c.submit, Dismiss(notice.code))
        if notice.code in LASTING:
            act = partial(c.open, partial(notice_page, notice))
        elif notice.code is About.CASE:
            act = partial(c.open, case_page)
        tone: Tone = "good" if notice.code in WELCOME else "plain" if notice.code in CALM else "warning"
        return Banner(notice_sentence(w, notice), tone, c.target("banner", act))
    if c.session.pages or isinstance(view.body, Aim) or view.kind in ("flag", "question", "pause"):
        return None
    if status.overtime and status.history:
        return Banner(w("Time is up, {name}.", name=w.name(status.history.state.turn)))
    if status.history and any(turn.violation for turn in status.history.turns):
        text = w("A later move no longer fits the correction. Correct that one too.")
        return Banner(text, "warning", c.target("banner", lambda: c.open(MoveList(to_fault=True))))
    if status.camera is Camera.LOST and not c.by_hand:
        text = w("The camera is lost. Check its cable: the game goes on when it is back.")
        if status.settings.camera == PHONE:
            text = w("The phone has stopped sending pictures. The game goes on when it is back.")
        return Banner(text, "alarm", c.target("banner", partial(c.open, _camera_page)))
    if status.camera is Camera.ENDED and not c.by_hand:
        return Banner(w("The recording has ended."), "plain")
    if status.advice and not status.following and not c.by_hand:
        return Banner("{}. {}".format(*advice_words(w, status.advice[0].code)))
    return None
