"""Saving a small file so that a crash or a full disk leaves the old one whole."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO


def save_whole(path: Path, content: str | bytes, mode: int | None = None) -> None:
    """Write beside the file, then take its place. It keeps its owner, and without `mode` its permissions.

    Raises OSError.
    """
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    path.parent.mkdir(parents=True, exist_ok=True)
    old = path.stat() if path.exists() else None
    mode = old.st_mode | 0o200 if old and mode is None else mode
    try:
        for stale in path.parent.glob(f".{glob.escape(path.name)}.[0-9]*"):
            stale.unlink(missing_ok=True)
        with _drafted(draft, 0o666 if mode is None else mode) as file:
            if old and hasattr(os, "fchown"):
                with suppress(PermissionError):  # only root may, and only root's save would shut the owner out
                    os.fchown(file.fileno(), old.st_uid, old.st_gid)
            file.write(content if isinstance(content, bytes) else content.encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _drafted(draft: Path, mode: int) -> Iterator[BinaryIO]:
    """Where the file system can, the file gets its name only once it is written, so that a kill leaves nothing."""
    try:
        unnamed = os.open(draft.parent, os.O_WRONLY | getattr(os, "O_TMPFILE", 0), mode)
    except OSError:
        with open(draft, "wb", opener=partial(os.open, mode=mode)) as file:
            yield file
        return
    with os.fdopen(unnamed, "wb") as file:
        yield file
        os.link(f"/proc/self/fd/{unnamed}", draft, src_dir_fd=unnamed)  # any src_dir_fd makes it follow the link
