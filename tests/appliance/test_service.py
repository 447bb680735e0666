"""The product run with the unit's command and environment, against a stand-in for systemd's socket."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

UNITS = Path(__file__).resolve().parents[2] / "systemd"
SHOWING = b"STATUS=The screen is showing."


def values(unit, key):
    lines = (UNITS / unit).read_text(encoding="utf-8").splitlines()
    return [line.removeprefix(f"{key}=") for line in lines if line.startswith(f"{key}=")]


def test_the_file_that_asks_for_power_off_is_the_one_that_is_watched_and_removed():
    (watched,) = values("azul-power-off.path", "PathExists")
    assert f"AZUL_POWER_OFF_FILE={watched.replace('/run', '%t')}" in values("azul.service", "Environment")
    assert values("azul-power-off.service", "ExecStart")[0].endswith(watched)


@pytest.mark.parametrize("settings", ['camera = "/dev/video999"', "camera = ???"], ids=["no camera", "wrong settings"])
def test_the_service_starts_feeds_the_watchdog_and_stops_cleanly(settings):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"{folder}/notify")
        systemd.settimeout(90)
        (home := Path(folder, "azul")).mkdir()
        (home / "settings.toml").write_text(settings)
        lines = (line.replace("%S", folder).replace("%t", folder) for line in values("azul.service", "Environment"))
        environment = os.environ | dict(line.split("=", 1) for line in lines)
        environment |= {
            "NOTIFY_SOCKET": f"{folder}/notify",
            "WATCHDOG_USEC": "1000000",
            "PYTHONPATH": str(UNITS.parent),
        }
        environment |= {"SDL_VIDEODRIVER": "offscreen", "GPIOZERO_PIN_FACTORY": "mock"}
        arguments = values("azul.service", "ExecStart")[0].replace("$AZUL_OPTIONS", "").split()[1:]
        command = [sys.executable, "-m", "companion", *arguments]
        with subprocess.Popen(command, cwd=home, env=environment, stderr=subprocess.PIPE, text=True) as service:
            try:
                heard = [systemd.recv(100) for _ in range(3)]
                while SHOWING not in heard or len(heard) < 4:
                    heard.append(systemd.recv(100))
                heard.remove(SHOWING)
                service.terminate()
                errors = service.communicate(timeout=60)[1]
            finally:
                service.kill()
        assert heard[:3] == [b"READY=1\nWATCHDOG=1", b"WATCHDOG=1", b"WATCHDOG=1"]
        assert service.returncode == 0, errors
        assert "headless" not in errors
        assert not (home / "power-off").exists()
