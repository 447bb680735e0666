import socket
import tempfile
from contextlib import suppress

import pytest

from hardware.errors import HardwareError
from hardware.power import power_off
from hardware.watchdog import CAMERA_LOOP, SCREEN, Watchdog


class Systemd:
    def __init__(self, listener):
        self.listener, self.now = listener, 0
        environment = {"NOTIFY_SOCKET": listener.getsockname(), "WATCHDOG_USEC": "30000000"}
        self.watchdog = Watchdog(environment=environment, clock=lambda: self.now)

    def hears(self, seconds, *beating):
        heard = []
        for _ in range(seconds):
            self.now += 1
            for part in beating:
                self.watchdog.beat(part)
            with suppress(BlockingIOError):
                heard += self.listener.recv(100).decode().split()
        return heard


@pytest.fixture
def systemd():
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(f"{folder}/notify")  # pytest's own folders can be too long for a socket's name
        listener.setblocking(False)
        yield Systemd(listener)


def test_the_service_is_ready_only_once_both_parts_run(systemd):
    assert systemd.hears(10, CAMERA_LOOP) == []
    assert systemd.hears(7, CAMERA_LOOP, SCREEN) == ["READY=1", "WATCHDOG=1", "WATCHDOG=1", "WATCHDOG=1"]
    systemd.watchdog.stopping()
    assert systemd.hears(1) == ["STOPPING=1"]


@pytest.mark.parametrize("survivor", [CAMERA_LOOP, SCREEN])
def test_one_hung_part_starves_it(systemd, survivor):
    systemd.hears(10, CAMERA_LOOP, SCREEN)
    systemd.hears(3, survivor)
    assert systemd.hears(60, survivor) == []
    assert systemd.hears(1, CAMERA_LOOP, SCREEN) == ["WATCHDOG=1"]


def test_a_full_socket_neither_blocks_nor_loses_later_beats(systemd):
    for _ in range(1000):
        systemd.now += 5
        systemd.watchdog.beat(CAMERA_LOOP)
        systemd.watchdog.beat(SCREEN)
    systemd.hears(1000)
    assert systemd.hears(1, CAMERA_LOOP, SCREEN) == ["WATCHDOG=1"]


def test_only_the_appliance_switches_off(tmp_path):
    assert not power_off({})
    assert power_off({"AZUL_POWER_OFF_FILE": str(tmp_path / "power-off")})
    assert (tmp_path / "power-off").exists()
    with pytest.raises(HardwareError, match="sudo poweroff"):
        power_off({"AZUL_POWER_OFF_FILE": str(tmp_path / "missing" / "power-off")})
