"""What the settings say about a camera. Importing this loads no OpenCV."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CameraOptions:
    mains_hz: int = 50
    full_resolution: bool = False  # the sensor's largest mode, for a camera that hangs high
    speed: float = 1.0  # of a recording played as if live
