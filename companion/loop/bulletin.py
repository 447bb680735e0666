"""The status that everybody reads, and who is told when it changes."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from threading import RLock
from typing import Any, TypeAlias

from companion.history import Event
from companion.loop.status import About, Camera, Notice, Status

Listener: TypeAlias = Callable[[Status, Status, Sequence[Event]], None]  # before, after, and what happened between


class Bulletin:
    def __init__(self, status: Status, lock: RLock) -> None:
        self.status, self._lock = status, lock
        self.listeners: list[Listener] = []

    def report(self, **facts: Any) -> None:
        """Fields of the status that others know: the camera's state, the phones' links and the like."""
        if any(getattr(self.status, name) != value for name, value in facts.items()):
            self._publish(**facts)

    def report_camera(self, camera: Camera, problem: str = "") -> None:
        self.report(camera=camera, camera_problem=problem)

    def notify(self, notice: Notice, instead_of: Sequence[About] = ()) -> None:
        with self._lock:
            others = (old for old in self.status.notices if old.code not in (notice.code, *instead_of))
            self._publish(notices=(*others, notice))

    def _publish(self, events: Sequence[Event] = (), **changes: Any) -> None:
        with self._lock:
            before = self.status
            self.status = after = replace(before, made=time.monotonic(), **changes)
            for listener in self.listeners:
                listener(before, after, events)
