"""Network cameras, and phones that run a camera app."""

import re
import time
from collections.abc import Generator, Iterator
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from hardware.addresses import HIDDEN, without_secrets
from hardware.decoded import FRAME_RATE, DecodedFrame, Thinner, pixel_aspect, quarter_turns
from hardware.errors import BadSource, CameraLost
from hardware.feed import Clock
from hardware.frames import Frame
from hardware.jpeg import JpegFrame

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "tcp", "udp")
TIMEOUTS = (8.0, 4.0)  # seconds to connect, and to wait for the next frame
LONGEST_LAG = 2.0  # behind the camera; connecting again throws the backlog away
OPTIONS = {
    "protocol_whitelist": "http,https,tcp,tls,udp,rtp,rtmp",
    "rtsp_transport": "tcp",  # over Wi-Fi, UDP loses parts of frames
    "analyzeduration": "500000",  # microseconds
    "http_proxy": "",  # the camera is in the same room
}


class StreamCamera:
    """Video at an address, or an address that gives one new JPEG each time that it is asked."""

    def __init__(self, address: str, timeouts: tuple[float, float] = TIMEOUTS) -> None:
        try:
            parts = urlsplit(address)
            if parts.port is not None and "@" in address and not re.search(r"[@.]|localhost", parts.netloc):
                raise ValueError("what looks like a host and port is a name and the start of a password")
        except ValueError:
            hint = " In a password, write / as %2F, ? as %3F and # as %23." * ("@" in address)
            raise BadSource(f"The stream's address has a mistake in its host or port.{hint}") from None
        if parts.scheme not in SCHEMES or not parts.hostname:
            raise BadSource(f"A stream's address is a host's name after one of: {'://, '.join(SCHEMES)}://.")
        self.address = parts.scheme + address[len(parts.scheme) :]  # FFmpeg knows schemes in lower case only
        self.name = without_secrets(self.address).replace(f"{HIDDEN}@", "")  # for messages
        self._timeouts = timeouts

    def frames(self, clock: Clock) -> Generator[Frame, None, None]:
        try:
            while True:
                with av.open(
                    self.address, "r", options=OPTIONS, timeout=self._timeouts, metadata_errors="ignore"
                ) as source:
                    yield from self._follow(source, clock)
        except (av.FFmpegError, OSError) as error:
            raise CameraLost(self._explain(error)) from None

    def _follow(self, source: InputContainer, clock: Clock) -> Iterator[Frame]:
        """Returns when it is time to connect again."""
        if not source.streams.video or source.streams.video[0].codec_context is None:
            raise CameraLost(self._no_video())
        if source.duration and source.duration > av.time_base:
            raise BadSource(f"{self.name} is a video file, not a live stream. Download it and give the file's name.")
        if source.streams.video[0].codec_context.name == "mjpeg":
            yield from self._jpegs(source, clock)
        else:
            yield from self._video(source, clock)

    def _jpegs(self, source: InputContainer, clock: Clock) -> Iterator[Frame]:
        stream, thinner, received, good = source.streams.video[0], Thinner(), 0, 0
        for packet in source.demux(stream):
            received += packet.size > 0
            if thinner.wants(now := clock()) and (frame := JpegFrame.decode(bytes(packet), stream.width, now)):
                good += 1
                yield frame
        if (received, good) != (1, 1):
            raise CameraLost(self._ended())
        time.sleep(1 / FRAME_RATE)  # a single picture: ask for the next

    def _video(self, source: InputContainer, clock: Clock) -> Iterator[Frame]:
        stream, thinner = source.streams.video[0], Thinner()
        least_delay, quarters = float("inf"), None
        for packet in source.demux(stream):
            try:
                decoded = stream.decode(packet)
            except av.InvalidDataError:
                continue  # joined between key frames
            for frame in decoded:
                now = clock()
                quarters = quarter_turns(frame) if quarters is None else quarters
                if frame.time is not None:
                    least_delay = min(least_delay, now - frame.time)
                    if now - frame.time > least_delay + LONGEST_LAG:
                        return
                if thinner.wants(now):
                    yield DecodedFrame(frame, now, quarters, pixel_aspect(stream))
        raise CameraLost(self._ended())

    def _explain(self, error: Exception) -> str:
        if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
            return f"{self.name} wants a name and a password. Write them before the host, as name:password@host."
        if isinstance(error, av.InvalidDataError | av.HTTPNotFoundError):
            return self._no_video()
        return f"{self.name} does not answer. Check that the camera is on, and on the same network."

    def _no_video(self) -> str:
        return f"{self.name} sends no video. Check the end of the address, which is often /video."

    def _ended(self) -> str:
        return f"{self.name} has stopped sending pictures. Check that the camera is on."
