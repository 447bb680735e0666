"""Bringing a picture's colours into sRGB, in which the tiles' colours are known. Many phones save Display P3."""

import struct
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageCms

from hardware.frames import Picture

# For a file that names its space and carries no profile. Each is sRGB's profile with that space's red, green and blue.
PROFILES = Path(__file__).with_name("profiles")
SPACES = {9: "bt-2020", 12: "display-p3"}  # by their number in ITU-T H.273, as HEIC gives it
ADOBE_RGB_MARK = "R03"  # a camera's EXIF interoperability index
SAME_LEVELS = 2  # a profile that moves no colour further than this is one of the many copies of sRGB
BAND_ROWS = 256  # converted at a time, so that a large photo needs no second copy


def profile_of(image: Image.Image) -> bytes | None:
    if isinstance(profile := image.info.get("icc_profile"), bytes) and profile:
        return profile
    if space := SPACES.get(image.info.get("nclx_profile", {}).get("color_primaries")):
        return (PROFILES / f"{space}.icc").read_bytes()
    with suppress(KeyError, OSError, ValueError, SyntaxError, struct.error):  # broken metadata spoils no pixels
        if image.getexif().get_ifd(ExifTags.IFD.Interop).get(1) == ADOBE_RGB_MARK:
            return (PROFILES / "adobe-rgb.icc").read_bytes()
    return None


def to_rgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """A grey or CMYK picture's profile applies before it becomes RGB."""
    if profile and image.mode in ("L", "CMYK") and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


def convert_to_srgb(picture: Picture, profile: bytes | None) -> None:
    """Changes a BGR picture in place, if this is a profile of RGB."""
    if profile and (transform := _transform(profile, "RGB")):
        for top in range(0, len(picture), BAND_ROWS):
            band = picture[top : top + BAND_ROWS]
            rgb = transform.apply(Image.fromarray(cv2.cvtColor(band, cv2.COLOR_BGR2RGB)))
            band[:] = cv2.cvtColor(np.asarray(rgb), cv2.COLOR_RGB2BGR)


@lru_cache(maxsize=4)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if it would change nothing, or if the profile is broken or for another mode, as viewers take it."""
    try:
        transform = ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(BytesIO(profile)), ImageCms.createProfile("sRGB"), mode, "RGB"
        )
    except (ImageCms.PyCMSError, OSError):
        return None
    if mode == "RGB":
        colours = np.stack(np.meshgrid(*[np.arange(30, 256, 45, dtype=np.uint8)] * 3), axis=-1).reshape(1, -1, 3)
        moved = cv2.absdiff(np.asarray(transform.apply(Image.fromarray(colours))), colours)
        return transform if moved.max() > SAME_LEVELS else None
    return transform
