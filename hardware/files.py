"""The checks that every picture and video file gets before it is decoded."""

import stat
from pathlib import Path

from hardware.errors import BadFile

PICTURE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff"}
)
HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1")


def first_bytes(path: Path) -> bytes:
    """The start of a file that exists, can be read and is not empty."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise BadFile(f"{path} is a folder, not a file.")
        if not stat.S_ISREG(mode):
            raise BadFile(f"{path} is not an ordinary file. Save it to disk first.")
        with path.open("rb") as file:
            head = file.read(32)
    except FileNotFoundError:
        raise BadFile(f"{path} does not exist.") from None
    except OSError as error:
        raise BadFile(f"Cannot read {path}: {error.strerror}.") from None
    if not head:
        raise BadFile(f"{path} is empty.")
    return head


def picture_format(head: bytes) -> str | None:
    """The kind of picture that starts with these bytes, whatever its file is called."""
    if head.startswith(b"\xff\xd8\xff"):
        return "JPEG"
    if head.startswith(b"\x89PNG"):
        return "PNG"
    if head.startswith(b"RIFF") and head[8:12] == b"WEBP":
        return "WebP"
    if head[4:8] == b"ftyp" and head[8:12] in HEIC_BRANDS:
        return "HEIC"
    if head[4:12] == b"ftypavif":
        return "AVIF"
    if head.startswith((b"II*\0", b"MM\0*")):
        return "TIFF"
    if head.startswith(b"BM") and head[6:10] == bytes(4):
        return "BMP"
    return None


def looks_like_video(head: bytes) -> bool:
    """Whether these bytes start an MP4, MOV, Matroska, WebM or AVI file."""
    if picture_format(head):
        return False
    return head[4:8] in (b"ftyp", b"moov", b"mdat") or head.startswith(b"\x1aE\xdf\xa3") or head[8:12] == b"AVI "
