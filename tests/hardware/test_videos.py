import json
import struct
from fractions import Fraction

import av
import numpy as np
import pytest

from companion.cli import run
from hardware import videos
from hardware.decoded import DecodedFrame
from hardware.errors import BadFile
from hardware.pictures import save_picture
from hardware.recordings import open_recording
from tests.hardware.media import CORNERS, card, corners, is_card, write_film


def noise(count):
    return list(np.random.default_rng(1).integers(0, 256, (count, 48, 64, 3), np.uint8))


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a.mp4", "libx264", "yuv420p"),
        ("12:30 بازی 100%d.MOV", "libx264", "yuv420p10le"),
        ("a.mkv", "libx264", "yuv444p"),
        ("a.ts", "libx264", "yuv422p"),
        ("a.avi", "mjpeg", "yuvj420p"),
        ("a.webm", "libvpx-vp9", "yuv420p"),
        ("lossless.mkv", "ffv1", "bgr0"),
    ],
)
def test_films_as_people_have_them(tmp_path, name, codec, pixels):
    recording = open_recording(write_film(tmp_path / name, [card()] * 6, codec=codec, pixels=pixels))
    frames = list(recording)
    assert [frame.time for frame in frames] == [0, 0.2, 0.4, 0.6, 0.8, 1.0]
    assert recording.count == 6
    assert not frames[0].settled
    assert is_card(frames[-1].picture())
    assert frames[-1].picture() is frames[-1].picture()
    assert corners(frames[-1].small()) == pytest.approx(np.dot(CORNERS, (0.114, 0.587, 0.299)), abs=4)


@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize(("matrix", "red", "blue"), [(6, 0.299, 0.114), (2, 0.299, 0.114), (1, 0.2126, 0.0722)])
@pytest.mark.parametrize("size", [(320, 240), (333, 201)])
def test_colours_follow_the_films_matrix_and_range(matrix, red, blue, full_range, size):
    b, g, r = np.moveaxis(card(*size) / 255, 2, 0)
    y = red * r + (1 - red - blue) * g + blue * b
    black, luma, chroma = (0, 255, 255) if full_range else (16, 219, 224)
    planes = [black + luma * y, 128 + chroma * (b - y) / (2 - 2 * blue), 128 + chroma * (r - y) / (2 - 2 * red)]
    frame = av.VideoFrame.from_ndarray(np.round(planes).astype(np.uint8), format="yuv444p")
    frame.colorspace, frame.color_range = matrix, 2 if full_range else 1
    picture = DecodedFrame(frame, 0).picture()
    assert picture.shape == (size[1], size[0], 3)
    assert is_card(picture, within=3)


def test_a_wide_gamut_keeps_grey_and_regains_its_saturation():
    planes = np.array([[[120, 120, 120, 120]] * 2, [[128, 128, 110, 110]] * 2, [[128, 128, 150, 150]] * 2], np.uint8)
    pictures = {}
    for matrix in (1, 9):
        frame = av.VideoFrame.from_ndarray(planes, format="yuv444p")
        frame.colorspace = matrix
        pictures[matrix] = DecodedFrame(frame, 0).picture().astype(int)
    assert pictures[9][0, 0].tolist() == [121, 121, 121]
    assert np.ptp(pictures[9][0, 3]) > 1.2 * np.ptp(pictures[1][0, 3])


@pytest.mark.parametrize(("stored_turns", "matrix"), [(1, (0, 1, -1, 0)), (2, (-1, 0, 0, -1)), (3, (0, -1, 1, 0))])
def test_a_phones_rotation_is_applied(tmp_path, stored_turns, matrix):
    path = write_film(tmp_path / "a.mp4", [np.rot90(card(), stored_turns).copy()] * 3)
    data = bytearray(path.read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a, b, 0, c, d)
    path.write_bytes(data)
    for frame in open_recording(path):
        assert is_card(frame.picture())
        assert corners(frame.small()).argsort().tolist() == [2, 0, 1, 3]


@pytest.mark.parametrize("rate", [30, 60])
def test_a_fast_film_gives_about_five_frames_a_second_at_their_own_times(tmp_path, rate):
    ramp = [np.full((48, 64, 3), index, np.uint8) for index in range(4 * rate)]
    recording = open_recording(write_film(tmp_path / "a.mp4", ramp, rate))
    frames = list(recording)
    assert recording.count == 20
    assert len(frames) in (20, 21)
    assert all(frame.small().mean() == pytest.approx(frame.time * rate, abs=3) for frame in frames)


def test_a_variable_frame_rate_keeps_its_times(tmp_path):
    times = [0, 0.2, 0.21, 0.22, 3.0, 3.5, 9.0]
    path = write_film(tmp_path / "a.mkv", noise(len(times)), rate=30, times=times)
    assert [frame.time for frame in open_recording(path)] == pytest.approx([0, 0.2, 3.0, 3.5, 9.0], abs=0.021)


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", {}), ("b.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {})]
)
@pytest.mark.parametrize("kept", [0.002, 0.5])
def test_a_cut_off_film_is_named(tmp_path, name, options, kept):
    path = write_film(tmp_path / name, noise(50), **options)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(BadFile, match=f"{name} .*cut off"):
        list(open_recording(path))


