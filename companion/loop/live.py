"""A live table. The camera, vision, people's commands and the screen each have a thread, and none waits for another."""

import errno
import os
import threading
import time
from collections.abc import Callable
from typing import Protocol, Self

from companion.loop.recorder import Recorder
from companion.loop.referee import Referee
from companion.loop.settled import SettledViews
from companion.loop.status import About, Camera, Notice
from companion.loop.vision_step import VisionStep
from hardware.feed import CameraState
from hardware.frames import Frame

WAIT_SECONDS = 0.2  # the longest that a thread sleeps before it looks whether to stop
MOST_FAULTS = 3  # of vision within FAULT_SECONDS; then a restart of the whole program is the better cure
FAULT_SECONDS = 60.0
PARTING_SECONDS = 10.0


class Frames(Protocol):
    """What the loop needs of `hardware.feed.Feed`."""

    def next(self, timeout: float) -> Frame | None: ...

    @property
    def state(self) -> CameraState: ...

    @property
    def problem(self) -> str: ...

    @property
    def alive(self) -> bool: ...


class Live:
    """Runs in a `with` block until `stop` is set. What made a thread fail is raised when the block ends.

    `heartbeat` is called only while the camera's thread, vision and the referee are all making progress.
    """

    def __init__(
        self,
        referee: Referee,
        feed: Frames | None,
        recorder: Recorder | None = None,
        heartbeat: Callable[[], None] = lambda: None,
    ) -> None:
        self.referee = referee
        self.stop = threading.Event()
        self._feed, self._recorder, self._heartbeat = feed, recorder, heartbeat
        self._step, self._settled = VisionStep(referee), SettledViews()
        self._obeyed = threading.Event()
        self._faults: list[float] = []
        self._failure: Exception | None = None
        self._threads = [
            threading.Thread(target=self._repeat, args=(step,), name=name, daemon=True)
            for name, step in (("vision", self._watch), ("commands", self._obey))
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop.set()
        for thread in self._threads:
            thread.join(PARTING_SECONDS)
        if self._failure:
            raise self._failure
        self.referee.obey()  # a last tap counts too

    def _repeat(self, step: Callable[[], None]) -> None:
        try:
            while not self.stop.is_set():
                step()
        except Exception as error:
            self._failure = error
            self.stop.set()

    def _obey(self) -> None:
        self.referee.obey(WAIT_SECONDS)
        self._obeyed.set()
        if self.referee.status.closing:
            self.stop.set()

    def _watch(self) -> None:
        feed, began = self._feed, time.monotonic()
        if feed is None or (self.referee.status.camera is Camera.ENDED and feed.state is CameraState.ENDED):
            self.stop.wait(WAIT_SECONDS)
            self._step.wait(time.monotonic() - began)
        elif (frame := feed.next(WAIT_SECONDS)) is not None:
            self.referee.report_camera(Camera.RUNNING)
            self._see(frame)
        else:
            self.referee.report_camera(Camera(feed.state.value), feed.problem)
            if self.referee.status.camera in (Camera.LOST, Camera.NONE):
                self._step.wait(time.monotonic() - began)
        if self._obeyed.is_set() and (feed is None or feed.alive):
            self._obeyed.clear()
            self._heartbeat()

    def _see(self, frame: Frame) -> None:
        try:
            reading = self._step.look(frame)
        except Exception as error:  # one strange picture should not end an evening
            now = time.monotonic()
            self._faults = [*(then for then in self._faults if now - then < FAULT_SECONDS), now]
            if len(self._faults) > MOST_FAULTS:
                raise
            cause = os.strerror(errno.ENOMEM) if isinstance(error, MemoryError) else f"{type(error).__name__}: {error}"
            self.referee.notify(Notice(About.FAULT, cause))
            self._step.start_again()
            self._step.wait(0.0)
            return
        self._step.report(frame, reading)
        status = self.referee.status
        if self._settled.is_news(frame, status):
            if self._recorder:
                self._recorder.keep(frame.picture())
            if status.reading and status.history and status.watching:
                self.referee.stretches.keep(frame.picture(), status.reading, status.history)
