"""Video files."""

import math
import mmap
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from hardware.decoded import FRAME_RATE, DecodedFrame, Thinner, pixel_aspect, quarter_turns
from hardware.errors import BadFile
from hardware.files import VIDEO_SUFFIXES, check_file
from hardware.frames import Frame
from hardware.timestamps import Timeline

MAX_PIXELS = 40_000_000  # a frame; phones film at most 8K, which is 33 megapixels
MISSING_SECONDS = 2.0  # a film that ends this much sooner than its header says is cut off
JOINABLE = ("mpegts", "mpeg")  # clips in these can be joined end to end, as camcorders split them
INDEXED = ("mov", "matroska", "avi")  # the length in these headers can be trusted
LONGEST_STEP_SECONDS = 60.0  # between two frames of such a file; a longer one is a join, not time that passed
# Left to itself, FFmpeg also shows text files as video and follows playlists to other files.
CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,h264,hevc,gif,ivf,nut,yuv4mpegpipe"


class Video:
    """A video file's frames, upright, thinned to about `rate` a second. Raises BadFile with the cause."""

    def __init__(self, path: Path, rate: float = FRAME_RATE) -> None:
        self.path = path
        self.rate = rate
        check_file(path)
        with self._open() as container:
            stream = self._stream(container)
            self.seconds = _length(container, stream)
            self._native_rate = float((self.seconds and stream.average_rate) or stream.guessed_rate or 25)
            self._indexed = container.format.name.startswith(INDEXED)
            if container.format.name.startswith("mov"):
                self._check_end(container, stream)
        self.count = math.ceil(self.seconds * min(self._native_rate, rate) - 1e-6) if self.seconds else None

    def __iter__(self) -> Iterator[Frame]:
        thinner = Thinner(self.rate)
        end: float | None = None
        with self._open() as container:
            stream = self._stream(container)
            longest_step = LONGEST_STEP_SECONDS if container.format.name in JOINABLE else math.inf
            timeline, aspect = Timeline(1 / self._native_rate, longest_step), pixel_aspect(stream)
            shape: tuple[int, int] | None = None
            for frame in self._decode(container):
                if end is None:
                    quarters = quarter_turns(frame)
                elif (frame.width, frame.height) != shape:  # another clip
                    aspect = float(stream.codec_context.sample_aspect_ratio or 1)
                shape, time = (frame.width, frame.height), timeline.place(frame.time)
                end = time + float((frame.duration or 0) * (frame.time_base or 0))
                if thinner.wants(time):
                    yield DecodedFrame(frame, round(time, 6), quarters, aspect)
        if end is None:
            raise self._damaged()
        if self._indexed and self.seconds and end < self.seconds - MISSING_SECONDS:
            raise BadFile(f"{self.path} is cut off or damaged after {end:.0f} of its {self.seconds:.0f} seconds.")

    def _decode(self, container: InputContainer) -> Iterator[av.VideoFrame]:
        stream = self._stream(container)
        stream.thread_type = "AUTO"
        stream.thread_count = min(_cores(), 3)  # each thread holds frames, and vision needs a core too
        # Frames that no other depends on copy what is still from frames that were smoothed, so they need no smoothing.
        stream.codec_context.options = {"skip_loop_filter": "noref"}
        if self.seconds and self._native_rate >= 4 * self.rate:  # a bare stream has no times, so its frames are counted
            stream.codec_context.skip_frame = "NONREF"  # frames that no other depends on need no decoding
        try:
            for packet in container.demux(stream):
                with suppress(av.InvalidDataError):  # one spoilt frame does not spoil the film
                    yield from stream.decode(packet)
        except av.FFmpegError:
            raise self._damaged() from None

    def _open(self) -> InputContainer:
        try:
            return _opened(self.path)
        except av.FFmpegError:
            self._refuse_picture()
            if self.path.suffix.lower() in VIDEO_SUFFIXES:
                raise BadFile(
                    f"{self.path} is not a video, or one that is cut off or damaged. Copy it again."
                ) from None
            raise BadFile(f"{self.path} is not a video. Use MP4, MOV, MKV, WebM or AVI.") from None

    def _refuse_picture(self) -> None:
        from hardware.pictures import is_picture

        if is_picture(self.path):
            raise BadFile(f"{self.path} is a picture, not a video. Use `companion read`, or give a folder of pictures.")

    def _check_end(self, container: InputContainer, stream: VideoStream) -> None:
        """Of an MP4, so that nobody waits for the replay to find that it is cut off."""
        if stream.frames == 1 or not self.seconds:  # HEIC and AVIF are in this container too
            self._refuse_picture()
        try:
            container.seek(container.duration or 0)
            packets = [packet for packet in container.demux(stream) if packet.size]
        except av.FFmpegError:
            packets = []
        if not packets or packets[-1].is_corrupt:
            raise self._damaged()
        with self.path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            if content.find(b"ftyp", (packets[-1].pos or 0) + packets[-1].size) >= 0:
                cause = "is several videos end to end, and only the first can be read"
                raise BadFile(f"{self.path} {cause}. Join them in an editor.")

    def _stream(self, container: InputContainer) -> VideoStream:
        films = [
            stream for stream in container.streams.video if not stream.disposition & av.stream.Disposition.attached_pic
        ]
        if not films:
            self._refuse_picture()
            raise BadFile(f"{self.path} holds no video, or is cut off before it.")
        stream = films[0]
        if stream.codec_context is None:
            raise BadFile(f"{self.path} is in a video format that cannot be decoded. Save it as H.264.")
        if stream.width * stream.height > MAX_PIXELS:
            raise BadFile(
                f"{self.path} is {stream.width}x{stream.height} pixels; "
                f"the limit for video is {MAX_PIXELS // 10**6} megapixels a frame."
            )
        return stream

    def _damaged(self) -> BadFile:
        return BadFile(f"{self.path} is a video that is cut off or damaged. Copy it again.")


def _opened(path: Path) -> InputContainer:
    return av.open(f"file:{path}", options={"format_whitelist": CONTAINERS}, metadata_errors="ignore")


def is_video(path: Path) -> bool:
    """HEIC and AVIF pictures are in a video's container, under brands of their own."""
    with suppress(av.FFmpegError), _opened(path) as container:
        still = container.metadata.get("major_brand") in ("heic", "heix", "mif1", "avif")
        return bool(container.streams.video) and not still
    return False


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _length(container: InputContainer, stream: VideoStream) -> float | None:
    """The seconds of video that the header promises. The sound may run on for longer."""
    if container.format.name == "avi" and stream.frames and stream.time_base:  # its duration is guessed from its size
        return float(stream.frames * stream.time_base)
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    if container.duration and len(container.streams) == 1:
        return float((container.duration - (container.start_time or 0)) / av.time_base)
    try:  # Matroska notes each track's length as text
        hours, minutes, seconds = stream.metadata["DURATION"].split(":")
        return int(hours) * 3600 + int(minutes) * 60 + float(seconds) - (container.start_time or 0) / av.time_base
    except (KeyError, ValueError):
        return None


def filmed(path: Path) -> datetime:
    """When, as the film notes it. Raises LookupError or ValueError if it does not."""
    with _opened(path) as film:
        return datetime.fromisoformat(film.metadata["creation_time"]).replace(microsecond=0).astimezone()
