"""Picture files as phones and editors save them, upright, in sRGB and in BGR order."""

import struct
import warnings
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from hardware.colour_profiles import convert_to_srgb, profile_of, to_rgb
from hardware.errors import BadFile
from hardware.files import check_file
from hardware.frames import Picture, square_size, stretch

MAX_BYTES = 250_000_000
MAX_PHOTO_PIXELS = 210_000_000  # the largest phone cameras save 200 megapixels, as JPEG or HEIC
MAX_OTHER_PIXELS = 110_000_000
BACKDROP = (128, 128, 128)  # behind transparent pixels; neither a tile's colour nor a board's
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP")
PHOTO_FORMATS = ("JPEG", "MPO", "HEIF")
DECODING_ERRORS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error, cv2.error)

Image.MAX_IMAGE_PIXELS = None  # the limits above apply instead; Pillow's own would refuse real phone photos
pillow_heif.register_heif_opener()


def _opened(path: Path) -> Image.Image | None:
    Image.init()
    with suppress(*DECODING_ERRORS):
        return Image.open(path, formats=[name for name in FORMATS if name in Image.OPEN])
    return None


def is_picture(path: Path) -> bool:
    """Whatever its file is called."""
    if image := _opened(path):
        image.close()
    return image is not None


def load_picture(path: Path | str) -> Picture:
    """The picture in a file. Raises BadFile with the cause."""
    check_file(path := Path(path))
    damaged = BadFile(
        f"{path} is a picture that is cut off or damaged, or too large for the free memory. Copy it again."
    )
    with warnings.catch_warnings(action="ignore"):  # of odd metadata
        if (image := _opened(path)) is None:
            from hardware.videos import is_video

            if is_video(path):
                raise BadFile(f"{path} is a video, not a picture. Follow it with `companion replay`.")
            raise BadFile(f"{path} is not a picture, or one that is cut off or damaged. Use JPEG, PNG, WebP or HEIC.")
        with image:
            _check_size(path, image)
            try:
                return _upright(path, image)
            except DECODING_ERRORS:
                raise damaged from None


def _upright(path: Path, image: Image.Image) -> Picture:
    (width, height), aspect, profile = image.size, _pixel_aspect(image), profile_of(image)
    if image.format in ("JPEG", "MPO") and image.mode == "RGB":  # OpenCV needs a third of Pillow's memory
        # From bytes, because imread fills in the missing half of a file that is cut off.
        if (picture := cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)) is None:
            raise EOFError
    else:
        image.load()
        with suppress(*DECODING_ERRORS):  # broken metadata does not spoil the pixels
            ImageOps.exif_transpose(image, in_place=True)
        picture = _decode(image, profile)
    convert_to_srgb(picture, profile)
    turned = picture.shape[:2] != (height, width)
    return stretch(picture, square_size(picture.shape[1], picture.shape[0], 1 / aspect if turned else aspect))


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


def _check_size(path: Path, image: Image.Image) -> None:
    if (size := path.stat().st_size) > MAX_BYTES:
        raise BadFile(f"{path} is {size / 1e6:.0f} MB; the limit for a picture is {MAX_BYTES / 1e6:.0f} MB.")
    limit = MAX_PHOTO_PIXELS if image.format in PHOTO_FORMATS else MAX_OTHER_PIXELS
    if image.width * image.height > limit:
        raise BadFile(
            f"{path} is {image.width}x{image.height} pixels; the limit for {image.format} is {limit // 10**6} "
            "megapixels. Save a smaller copy."
        )


def _decode(image: Image.Image, profile: bytes | None) -> Picture:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        solid = Image.new("RGBA", image.size, BACKDROP)
        solid.alpha_composite(image.convert("RGBA"))
        image = solid
    return cv2.cvtColor(np.asarray(to_rgb(image, profile)), cv2.COLOR_RGB2BGR)


def _pixel_aspect(image: Image.Image) -> float:
    """A still from a camcorder's film gives its pixels' shape, with no unit. Dots to the inch concern only printers."""
    shape = image.info.get("jfif_density") if image.info.get("jfif_unit") == 0 else image.info.get("aspect")
    return float(shape[0] / shape[1]) if shape and all(shape) else 1.0
