"""A folder of stills, each a settled view of the table."""

from collections.abc import Iterator
from pathlib import Path

from natsort import natsort_keygen, ns

from hardware.errors import BadFile
from hardware.files import PICTURE_SUFFIXES
from hardware.frames import Frame, PictureFrame
from hardware.pictures import load_picture


class Folder:
    """The pictures in natural name order. A frame's time is its picture's number, from 1."""

    def __init__(self, path: Path) -> None:
        try:
            stills = [file for file in path.iterdir() if _is_still(file)]
        except OSError as error:
            raise BadFile(f"Cannot read {path}: {error.strerror}.") from None
        if not stills:
            raise BadFile(f"There are no pictures in {path}. It should hold JPEG, PNG, WebP or HEIC files.")
        natural = natsort_keygen(alg=ns.IGNORECASE)
        self.files = sorted(stills, key=lambda file: (natural(file.stem), file.name))
        self.count: int | None = len(self.files)

    def __iter__(self) -> Iterator[Frame]:
        for number, file in enumerate(self.files, start=1):
            yield PictureFrame(load_picture(file), float(number), settled=True)


def _is_still(file: Path) -> bool:
    # Hidden files include the `._img1.jpg` that macOS leaves beside each picture on a memory stick.
    return file.suffix.lower() in PICTURE_SUFFIXES and not file.name.startswith(".") and not file.is_dir()
