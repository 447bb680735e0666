"""The checks that every picture and video file gets before it is decoded."""

import stat
from pathlib import Path

from hardware.errors import BadFile

PICTURE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff"}
)
VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi"})


def check_file(path: Path) -> None:
    """That it exists, can be read and is not empty."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise BadFile(f"{path} is a folder, not a file.")
        if not stat.S_ISREG(mode):
            raise BadFile(f"{path} is not an ordinary file. Save it to disk first.")
        with path.open("rb") as file:
            head = file.read(1)
    except FileNotFoundError:
        raise BadFile(f"{path} does not exist.") from None
    except OSError as error:
        raise BadFile(f"Cannot read {path}: {error.strerror}.") from None
    if not head:
        raise BadFile(f"{path} is empty.")
