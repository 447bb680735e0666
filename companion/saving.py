"""Saving a small file so that a crash or a full disk leaves the old one whole."""

import os
from contextlib import suppress
from pathlib import Path


def save_whole(path: Path, content: str | bytes, mode: int | None = None) -> None:
    """Write beside the file, then take its place. It keeps its owner, and without `mode` its permissions.

    Raises OSError.
    """
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    how, encoding = ("wb", None) if isinstance(content, bytes) else ("w", "utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    old = path.stat() if path.exists() else None
    mode = old.st_mode | 0o200 if old and mode is None else mode
    try:
        draft.unlink(missing_ok=True)
        draft.touch(0o666 if mode is None else mode)
        if old and hasattr(os, "chown"):
            with suppress(PermissionError):  # only root may, and only root's save would shut the owner out
                os.chown(draft, old.st_uid, old.st_gid)
        with draft.open(how, encoding=encoding) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
