"""Picture files as phones and editors save them, upright and in BGR."""

import struct
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image

from hardware.errors import BadFile
from hardware.files import first_bytes, looks_like_video, picture_format
from hardware.frames import Picture, turn

MAX_BYTES = 250_000_000
MAX_PHOTO_PIXELS = 210_000_000  # the largest phone cameras save 200 megapixels, as JPEG or HEIC
MAX_OTHER_PIXELS = 110_000_000
BACKDROP = (128, 128, 128)  # behind transparent pixels; neither a tile's colour nor a board's

# EXIF orientation -> (mirror first, quarter turns anticlockwise)
UPRIGHT = {2: (True, 0), 3: (False, 2), 4: (True, 2), 5: (True, 1), 6: (False, 3), 7: (True, 3), 8: (False, 1)}
DECODING_ERRORS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error, cv2.error)

Image.MAX_IMAGE_PIXELS = None  # the limits above apply instead; Pillow's own would refuse real phone photos


def load_picture(path: Path | str) -> Picture:
    """The picture in a file. Raises BadFile with the cause."""
    path = Path(path)
    kind = _kind(path)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:  # warnings of odd metadata
            _check_pixels(path, kind, *image.size)
            picture = _decode_jpeg(path) if kind == "JPEG" and image.mode != "CMYK" else _decode(image)
            mirrored, quarters = UPRIGHT.get(_orientation(image), (False, 0))
        return turn(cv2.flip(picture, 1) if mirrored else picture, quarters)
    except MemoryError:
        raise BadFile(f"{path} is too large for this computer's memory. Save a smaller copy.") from None
    except DECODING_ERRORS:
        raise BadFile(f"{path} is a {kind} picture that is cut off or damaged. Copy it again.") from None


def save_picture(path: Path | str, picture: Picture) -> None:
    """Write a picture in the format that its name asks for. Raises BadFile with the cause."""
    path = Path(path)
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff"):
        raise BadFile(f"Cannot write {path}: end its name with .png, .jpg or .webp.")
    encoded, data = cv2.imencode(path.suffix.lower(), picture)
    if not encoded:
        raise BadFile(f"Cannot write {path}: the picture is too large for that format. Use .png.")
    try:
        path.write_bytes(data.tobytes())
    except OSError as error:
        raise BadFile(f"Cannot write {path}: {error.strerror}.") from None


def _kind(path: Path) -> str:
    head = first_bytes(path)
    kind = picture_format(head)
    if kind is None and looks_like_video(head):
        raise BadFile(f"{path} is a video, not a picture. Follow it with `companion replay`.")
    if kind is None:
        raise BadFile(f"{path} is not a picture. Use JPEG, PNG, WebP or HEIC.")
    if (size := path.stat().st_size) > MAX_BYTES:
        raise BadFile(f"{path} is {size / 1e6:.0f} MB; the limit for a picture is {MAX_BYTES / 1e6:.0f} MB.")
    if kind == "HEIC":
        try:
            import pillow_heif
        except ImportError:
            raise BadFile(f"{path} is a HEIC picture. Run `pip install pillow-heif`, or save it as JPEG.") from None
        pillow_heif.register_heif_opener()
    return kind


def _check_pixels(path: Path, kind: str, width: int, height: int) -> None:
    limit = MAX_PHOTO_PIXELS if kind in ("JPEG", "HEIC") else MAX_OTHER_PIXELS
    if width * height > limit:
        raise BadFile(
            f"{path} is {width}x{height} pixels; the limit for {kind} is {limit // 10**6} megapixels. "
            "Save a smaller copy."
        )


def _decode_jpeg(path: Path) -> Picture:
    # From bytes, because imread fills in the missing half of a file that is cut off.
    data = np.fromfile(path, np.uint8)
    picture = cv2.imdecode(data, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if picture is None:
        raise EOFError
    return picture


def _decode(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        solid = Image.new("RGBA", image.size, BACKDROP)
        solid.alpha_composite(image.convert("RGBA"))
        image = solid
    return cv2.cvtColor(np.asarray(image if image.mode == "RGB" else image.convert("RGB")), cv2.COLOR_RGB2BGR)


def _orientation(image: Image.Image) -> int:
    try:
        orientation = image.getexif().get(ExifTags.Base.Orientation)
    except DECODING_ERRORS:  # broken metadata does not spoil the pixels
        return 1
    return orientation if isinstance(orientation, int) else 1
