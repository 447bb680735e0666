"""Video files."""

import math
import os
import struct
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from hardware.decoded import FRAME_RATE, DecodedFrame, Thinner, pixel_aspect, quarter_turns
from hardware.errors import BadFile
from hardware.files import first_bytes, looks_like_video, picture_format
from hardware.frames import Frame
from hardware.memory import has_room, is_out_of_memory
from hardware.timestamps import Timeline

MAX_PIXELS = 40_000_000  # a frame; phones film at most 8K, which is 33 megapixels
MISSING_SECONDS = 2.0  # a film that ends this much sooner than its header says is cut off
JOINABLE = ("mpegts", "mpeg")  # clips in these can be joined end to end, as camcorders split them
LONGEST_STEP_SECONDS = 60.0  # between two frames of such a file; a longer one is a join, not time that passed
DECODER_BYTES = 60  # for each pixel of a frame: it holds a few dozen frames
# Left to itself, FFmpeg also shows text files as video and follows playlists to other files.
CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,h264,hevc,gif,ivf,nut,yuv4mpegpipe"


class Video:
    """A video file's frames, upright, thinned to about `rate` a second. Raises BadFile with the cause."""

    def __init__(self, path: Path, rate: float = FRAME_RATE) -> None:
        self.path = path
        self.rate = rate
        head = first_bytes(path)
        if picture_format(head):
            raise BadFile(f"{path} is a picture, not a video. Use `companion read`, or give a folder of pictures.")
        self._known_kind = looks_like_video(head)
        self._pixels = 1920 * 1080  # until it is known
        if _is_cut_off(path, head):
            raise self._damaged()
        if head[4:8] == b"ftyp" and [name for name, _ in _boxes(path)].count(b"ftyp") > 1:
            raise BadFile(
                f"{path} is several videos end to end, and only the first can be read. Join them in an editor."
            )
        with self._open() as container:
            stream = self._stream(container)
            self._pixels = stream.width * stream.height or self._pixels
            self.seconds = _length(container, stream)
            self._native_rate = float((self.seconds and stream.average_rate) or stream.guessed_rate or 25)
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
            raise self._lack_of_memory() or self._damaged()
        if self._known_kind and self.seconds and end < self.seconds - MISSING_SECONDS:
            raise self._lack_of_memory() or BadFile(
                f"{self.path} is cut off or damaged after {end:.0f} of its {self.seconds:.0f} seconds."
            )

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
                try:
                    yield from stream.decode(packet)
                except av.InvalidDataError:  # one spoilt frame does not spoil the film
                    if lack := self._lack_of_memory():
                        raise lack from None
        except av.FFmpegError as error:
            raise self._lack_of_memory(error) or self._damaged() from None

    def _open(self) -> InputContainer:
        if lack := self._lack_of_memory():  # FFmpeg can crash if it runs out while it probes the file
            raise lack
        try:
            return av.open(
                f"file:{self.path}", options={"format_whitelist": CONTAINERS}, metadata_errors="ignore", mode="r"
            )
        except av.FFmpegError as error:
            if lack := self._lack_of_memory(error):
                raise lack from None
            if self._known_kind:
                raise self._damaged() from None
            raise BadFile(f"{self.path} is not a video. Use MP4, MOV, MKV, WebM or AVI.") from None

    def _stream(self, container: InputContainer) -> VideoStream:
        films = [
            stream for stream in container.streams.video if not stream.disposition & av.stream.Disposition.attached_pic
        ]
        if not films:
            raise BadFile(f"{self.path} holds no video.")
        stream = films[0]
        if stream.codec_context is None:
            raise BadFile(f"{self.path} is in a video format that cannot be decoded. Save it as H.264.")
        if stream.width * stream.height > MAX_PIXELS:
            raise BadFile(
                f"{self.path} is {stream.width}x{stream.height} pixels; "
                f"the limit for video is {MAX_PIXELS // 10**6} megapixels a frame."
            )
        return stream

    def _lack_of_memory(self, error: Exception | None = None) -> BadFile | None:
        """FFmpeg often calls a frame invalid when it found no room for it."""
        if (error and is_out_of_memory(error)) or not has_room(DECODER_BYTES * self._pixels):
            return BadFile(f"There is not enough memory to decode {self.path}. Close other programs, or shrink it.")
        return None

    def _damaged(self) -> BadFile:
        return BadFile(f"{self.path} is a video that is cut off or damaged. Copy it again.")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _length(container: InputContainer, stream: VideoStream) -> float | None:
    """The seconds of video that the header promises. The sound may run on for longer."""
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    if container.duration and len(container.streams) == 1:
        return float((container.duration - (container.start_time or 0)) / av.time_base)
    try:  # Matroska notes each track's length as text
        hours, minutes, seconds = stream.metadata["DURATION"].split(":")
        return int(hours) * 3600 + int(minutes) * 60 + float(seconds) - (container.start_time or 0) / av.time_base
    except (KeyError, ValueError):
        return None


def _is_cut_off(path: Path, head: bytes) -> bool:
    """Whether the file is shorter than it says. Other kinds of file show that only when they end."""
    if head[8:12] == b"AVI ":
        return path.stat().st_size < int.from_bytes(head[4:8], "little") < 0xFFFFFFFF  # the largest means unknown
    size = path.stat().st_size  # phones add odd trailers of their own, so only the data and its index count
    return head[4:8] == b"ftyp" and any(
        end > size and name in (b"mdat", b"moov", b"moof") for name, end in _boxes(path)
    )


def _boxes(path: Path) -> Iterator[tuple[bytes, int]]:
    """The name of each part of an MP4 or MOV file, and where it ends."""
    size, at = path.stat().st_size, 0
    with path.open("rb") as file:
        while at + 16 <= size:
            file.seek(at)
            length, name, long_length = struct.unpack(">I4sQ", file.read(16))
            length = long_length if length == 1 else length
            if length < 8:
                return
            at += length
            yield name, at


def filmed(path: Path) -> datetime:
    """When, as the film notes it. Raises LookupError or ValueError if it does not."""
    with av.open(f"file:{path}", options={"format_whitelist": CONTAINERS}, metadata_errors="ignore") as film:
        return datetime.fromisoformat(film.metadata["creation_time"]).replace(microsecond=0).astimezone()
