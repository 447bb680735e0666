import numpy as np
import pytest

from hardware.errors import BadFile
from hardware.pictures import save_picture
from hardware.recordings import open_recording


def still(path, level):
    save_picture(path, np.full((200, 300, 3), level, np.uint8))


def test_stills_come_in_natural_order_past_stray_files(tmp_path):
    for level, name in enumerate(["img1.png", "IMG2.JPG", "img2 (1).png", "img10.webp", "img011.jpeg"]):
        still(tmp_path / name, level * 50)
    for stray in ("._img1.png", ".DS_Store", "Thumbs.db", "notes.txt", "IMG2.AAE", "IMG2.MOV"):
        (tmp_path / stray).write_text("stray")
    (tmp_path / "old.jpg").mkdir()
    recording = open_recording(tmp_path)
    assert recording.count == 5
    seen = [(frame.time, frame.settled, round(frame.small().mean() / 50)) for frame in recording]
    assert seen == [(number + 1, True, number) for number in range(5)]


def test_a_folder_without_pictures_says_so(tmp_path):
    (tmp_path / "notes.txt").write_text("stray")
    with pytest.raises(BadFile, match="no pictures in"):
        open_recording(tmp_path)


def test_a_spoilt_still_is_named_and_not_skipped(tmp_path):
    still(tmp_path / "1.png", 0)
    (tmp_path / "2.png").touch()
    with pytest.raises(BadFile, match=r"2\.png is empty"):
        list(open_recording(tmp_path))
