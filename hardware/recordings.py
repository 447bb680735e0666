"""A recorded game: a video file, or a folder of stills."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from hardware.frames import Frame


class Recording(Protocol):
    @property
    def count(self) -> int | None:
        """About how many frames will come, for a progress bar."""

    def __iter__(self) -> Iterator[Frame]:
        """The frames in order. Raises BadFile at a picture or a stretch of film that cannot be read."""


def open_recording(path: Path | str) -> Recording:
    """Raises BadFile with the cause."""
    path = Path(path)
    if path.is_dir():
        from hardware.folders import Folder

        return Folder(path)
    from hardware.videos import Video

    return Video(path)
