"""One step of the loop: a frame goes to vision, and what it saw goes to the referee."""

from dataclasses import replace

import cv2
import numpy as np

from companion.journal.calibration import Calibration
from companion.loop.referee import Referee
from companion.loop.viewing import VisionSetup
from hardware import memory
from vision.arrays import Array
from vision.frame import Frame
from vision.games.registry import teach_colours
from vision.palette import NotTaught
from vision.reading import Advice, Reading
from vision.watcher import Watcher

PREVIEW_SIDE = 800
CLOSE_UP_SIDE = 2304  # while a flag is up, since one board of it fills the screen
PREVIEW_SECONDS = 0.15
GIVE_BACK_SECONDS = 30.0  # between times at which freed memory goes back to the system


def corners_in(calibration: Calibration, size: tuple[int, int]) -> list[Array]:
    """The dragged corners in a picture of this size. In one of another shape they mean nothing."""
    scale = np.divide(size, calibration.picture_size or size)
    return [np.array(board) * scale for board in calibration.corners] if np.ptp(scale) < 0.01 else []


class VisionStep:
    def __init__(self, referee: Referee) -> None:
        cv2.setNumThreads(1)  # the jobs are small, so more threads cost processor time and save none
        self.referee = referee
        self.time = 0.0
        self._watcher: Watcher | None = None
        self._vision_setup: VisionSetup | None = None
        self._size: tuple[int, int] | None = None
        self._small_shape: tuple[int, ...] = ()  # it changes when the picture turns
        self._blind = False
        self._previewed = float("-inf")
        self._given_back = 0.0

    def see(self, frame: Frame) -> None:
        self.report(frame, self.look(frame))

    def look(self, frame: Frame) -> Reading | None:
        """Vision's half of the step."""
        referee, self.time = self.referee, frame.time
        if (
            self._size is None
            or self._blind
            or self._vision_setup is not referee.vision_setup
            or frame.small().shape != self._small_shape
        ):
            self._small_shape = frame.small().shape
            height, width = frame.picture().shape[:2]
            self._size = width, height
        if referee.status.teaching:
            self._teach(frame, self._size)
        if not referee.wants_preview:
            referee.show_preview(None)  # or the next to ask would be shown an old one
        elif not 0 <= frame.time - self._previewed < PREVIEW_SECONDS:
            self._preview(frame)
        if self._watcher is None or self._vision_setup is not referee.vision_setup:
            memory.keep_what_is_loaded()
            self._vision_setup = vision_setup = referee.vision_setup
            self._watcher = Watcher(
                vision_setup.game, vision_setup.calibration.palette, corners_in(vision_setup.calibration, self._size)
            )
        reading = self._watcher.see(frame)
        if self._blind:
            self._blind, reading = False, reading or self._watcher.reading
        return reading if self._vision_setup is referee.vision_setup else None

    def report(self, frame: Frame, reading: Reading | None) -> None:
        """The tracker's half."""
        if reading is None:
            self.referee.tick(frame.time)
        else:
            self.referee.observe(reading if reading.time == frame.time else replace(reading, time=frame.time))
        self.referee.report_view(self._watcher.advice if self._watcher else (), self._size)
        if reading and abs(frame.time - self._given_back) >= GIVE_BACK_SECONDS:
            self._given_back = frame.time
            memory.give_back()

    def wait(self, seconds: float) -> None:
        """Time passes with no picture. The last one is no longer evidence of what stands on the table."""
        self.time += seconds
        if not self._blind and (reading := self.referee.status.reading):
            boards = tuple(replace(part, clear=False) for part in reading.boards)
            factories = tuple(replace(part, clear=False) for part in reading.factories)
            parts = replace(reading, boards=boards, factories=factories, centre=replace(reading.centre, clear=False))
            self.referee.observe(replace(parts, time=self.time, still=False, settled=False))
        self._blind = True
        self.referee.show_preview(None)
        self.referee.tick(self.time)
        self.referee.report_view((Advice("no-camera"),), self._size)

    def start_again(self) -> None:
        self._watcher = None

    def _preview(self, frame: Frame) -> None:
        picture, self._previewed = frame.picture(), frame.time
        scale = min(1.0, (CLOSE_UP_SIDE if self.referee.status.flags else PREVIEW_SIDE) / max(picture.shape))
        self.referee.show_preview(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR))

    def _teach(self, frame: Frame, size: tuple[int, int]) -> None:
        try:
            self.referee.taught(teach_colours(frame.picture(), corners_in(self.referee.vision_setup.calibration, size)))
        except NotTaught as error:
            self.referee.taught(error)
