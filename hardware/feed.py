"""A camera running on its own thread, which is opened again whenever it is lost."""

import threading
import time
from collections.abc import Callable, Generator
from enum import StrEnum
from typing import Protocol, Self

from hardware.errors import CameraBusy, CameraLost
from hardware.frames import Frame

STALL_SECONDS = 3.0  # with no frame for this long, the camera counts as lost
RETRY_SECONDS = 1.0
STUCK_SECONDS = 30.0  # longer than any camera's time-outs added up: its driver has hung

Clock = Callable[[], float]


class LiveCamera(Protocol):
    def frames(self, clock: Clock) -> Generator[Frame | None, None, None]:
        """Open the camera and yield its frames as they come, timed by `clock`; close it when the generator ends.

        None warns of a few seconds with no frame, while the camera adjusts itself.
        Raises CameraLost if it is missing or falls silent. Only a recording comes to an end.
        """


class CameraState(StrEnum):
    NONE = "none"  # no camera is chosen
    STARTING = "starting"
    RUNNING = "running"
    LOST = "lost"
    ENDED = "ended"


class Feed:
    """Holds only the newest frame, so a slow reader skips stale ones and never falls behind the table."""

    def __init__(
        self, camera: LiveCamera, stall_seconds: float = STALL_SECONDS, retry_seconds: float = RETRY_SECONDS
    ) -> None:
        self.camera = camera
        self.dropped = 0
        self._stall_seconds = stall_seconds
        self._retry_seconds = retry_seconds
        self._state = CameraState.STARTING
        self._problem = ""
        self._failure: Exception | None = None
        self._frame: Frame | None = None
        self._began = self._progress = time.monotonic()
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> Self:
        self._began = self._progress = time.monotonic()
        self._thread.start()
        return self

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(timeout=2.0)  # a camera with a loose cable can hang while it stops

    def clock(self) -> float:
        """Seconds since the feed began: the time that its frames carry, running on while the camera is lost."""
        return time.monotonic() - self._began

    def next(self, timeout: float = 0.25) -> Frame | None:
        """The newest frame not yet taken, or None if none comes in time. Raises what ended the camera for good."""
        with self._changed:
            self._changed.wait_for(lambda: self._frame is not None or self._state is CameraState.ENDED, timeout)
            frame, self._frame = self._frame, None
        if frame is None and self._failure is not None:
            raise self._failure
        return frame

    @property
    def state(self) -> CameraState:
        """ENDED only once the last frame of a recording has been taken, and never after a failure."""
        with self._changed:
            if self._state is CameraState.ENDED and (self._frame is not None or self._failure is not None):
                return CameraState.RUNNING
            if self._state is CameraState.RUNNING and time.monotonic() - self._progress > self._stall_seconds:
                return CameraState.LOST
            return self._state

    @property
    def problem(self) -> str:
        """Why the camera is lost, in one line; empty while it is not."""
        if self.state is not CameraState.LOST:
            return ""
        return self._problem or "The camera has stopped sending pictures."

    @property
    def alive(self) -> bool:
        """False if the camera's thread has hung. An unplugged camera that is being looked for is no hang."""
        return self._state is CameraState.ENDED or time.monotonic() - self._progress < STUCK_SECONDS

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._follow()
                break
            except CameraLost as error:
                self._report(CameraState.LOST, str(error))
                # picamera2 leaks a file descriptor at each refusal.
                self._closing.wait(self._retry_seconds * (10 if isinstance(error, CameraBusy) else 1))
            except Exception as error:  # raised again on the reader's thread
                self._failure = error
                break
        self._report(CameraState.ENDED)

    def _follow(self) -> None:
        frames = self.camera.frames(self.clock)
        try:
            for frame in frames:
                if self._closing.is_set():
                    return
                if frame is None:
                    self._report(CameraState.STARTING)
                    continue
                with self._changed:
                    self.dropped += self._frame is not None
                    self._frame = frame
                    self._report(CameraState.RUNNING)
        finally:
            frames.close()

    def _report(self, state: CameraState, problem: str = "") -> None:
        with self._changed:
            self._state, self._problem, self._progress = state, problem, time.monotonic()
            self._changed.notify_all()
