import json
from contextlib import closing
from types import SimpleNamespace

import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin

from companion.cli import run
from companion.doctor import computer, devices
from companion.doctor.service import Service, check_service
from hardware.fakes import FakeCamera
from hardware.feed import Feed
from hardware.gpio import GpioPanel
from tests.hardware.media import card, write_film
from tests.ui.inputs import KEYBOARD, PANEL, RESISTIVE, Inputs

SOUND_SERVICE = {
    "ActiveState": "active",
    "StatusText": "The screen is showing.",
    "Environment": "AZUL_HOME=/var/lib/azul SDL_VIDEODRIVER=kmsdrm",
    "TTYPath": "/dev/tty1",
    "StandardInput": "tty",
    "WatchdogUSec": "30s",
    "NRestarts": "0",
}


@pytest.fixture
def doctor(tmp_path, monkeypatch, capsys):
    """On a computer with no display and no service, whose camera is a short film."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("companion.cli.doctor.find_service", lambda: None)
    monkeypatch.setattr("companion.cli.doctor.GpioPanel", lambda *_: SimpleNamespace(notice="", close=lambda: None))
    film = write_film(tmp_path / "a.mp4", [card()])

    def examine(camera=("--camera", str(film))):
        status = run(["doctor", "--json", "--data-dir", str(tmp_path / "data"), *camera])
        return status, {finding["part"]: finding for finding in json.loads(capsys.readouterr().out)}

    return examine


def test_every_part_is_checked_each_fault_has_a_fix_and_nothing_is_written(doctor, tmp_path):
    status, found = doctor()
    assert status == 1
    health = {"libraries": "ok", "settings": "ok", "storage": "ok", "camera": "note", "display": "fault", "gpio": "ok"}
    assert {part: found[part]["health"] for part in health} == health
    assert "--headless" in found["display"]["fix"]
    assert not (tmp_path / "data").exists()


def test_wrong_settings_and_a_damaged_journal_do_not_stop_the_other_checks(doctor, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "settings.toml").write_text("mute = true")
    (tmp_path / "data" / "games.sqlite3").write_text("not a database" * 99)
    _, found = doctor()
    assert found["settings"]["fix"] == "Did you mean muted?"
    assert "damaged" in found["storage"]["message"]
    assert "320x240" in found["camera"]["message"]


def test_devices_that_the_service_holds_are_left_alone(doctor, monkeypatch, tmp_path):
    Inputs(tmp_path, monkeypatch).plug_in("panel", PANEL)
    monkeypatch.setattr("companion.cli.doctor.find_service", lambda: Service(SOUND_SERVICE))
    status, found = doctor(camera=())
    assert status == 0
    assert not {"camera", "gpio"} & set(found)
    assert [found[part]["health"] for part in ("display", "keyboard", "touch")] == ["ok"] * 3
    assert "systemctl stop azul" in found["service"]["fix"]


@pytest.mark.parametrize(
    ("changes", "login_runs", "part", "words"),
    [
        ({"StatusText": ""}, False, "display", "has not put a picture"),
        ({"StatusText": "No display was found, so this runs headless."}, False, "display", "No display"),
        ({"TTYPath": "", "StandardInput": "null"}, False, "keyboard", "reach the login"),
        ({}, True, "keyboard", "reach the login"),
        ({"WatchdogUSec": "0"}, False, "service", "no watchdog"),
        ({"ActiveState": "activating"}, False, "service", "has not started"),
    ],
)
def test_faults_of_the_service(changes, login_runs, part, words):
    (fault,) = (
        found for found in check_service(Service(SOUND_SERVICE | changes, login_runs)) if found.health == "fault"
    )
    assert (fault.part, bool(fault.fix)) == (part, True)
    assert words in fault.message


def test_a_desktops_service_needs_no_console():
    desktop = Service(SOUND_SERVICE | {"Environment": "SDL_VIDEODRIVER=x11", "TTYPath": ""}, login_runs=True)
    assert [(found.part, found.health) for found in check_service(desktop)] == [("service", "ok"), ("display", "ok")]


def test_each_reason_why_touch_does_nothing(tmp_path, monkeypatch):
    inputs = Inputs(tmp_path, monkeypatch)
    inputs.plug_in("keys", KEYBOARD)
    assert devices.check_touch().message == "No touchscreen was found."
    inputs.plug_in("ADS7846", RESISTIVE)
    assert "ADS7846 is not multitouch" in devices.check_touch().message
    inputs.plug_in("ft5x06", PANEL)
    assert devices.check_touch().message == "ft5x06 can be read."
    monkeypatch.setattr("os.access", lambda path, mode: False)
    assert "may not read" in devices.check_touch().message
    monkeypatch.setattr("ui.diagnosis.TOUCH", {"libnone.so.1": "libmtdev1"})
    assert "apt install libmtdev1" in devices.check_touch().fix


def test_settings_that_others_can_read_and_games_that_wait_to_be_rescued(doctor, tmp_path):
    (tmp_path / "data").mkdir()
    for name in ("settings.toml", "damaged-20260101-120000-1.sqlite3"):
        (tmp_path / "data" / name).touch()
        (tmp_path / "data" / name).chmod(0o644)
    _, found = doctor()
    assert "chmod 600" in found["settings"]["fix"]
    assert "have not been rescued" in found["storage"]["message"]


def test_a_window_that_does_not_open_gets_its_true_cause(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "no-such-driver")
    assert "no-such-driver not available" in devices.check_display().message


def test_a_window_really_opens(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    assert "A window opens through offscreen" in devices.check_display().message


@pytest.mark.parametrize(
    ("picture", "plugged_in", "health", "words"),
    [
        (card(1920, 1080), True, "ok", "1920x1080"),
        (card() * 0, True, "fault", "black"),
        (None, False, "fault", "unplugged"),
    ],
)
def test_cameras(picture, plugged_in, health, words):
    camera = FakeCamera(picture, rate=500)
    camera.plugged_in = plugged_in
    finding = devices.check_camera(lambda: Feed(camera))
    assert finding.health == health
    assert words in finding.message


def test_a_full_disk_and_a_folder_that_cannot_be_made(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    assert "Cannot write" in computer.check_storage(tmp_path / "file" / "data").message
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=3_000_000))
    assert "Only 3 MB" in computer.check_storage(tmp_path).message


@pytest.mark.parametrize(("alarm", "heat", "health"), [(0, 52000, "ok"), (0, 83000, "note"), (1, 52000, "fault")])
def test_a_weak_supply_and_a_hot_pi(tmp_path, alarm, heat, health):
    assert computer.check_power(tmp_path) is None
    files = {"hwmon/1/name": "rpi_volt", "hwmon/1/in0_lcrit_alarm": alarm, "thermal/thermal_zone0/temp": heat}
    for name, value in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")
    assert computer.check_power(tmp_path).health == health


def test_a_button_with_a_loose_wire_is_named():
    def press_all_but_undo(line):
        for number in (22, 23, 27) if "Press each" in line else ():
            factory.pin(number).drive_low()
            factory.pin(number).drive_high()

    with MockFactory(pin_class=MockPWMPin) as factory, closing(GpioPanel(print, factory=factory)) as panel:
        assert devices.try_panel(panel, press_all_but_undo, seconds=0).message == "No press came from: undo."


def test_playing_without_a_camera_is_no_fault(doctor):
    assert doctor(camera=("--camera", "none"))[1]["camera"]["health"] == "note"


def test_a_silent_computer_is_no_fault_and_is_told_what_to_install(doctor, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    sound = doctor()[1]["sound"]
    assert sound["health"] == "note" and "alsa-utils" in sound["fix"]
