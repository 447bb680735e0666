"""Saving a small file so that a crash or a full disk leaves the old one whole."""

import os
from pathlib import Path


def save_whole(path: Path, text: str) -> None:
    """Write beside the file, then take its place. Raises OSError."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("w", encoding="utf-8") as file:
            if path.exists():  # keep its permissions: the settings may hold a stream's password
                draft.chmod(path.stat().st_mode)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
