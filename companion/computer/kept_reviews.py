"""Reviews on disk, so that each is worked out once. They hold no names, and may be deleted at any time."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import platformdirs
from pydantic import TypeAdapter, ValidationError

from companion.computer.engines import Engines
from companion.computer.review import GameReview, reviewing
from companion.games import HOMES
from companion.history import History
from companion.settings.folders import NAME

VERSION = 1  # of the file, and of the way of judging
FORM = TypeAdapter(GameReview)


@lru_cache(maxsize=8)
def review_key(history: History) -> str:
    """Other weights would judge otherwise. Names and times make no difference."""
    states = [(entry.after.key, getattr(entry.step, "move", None)) for entry in history.entries]
    home = Path(import_module(HOMES[history.game.name]).__path__[0])
    weights = [file.stat().st_size for file in sorted(home.glob("*.npz"))]
    return sha256(
        repr((VERSION, history.game.name, history.game.setup_fields(history.setup), states, weights)).encode()
    ).hexdigest()[:32]


def _file(history: History) -> Path:
    return platformdirs.user_cache_path(NAME) / "reviews" / f"{review_key(history)}.json"


def kept_review(history: History) -> GameReview | None:
    with suppress(OSError, ValidationError):
        return FORM.validate_json(_file(history).read_bytes())
    return None


def keeping(history: History, engines: Engines) -> Iterator[float | GameReview]:
    """As `reviewing`, and the review is kept if it can be."""
    for progress in reviewing(history, engines):
        if isinstance(progress, GameReview):
            with suppress(OSError):
                _file(history).parent.mkdir(parents=True, exist_ok=True)
                _file(history).write_bytes(FORM.dump_json(progress))
        yield progress
