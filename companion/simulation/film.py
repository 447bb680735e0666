"""Writing a simulation's frames as a video or as a folder of stills."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from companion.simulation.simulation import SimulatedFrame
from vision.arrays import Picture

ENCODING = {"preset": "veryfast", "crf": "26"}


def _padded(picture: Picture, size: tuple[int, int]) -> Picture:
    across, down = size[0] - picture.shape[1], size[1] - picture.shape[0]
    if not across and not down:
        return picture
    top, left = down // 2, across // 2
    return cv2.copyMakeBorder(picture, top, down - top, left, across - left, cv2.BORDER_CONSTANT)


def write_video(path: Path, frames: Iterable[SimulatedFrame], size: tuple[int, int], fps: float, **x264: str) -> None:
    """H.264 in MP4. The width and the height must be even. A smaller picture gets black bars."""
    rate = Fraction(fps).limit_denominator(1001)
    with path.open("wb") as file, av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate, options=ENCODING | x264)
        stream.width, stream.height, stream.pix_fmt = *size, "yuv420p"
        last = None
        for number, frame in enumerate(frames):
            if frame.picture() is not last:
                last = frame.picture()
                planes = np.asarray(cv2.cvtColor(_padded(last, size), cv2.COLOR_BGR2YUV_I420), np.uint8)
            encoded = av.VideoFrame.from_ndarray(planes, format="yuv420p")
            encoded.pts, encoded.time_base = number, 1 / rate
            container.mux(stream.encode(encoded))
        container.mux(stream.encode(None))


def write_stills(folder: Path, frames: Iterable[SimulatedFrame], quality: int = 90) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, frame in enumerate(frames, 1):
        _, jpeg = cv2.imencode(".jpg", frame.picture(), (cv2.IMWRITE_JPEG_QUALITY, quality))
        (folder / f"{number:04}.jpg").write_bytes(jpeg.tobytes())
