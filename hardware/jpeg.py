"""A frame that a camera sent as JPEG, decoded in full only on demand."""

from typing import Self

import cv2
import numpy as np

from hardware.frames import SMALL_SIDE, Picture, shrink


class JpegFrame:
    settled = False

    def __init__(self, data: Picture, small: Picture, time: float) -> None:
        self.time = time
        self._data = data
        self._small = small
        self._picture: Picture | None = None

    @classmethod
    def decode(cls, jpeg: bytes, width: int, time: float) -> Self | None:
        """None for a spoilt frame, which cameras send now and then. `width` says how far it may be reduced."""
        data = np.frombuffer(jpeg, np.uint8)
        reduced = cv2.IMREAD_REDUCED_GRAYSCALE_8 if width >= 5 * SMALL_SIDE else cv2.IMREAD_REDUCED_GRAYSCALE_2
        grey = cv2.imdecode(data, reduced) if data.size else None
        return None if grey is None else cls(data, shrink(grey), time)

    def small(self) -> Picture:
        return self._small

    def picture(self) -> Picture:
        if self._picture is None:
            self._picture = cv2.imdecode(self._data, cv2.IMREAD_COLOR)
        assert self._picture is not None  # the same bytes gave the small view
        return self._picture
