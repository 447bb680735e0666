"""The secrets in the two links. They are kept, so that a phone finds the table again after a restart."""

import json
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from companion.loop.status import PhoneLinks
from companion.phones.network import reachable_host
from companion.saving import save_whole

FILE_NAME = "phones.json"
VERSION = 1
SECRET_BYTES = 16
OWNER_ONLY = 0o600
Role: TypeAlias = Literal["player", "watcher"]


class LinkSecrets(NamedTuple):
    player: str
    watcher: str

    def role(self, shown: str) -> Role | None:
        given = shown.encode(errors="replace")
        player, watcher = (secrets.compare_digest(given, secret.encode()) for secret in self)
        return "player" if player else "watcher" if watcher else None


def links_of(secrets: LinkSecrets, host: str, port: int) -> PhoneLinks:
    """The address is looked up each time, since a network may come up late."""
    origin = f"http://{reachable_host(host)}:{port}"
    return PhoneLinks(f"{origin}/{secrets.player}/", f"{origin}/{secrets.watcher}/")


def fresh_secrets() -> LinkSecrets:
    return LinkSecrets(secrets.token_urlsafe(SECRET_BYTES), secrets.token_urlsafe(SECRET_BYTES))


def renewed_secrets(folder: Path | None) -> LinkSecrets:
    """If they cannot be saved they last for this run, and the old ones must still not come back."""
    new = fresh_secrets()
    if folder:
        try:
            save_whole(folder / FILE_NAME, json.dumps({"version": VERSION, **new._asdict()}), OWNER_ONLY)
        except OSError:
            with suppress(OSError):
                (folder / FILE_NAME).unlink()
    return new


def stored_secrets(folder: Path | None) -> LinkSecrets:
    """New ones, where there are none or they are damaged. A newer release's file is left as it is."""
    if folder:
        with suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads((folder / FILE_NAME).read_bytes())
            if stored["version"] > VERSION:
                return fresh_secrets()
            found = LinkSecrets(stored["player"], stored["watcher"])
            if found.player != found.watcher and all(re.fullmatch(r"[A-Za-z0-9_-]{22,}", each) for each in found):
                return found
    return renewed_secrets(folder)
