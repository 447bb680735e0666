"""Keeps each settled picture of a live game, in a folder that `replay` can follow."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import Queue

import cv2

from companion.errors import InputError, StorageError
from companion.journal.calibration import UNCALIBRATED, save_calibration
from companion.loop.referee import Referee
from companion.loop.status import About, Notice
from vision.arrays import Picture

PICTURE_BYTES = 85_000  # aimed at; a game has about 200 pictures
# WebP's quality. The table is found in the first pictures, so they get the best: a thin rim soon loses its colour.
BEST, WORST, STEP = 92, 50, 4
MOST_UNPACKED = 4  # pictures that wait to be packed, which are large. With more, vision waits too
BACKLOG = 256  # and that wait for a slow memory card


class Recorder:
    """At the size cap it stops, because a game can be replayed without its end but not without its start."""

    def __init__(self, referee: Referee, folder: Path, limit_bytes: int) -> None:
        self._referee, self._folder, self._limit = referee, folder, limit_bytes
        try:
            folder.mkdir(parents=True, exist_ok=True)
            earlier = [file for file in folder.iterdir() if file.stem.isdecimal()]
            self._bytes = sum(file.stat().st_size for file in earlier)
            self._draft.touch()
            self._draft.unlink()
        except OSError as error:
            raise InputError(f"Cannot record into {folder}: {error.strerror}.") from error
        self._number = max((int(file.stem) for file in earlier), default=0)
        self._stopped, self._quality = False, BEST
        self._calibration = UNCALIBRATED
        self._pictures: Queue[Future[bytes] | None] = Queue(BACKLOG)
        self._packer, self._room = ThreadPoolExecutor(1, "packer"), threading.Semaphore(MOST_UNPACKED)
        self._writer = threading.Thread(target=self._write_all, name="recorder", daemon=True)
        self._writer.start()

    @property
    def _draft(self) -> Path:
        return self._folder / ".draft"

    def keep(self, picture: Picture) -> None:
        if self._stopped:
            return
        self._room.acquire()
        if self._pictures.full():
            self._stop(About.RECORDING_FAILED, "the disk is too slow")
        else:
            self._pictures.put(self._packer.submit(self._packed, picture))

    def _packed(self, picture: Picture) -> bytes:
        try:
            data = cv2.imencode(".webp", picture, [cv2.IMWRITE_WEBP_QUALITY, self._quality])[1].tobytes()
            self._quality = min(max(self._quality + (STEP if len(data) < PICTURE_BYTES else -STEP), WORST), BEST)
            return data
        finally:
            self._room.release()

    def close(self) -> None:
        if self._writer.is_alive():
            self._pictures.put(None)
            self._writer.join()
        self._packer.shutdown()

    def _write_all(self) -> None:
        """Pictures that were waiting when recording stopped are still written, until one cannot be."""
        whole = True
        while (data := self._pictures.get()) is not None:
            try:
                whole = whole and self._write(data.result())
            except (OSError, StorageError) as error:
                whole = False
                with suppress(OSError):
                    self._draft.unlink()
                self._stop(About.RECORDING_FAILED, getattr(error, "strerror", None) or str(error))

    def _write(self, data: bytes) -> bool:
        if self._bytes + len(data) > self._limit:
            self._stop(About.RECORDING_FULL)
            return False
        if (calibration := self._referee.vision_setup.calibration) != self._calibration:
            save_calibration(self._folder, calibration)
            self._calibration = calibration
        self._draft.write_bytes(data)  # renamed when whole, so that a crash leaves no half picture
        self._number, self._bytes = self._number + 1, self._bytes + len(data)
        self._draft.replace(self._folder / f"{self._number:06}.webp")
        return True

    def _stop(self, code: About, cause: str = "") -> None:
        self._stopped = True
        self._referee.notify(Notice(code, cause, facts={"folder": self._folder, "megabytes": self._limit / 1e6}))
