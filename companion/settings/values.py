"""Every setting, its default and the values that it may take. settings.toml beside this file explains each."""

import difflib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from hardware.addresses import without_secrets
from hardware.camera_options import CameraOptions
from hardware.mains import local_mains
from hardware.panel import Pins

VERSION = 1
USABLE_PINS = range(2, 28)  # BCM numbers on the header, less the two that identify a HAT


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


class WrongSetting(ValueError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def spelt(value: object) -> str:
    """A value as the file would spell it, on one short line."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    text = re.sub(r'"((?:[^"\\]|\\.)*)"', lambda string: f'"{without_secrets(string[1])}"', text)
    return text if len(text) <= 60 else text[:57] + "..."


def _plain(value: object) -> str:
    """Quotes, spaces and letter case make no difference to a value, nor do Persian digits."""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip().lower()
    return str(int(text)) if text.isdecimal() and len(text) < 10 else text


def _one_of(*choices: object, **other_names: object) -> Callable[[object], object]:
    names = {_plain(choice): choice for choice in choices} | other_names

    def check(value: object) -> object:
        if _plain(value) in names:
            return names[_plain(value)]
        *first, last = map(spelt, choices)
        near = difflib.get_close_matches(_plain(value), names, n=1) if isinstance(value, str) else []
        raise ValueError(
            f"{', '.join(first)} or {last}" + (f" (did you mean {spelt(names[near[0]])}?)" if near else "")
        )

    return check


def _camera(value: object) -> str:
    if type(value) not in (str, int) or not str(value).strip():
        raise ValueError('"auto", "pi", "phone", "none", a USB camera\'s number or a stream\'s address')
    return str(value).strip()


def is_address(camera: str) -> bool:
    """Whether somebody had to type it: it is none of those that the screen offers by itself."""
    return camera.lower() not in ("auto", "pi", "phone", "none") and not camera.isdecimal()


def host_and_port(value: object) -> tuple[str, int]:
    """From PORT or HOST:PORT. The host is "" for every network. Raises ValueError."""
    host, _, port = str(value).strip().rpartition(":")
    host = host.strip().removeprefix("[").removesuffix("]")
    if not (port := _plain(port)).isdecimal() or len(port) > 5 or int(port) > 65535 or re.search(r"[^\w.:-]", host):
        raise ValueError("a port from 0 to 65535, or a host and a port such as 192.168.1.20:8420")
    return host, int(port)


def _address(value: object) -> str:
    host, port = host_and_port(value)
    return f"{host}:{port}" if host else str(port)


def _pin(value: object) -> int | None:
    text = re.sub(r"^(gpio|bcm) ?", "", _plain(value))
    if text in ("none", "false"):
        return None
    if text not in map(str, USABLE_PINS):
        raise ValueError('a GPIO (BCM) number from 2 to 27, or "none"')
    return int(text)


def _size(value: object) -> tuple[int, int]:
    sides = list(map(_plain, value if isinstance(value, list | tuple) else re.split("[x×]", _plain(value))))
    if len(sides) != 2 or not all(side.isdecimal() and len(side) < 5 and 320 <= int(side) <= 8000 for side in sides):
        raise ValueError("a width and a height from 320 to 8000, such as [800, 480]")
    return int(sides[0]), int(sides[1])


def _megabytes(value: object) -> int:
    text = _plain(value)
    if not text.isdecimal() or len(text) > 7 or not 1 <= int(text) <= 1_000_000:
        raise ValueError("a whole number from 1 to 1000000")
    return int(text)


def _seconds(value: object) -> int:
    text = "0" if _plain(value) in ("off", "none", "false") else _plain(value)
    if not text.isdecimal() or len(text) > 4 or not (text == "0" or 5 <= int(text) <= 3600):
        raise ValueError("a number of seconds from 5 to 3600, or 0 for no timer")
    return int(text)


def _speaker(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"\w[\w:,=.-]*", value.strip()):
        raise ValueError('"auto", "none", or a name that `aplay -L` lists')
    return _plain(value) if _plain(value) in ("auto", "none") else value.strip()


_switch = _one_of(True, False, yes=True, no=False, on=True, off=False)
_angle = _one_of(0, 90, 180, 270)
KEYS = tuple(field.name for field in fields(Settings))
PIN_KEYS = tuple(key for key in KEYS if key.endswith("_pin"))
CHECKS: dict[str, Callable[[object], object]] = {
    "language": _one_of("en", "fa", english="en", persian="fa", farsi="fa"),
    "muted": _switch,
    "camera": _camera,
    "mains_hz": _one_of("auto", 50, 60),
    "full_resolution": _switch,
    "fullscreen": _switch,
    "window_size": _size,
    "rotation": _angle,
    "touch": _one_of("auto", "mtdev", "mouse"),  # "mouse" is the first release's name for "auto"
    "touch_rotation": _angle,
    "touch_invert_x": _switch,
    "touch_invert_y": _switch,
    "record_limit_mb": _megabytes,
    "phones": _switch,
    "phones_address": _address,
    "other_camera": _camera,
    "speech": _one_of("off", "scores", "turns", false="off", no="off", true="scores", on="scores", yes="scores"),
    "speaker": _speaker,
    "turn_seconds": _seconds,
    "large_scores": _switch,
    **dict.fromkeys(PIN_KEYS, _pin),
}


def key_name(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def understand(written: Mapping[str, object]) -> Settings:
    """The settings that these keys and values stand for. Raises WrongSetting."""
    values: dict[str, Any] = {}
    for key, value in sorted(written.items(), key=lambda item: key_name(item[0]) != "version"):
        name = key_name(key)
        if name == "version":
            _check_version(key, value)
        elif isinstance(value, dict):
            raise WrongSetting(key, f"The settings have no sections. Remove the heading [{key}].")
        elif name not in CHECKS:
            raise WrongSetting(key, f"There is no setting called {spelt(key)}.{_suggestion(name)}")
        elif name in values:
            raise WrongSetting(key, f"{name} is set twice. Remove one.")
        else:
            try:
                values[name] = CHECKS[name](value)
            except ValueError as error:
                raise WrongSetting(key, f"{name} is {spelt(value)}, but must be {error}.") from None
    settings = Settings(**values)
    _check_pins_differ(settings, values)
    return settings


def _suggestion(name: str) -> str:
    near = difflib.get_close_matches(name, KEYS, n=1) or [key for key in KEYS if name and name in key]
    return f" Did you mean {near[0]}?" if near else f" The settings are {', '.join(KEYS)}."


def _check_version(key: str, value: object) -> None:
    if _plain(value) != str(VERSION):
        raise WrongSetting(
            key, f"version is {spelt(value)}, but this release reads version {VERSION}. Upgrade Azul Companion."
        )


def _check_pins_differ(settings: Settings, written: Mapping[str, object]) -> None:
    users: dict[int, str] = {}
    for key in sorted(PIN_KEYS, key=lambda key: key in written):
        pin = getattr(settings, key)
        if pin in users:
            raise WrongSetting(key, f"{key} and {users[pin]} are both GPIO {pin}. Give each a pin of its own.")
        if pin is not None:
            users[pin] = key
