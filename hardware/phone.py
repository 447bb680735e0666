"""A phone as the camera: its page sends JPEG pictures, one after another."""

import io
import threading
from collections.abc import Generator

import cv2
from PIL import Image

from hardware.errors import BadFile, CameraLost
from hardware.feed import STALL_SECONDS, Clock
from hardware.frames import Frame
from hardware.jpeg import JpegFrame

MOST_PIXELS = 4096 * 2304
FEWEST_ACROSS = 64


def frame_width(jpeg: bytes) -> int:
    """From the header alone, so that nothing large is ever decoded. Raises BadFile."""
    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
            width, height = image.size
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise BadFile("A frame must be a JPEG picture.") from None
    if (
        width * height > MOST_PIXELS
        or min(width, height) < FEWEST_ACROSS
        or max(width, height) > 4 * min(width, height)
    ):
        raise BadFile(f"A frame of {width}x{height} cannot be used; the limit is {MOST_PIXELS / 1e6:.1f} megapixels.")
    return width


class PhoneCamera:
    """Holds only the newest picture. `put` never waits, and the decoding is done on the feed's thread."""

    def __init__(self) -> None:
        self._newest: tuple[bytes, int] | None = None
        self._changed = threading.Condition()

    def put(self, jpeg: bytes) -> None:
        """Raises BadFile."""
        newest = jpeg, frame_width(jpeg)
        with self._changed:
            self._newest = newest
            self._changed.notify_all()

    def frames(self, clock: Clock) -> Generator[Frame, None, None]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._newest, STALL_SECONDS)
                newest, self._newest = self._newest, None
            if newest is None:
                raise CameraLost("No phone is sending pictures. On its page, choose Menu > Use as camera.")
            try:
                frame = JpegFrame.decode(*newest, clock())
            except cv2.error:
                continue
            if frame:
                yield frame
