"""USB cameras, through OpenCV."""

import os
import sys
from collections.abc import Callable, Generator
from pathlib import Path

import cv2
from natsort import natsorted

from hardware.decoded import Thinner
from hardware.errors import CameraLost
from hardware.feed import Clock
from hardware.frames import Frame, PictureFrame
from hardware.jpeg import JpegFrame
from hardware.picamera import PiCamera

SYSTEM_CAMERAS = Path("/sys/class/video4linux")
WANTED_SIZE = (2304, 1296)  # the driver picks the nearest size that the camera has
LARGEST_SIZE = (4608, 3456)
MJPG = cv2.VideoWriter.fourcc(*"MJPG")  # uncompressed, most cameras give their large sizes slowly or not at all
BGR = cv2.VideoWriter.fourcc(*"BGR3")  # from capture cards and virtual cameras; OpenCV 4.11 gives it as one long row
SPOILT_FRAMES = 25  # in a row, before the camera is opened afresh
PERMISSION = {  # what most often keeps a camera shut, where a program must be allowed to use it
    "darwin": "Allow your terminal to use it in System Settings > Privacy & Security > Camera, then start again.",
    "win32": "Allow desktop apps to use it in Settings > Privacy & security > Camera, and close any other that does.",
}


def usb_cameras(system: Path = SYSTEM_CAMERAS) -> dict[int, str]:
    """The number and name of each USB camera, on Linux. A Pi's codecs and a camera's metadata are video devices too."""
    cameras = {}
    for device in natsorted(system.glob("video[0-9]*")):
        try:
            if "/usb" in str(device.resolve()) and (device / "index").read_text().strip() == "0":
                cameras[int(device.name.removeprefix("video"))] = (device / "name").read_text(errors="replace").strip()
        except OSError:
            continue  # unplugged meanwhile
    return cameras


def open_capture(device: int | str) -> cv2.VideoCapture:
    if sys.platform != "linux":
        return cv2.VideoCapture(device)
    path = Path(f"/dev/video{device}" if isinstance(device, int) else device)
    if not path.exists():
        others = ", ".join(f"{number} ({name})" for number, name in usb_cameras().items())
        raise CameraLost(f"There is no USB camera {device}. " + (f"Try {others}." if others else "Plug one in."))
    if not os.access(path, os.R_OK | os.W_OK):
        raise CameraLost(f"This user may not open {path}. Run `sudo usermod -aG video $USER` and log in again.")
    return cv2.VideoCapture(str(path), cv2.CAP_V4L2)


class UsbCamera:
    def __init__(
        self,
        device: int | str,
        full_resolution: bool = False,
        opener: Callable[[int | str], cv2.VideoCapture] = open_capture,
    ) -> None:
        self.device = device
        self._size = LARGEST_SIZE if full_resolution else WANTED_SIZE
        self._opener = opener

    def frames(self, clock: Clock) -> Generator[Frame, None, None]:
        capture = self._opener(self.device)
        try:
            if not capture.isOpened():
                fix = PERMISSION.get(sys.platform, "Close any other program that uses it.")
                raise CameraLost(f"USB camera {self.device} does not open. {fix}")
            self._configure(capture)
            thinner, spoilt = Thinner(), 0
            while spoilt < SPOILT_FRAMES and capture.grab():  # every frame is taken, so that none goes stale in a queue
                if thinner.wants(now := clock()):
                    frame = self._retrieve(capture, now)
                    spoilt = 0 if frame else spoilt + 1
                    if frame:
                        yield frame
            raise CameraLost(f"USB camera {self.device} sends no pictures. Check its cable, and that it is not in use.")
        except cv2.error:
            raise CameraLost(f"USB camera {self.device} has failed. Check its cable.") from None
        finally:
            capture.release()

    def _configure(self, capture: cv2.VideoCapture) -> None:
        capture.set(cv2.CAP_PROP_FOURCC, MJPG)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
        if sys.platform == "linux" and capture.get(cv2.CAP_PROP_FOURCC) == MJPG:
            capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # hand over the JPEG undecoded

    def _retrieve(self, capture: cv2.VideoCapture, time: float) -> Frame | None:
        retrieved, data = capture.retrieve()
        if not retrieved:
            return None
        if data.ndim == 3 and data.shape[2] == 3:
            return PictureFrame(data, time)
        width = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH))
        if capture.get(cv2.CAP_PROP_FOURCC) == BGR and data.size == 3 * width * capture.get(cv2.CAP_PROP_FRAME_HEIGHT):
            return PictureFrame(data.reshape(-1, width, 3), time)
        return JpegFrame.decode(data.tobytes(), width, time)


class AnyCamera:
    """The Pi camera if there is one, or else the first USB camera. It looks afresh each time that it is opened."""

    def __init__(
        self,
        pi: PiCamera,
        usb: Callable[[int], UsbCamera] = UsbCamera,
        plugged_in: Callable[[], dict[int, str]] = usb_cameras,
    ) -> None:
        self._pi = pi
        self._usb = usb
        self._plugged_in = plugged_in

    def frames(self, clock: Clock) -> Generator[Frame | None, None, None]:
        if self._pi.is_fitted():
            yield from self._pi.frames(clock)
        elif numbers := list(self._plugged_in()) or ([] if sys.platform == "linux" else [0]):
            yield from self._usb(numbers[0]).frames(clock)
        else:
            raise CameraLost(
                "No camera was found. Plug in a USB camera, or switch off and check the Pi camera's cable."
            )
