"""Checks of the appliance's service, from what systemd knows of it."""

import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from companion.doctor.findings import Finding, Health
from hardware.watchdog import HEADLESS, SHOWING

UNIT = Path("/etc/systemd/system/azul.service")
LOGIN = "getty@tty1.service"
INSTALL_AGAIN = "Run `sudo ./install.sh` again, and remove any override with `sudo systemctl edit azul`."


@dataclass(frozen=True)
class Service:
    properties: Mapping[str, str]  # as `systemctl show` names them
    login_runs: bool = False  # on the console

    @property
    def running(self) -> bool:
        return self.properties.get("ActiveState") == "active"

    @property
    def on_console(self) -> bool:
        return "SDL_VIDEODRIVER=kmsdrm" in self.properties.get("Environment", "").split()


def find_service(unit: Path = UNIT) -> Service | None:
    """None where it is not installed."""
    if not unit.exists() or not (properties := _properties(unit.name)):
        return None
    return Service(properties, _properties(LOGIN).get("ActiveState") == "active")


def check_service(service: Service) -> Iterator[Finding]:
    yield _check_state(service)
    if service.running:
        yield _check_screen(service.properties.get("StatusText", ""))
    if service.on_console:
        yield _check_keys(service)


def _check_state(service: Service) -> Finding:
    state, restarts = service.properties.get("ActiveState"), service.properties.get("NRestarts", "0")
    log = "Read why with `journalctl -u azul -n 50`."
    if state == "inactive":
        return Finding("service", Health.NOTE, "Stopped.", "Start it with `sudo systemctl start azul`.")
    if not service.running:
        return Finding("service", Health.FAULT, f"It has not started ({state}).", log)
    if service.properties.get("WatchdogUSec") in ("0", "infinity"):
        return Finding("service", Health.FAULT, "It runs with no watchdog, so a hang would last.", INSTALL_AGAIN)
    if restarts != "0":
        return Finding("service", Health.NOTE, f"Running. Restarts after a hang or a failure: {restarts}.", log)
    fix = "To check the camera and the GPIO too, run `sudo systemctl stop azul` first."
    return Finding("service", Health.OK, "Running, and holding the camera, the display and the GPIO.", fix)


def _check_screen(status: str) -> Finding:
    if status == SHOWING:
        return Finding("display", Health.OK, status)
    if status == HEADLESS:
        return Finding("display", Health.NOTE, status, "Remove --headless from /etc/default/azul to use a screen.")
    if not status:
        fix = "If it has only just started, try again. Otherwise run `sudo systemctl restart azul`."
        return Finding("display", Health.FAULT, "The service has not put a picture on the screen.", fix)
    found = Finding.fault("display", status)
    return Finding(
        "display", Health.FAULT, found.message, found.fix or "Connect one: it is used as soon as it is seen."
    )


def _check_keys(service: Service) -> Finding:
    terminal = service.properties.get("TTYPath"), service.properties.get("StandardInput")
    if terminal != ("/dev/tty1", "tty") or (service.running and service.login_runs):
        return Finding("keyboard", Health.FAULT, "Typed keys also reach the login behind the picture.", INSTALL_AGAIN)
    return Finding("keyboard", Health.OK, "While the service runs, keys reach it alone.")


def _properties(unit: str) -> dict[str, str]:
    try:
        answer = subprocess.run(["systemctl", "show", unit], capture_output=True, errors="replace", timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return {}
    return dict(line.split("=", 1) for line in answer.stdout.splitlines() if "=" in line)
