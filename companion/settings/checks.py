"""The values that each setting may take. Quotes, spaces and letter case make no difference, nor do Persian digits."""

import difflib
import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, TypeAdapter, ValidationError

from companion.settings.values import KEYS, VERSION, Settings, WrongSetting, host_and_port, key_name
from hardware.addresses import without_secrets

PIN_KEYS = tuple(key for key in KEYS if key.endswith("_pin"))
MIGRATED = {("touch", "mouse"): "auto"}  # values that an earlier release wrote


def _plain(value: object) -> object:
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip().lower()
    return int(text) if text.isdecimal() and len(text) < 10 else text


def _spelt_as(kind: Any, **other_names: object) -> Any:
    return Annotated[kind, BeforeValidator(lambda value: other_names.get(str(_plain(value)), _plain(value)))]


def _one_of(*choices: object, **other_names: object) -> tuple[Any, str]:
    *first, last = map(spelt, choices)
    return _spelt_as(Literal[choices], **other_names), f"{', '.join(first)} or {last}"


def _address(value: object) -> str:
    host, port = host_and_port(value)
    return f"{host}:{port}" if host else str(port)


def spelt(value: object) -> str:
    """A value as the file would spell it, on one short line."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    text = re.sub(r'"((?:[^"\\]|\\.)*)"', lambda string: f'"{without_secrets(string[1])}"', text)
    return text if len(text) <= 60 else text[:57] + "..."


def _sides(value: object) -> list[object]:
    return list(map(_plain, value if isinstance(value, list | tuple) else re.split("[x×]", str(_plain(value)))))


def _pin(value: object) -> object:
    return None if _plain(value) in ("none", "false") else _plain(re.sub(r"^(gpio|bcm) ?", "", str(_plain(value))))


SWITCH, ANGLE = (_spelt_as(bool), "true or false"), _one_of(0, 90, 180, 270)
SIDE = Annotated[int, Field(ge=320, le=8000)]
CAMERA = (
    Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1),
        BeforeValidator(lambda v: str(v) if type(v) is int else v),
    ],
    '"auto", "pi", "phone", "none", a USB camera\'s number or a stream\'s address',
)
# BCM numbers on the header, less the two that identify a HAT
PIN = (
    Annotated[Annotated[int, Field(ge=2, le=27)] | None, BeforeValidator(_pin)],
    'a GPIO (BCM) number from 2 to 27, or "none"',
)
# Each setting's type, and what it must be in words
KINDS: Mapping[str, tuple[Any, str]] = {
    "language": _one_of("en", "fa", english="en", persian="fa", farsi="fa"),
    "mains_hz": _one_of("auto", 50, 60),
    "window_size": (
        Annotated[tuple[SIDE, SIDE], BeforeValidator(_sides)],
        "a width and a height from 320 to 8000, such as [800, 480]",
    ),
    "touch": _one_of("auto", "mtdev"),
    "record_limit_mb": (_spelt_as(Annotated[int, Field(ge=1, le=1_000_000)]), "a whole number from 1 to 1000000"),
    "phones_address": (
        Annotated[Any, AfterValidator(_address)],
        "a port from 0 to 65535, or a host and a port such as 192.168.1.20:8420",
    ),
    "speech": _one_of("off", "scores", "turns", false="off", no="off", true="scores", on="scores", yes="scores"),
    "speaker": (
        _spelt_as(Literal["auto", "none"])
        | Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^\w[\w:,=.-]*$")],
        '"auto", "none", or a name that `aplay -L` lists',
    ),
    "turn_seconds": (
        _spelt_as(Literal[0] | Annotated[int, Field(ge=5, le=3600)], off=0, none=0, false=0),
        "a number of seconds from 5 to 3600, or 0 for no timer",
    ),
    **dict.fromkeys(("camera", "other_camera"), CAMERA),
    **dict.fromkeys(("rotation", "touch_rotation"), ANGLE),
    **dict.fromkeys(PIN_KEYS, PIN),
    **{key: SWITCH for key in KEYS if isinstance(getattr(Settings, key), bool)},
}


def _checked(key: str, name: str, value: object) -> object:
    kind, words = KINDS[name]
    try:
        return TypeAdapter(kind).validate_python(MIGRATED.get((name, str(_plain(value))), value))
    except ValidationError:
        near = difflib.get_close_matches(str(_plain(value)), re.findall(r'"(\w+)"', words), n=1)
        hint = f' (did you mean "{near[0]}"?)' if near else ""
        raise WrongSetting(key, f"{name} is {spelt(value)}, but must be {words}{hint}.") from None


def understand(written: Mapping[str, object]) -> Settings:
    """The settings that these keys and values stand for. Raises WrongSetting."""
    values: dict[str, Any] = {}
    for key, value in sorted(written.items(), key=lambda item: key_name(item[0]) != "version"):
        name = key_name(key)
        if name == "version":
            _check_version(key, value)
        elif isinstance(value, dict):
            raise WrongSetting(key, f"The settings have no sections. Remove the heading [{key}].")
        elif name not in KINDS:
            raise WrongSetting(key, f"There is no setting called {spelt(key)}.{_suggestion(name)}")
        elif name in values:
            raise WrongSetting(key, f"{name} is set twice. Remove one.")
        else:
            values[name] = _checked(key, name, value)
    settings = Settings(**values)
    _check_pins_differ(settings, values)
    return settings


def _suggestion(name: str) -> str:
    near = difflib.get_close_matches(name, KEYS, n=1) or [key for key in KEYS if name and name in key]
    return f" Did you mean {near[0]}?" if near else f" The settings are {', '.join(KEYS)}."


def _check_version(key: str, value: object) -> None:
    if _plain(value) != VERSION:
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
