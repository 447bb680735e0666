"""Bringing a picture's colours into sRGB, in which the tiles' colours are known. Many phones save Display P3."""

import struct
from contextlib import suppress
from functools import lru_cache
from io import BytesIO

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageCms

from hardware.frames import Picture

# Each space's red, green and blue as XYZ under D50, for a file that names its space and carries no profile.
DISPLAY_P3 = ((0.51512, 0.24120, -0.00105), (0.29198, 0.69225, 0.04189), (0.15710, 0.06657, 0.78407))
BT_2020 = ((0.67348, 0.27904, -0.00194), (0.16566, 0.67534, 0.02998), (0.12505, 0.04561, 0.79684))
ADOBE_RGB = ((0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.74457))
PRIMARIES = {9: BT_2020, 12: DISPLAY_P3}  # by their number in ITU-T H.273, as HEIC gives it
ADOBE_RGB_MARK = "R03"  # a camera's EXIF interoperability index
SAME_LEVELS = 2  # a profile that moves no colour further than this is one of the many copies of sRGB
STRIP_ROWS = 256  # converted at a time, so that a large photo needs no second copy

Primaries = tuple[tuple[float, float, float], ...]


def profile_with(primaries: Primaries) -> bytes:
    """sRGB's profile, with another red, green and blue."""
    profile = bytearray(_srgb().tobytes())
    for tag, xyz in zip((b"rXYZ", b"gXYZ", b"bXYZ"), primaries, strict=True):
        (start,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, start + 8, *(round(value * 65536) for value in xyz))
    return bytes(profile)


def profile_of(image: Image.Image) -> bytes | None:
    if isinstance(profile := image.info.get("icc_profile"), bytes) and profile:
        return profile
    if primaries := PRIMARIES.get(image.info.get("nclx_profile", {}).get("color_primaries")):
        return profile_with(primaries)
    with suppress(KeyError, OSError, ValueError, SyntaxError, struct.error):  # broken metadata spoils no pixels
        if image.getexif().get_ifd(ExifTags.IFD.Interop).get(1) == ADOBE_RGB_MARK:
            return profile_with(ADOBE_RGB)
    return None


def to_rgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """A grey or CMYK picture's profile applies before it becomes RGB."""
    if profile and image.mode in ("L", "CMYK") and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


def convert_to_srgb(picture: Picture, profile: bytes | None) -> None:
    """Changes a BGR picture in place, if this is a profile of RGB."""
    if profile and (transform := _transform(profile, "RGB")):
        for top in range(0, len(picture), STRIP_ROWS):
            strip = picture[top : top + STRIP_ROWS]
            rgb = transform.apply(Image.fromarray(cv2.cvtColor(strip, cv2.COLOR_BGR2RGB)))
            strip[:] = cv2.cvtColor(np.asarray(rgb), cv2.COLOR_RGB2BGR)


def _srgb() -> ImageCms.ImageCmsProfile:
    return ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))


@lru_cache(maxsize=4)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if it would change nothing, or if the profile is broken or for another mode, as viewers take it."""
    try:
        transform = ImageCms.buildTransform(ImageCms.ImageCmsProfile(BytesIO(profile)), _srgb(), mode, "RGB")
    except (ImageCms.PyCMSError, OSError):
        return None
    if mode == "RGB":
        colours = np.stack(np.meshgrid(*[np.arange(30, 256, 45, dtype=np.uint8)] * 3), axis=-1).reshape(1, -1, 3)
        moved = cv2.absdiff(np.asarray(transform.apply(Image.fromarray(colours))), colours)
        return transform if moved.max() > SAME_LEVELS else None
    return transform
