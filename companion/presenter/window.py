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
) -> None:
    """Run on the main thread until the window is closed or `stop` is set. Raises `ui.display.NoDisplay`.

    `heartbeat` is called at every frame, whether or not anything is drawn.
    """

    def going_on() -> bool:
        if heartbeat:
            heartbeat()
        return not (stop and stop.is_set())

    Window(display, presenter.view, presenter.handle).run(going_on)