def test_a_phones_trailer_is_no_damage(tmp_path):
    path = write_film(tmp_path / "a.mp4", noise(5))
    path.write_bytes(path.read_bytes() + b"\x7f\xff\xff\xffSEFH" + bytes(40))
    assert len(list(open_recording(path))) == 5


def test_wrong_files_are_named(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("Ann 51, Bo 38\n" * 500)
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile a.mp4\n")
    write_film(tmp_path / "a.mp4", noise(2))
    save_picture(tmp_path / "a.jpg", card())
    causes = {"empty.mp4": "is empty", "notes.txt": "is not a video", "list.mp4": "is not a video"}
    for name, cause in (causes | {"a.jpg": "is a picture", "gone.mp4": "does not exist"}).items():
        with pytest.raises(BadFile, match=f"{name} {cause}"):
            open_recording(tmp_path / name)


def test_sound_alone_is_named(tmp_path):
    with av.open(str(tmp_path / "a.m4a"), "w") as file:
        stream = file.add_stream("aac", rate=8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 1024), np.float32), format="fltp", layout="mono")
        silence.sample_rate = 8000
        file.mux([*stream.encode(silence), *stream.encode()])
    with pytest.raises(BadFile, match="holds no video"):
        open_recording(tmp_path / "a.m4a")


def test_too_many_pixels_are_refused_on_opening(tmp_path, monkeypatch):
    monkeypatch.setattr(videos, "MAX_PIXELS", 320 * 240 - 1)
    with pytest.raises(BadFile, match="320x240 pixels; the limit"):
        open_recording(write_film(tmp_path / "a.mp4", [card()]))


def test_a_bare_h264_stream_as_rpicam_vid_saves_it(tmp_path):
    recording = open_recording(write_film(tmp_path / "a.h264", [card()] * 60, rate=30))
    assert recording.count is None
    assert list(recording)[-1].time == pytest.approx(1.9, abs=0.11)


@pytest.mark.parametrize("second_starts", [0, 0.4, 5000], ids=["again", "overlapping", "far ahead"])
def test_clips_that_are_joined_play_one_after_the_other(tmp_path, second_starts):
    clips = [
        write_film(tmp_path / f"{start}-{size}.ts", [card(size, 240)] * 10, times=[start + n / 5 for n in range(10)])
        for start, size in ((0, 320), (second_starts, 400))
    ]
    (tmp_path / "joined.ts").write_bytes(b"".join(clip.read_bytes() for clip in clips))
    frames = list(open_recording(tmp_path / "joined.ts"))
    assert [frame.picture().shape[1] for frame in frames] == [320] * 10 + [400] * 10
    assert [frame.time for frame in frames] == pytest.approx([n / 5 for n in range(20)], abs=0.21)


def test_joined_clips_that_cannot_all_be_read_are_refused(tmp_path):
    (tmp_path / "joined.mp4").write_bytes(write_film(tmp_path / "a.mp4", noise(5)).read_bytes() * 2)
    with pytest.raises(BadFile, match="several videos end to end"):
        open_recording(tmp_path / "joined.mp4")


@pytest.mark.parametrize(
    ("name", "aspect", "shape"),
    [
        ("a.mp4", Fraction(4, 3), (360, 640)),
        ("a.ts", Fraction(4, 3), (360, 640)),
        ("a.mkv", Fraction(9, 10), (400, 480)),
    ],
)
def test_pixels_that_are_not_square_are_made_so(tmp_path, name, aspect, shape):
    frame = next(iter(open_recording(write_film(tmp_path / name, [card(480, 360)] * 3, aspect=aspect))))
    assert frame.picture().shape[:2] == shape
    assert is_card(frame.picture())
    assert frame.small().shape[0] / frame.small().shape[1] == pytest.approx(shape[0] / shape[1], abs=0.01)


@pytest.mark.long
@pytest.mark.parametrize("name", ["joined.ts", "anamorphic.mp4"])
def test_the_outside_films_that_were_once_misread(shared, capfd, name):
    assert run(["replay", str(shared / "faults" / name), "--json"]) == 0
    first = json.loads(capfd.readouterr().out)["rounds"][0]
    assert (len(first["moves"]), first["scores"]) == (12, [2, 4])


@pytest.mark.parametrize("pixels", ["yuv420p", "yuvj420p", "yuv444p", "yuv420p10le", "bgr24"])
@pytest.mark.parametrize(("size", "quarters"), [((330, 202), 0), ((333, 201), 0), ((330, 202), 1)])
def test_a_part_of_a_picture_is_that_of_the_whole(pixels, size, quarters):
    random = np.random.default_rng(1)
    coded = av.VideoFrame.from_ndarray(random.integers(0, 256, (*size[::-1], 3), np.uint8), "bgr24").reformat(
        format=pixels
    )
    coded.colorspace = 1
    whole, frame = DecodedFrame(coded, 0, quarters).picture(), DecodedFrame(coded, 0, quarters)
    for left, top, across, down in [*random.integers(0, 200, (12, 4)).tolist(), (900, 900, 5, 5), (0, 0, 999, 999)]:
        part = np.s_[top : top + down, left : left + across]
        assert np.array_equal(frame.picture_within(left, top, left + across, top + down)[part], whole[part])
