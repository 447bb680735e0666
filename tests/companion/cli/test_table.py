import signal

import pytest

from companion.cli import table
from companion.loop.live import Live
from companion.loop.referee import Referee
from companion.phones.service import PhoneService
from companion.presenter.presenter import Presenter
from hardware.watchdog import SHOWING
from ui.display import NoDisplay


def test_a_display_that_comes_late_and_is_busy_at_first_is_used_in_the_end(monkeypatch, capfd):
    looks, refusals, reports = [False] * 3, [NoDisplay("It is busy.")] * 2, []

    def run_window(presenter, display, heartbeat, stop, on_showing):
        if refusals:
            raise refusals.pop()
        on_showing()

    monkeypatch.setattr(table, "available", lambda: looks.pop() if looks else True)
    monkeypatch.setattr(table, "RETRY_SECONDS", 0.0)
    monkeypatch.setattr("companion.presenter.window.run_window", run_window)
    referee = Referee()
    table.run_table(Live(referee, None), Presenter(referee), headless=False, report=reports.append)
    problems = ["No display was found, so this runs headless.", "It is busy. Meanwhile this runs headless."]
    assert reports == [*problems, SHOWING]
    assert capfd.readouterr().err.splitlines() == problems


@pytest.mark.parametrize("command", [("play", "--camera", "none"), ("demo",)])
def test_a_stop_that_comes_as_soon_as_the_links_are_printed_is_tidy(companion, monkeypatch, command):
    start = PhoneService.__enter__

    def start_and_be_stopped(service):
        start(service)
        signal.raise_signal(signal.SIGTERM)
        return service

    monkeypatch.setattr(PhoneService, "__enter__", start_and_be_stopped)
    earlier = signal.signal(signal.SIGTERM, lambda *_: pytest.fail("this would have killed the program"))
    try:
        outcome = companion(*command, "--headless", "--phones", "127.0.0.1:0")
    finally:
        signal.signal(signal.SIGTERM, earlier)
    assert outcome.status == 0 and "To watch: " in outcome.out
