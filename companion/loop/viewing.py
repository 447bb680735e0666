"""The referee's dealings with vision: the game to look for, marked corners, taught colours, and previews."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from threading import RLock
from typing import Any

from companion.errors import CompanionError
from companion.journal.calibration import Calibration, save_calibration
from companion.loop.bulletin import Bulletin
from companion.loop.commands import SetCorners, TeachColours
from companion.loop.status import About, Camera, Notice, Status
from vision.arrays import Picture
from vision.palette import NotTaught, Palette

PREVIEW_SECONDS = 2.0  # previews stop this long after the last was asked for


@dataclass(frozen=True, eq=False)
class VisionSetup:
    """What vision has been told. A new one means that it should start again."""

    game: str | None
    calibration: Calibration


class Viewing(Bulletin):
    def __init__(self, status: Status, lock: RLock, game: str | None, folder: Path | None) -> None:
        """The calibration is stored in the `folder`, if there is one."""
        super().__init__(status, lock)
        self.vision_setup, self._folder = VisionSetup(game, status.calibration), folder
        self._preview: Picture | None = None
        self._preview_until = 0.0

    def preview(self) -> Picture | None:
        self._preview_until = time.monotonic() + PREVIEW_SECONDS
        return self._preview

    @property
    def wants_preview(self) -> bool:
        return time.monotonic() < self._preview_until

    def show_preview(self, picture: Picture | None) -> None:
        self._preview = picture

    def taught(self, result: Palette | NotTaught) -> None:
        with self._lock:
            self._publish(teaching=False)
            if isinstance(result, NotTaught):
                self.notify(Notice(About.NOT_TAUGHT, why=result), instead_of=(About.TAUGHT,))
            else:
                self.notify(Notice(About.TAUGHT), instead_of=(About.NOT_TAUGHT,))
                self._calibrate(replace(self.status.calibration, palette=result))

    def _expect(self, game: str | None) -> None:
        """Vision keeps what it has learnt of the table, unless it was looking for the wrong game."""
        seen = self.status.reading.game if self.status.reading else None
        if game != self.vision_setup.game and (game is None or game != seen):
            self.vision_setup = VisionSetup(game, self.vision_setup.calibration)
            self._publish(reading=None)

    def _calibrate(self, calibration: Calibration) -> None:
        self.vision_setup = VisionSetup(self.vision_setup.game, calibration)
        self._publish(calibration=calibration)
        if self._folder:
            try:
                save_calibration(self._folder, calibration)
            except CompanionError as error:
                self.notify(Notice(About.SETTINGS, str(error)))

    def _adjust_vision(self, command: SetCorners | TeachColours) -> None:
        status = self.status
        match command:
            case SetCorners():
                self._calibrate(replace(status.calibration, corners=command.corners, picture_size=status.picture_size))
            case TeachColours(forget=True):
                self._calibrate(replace(status.calibration, palette=None))
            case TeachColours() if status.camera is Camera.RUNNING:
                self._publish(teaching=True)
            case TeachColours():
                self.taught(NotTaught("no-board"))

    def _forget_view(self) -> dict[str, Any]:
        """With the corners that were marked in it. Returns the changes to the status."""
        calibration, self._preview = self.status.calibration, None
        self.vision_setup = VisionSetup(self.vision_setup.game, calibration)
        if calibration.corners:
            self._calibrate(replace(calibration, corners=(), picture_size=None))
        return {"reading": None, "advice": (), "picture_size": None, "camera_problem": "", "teaching": False}
