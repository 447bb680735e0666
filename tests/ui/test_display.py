import os
import subprocess
import sys

import pytest

from companion.reporting.outputs import display_of
from companion.settings import SettingsFile
from ui import diagnosis, display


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


@pytest.mark.parametrize(("touch", "routes"), [("auto", ["mouse"]), ("mtdev", [])])
def test_kivy_starts_quietly_and_no_finger_arrives_twice_on_a_desktop(tmp_path, touch, routes):
    code = (
        f"window = open_window(Display((720, 1280), rotation=90, touch={touch!r}, offscreen=True))\n"
        "from kivy.config import Config\n"
        "print(tuple(window.size), Config.options('input'), sys.stderr is sys.__stderr__)"
    )
    done = run(code, tmp_path)
    assert (done.stdout, done.stderr) == (f"(1280, 720) {routes} True\n", "")
    assert not (tmp_path / ".kivy").exists()


def test_the_services_choice_of_driver_waits_for_a_display(connector, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "kmsdrm")
    connector.write_text("disconnected\n")
    assert not display.available()
    connector.write_text("connected\n")
    assert display.driver() == "kmsdrm"


def test_a_window_opens_at_a_later_try(tmp_path):
    code = (
        "try: open_window(Display())\n"
        "except NoDisplay as error: print(error)\n"
        "print(tuple(open_window(Display((640, 400), offscreen=True)).size))"
    )
    refusal, size = run(code, tmp_path, SDL_VIDEODRIVER="no-such-driver").stdout.splitlines()
    assert "(no-such-driver not available)" in refusal
    assert "libgl1" not in refusal
    assert size == "(640, 400)"


def test_a_library_is_blamed_only_when_it_is_missing(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(diagnosis, "CONSOLE", {"libnone.so.1": "libnone1"})
    assert "sudo apt install libnone1 " in diagnosis.why_no_window("kmsdrm", "")
    assert "apt" not in diagnosis.why_no_window("x11", "")


@pytest.mark.parametrize(("driver", "directly"), [("kmsdrm", True), ("x11", False)])
@pytest.mark.parametrize("written", ["", 'touch = "mouse"'], ids=["by default", "as the first release wrote it"])
def test_touchscreens_are_read_directly_where_there_is_no_desktop(tmp_path, monkeypatch, driver, directly, written):
    (tmp_path / "settings.toml").write_text(written)
    monkeypatch.setenv("SDL_VIDEODRIVER", driver)
    assert display.reads_touchscreens(display_of(SettingsFile(tmp_path / "settings.toml").load())) == directly


def test_the_bare_panel_waits_for_vsync(tmp_path):
    code = "from ui import display; display.driver = lambda: 'kmsdrm'; display._prepare(Display())\n"
    assert (
        run(code + "from kivy.config import Config; print(Config.get('graphics', 'vsync'))", tmp_path).stdout == "1\n"
    )
