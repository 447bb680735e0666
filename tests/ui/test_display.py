import os
import subprocess
import sys

import pytest

from ui import display


@pytest.fixture
def connector(monkeypatch, tmp_path):
    for name in ("DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(display, "CONNECTORS", tmp_path)
    (tmp_path / "card1-DSI-1").mkdir()
    return tmp_path / "card1-DSI-1" / "status"


def test_a_panel_counts_only_when_it_is_connected(connector):
    connector.write_text("disconnected\n")
    assert not display.available()
    connector.write_text("connected\n")
    assert display.driver() == "kmsdrm"


def test_a_desktop_comes_before_the_bare_panel(connector, monkeypatch):
    connector.write_text("connected\n")
    monkeypatch.setenv("DISPLAY", ":0")
    assert display.driver() == "x11"


def run(code, home, **environment):
    prelude = "import sys; from ui.display import *\n"
    env = {**os.environ, "HOME": str(home), **environment}
    return subprocess.run([sys.executable, "-c", prelude + code, "--odd"], env=env, capture_output=True, text=True)


def test_a_driver_that_fails_is_reported_and_does_not_kill_the_process(tmp_path):
    code = "try: open_window(Display())\nexcept NoDisplay as error: print(error)"
    done = run(code, tmp_path, SDL_VIDEODRIVER="no-such-driver")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("No window could be opened")


@pytest.mark.parametrize(("touch", "route"), [("mouse", "mouse"), ("mtdev", "%(name)s")])
def test_kivy_starts_quietly_with_one_route_for_touches(tmp_path, touch, route):
    code = (
        f"window = open_window(Display((720, 1280), rotation=90, touch={touch!r}, offscreen=True))\n"
        "from kivy.config import Config\n"
        "print(tuple(window.size), Config.options('input'), sys.stderr is sys.__stderr__)"
    )
    done = run(code, tmp_path)
    assert (done.stdout, done.stderr) == (f"(1280, 720) {[route]} True\n", "")
    assert not (tmp_path / ".kivy").exists()
