"""A recording played as if it were live."""

from collections.abc import Generator
from time import sleep

from hardware.feed import Clock
from hardware.frames import Frame
from hardware.recordings import Recording

LONGEST_WAIT = 2.0  # a longer gap in a recording is cut short, or it would pass for a lost camera


class Playback:
    """Each frame comes when its time does, and carries the recording's own time."""

    def __init__(self, recording: Recording, speed: float = 1.0) -> None:
        self.recording = recording
        self.speed = speed

    def frames(self, clock: Clock) -> Generator[Frame, None, None]:
        began: float | None = None
        for frame in self.recording:
            due = frame.time / self.speed
            if began is None:
                began = clock() - due
            began = min(began, clock() + LONGEST_WAIT - due)
            sleep(max(0.0, began + due - clock()))
            yield frame
