import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageCms

from hardware.colour_profiles import PROFILES
from hardware.pictures import load_picture

pillow_heif.register_heif_opener()
# sRGB's pure red as other spaces write it, from CSS Color 4: color(display-p3 .9175 .2003 .1386), and so on.
RED, RED_IN_P3, RED_IN_ADOBE = (255, 0, 0), (234, 51, 35), (219, 0, 0)


def loaded(path, colour, mode="RGB", **options):
    Image.new(mode, (64, 600), colour).save(path, **options)
    picture = load_picture(path)
    assert np.abs(picture[0, 0].astype(int) - picture[-1, -1]).max() <= 1
    return picture[300, 32, ::-1].tolist()


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.tif", "a.heic"])
def test_a_phones_display_p3_becomes_srgb(tmp_path, name):
    red = loaded(tmp_path / name, RED_IN_P3, icc_profile=(PROFILES / "display-p3.icc").read_bytes(), quality=100)
    assert red == pytest.approx(RED, abs=14)


def test_with_transparency_too(tmp_path):
    red = loaded(tmp_path / "a.png", (*RED_IN_P3, 255), "RGBA", icc_profile=(PROFILES / "display-p3.icc").read_bytes())
    assert red == pytest.approx(RED, abs=2)


def test_a_space_that_is_only_named(tmp_path):
    named = {"save_nclx_profile": True, "color_primaries": 12, "quality": 100}
    assert loaded(tmp_path / "a.heic", RED_IN_P3, **named) == pytest.approx(RED, abs=14)
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.IFD.Interop: {1: "R03"}}
    assert loaded(tmp_path / "a.jpg", RED_IN_ADOBE, exif=exif, quality=100) == pytest.approx(RED, abs=3)


@pytest.mark.parametrize(
    "profile",
    [ImageCms.ImageCmsProfile(ImageCms.createProfile(space)).tobytes() for space in ("sRGB", "LAB")] + [b"rubbish"],
    ids=["sRGB", "of another mode", "broken"],
)
def test_other_profiles_change_nothing(tmp_path, profile):
    assert loaded(tmp_path / "a.png", RED_IN_P3, icc_profile=profile) == list(RED_IN_P3)
