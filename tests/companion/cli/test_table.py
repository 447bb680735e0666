from companion.cli import table
from companion.loop.live import Live
from companion.loop.referee import Referee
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
