"""What `play` and `demo` share: running a live table, with a window or without, and telling of it."""

from collections.abc import Callable, Sequence

from companion.cli.output import say, say_error, say_json
from companion.history import Event
from companion.journal.database import NO_ROOM
from companion.loop.announcements import announcements
from companion.loop.live import Live
from companion.loop.outputs import display_of, run_headless, stopped_by_signals
from companion.loop.referee import Listener
from companion.loop.status import Status
from companion.presenter.presenter import Presenter
from companion.presenter.sentences import sentence
from companion.records.writing import Fields
from ui.display import NoDisplay, available

PREFIXES = {"flag": "Flag: ", "question": "Question: "}


def announcer(as_json: bool, advise: bool = False) -> Listener:
    """With `advise`, it also says what to change about the view, once for each kind of advice."""
    advised: set[str] = set()

    def announce(before: Status, after: Status, events: Sequence[Event]) -> None:
        try:
            for fields in announcements(before, after, events):
                say_event(fields, as_json)
            for advice in after.advice if advise and after.picture_size else ():
                if advice.code not in advised:
                    advised.add(advice.code)
                    say_error(sentence(advice))
        except OSError as error:
            if error.errno not in NO_ROOM:  # a log on a full disk must not stop the game
                raise

    return announce


def say_event(fields: Fields, as_json: bool) -> None:
    if fields["type"] == "notice":
        say_error(fields["message"])
    if as_json:
        say_json(fields)
    elif fields["type"] not in ("notice", "set-up"):
        say(f"{clock(fields['time'])}  {PREFIXES.get(fields['type'], '')}{fields['message']}")


def clock(seconds: float) -> str:
    return "{:3}:{:02}".format(*divmod(int(seconds), 60))


def run_table(
    live: Live,
    presenter: Presenter,
    headless: bool,
    heartbeat: Callable[[], None] = lambda: None,
    on_headless: Callable[[], None] = lambda: None,
) -> None:
    """`on_headless` is called if there is no window. A display that turns up late, as it may at boot, is used."""
    with stopped_by_signals(live.stop), live:
        if headless or not available():
            on_headless()
            if not headless:
                say_error("No display was found, so this runs headless.")
            if not run_headless(live, presenter, heartbeat, until=lambda: not headless and available()):
                return
        from companion.presenter.window import run_window

        try:
            run_window(presenter, display_of(live.referee.status.settings), heartbeat=heartbeat, stop=live.stop)
        except NoDisplay as error:
            on_headless()
            say_error(f"{str(error).rstrip('.')}. Meanwhile this runs headless.")
            run_headless(live, presenter, heartbeat, until=lambda: False)
