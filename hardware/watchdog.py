"""systemd's watchdog, fed only while every part of the product shows signs of life."""

import os
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping

CAMERA_LOOP = "camera loop"
SCREEN = "screen"
SHOWING = "The screen is showing."  # the status of a service that is as it should be
HEADLESS = "It was told to run headless."


class Watchdog:
    """Each part calls `beat` from its own thread. Outside systemd this does nothing.

    The service counts as started once all have beaten, and is fed each time that all have beaten again.
    """

    def __init__(
        self,
        parts: Iterable[str] = (CAMERA_LOOP, SCREEN),
        environment: Mapping[str, str] = os.environ,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._parts = frozenset(parts)
        self._silent = set(self._parts)
        self._address = environment.get("NOTIFY_SOCKET", "")
        microseconds = environment.get("WATCHDOG_USEC", "")
        self._interval = int(microseconds) / 1e6 / 10 if microseconds.isdecimal() else float("inf")
        self._clock = clock
        self._fed: float | None = None
        self._lock = threading.Lock()

    def beat(self, part: str) -> None:
        if not self._address:
            return
        with self._lock:
            self._silent.discard(part)
            now = self._clock()
            if self._silent or (self._fed is not None and now - self._fed < self._interval):
                return
            if self._send("READY=1\nWATCHDOG=1" if self._fed is None else "WATCHDOG=1"):
                self._fed, self._silent = now, set(self._parts)

    def report(self, status: str) -> None:
        """One line for `systemctl status` and `companion doctor`."""
        if self._address:
            self._send(f"STATUS={' '.join(status.split())}")

    def stopping(self) -> None:
        """Say that the product is ending on purpose."""
        if self._address:
            self._send("STOPPING=1")

    def _send(self, message: str) -> bool:
        if sys.platform == "win32":
            return False
        address = "\0" + self._address[1:] if self._address.startswith("@") else self._address
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.setblocking(False)
                sender.sendto(message.encode(), address)
        except OSError:
            return False  # tried again at the next beat
        return True
