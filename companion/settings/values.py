"""Every setting and its default. settings.toml beside this file explains each."""

import re
from dataclasses import dataclass, fields

from hardware.camera_options import CameraOptions
from hardware.mains import local_mains
from hardware.panel import Pins

VERSION = 1


@dataclass(frozen=True)
class Settings:
    language: str = "en"
    muted: bool = False
    camera: str = "auto"
    mains_hz: int | str = "auto"
    full_resolution: bool = False
    fullscreen: bool = False
    window_size: tuple[int, int] = (800, 480)
    rotation: int = 0
    touch: str = "auto"
    touch_rotation: int = 0
    touch_invert_x: bool = False
    touch_invert_y: bool = False
    confirm_pin: int | None = Pins.confirm
    next_pin: int | None = Pins.next
    undo_pin: int | None = Pins.undo
    pause_pin: int | None = Pins.pause
    led_pin: int | None = Pins.led
    buzzer_pin: int | None = Pins.buzzer
    record_limit_mb: int = 500
    phones: bool = False
    phones_address: str = "8420"
    other_camera: str = "none"
    speech: str = "scores"
    speaker: str = "auto"
    turn_seconds: int = 0
    large_scores: bool = False

    @property
    def pins(self) -> Pins:
        return Pins(self.confirm_pin, self.next_pin, self.undo_pin, self.pause_pin, self.led_pin, self.buzzer_pin)

    @property
    def camera_options(self) -> CameraOptions:
        return CameraOptions(self.mains_hz if isinstance(self.mains_hz, int) else local_mains(), self.full_resolution)


KEYS = tuple(field.name for field in fields(Settings))


def is_address(camera: str) -> bool:
    """Whether somebody had to type it: it is none of those that the screen offers by itself."""
    return camera.lower() not in ("auto", "pi", "phone", "none") and not camera.isdecimal()


def host_and_port(value: object) -> tuple[str, int]:
    """From PORT or HOST:PORT. The host is "" for every network. Raises ValueError."""
    host, _, port = str(value).strip().rpartition(":")
    host = host.strip().removeprefix("[").removesuffix("]")
    if not (port := port.strip()).isdecimal() or len(port) > 5 or int(port) > 65535 or re.search(r"[^\w.:-]", host):
        raise ValueError("a port from 0 to 65535, or a host and a port such as 192.168.1.20:8420")
    return host, int(port)


def key_name(key: str) -> str:
    return key.strip().lower().replace("-", "_")


class WrongSetting(ValueError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key
