"""Frames that are made on demand, as a simulated table's are."""

import time
from collections.abc import Iterable

from hardware.feed import CameraState
from hardware.frames import Frame


class Paced:
    """A feed that drops nothing: on a machine too slow to draw the table in time, the table slows down."""

    problem = ""
    alive = True

    def __init__(self, frames: Iterable[Frame], speed: float) -> None:
        self._frames = iter(frames)
        self._speed: float | None = speed
        self._last: tuple[float, float] | None = None  # the last frame's time, and when it was due
        self.state = CameraState.RUNNING

    def hurry(self) -> None:
        """With nobody watching, go as fast as can be."""
        self._speed = None

    def next(self, timeout: float) -> Frame | None:
        if (frame := next(self._frames, None)) is None:
            self.state = CameraState.ENDED
        elif speed := self._speed:
            now = time.monotonic()
            due = max(now, self._last[1] + (frame.time - self._last[0]) / speed) if self._last else now
            time.sleep(due - now)
            self._last = frame.time, due
        return frame
