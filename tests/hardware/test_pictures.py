import os
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from hardware import pictures
from hardware.errors import BadFile
from hardware.pictures import load_picture, save_picture
from tests.hardware.media import card, corners, is_card, write_film

pillow_heif.register_heif_opener()
T = Image.Transpose
STORED_AS = {
    2: T.FLIP_LEFT_RIGHT,
    3: T.ROTATE_180,
    4: T.FLIP_TOP_BOTTOM,
    5: T.TRANSPOSE,
    6: T.ROTATE_90,
    7: T.TRANSVERSE,
    8: T.ROTATE_270,
}


def image():
    return Image.fromarray(card()[:, :, ::-1])


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic", "tiff"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_a_photo_comes_upright_however_the_phone_was_held(tmp_path, suffix, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    image().transpose(STORED_AS[orientation]).save(path := tmp_path / f"a.{suffix}", exif=exif.tobytes(), quality=95)
    assert is_card(load_picture(path))


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("میز من.JPG", "RGB", {"format": "JPEG", "progressive": True}),
        ("really a png.jpg", "RGB", {"format": "PNG"}),
        ("no-suffix", "RGB", {"format": "JPEG"}),
        ("print.jpg", "CMYK", {}),
        ("alpha.png", "RGBA", {}),
        ("old.bmp", "RGB", {}),
        ("odd-exif.jpg", "RGB", {"exif": b"Exif\0\0II*\0\xff\xff\xff\x7f"}),
        ("two-views.jpg", "RGB", {"format": "MPO", "save_all": True, "append_images": [Image.new("RGB", (8, 8))]}),
    ],
)
def test_pictures_as_people_save_them(tmp_path, name, mode, options):
    image().convert(mode).save(tmp_path / name, **options)
    assert is_card(load_picture(tmp_path / name))


def test_a_motion_photo_with_a_film_after_the_jpeg(tmp_path):
    image().save(path := tmp_path / "a.jpg")
    path.write_bytes(path.read_bytes() + b"\0\0\0\x18ftypmp42" + bytes(500))
    assert is_card(load_picture(path))


def test_palette_and_sixteen_bit_pngs(tmp_path):
    image().quantize(4).save(tmp_path / "palette.png")
    cv2.imwrite(str(tmp_path / "deep.png"), card().astype(np.uint16) * 257)
    cv2.imwrite(str(tmp_path / "grey.png"), np.full((8, 8), 100 * 257, np.uint16))
    assert is_card(load_picture(tmp_path / "palette.png"))
    assert is_card(load_picture(tmp_path / "deep.png"), within=0)
    assert load_picture(tmp_path / "grey.png")[0, 0].tolist() == [100, 100, 100]


def test_colours_hidden_by_transparency_stay_hidden(tmp_path):
    hidden = image()
    hidden.putalpha(0)
    hidden.save(tmp_path / "a.png")
    assert (corners(load_picture(tmp_path / "a.png")) == 128).all()


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic", "bmp"])
@pytest.mark.parametrize("kept", [0.01, 0.5, 0.9])
def test_a_cut_off_picture_is_named(tmp_path, suffix, kept):
    noise = np.random.default_rng(1).integers(0, 256, (96, 128, 3), np.uint8)
    Image.fromarray(noise).save(path := tmp_path / f"a.{suffix}")
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(BadFile, match=f"a.{suffix} .* cut off"):
        load_picture(path)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.mkdir(), "is a folder"),
        (os.mkfifo, "not an ordinary file"),
        (lambda path: path.write_text("<html>Sign in</html>"), "is not a picture"),
        (lambda path: write_film(path.with_suffix(".mp4"), [card()]).rename(path), "is a video"),
    ],
)
def test_a_wrong_file_is_named_with_its_cause(tmp_path, make, cause):
    make(tmp_path / "a.jpg")
    with pytest.raises(BadFile, match=f"a.jpg.* {cause}"):
        load_picture(tmp_path / "a.jpg")


def test_too_many_pixels_are_refused_from_the_header_alone(tmp_path):
    image().save(path := tmp_path / "a.png")
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", 15000, 15000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(BadFile, match=r"15000x15000 pixels; the limit for PNG is 110 megapixels"):
        load_picture(path)


def test_too_many_bytes_are_refused(tmp_path):
    image().save(path := tmp_path / "a.jpg")
    os.truncate(path, pictures.MAX_BYTES + 1)
    with pytest.raises(BadFile, match="the limit for a picture is 250 MB"):
        load_picture(path)


def test_saving(tmp_path):
    save_picture(tmp_path / "a.PNG", card())
    assert is_card(load_picture(tmp_path / "a.PNG"), within=0)
    with pytest.raises(BadFile, match="No such file or directory"):
        save_picture(tmp_path / "missing" / "a.png", card())
    with pytest.raises(BadFile, match="end its name with"):
        save_picture(tmp_path / "a.txt", card())


def test_a_still_whose_pixels_are_not_square(tmp_path):
    jpeg = bytearray(cv2.imencode(".jpg", card(480, 360))[1])
    struct.pack_into(">BHH", jpeg, 13, 0, 4, 3)  # JFIF's unit and densities, as FFmpeg writes them
    (tmp_path / "a.jpg").write_bytes(jpeg)
    assert load_picture(tmp_path / "a.jpg").shape == (360, 640, 3)
