"""From what the user calls a camera to the camera itself."""

import os
import re

from hardware.addresses import without_secrets
from hardware.camera_options import CameraOptions
from hardware.errors import BadSource
from hardware.feed import Feed, LiveCamera
from hardware.playback import Playback
from hardware.recordings import open_recording


def find_camera(source: str, options: CameraOptions = CameraOptions()) -> LiveCamera:
    """`source` is `auto`, `pi`, `phone`, a USB camera's number or device, a stream's address, a video or a folder.

    Raises BadSource or BadFile if it can never work. A camera that is merely not there yet is no error.
    """
    name = source.strip()
    if not name:
        raise BadSource("The camera's name is empty. Use pi, a USB camera's number, a stream's address or a video.")
    if name.lower() == "phone":
        from hardware.phone import PhoneCamera

        return PhoneCamera()
    if name.lower() in ("auto", "pi"):
        from hardware.picamera import PiCamera

        pi = PiCamera(options.mains_hz, options.full_resolution)
        if name.lower() == "pi":
            return pi
        from hardware.usb import AnyCamera, UsbCamera

        return AnyCamera(pi, lambda number: UsbCamera(number, options.full_resolution))
    if re.fullmatch(r"[0-9]{1,3}", name) or name.startswith(("/dev/video", "/dev/v4l/")):
        from hardware.usb import UsbCamera

        return UsbCamera(int(name) if name.isdigit() else name, options.full_resolution)
    if re.match(r"[A-Za-z][A-Za-z0-9+]+://", name):
        from hardware.streams import StreamCamera

        return StreamCamera(name)
    if not os.path.lexists(source):
        shown, hint = without_secrets(name), "use pi or a USB camera's number"
        if re.match(r"[\w.-]+:\d+(/|$)", shown):
            hint = f"write http://{shown}"
        elif shown != name or re.match(r"(?i)(https?|rt[sm]p)\W", name):
            hint = "write its address as rtsp://name:password@host/path, or likewise with http://"
        raise BadSource(f"{shown} does not exist. If you meant a camera, {hint}.")
    return Playback(open_recording(source), options.speed)


def open_feed(source: str, options: CameraOptions = CameraOptions()) -> Feed:
    """The feed of a camera, to be used in a `with` block."""
    return Feed(find_camera(source, options))
