"""Picture files as phones and editors save them, upright, in sRGB and in BGR order."""

import struct
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image

from hardware.colour_profiles import convert_to_srgb, profile_of, to_rgb
from hardware.errors import BadFile
from hardware.files import first_bytes, looks_like_video, picture_format
from hardware.frames import Picture, square_size, stretch, turn
from hardware.memory import has_room, is_out_of_memory

MAX_BYTES = 250_000_000
MAX_PHOTO_PIXELS = 210_000_000  # the largest phone cameras save 200 megapixels, as JPEG or HEIC
MAX_OTHER_PIXELS = 110_000_000
DECODER_BYTES = 16  # for each pixel, at the most. A decoder that fails with less to spare may only have lacked them
LEAST_ROOM = 100_000_000  # likewise, for one that fails before the size is known
BACKDROP = (128, 128, 128)  # behind transparent pixels; neither a tile's colour nor a board's

# EXIF orientation -> (mirror first, quarter turns anticlockwise)
UPRIGHT = {2: (True, 0), 3: (False, 2), 4: (True, 2), 5: (True, 1), 6: (False, 3), 7: (True, 3), 8: (False, 1)}
DECODING_ERRORS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error, cv2.error)

Image.MAX_IMAGE_PIXELS = None  # the limits above apply instead; Pillow's own would refuse real phone photos


def load_picture(path: Path | str) -> Picture:
    """The picture in a file. Raises BadFile with the cause."""
    path = Path(path)
    kind = _kind(path)
    pixels = 0
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:  # warnings of odd metadata
            _check_pixels(path, kind, *image.size)
            pixels = image.width * image.height
            picture = _decode_jpeg(path) if kind == "JPEG" and image.mode == "RGB" else _decode(image)
            convert_to_srgb(picture, profile_of(image))
            picture = stretch(picture, square_size(picture.shape[1], picture.shape[0], _pixel_aspect(image)))
            mirrored, quarters = UPRIGHT.get(_orientation(image), (False, 0))
        return turn(cv2.flip(picture, 1) if mirrored else picture, quarters)
    except (MemoryError, *DECODING_ERRORS) as error:
        if is_out_of_memory(error) or not has_room(max(DECODER_BYTES * pixels, LEAST_ROOM)):
            raise BadFile(
                f"There is not enough memory to decode {path}. Close other programs, or save a smaller copy."
            ) from None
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
        import pillow_heif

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
    return cv2.cvtColor(np.asarray(to_rgb(image, profile_of(image))), cv2.COLOR_RGB2BGR)


def _pixel_aspect(image: Image.Image) -> float:
    """A still from a camcorder's film gives its pixels' shape, with no unit. Dots to the inch concern only printers."""
    shape = image.info.get("jfif_density") if image.info.get("jfif_unit") == 0 else image.info.get("aspect")
    return float(shape[0] / shape[1]) if shape and all(shape) else 1.0


def _orientation(image: Image.Image) -> int:
    try:
        orientation = image.getexif().get(ExifTags.Base.Orientation)
    except DECODING_ERRORS:  # broken metadata does not spoil the pixels
        return 1
    return orientation if isinstance(orientation, int) else 1
