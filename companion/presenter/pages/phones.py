"""Inviting phones, choosing the camera, and making one's own phone the camera."""

from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import PurePath

from companion.loop.commands import ChangeSettings, Do, RenewLinks
from companion.loop.status import About, Desk
from companion.match import Match
from companion.presenter.context import Context, Pager, Visitor
from companion.presenter.pages.new_game import NewGamePage
from companion.presenter.words import Words
from hardware.addresses import without_secrets
from ui.model import Button, Invitation, Line, Prompt, Row, Rows, View

PHONE = "phone"


@lru_cache(maxsize=4)
def qr_modules(url: str) -> tuple[str, ...]:
    import segno

    error = "m" if len(url) < 200 else "l"  # a long link needs the room, for modules of 3 pixels on the small screen
    return tuple("".join(map(str, row)) for row in segno.make(url, error=error, micro=False).matrix)


def invite(c: Context) -> None:
    """The server starts only now."""
    if c.status.links is None:
        c.submit(ChangeSettings({"phones": True}))
    c.open(InvitationPage())


@dataclass
class InvitationPage:
    watchers: bool = False

    def __call__(self, c: Context) -> View:
        w, links = c.w, c.status.links
        off = c.button("off", w("Switch off"), partial(c.submit, ChangeSettings({"phones": False})), c.back)
        if links is None:
            failed = next((notice for notice in c.status.notices if notice.code is About.NO_PHONES), None)
            body = Prompt(w("The page cannot be served"), w.plain(failed.text), tone="alarm") if failed else None
            return c.view("phones-starting", w("Phones"), body or Prompt(w("One moment")), c.back_button(), off)
        url = links.watch_url if self.watchers else links.url
        headline, text = w("To play"), w("Scan this with a phone on the same network.")
        if self.watchers:
            headline, text = w("To watch"), w("A large scoreboard for a television or a stream. It can change nothing.")
        other = w("To play") if self.watchers else w("To watch")
        return c.view(
            "phones",
            w("Phones"),
            Invitation(headline, text, url, qr_modules(url)),
            c.back_button(),
            c.button("other-link", other, partial(setattr, self, "watchers", not self.watchers)),
            c.button("renew", w("New links"), partial(c.open, _renewing)),
            None if c.visitor else off,  # with no screen, nobody could switch it on again
        )


def _renewing(c: Context) -> View:
    def renew() -> None:
        if c.visitor:
            c.visitor.renewing = True
        c.submit(RenewLinks())

    w, text = c.w, c.w("The old ones stop working, and everybody scans again.")
    return c.sure("renew-links", w("Phones"), w("Make new links?"), text, w("New links"), renew, c.back)


def camera_words(w: Words, source: str, name: str = "") -> tuple[str, str]:
    """What a camera is called, and a line about it."""
    known = {
        "auto": (w("Automatic"), w("The Pi camera, or else the first USB camera")),
        "pi": (w("Pi camera"), ""),
        PHONE: (w("A phone"), w("From the table's page, with no app")),
        "none": (w("No camera"), w("Moves by hand, the score pad or photos")),
    }
    if source.isdecimal():
        return w("USB camera {number}", number=int(source)), w.plain(name)
    shown = without_secrets(source) if "://" in source else PurePath(source).name
    return known.get(source.lower()) or (w("Your own camera"), w.plain(shown[:60]))


@dataclass
class CameraChooser:
    pager: Pager = field(default_factory=Pager)

    def _choose(self, c: Context, source: str) -> None:
        c.submit(ChangeSettings({"camera": source}))
        c.back()
        if source == PHONE:
            c.open(phone_camera) if c.visitor else invite(c)

    def __call__(self, c: Context) -> View:
        w, rows = c.w, []
        for number, (source, name) in enumerate(c.status.cameras):
            chosen = source == c.status.settings.camera
            choose, label = partial(self._choose, c, source), w("In use") if chosen else w("Use")
            use = c.button(f"camera-{number}", label, choose, chosen=chosen)
            rows.append(Row(*camera_words(w, source, name), buttons=(use,)))
        return self.pager.view(c, "cameras", w("Camera"), Rows(self.pager.rows(c, rows)), len(rows))


def phone_camera(c: Context, afresh: bool = False) -> View | None:
    """What comes before the browser asks for the camera: first of all its warning, if that is still to come.

    With `afresh` it is for a new game, and the present one is left only once the camera has started.
    """
    w, visitor = c.w, c.visitor
    if visitor is None or not c.status.cameras:
        return None
    if not visitor.secure:
        text = w(
            "A browser lends its camera only to a secure page. This table has made its own certificate, which no "
            "authority has signed, so your browser will say that the connection is not private. That is expected. "
            "The pictures go to the table alone."
        )
        steps = (
            Line(w("On an iPhone: touch “Show Details”, then “visit this website”.")),
            Line(w("On Android: touch “Advanced”, then “Proceed”.")),
        )
        go_on = Button(
            "secure-afresh" if afresh and c.status.history else "secure", w("Go on"), tone="primary", does="secure"
        )
        body = Prompt(w("Your browser will warn you"), text, lines=steps, tone="warning")
        return c.view("camera-warning", w("Use as camera"), body, c.back_button(), go_on)

    def start() -> None:
        if afresh and c.status.history:
            NewGamePage.remember(c)
            c.submit(Do(Match.new_game, names=c.session.draft.names))
        start_filming(c.desk, visitor)
        c.submit(Do(Match.watch))
        c.home()

    lines = (
        Line(w("Prop the phone up high, or hold it, with every board and factory in view.")),
        Line(w("On its side, it sees more of the table.")),
        Line(w("Keep this page open. The screen stays awake, so plug in a charger.")),
    )
    body = Prompt(w("This phone watches the table"), lines=lines)
    film = c.button("film", w("Start the camera"), start, tone="primary", does="film")
    return c.view("phone-camera", w("Use as camera"), body, c.back_button(), film)


def start_filming(desk: Desk, visitor: Visitor) -> None:
    """For this run only: the phone may not be there next time."""
    if desk.status.settings.camera != PHONE:
        visitor.camera_before = desk.status.settings.camera
    visitor.filming = visitor.aiming = True
    desk.submit(ChangeSettings({"camera": PHONE}, save=False))


def stop_filming(c: Context) -> None:
    """The camera that this phone took over from comes back."""
    if visitor := c.visitor:
        visitor.filming = False
        if visitor.camera_before:
            c.submit(ChangeSettings({"camera": visitor.camera_before}, save=False))
            visitor.camera_before = ""
