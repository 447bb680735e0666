"""Reading the settings file, and changing it without losing the user's comments."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from importlib import resources
from pathlib import Path

from companion.errors import InputError
from companion.saving import save_whole
from companion.settings.folders import settings_path
from companion.settings.values import Settings, WrongSetting, is_address, key_name
from hardware.addresses import without_secrets

MAX_BYTES = 100_000
OWNER_ONLY = 0o600  # the file may hold a camera's password
# What word processors and web pages make of quotes and spaces.
TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\u00a0": " ", "\u200b": None, "\ufeff": None})


class SettingsError(InputError):
    """The settings file cannot be read, understood or saved."""


def template() -> str:
    """The commented file with every default."""
    return resources.files(__package__).joinpath("settings.toml").read_text(encoding="utf-8")


class SettingsFile:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or settings_path()

    def load(self) -> Settings:
        """The defaults if there is no file. Raises SettingsError, naming the line and the fix."""
        text = self._read()
        return Settings() if text is None else self._understand(text)[1]

    def create(self) -> None:
        """Write the commented defaults, unless there is a file already. Either way, only its owner may read it."""
        if not os.path.lexists(self.path):
            self._write(template())
        elif self.others_may_read:
            with suppress(OSError):  # it is somebody else's, which `companion doctor` reports
                self.path.chmod(OWNER_ONLY)

    @property
    def others_may_read(self) -> bool:
        """Windows has no such bits, and keeps a user's folders private by other means."""
        return os.name == "posix" and self.path.is_file() and bool(self.path.stat().st_mode & 0o077)

    def change(self, **changes: object) -> Settings:
        """Save new values and return all the settings. A file that cannot be understood is left as it is."""
        text, old = self._understand(self._read() or template())
        if changes.get("camera", old.camera) != old.camera and is_address(old.camera):
            changes.setdefault("other_camera", old.camera)
        text, settings = self._understand(_changed(text, changes))
        self._write(text)
        return settings

    def without_secrets(self) -> bytes | None:
        """The file for a backup. If any line may hold a secret, even a comment, only the other values are kept."""
        with suppress(SettingsError):
            if (text := self._read()) is None:
                return None
            lines = set(text.splitlines()) - set(template().splitlines())
            if not any("://" in line or _without_secrets(line) != line for line in lines):
                return self.path.read_bytes()
            values = vars(self._understand(text)[1]).items()
            return _encoded(_changed(template(), {key: value for key, value in values if not _is_secret(value)}))
        return None

    def with_secrets(self, content: bytes) -> bytes:
        """A backup's file, with the cameras' addresses that are in this one."""
        with suppress(SettingsError, UnicodeDecodeError):
            if secrets := {key: value for key, value in vars(self.load()).items() if _is_secret(value)}:
                text = content.decode(json.detect_encoding(content), "surrogateescape")
                return _encoded(_changed(self._understand(text)[0], secrets))
        return content

    def _read(self) -> str | None:
        try:
            with self.path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise SettingsError(f"Cannot read {self.path}: {error.strerror}.") from None
        if len(data) > MAX_BYTES:
            raise SettingsError(f"{self.path} is too large for a settings file; the limit is {MAX_BYTES // 1000} kB.")
        try:  # a comment in some older encoding stops nobody playing, and is written back as it was
            text = data.decode(json.detect_encoding(data), "surrogateescape")
        except UnicodeDecodeError as error:
            raise SettingsError(
                f"{self.path} is cut off, or not a text file in {error.encoding.upper()}. Save it as UTF-8."
            ) from None
        if "\0" in text:
            raise SettingsError(f"{self.path} is not a text file. Delete it to get the defaults back.")
        return re.sub(r"\r\n?", "\n", text).rstrip("\x1a")

    def _understand(self, text: str) -> tuple[str, Settings]:
        """The text as valid TOML, and what it says."""
        from companion.settings.checks import understand  # it loads pydantic, which a replay has no use for

        try:
            try:
                written = tomllib.loads(text)
            except ValueError:
                text = text.translate(TYPOGRAPHY)
                written = tomllib.loads(text)
            return text, understand(written)
        except WrongSetting as error:
            found = re.search(rf"^[ \t\[\"']*{re.escape(error.key)}[ \t\"']*[=\].]", text, re.MULTILINE)
            line = f", line {text.count(chr(10), 0, found.start()) + 1}" if found else ""
            raise SettingsError(f"{self.path}{line}: {error}") from None
        except ValueError as error:
            raise SettingsError(f"{self.path}{_syntax(text, str(error))}") from None
        except RecursionError:
            raise SettingsError(f"{self.path} has brackets nested too deeply for a settings file.") from None

    def _write(self, text: str) -> None:
        """All or nothing, even through a power cut."""
        target = self.path.resolve()
        try:
            save_whole(target, _encoded(text), OWNER_ONLY)
        except OSError as error:
            raise SettingsError(f"Cannot save {self.path}: {error.strerror}.") from None


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _is_secret(value: object) -> bool:
    return isinstance(value, str) and without_secrets(value) != value


def _changed(text: str, changes: Mapping[str, object]) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    written = {key_name(key): key for key in document}
    for name, value in changes.items():
        document[written.get(name, name)] = "none" if value is None else value
    return tomlkit.dumps(document)


def _syntax(text: str, complaint: str) -> str:
    """Where the TOML is broken, and the likely fix."""
    lines = text.rstrip().split("\n")
    place = re.search(r"at line (\d+)", complaint)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = _without_secrets(lines[number - 1].strip())[:80]
    if "overwrite" in complaint:
        return f", line {number}: {line.partition('=')[0].strip()} is set twice. Remove one."
    return f', line {number}: Cannot understand `{line}`. Write name = value, as in language = "en" or muted = true.'


def _without_secrets(line: str) -> str:
    found = re.match(r"""\w+\s*(?:=|:\s|\s)\s*["'\[]*""", line)
    opening = found[0] if found else ""
    return opening + without_secrets(line.removeprefix(opening))
