"""The main thread's part in a live table: the screen, or with none only the buttons, light and buzzer."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from companion.history import Event
from companion.loop.bulletin import Listener
from companion.loop.live import Live
from companion.loop.referee import Referee
from companion.loop.status import Camera, Desk, Status
from companion.presenter import signals
from companion.presenter.presenter import Presenter
from companion.presenter.speech import sample, speech
from companion.settings import Settings
from hardware.panel import Panel, PanelLight, Sound
from hardware.speaker import Speaker, Utterance
from ui.display import Display

HEADLESS_SECONDS = 0.1  # between looks at the buttons
# Windows has no SIGHUP, and only Windows has SIGBREAK.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


def display_of(settings: Settings) -> Display:
    return Display(
        settings.window_size,
        settings.fullscreen,
        settings.rotation,
        "mtdev" if settings.touch == "mtdev" else "auto",
        settings.touch_rotation,
        settings.touch_invert_x,
        settings.touch_invert_y,
    )


def signaller(panel: Panel) -> Listener:
    def show(before: Status, after: Status, events: Sequence[Event]) -> None:
        panel.muted = after.settings.muted
        panel.show(PanelLight(signals.light(after)))
        if sound := signals.sound(before, after):
            panel.play(Sound(sound))

    return show


def announcing(speaker: Speaker, desk: Desk) -> Listener:
    def announce(before: Status, after: Status, events: Sequence[Event]) -> None:
        settings, sound = after.settings, signals.sound(before, after)
        if settings.muted:
            return
        text = "" if settings.speech == "off" else speech(before, after, settings.language)
        if (settings.speech, False) != (
            before.settings.speech,
            before.settings.muted,
        ) and before.history is after.history:
            sound, text = "round", "" if settings.speech == "off" else sample(settings.language)

        def holds() -> bool:
            """A flag that has been put right is not read out, nor a turn that has been played."""
            now = desk.status
            return bool(now.flags) if sound == "flag" else now.history is after.history if sound == "move" else True

        if sound or text:
            speaker.announce(Utterance(Sound(sound) if sound else None, text, settings.language, holds))

    return announce


@contextmanager
def sounding(referee: Referee) -> Iterator[None]:
    """The computer's own speaker plays and says what happens at this table."""
    with closing(
        Speaker(referee.status.settings.speaker, lambda silence: referee.report(silence=silence)).start()
    ) as speaker:
        referee.listeners.append(announcing(speaker, referee))
        yield


def run_headless(
    live: Live,
    presenter: Presenter,
    heartbeat: Callable[[], None],
    until: Callable[[], bool],
    outlast_film: bool = False,
) -> bool:
    """True once `until` holds; False when told to stop, or when a recording ends."""
    while not live.stop.wait(HEADLESS_SECONDS) and (outlast_film or live.referee.status.camera is not Camera.ENDED):
        presenter.refresh()
        heartbeat()
        if until():
            return True
    return False


@contextmanager
def stopped_by_signals(stop: threading.Event) -> Iterator[None]:
    """Ctrl-C, the service manager and a closed terminal all end the game tidily."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def ask_to_stop(*_: object) -> None:
        threading.Thread(target=stop.set).start()  # this thread may be holding the event's lock

    heeded = [number for number in STOP_SIGNALS if signal.getsignal(number) is not signal.SIG_IGN]
    earlier = {number: signal.signal(number, ask_to_stop) for number in heeded}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
