"""Puts a presenter on the display."""

import threading
from collections.abc import Callable

from companion.presenter.presenter import Presenter
from ui.display import Display
from ui.window import Window


def run_window(
    presenter: Presenter,
    display: Display,
    heartbeat: Callable[[], object] | None = None,
    stop: threading.Event | None = None,
    on_showing: Callable[[], object] | None = None,
) -> None:
    """Run on the main thread until the window is closed or `stop` is set. Raises `ui.display.NoDisplay`.

    `heartbeat` is called at every frame, whether or not anything is drawn; `on_showing` once the first can be seen.
    """
    window = Window(display, presenter.view, presenter.handle)

    def going_on() -> bool:
        nonlocal on_showing
        if heartbeat:
            heartbeat()
        if on_showing and window.showing:
            on_showing()
            on_showing = None
        return not (stop and stop.is_set())

    window.run(going_on)
