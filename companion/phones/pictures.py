"""Photos from phones, and the live picture for them. The slow work is done on one thread that gives way to all."""

import asyncio
import io
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2
import pillow_heif
from PIL import Image

from companion.history.photos import Photo
from companion.loop.commands import AddPhoto
from companion.loop.status import Desk
from companion.match import Refused
from companion.phones import limits
from companion.phones.refusals import TurnedAway
from companion.tally.looking import look
from hardware.errors import BadFile
from hardware.pictures import load_picture
from vision.arrays import Picture

PREVIEW_QUALITY = 70
NICENESS = 10


def _give_way() -> None:
    if sys.platform == "linux":  # elsewhere a priority belongs to the whole process
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)


def _decoded(content: bytes) -> Picture:
    pillow_heif.register_heif_opener()
    try:
        with Image.open(io.BytesIO(content)) as image:
            if image.width * image.height > limits.PHOTO_MEGAPIXELS * 2**20:
                raise TurnedAway(413, "too-many-pixels", limit=limits.PHOTO_MEGAPIXELS)
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "photo")).write_bytes(content)
            return load_picture(path)
    except (BadFile, OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise TurnedAway(400, "not-a-picture") from None


class PictureDesk:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._worker = ThreadPoolExecutor(1, "photos", _give_way)
        self._waiting = 0
        self._encoded: tuple[Picture, asyncio.Future[bytes]] | None = None

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Room for one photo, from before it is sent until it has been read."""
        if not ((history := self._desk.status.history) and history.takes_photos):
            raise TurnedAway(409, "not-photos")
        if self._waiting >= limits.MOST_PHOTOS_WAITING:
            raise TurnedAway(503, "busy")
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1

    async def add_photo(self, content: bytes) -> None:
        photo = await asyncio.get_running_loop().run_in_executor(self._worker, self._read, content)
        verdict: Future[Refused | None] = Future()
        verdict.set_running_or_notify_cancel()  # the referee answers even if the phone has gone
        self._desk.submit(AddPhoto(photo, verdict.set_result))
        if error := await asyncio.wrap_future(verdict):
            raise TurnedAway(422 if error.code in ("no-rounds", "too-many-photos") else 409, error.code, **error.facts)

    def _read(self, content: bytes) -> Photo:
        if (photo := look(_decoded(content), None, self._desk.status.calibration.palette)) is None:
            raise TurnedAway(422, "no-board")
        return photo

    async def preview(self) -> bytes:
        """Each picture is encoded once, however many ask. Empty if there is none."""
        if (picture := self._desk.preview()) is None:
            return b""
        if self._encoded is None or self._encoded[0] is not picture:
            self._encoded = picture, asyncio.get_running_loop().run_in_executor(self._worker, _jpeg, picture)
        return await asyncio.shield(self._encoded[1])


def _jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, PREVIEW_QUALITY])[1].tobytes()
