"""Frames: a cheap small view of every one, and the full picture only when it is asked for."""

from typing import Any, Protocol, TypeAlias

import cv2
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[Any]  # uint8; BGR, or one channel for grey

SMALL_SIDE = 320  # the small view's longer side is at most this, and more than half of it
MOST_STRETCH = 4  # pixels that are said to be further from square than this are a mistake in the metadata
QUARTER_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class Frame(Protocol):
    @property
    def time(self) -> float:
        """Seconds since the source began."""

    @property
    def settled(self) -> bool:
        """A still that stands for a table at rest, not one frame of a film."""

    def small(self) -> Picture:
        """The whole view in grey, 190 to 400 pixels along its longer side."""

    def picture(self) -> Picture:
        """The whole view in BGR at full size."""


def small_size(width: int, height: int) -> tuple[int, int]:
    """The size of the small view."""
    longer = max(width, height)
    step = 2.0 * -(-longer // (2 * SMALL_SIDE))
    if longer / step < 190:
        step = longer / SMALL_SIDE
    return max(1, round(width / step)), max(1, round(height / step))


def shrink(picture: Picture) -> Picture:
    """The small view of a grey or BGR picture."""
    width, height = small_size(picture.shape[1], picture.shape[0])
    # Sampled at twice the size and then halved. With fewer samples, fine print shimmers when the camera sways.
    step = picture.shape[1] // (2 * width)
    if step > 2 and picture.shape == (2 * height * step, 2 * width * step):  # a video's luma: no blending
        twice = picture[step // 2 :: step, step // 2 :: step]
    else:
        twice = cv2.resize(picture, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    twice = twice if twice.ndim == 2 else cv2.cvtColor(twice, cv2.COLOR_BGR2GRAY)
    return cv2.resize(twice, (width, height), interpolation=cv2.INTER_AREA)


def square_size(width: int, height: int, aspect: float) -> tuple[int, int]:
    """The size at which pixels of this width over height become square. No detail is given up."""
    if not 1 / MOST_STRETCH <= aspect <= MOST_STRETCH:
        return width, height
    return (round(width * aspect), height) if aspect >= 1 else (width, round(height / aspect))


def stretch(picture: Picture, size: tuple[int, int]) -> Picture:
    return picture if (picture.shape[1], picture.shape[0]) == size else cv2.resize(picture, size)


def turn(picture: Picture, quarters: int) -> Picture:
    """The picture turned anticlockwise."""
    return cv2.rotate(picture, QUARTER_TURNS[quarters % 4]) if quarters % 4 else picture


class PictureFrame:
    """A frame made from a picture that is already in memory."""

    def __init__(self, picture: Picture, time: float = 0.0, settled: bool = False) -> None:
        self.time = time
        self.settled = settled
        self._picture = picture
        self._small: Picture | None = None

    def small(self) -> Picture:
        if self._small is None:
            self._small = shrink(self._picture)
        return self._small

    def picture(self) -> Picture:
        return self._picture
