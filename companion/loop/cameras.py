"""The camera that the settings name, which may be changed while a game goes on."""

import math
import sys
import time
from dataclasses import replace
from statistics import median
from typing import Self

from companion.loop.referee import Referee
from companion.loop.status import Camera, Status
from companion.settings import Settings
from companion.settings.values import is_address
from hardware.cameras import find_camera
from hardware.errors import HardwareError
from hardware.feed import CameraState, Feed
from hardware.frames import Frame
from hardware.phone import PhoneCamera
from vision.reading import PartReading

NO_CAMERA, PHONE = "none", "phone"
LIST_SECONDS = 3.0  # between looks at which cameras are plugged in
FEW_PIXELS = 30  # from one cell to the next: about 1.3 a millimetre, which leaves little for any tilt or blur


def _looks_small(board: PartReading) -> bool:
    spots = set(board.spots().values())
    nearest = (min(math.dist(spot, other) for other in spots - {spot}) for spot in spots)
    return len(spots) > 1 and median(nearest) < FEW_PIXELS


class ChosenCamera:
    """A feed for `Live`, to be used in a `with` block. Making it raises what `find_camera` does."""

    def __init__(self, settings: Settings, speed: float = 1.0) -> None:
        self.phone = PhoneCamera()
        self._speed = speed
        self._source = settings.camera
        self._typed = [source for source in (settings.camera, settings.other_camera) if is_address(source)]
        self._refusal = ""
        self._every_pixel = settings.full_resolution
        self._measured = 0  # how many boards there were when their size was last looked at
        self._listed = float("-inf")
        self._referee: Referee | None = None
        self._feed = self._open(settings)

    def __enter__(self) -> Self:
        if self._feed:
            self._feed.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._feed:
            self._feed.close()

    def follow(self, referee: Referee) -> None:
        """From now on, be the camera that this referee's settings name."""
        self._referee = referee
        self._list(referee)

    def next(self, timeout: float) -> Frame | None:
        if referee := self._referee:
            if referee.status.settings.camera != self._source:
                self._every_pixel, self._measured = referee.status.settings.full_resolution, 0
                self._change(referee)
            elif self._needs_more_pixels(referee.status):
                self._every_pixel = True
                self._change(referee)
            if time.monotonic() >= self._listed + LIST_SECONDS:
                self._list(referee)
        if self._feed is None:
            time.sleep(timeout)
            return None
        return self._feed.next(timeout)

    @property
    def state(self) -> CameraState:
        if self._referee and self._referee.status.settings.camera != self._source:
            return CameraState.STARTING
        return self._feed.state if self._feed else CameraState.LOST if self._refusal else CameraState.NONE

    @property
    def problem(self) -> str:
        return self._feed.problem if self._feed else self._refusal

    @property
    def alive(self) -> bool:
        return self._feed is None or self._feed.alive

    def _open(self, settings: Settings) -> Feed | None:
        name = settings.camera.strip().lower()
        if name == NO_CAMERA:
            return None
        options = replace(settings.camera_options, speed=self._speed, full_resolution=self._every_pixel)
        return Feed(self.phone if name == PHONE else find_camera(settings.camera, options))

    def _needs_more_pixels(self, status: Status) -> bool:
        """Of a Pi or USB camera. Corners that were marked by hand would be lost with the change."""
        boards = status.reading.boards if status.reading else ()
        if self._every_pixel or len(boards) <= self._measured or status.calibration.corners:
            return False
        self._measured = len(boards)
        return not is_address(self._source) and self._source.lower() != PHONE and any(map(_looks_small, boards))

    def _change(self, referee: Referee) -> None:
        settings = referee.status.settings
        self.__exit__()
        self._source, self._feed, self._refusal = settings.camera, None, ""
        try:
            self._feed = self._open(settings)
        except HardwareError as error:
            self._refusal = str(error)
        self.__enter__()
        referee.change_camera(Camera(self.state.value))

    def _list(self, referee: Referee) -> None:
        from hardware.usb import usb_cameras

        self._listed = time.monotonic()
        plugged_in = usb_cameras() if sys.platform == "linux" else {0: "", 1: ""}
        found = {"auto": "", PHONE: "", **{str(number): name for number, name in plugged_in.items()}}
        found = {**dict.fromkeys([*found, *self._typed, self._source], ""), **found}
        found.pop(NO_CAMERA, None)
        referee.report(cameras=(*found.items(), (NO_CAMERA, "")))
