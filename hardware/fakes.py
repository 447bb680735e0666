"""Stand-ins for each device, so that every feature runs on a laptop and in a test."""

import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator

from hardware.errors import CameraLost
from hardware.feed import Clock
from hardware.frames import Frame, Picture, PictureFrame
from hardware.panel import PanelLight, Press, Sound


class FakeCamera:
    """Films whatever `picture` holds. It can be unplugged, or hang without a word."""

    def __init__(self, picture: Picture, rate: float = 20.0, settled: bool = False) -> None:
        self.picture = picture
        self.rate = rate
        self.settled = settled
        self.plugged_in = True
        self._moving = threading.Event()
        self._moving.set()

    def unplug(self) -> None:
        self.plugged_in = False

    def stall(self) -> None:
        self._moving.clear()

    def restore(self) -> None:
        self.plugged_in = True
        self._moving.set()

    def frames(self, clock: Clock) -> Generator[Frame, None, None]:
        while self._moving.wait() and self.plugged_in:
            yield PictureFrame(self.picture, clock(), self.settled)
            time.sleep(1 / self.rate)
        raise CameraLost("The camera is unplugged.")


class FakeRecording:
    """Pictures in memory, as settled stills or, with a `rate`, as the frames of a film."""

    def __init__(self, pictures: Iterable[Picture], rate: float | None = None) -> None:
        self.pictures = list(pictures)
        self.rate = rate
        self.count: int | None = len(self.pictures)

    def __iter__(self) -> Iterator[Frame]:
        for index, picture in enumerate(self.pictures):
            yield PictureFrame(picture, index / self.rate if self.rate else index + 1.0, settled=not self.rate)


class FakePanel:
    """Remembers what it was told to show and play."""

    notice = ""

    def __init__(self, on_press: Callable[[Press], None] = lambda press: None, muted: bool = False) -> None:
        self.on_press = on_press
        self.muted = muted
        self.light = PanelLight.OFF
        self.sounds: list[Sound] = []

    def press(self, press: Press) -> None:
        self.on_press(press)

    def show(self, light: PanelLight) -> None:
        self.light = light

    def play(self, sound: Sound) -> None:
        if not self.muted:
            self.sounds.append(sound)

    def close(self) -> None:
        self.light = PanelLight.OFF
