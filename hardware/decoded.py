"""A frame as the video decoder left it, converted no further than is asked."""

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane
from av.video.stream import VideoStream

from hardware import yuv
from hardware.frames import Picture, shrink, small_size, square_size, stretch, turn

FRAME_RATE = 5.0  # enough to see a hand come and go; faster sources are thinned to this
EIGHT_BIT = frozenset(f"yuv{j}{sampling}p" for j in ("", "j") for sampling in (420, 422, 444))
HALF_CHROMA = frozenset({"yuv420p", "yuvj420p"})
TEN_BIT = frozenset(f"yuv{sampling}p10le" for sampling in (420, 422, 444))
FULL_RANGE = 2  # FFmpeg's AVCOL_RANGE_JPEG
BLOCK = 32  # pixels along the side of the least that is converted to colour


class DecodedFrame:
    settled = False

    def __init__(self, frame: av.VideoFrame, time: float, quarters: int = 0, aspect: float = 1.0) -> None:
        self.time = time
        self._frame = frame
        self._quarters = quarters
        self._size = square_size(frame.width, frame.height, aspect)
        self._format = frame.format.name
        self._planar = self._format in EIGHT_BIT or self._format in TEN_BIT
        self._full_range = frame.color_range == FULL_RANGE or self._format.startswith("yuvj")
        self._small: Picture | None = None
        self._picture: Picture | None = None
        self._unconverted: Picture = np.zeros((0, 0), np.uint8)  # 1 for each such block of the picture

    def small(self) -> Picture:
        if self._small is None:
            if self._planar:
                grey = _eight_bit(shrink(self._samples(self._frame.planes[0])))
                grey = stretch(grey, small_size(*self._size))
                self._small = turn(grey if self._full_range else cv2.LUT(grey, yuv.FULL_RANGE_GREY), self._quarters)
            else:
                self._small = shrink(self.picture())
        return self._small

    def picture(self) -> Picture:
        return self.picture_within(0, 0, *self._size)

    def picture_within(self, left: int, top: int, right: int, bottom: int) -> Picture:
        """The picture, right within these bounds. Elsewhere it may hold anything."""
        if self._picture is None:
            self._picture = self._begin_picture()
        blocks = np.s_[top // BLOCK : -(-bottom // BLOCK), left // BLOCK : -(-right // BLOCK)]
        if self._unconverted[blocks].any():
            wanted = np.zeros_like(self._unconverted)
            wanted[blocks], self._unconverted[blocks] = self._unconverted[blocks], 0
            x, y, across, down = (BLOCK * side for side in cv2.boundingRect(wanted))
            full = np.s_[y : y + down, x : x + across]
            half = np.s_[y // 2 : (y + down) // 2, x // 2 : (x + across) // 2]
            luma, u, v = map(self._samples, self._frame.planes)
            yuv.to_bgr(luma[full], u[half], v[half], self._frame.colorspace, self._full_range, self._picture[full])
        return self._picture

    def _begin_picture(self) -> Picture:
        """The usual kind of frame is converted block by block, as it is asked for. Any other is converted now."""
        frame, (width, height) = self._frame, self._size
        as_coded = not self._quarters and (width, height) == (frame.width, frame.height)
        if self._format in HALF_CHROMA and as_coded and not (width % 2 or height % 2):
            self._unconverted = np.ones((-(-height // BLOCK), -(-width // BLOCK)), np.uint8)
            return np.empty((height, width, 3), np.uint8)
        picture = self._convert() if self._planar else frame.to_ndarray(format="bgr24")
        return turn(stretch(np.ascontiguousarray(picture), self._size), self._quarters)

    def _samples(self, plane: VideoPlane) -> Picture:
        samples = np.frombuffer(memoryview(plane), np.uint16 if self._format in TEN_BIT else np.uint8)
        return samples.reshape(plane.height, -1)[:, : plane.width]

    def _convert(self) -> Picture:
        y, u, v = (_eight_bit(self._samples(plane)) for plane in self._frame.planes)
        height, width = y.shape
        if height % 2 or width % 2:
            y = cv2.copyMakeBorder(y, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        half = (y.shape[1] // 2, y.shape[0] // 2)
        if u.shape[::-1] != half:
            u, v = cv2.resize(u, half), cv2.resize(v, half)
        return yuv.to_bgr(y, u, v, self._frame.colorspace, self._full_range)[:height, :width]


def _eight_bit(samples: Picture) -> Picture:
    return samples if samples.dtype == np.uint8 else cv2.convertScaleAbs(samples, alpha=0.25)


def quarter_turns(frame: av.VideoFrame) -> int:
    """How far the rotation metadata says to turn a frame anticlockwise."""
    return round(frame.rotation / 90) % 4


def pixel_aspect(stream: VideoStream) -> float:
    """A pixel's width over its height. A camcorder's are not square."""
    return float(stream.sample_aspect_ratio or 1)


class Thinner:
    """Picks about `rate` frames a second by their times, so a frame rate may vary. Slower sources lose none."""

    def __init__(self, rate: float = FRAME_RATE) -> None:
        self._period = 1 / rate
        self._due = float("-inf")

    def wants(self, time: float) -> bool:
        if time < self._due - self._period / 4:
            return False
        self._due = max(self._due, time) + self._period if time > self._due + self._period else self._due + self._period
        return True
