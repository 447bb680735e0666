"""What `play` and `demo` share: running a live table, with a window or without, and telling of it."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import click

from companion.cli.output import discard, say, say_error, say_json
from companion.history import Event
from companion.journal.database import NO_ROOM
from companion.loop.bulletin import Listener
from companion.loop.live import Live
from companion.loop.status import Camera, Status
from companion.presenter.announcements import announcements
from companion.presenter.presenter import Presenter
from companion.presenter.sentences import sentence
from companion.records.writing import Fields
from companion.reporting.outputs import display_of, run_headless
from companion.settings import Settings
from hardware.watchdog import HEADLESS, SHOWING
from ui.display import NoDisplay, available

PREFIXES = {"flag": "Flag: ", "question": "Question: "}
HALF_BLOCKS = " ▄▀█"
QUIET_ZONE = 3  # modules
RETRY_SECONDS = 10.0  # between attempts to open a window on a display that refuses one


def announcer(
    as_json: bool, advise: bool = False, outlast_output: bool = False, asked_for_links: bool = True
) -> Listener:
    """With `advise`, it also says what to change about the view, once for each kind of advice.

    With `outlast_output`, the game goes on when nobody is reading any more.
    """
    advised: set[str] = set()
    # Whoever reads the system's log must not get the links. systemd sets this for output that goes there.
    show_links = sys.stdout.isatty() or (asked_for_links and "JOURNAL_STREAM" not in os.environ)

    def announce(before: Status, after: Status, events: Sequence[Event]) -> None:
        try:
            for fields in announcements(before, after, events):
                say_event(fields, as_json, show_links)
            for advice in after.advice if advise and after.picture_size and after.camera is not Camera.ENDED else ():
                if advice.code not in advised:
                    advised.add(advice.code)
                    say_error(sentence(advice))
        except OSError as error:
            if error.errno in NO_ROOM:  # a log on a full disk must not stop the game
                return
            if not outlast_output:
                raise
            discard(sys.stdout)
            say_error(f"The output has closed ({error.strerror}). The game goes on, and is still stored.")

    return announce


def say_event(fields: Fields, as_json: bool, show_links: bool) -> None:
    if fields["type"] == "notice":
        say_error(fields["message"])
    if as_json:
        if fields["type"] == "phones" and show_links:
            say_code(fields["url"])
        say_json(fields)
    elif fields["type"] == "phones" and show_links:
        say_links(fields["url"], fields["watch_url"])
    elif fields["type"] == "phones":
        say("The page for phones is being served. `companion link` prints its code.")
    elif fields["type"] not in ("notice", "set-up"):
        say(f"{clock(fields['time'])}  {PREFIXES.get(fields['type'], '')}{fields['message']}")


def say_links(url: str, watch_url: str) -> None:
    say_code(url)
    say(f"To play, scan the code or open {url}")
    say(f"To watch: {watch_url}")


def say_code(url: str) -> None:
    """A QR code on standard error, two modules to a character. A terminal shows it black on white in any theme."""
    from companion.presenter.pages.phones import qr_modules

    modules = qr_modules(url)
    margin = ["0" * len(modules)] * QUIET_ZONE
    rows = ["0" * QUIET_ZONE + row + "0" * QUIET_ZONE for row in (*margin, *modules, *margin, margin[0])]
    blocks = HALF_BLOCKS if sys.stderr.isatty() else HALF_BLOCKS[::-1]  # a log is most often read on a dark ground
    with suppress(OSError, UnicodeError):
        for upper, lower in zip(rows[::2], rows[1::2], strict=False):
            line = "".join(blocks[int(top + bottom, 2)] for top, bottom in zip(upper, lower, strict=True))
            click.echo(click.style(line, fg=16, bg=231), err=True)


def with_phones(settings: Settings, phones: str | None) -> Settings:
    """The settings for this run, given `--phones`."""
    if phones is None:
        return settings
    return replace(settings, phones=True, phones_address=phones or settings.phones_address)


def clock(seconds: float) -> str:
    return "{:3}:{:02}".format(*divmod(int(seconds), 60))


def run_table(
    live: Live,
    presenter: Presenter,
    headless: bool,
    heartbeat: Callable[[], None] = lambda: None,
    on_headless: Callable[[], None] = lambda: None,
    report: Callable[[str], None] = lambda status: None,
    outlast_film: bool = False,
) -> None:
    """`on_headless` is called if there is no window, and `report` is told how the screen stands.

    A display that is plugged in late, or that another program lets go of, is used.
    """
    with live:
        if headless:
            on_headless()
            report(HEADLESS)
            run_headless(live, presenter, heartbeat, lambda: False, outlast_film)
            return
        from companion.presenter.window import run_window

        said = ""
        while True:
            problem, due = "No display was found, so this runs headless.", 0.0
            if available():
                display = display_of(live.referee.status.settings)
                try:
                    run_window(presenter, display, heartbeat, live.stop, on_showing=lambda: report(SHOWING))
                    return
                except NoDisplay as error:
                    problem, due = f"{error} Meanwhile this runs headless.", time.monotonic() + RETRY_SECONDS
            on_headless()
            if problem != said:
                say_error(said := problem)
                report(problem)
            if not run_headless(live, presenter, heartbeat, partial(_can_try, due), outlast_film):
                return


def _can_try(due: float) -> bool:
    return time.monotonic() >= due and available()
