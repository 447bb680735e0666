"""Pictures and films to test with."""

import time
from fractions import Fraction

import av
import numpy as np

CORNERS = ((40, 40, 220), (50, 190, 60), (200, 70, 40), (60, 210, 230))  # BGR, in reading order


def card(width=320, height=240):
    """Four colours, so that any turn, mirror or swap of channels shows."""
    picture = np.empty((height, width, 3), np.uint8)
    top, left = slice(height // 2), slice(width // 2)
    bottom, right = slice(height // 2, None), slice(width // 2, None)
    picture[top, left], picture[top, right], picture[bottom, left], picture[bottom, right] = CORNERS
    return picture


def corners(picture):
    height, width = picture.shape[:2]
    return np.array([picture[y * height // 4, x * width // 4] for y in (1, 3) for x in (1, 3)], int)


def is_card(picture, within=6):
    return picture.shape[1] > picture.shape[0] and np.abs(corners(picture) - CORNERS).max() <= within


def write_film(path, pictures, rate=5, times=None, pixels="yuv420p", codec="libx264", aspect=None, **container_options):
    with av.open(str(path), "w", options=container_options) as film:
        stream = film.add_stream(codec, rate=rate)
        stream.height, stream.width = pictures[0].shape[:2]
        stream.pix_fmt = pixels
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
        if times:
            stream.codec_context.time_base = Fraction(1, 1000)
        for index, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            if times:
                frame.pts, frame.time_base = round(times[index] * 1000), Fraction(1, 1000)
            film.mux(stream.encode(frame))
        film.mux(stream.encode())
    return path


def eventually(condition, seconds=20):
    """Wait for another thread. The limit only keeps a failing test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result
