import sys
from itertools import count
from unittest.mock import Mock, create_autospec

import cv2
import numpy as np
import pytest

from hardware.errors import CameraLost
from hardware.usb import BGR, MJPG, AnyCamera, UsbCamera, usb_cameras
from tests.hardware.media import card, is_card

JPEG = cv2.imencode(".jpg", card(1920, 1080))[1].reshape(1, -1)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's video devices")


def webcam(data, grabs=30):
    capture = create_autospec(cv2.VideoCapture, instance=True)
    capture.get.side_effect = {cv2.CAP_PROP_FOURCC: MJPG, cv2.CAP_PROP_FRAME_WIDTH: 1920}.get
    capture.grab.side_effect = [True] * grabs + [False]
    capture.retrieve.return_value = (True, data)
    return capture


def until_lost(capture, cause):
    ticks, frames = count(), []
    with pytest.raises(CameraLost, match=cause):
        frames.extend(UsbCamera(0, opener=lambda device: capture).frames(lambda: next(ticks) / 30))
    capture.release.assert_called_once()
    return frames


@pytest.mark.parametrize("data", [JPEG, card(1920, 1080)], ids=["jpeg", "decoded"])
def test_a_webcam_gives_five_frames_a_second_until_it_is_unplugged(data):
    capture = webcam(data, grabs=29)
    frames = until_lost(capture, "Check its cable")
    assert len(frames) == capture.retrieve.call_count == 5
    assert 190 <= frames[0].small().shape[1] <= 400
    assert is_card(frames[0].picture())


def test_spoilt_frames_are_skipped_and_a_run_of_them_reopens_the_camera():
    capture = webcam(np.zeros((1, 99), np.uint8), grabs=1000)
    assert until_lost(capture, "no pictures") == []
    assert capture.grab.call_count < 200


def test_a_camera_whose_bgr_pictures_come_as_one_row():
    capture = webcam(card(640, 480).reshape(1, -1))
    shape = {cv2.CAP_PROP_FOURCC: BGR, cv2.CAP_PROP_FRAME_WIDTH: 640, cv2.CAP_PROP_FRAME_HEIGHT: 480}
    capture.get.side_effect = shape.get
    assert is_card(until_lost(capture, "Check its cable")[0].picture())


@pytest.mark.parametrize(
    ("system", "fix"),
    [("linux", "other program"), ("darwin", "Privacy & Security > Camera"), ("win32", "desktop apps")],
)
def test_a_webcam_that_does_not_open_gets_the_systems_likeliest_fix(monkeypatch, system, fix):
    monkeypatch.setattr(sys, "platform", system)
    capture = webcam(JPEG)
    capture.isOpened.return_value = False
    assert until_lost(capture, fix) == []


@on_linux
def test_a_missing_webcam(tmp_path):
    with pytest.raises(CameraLost, match="There is no USB camera"):
        next(UsbCamera(str(tmp_path / "video0")).frames(float))


def test_only_real_cameras_are_listed(tmp_path):
    (tmp_path / "class").mkdir()
    for number, bus, index in [(10, "platform", 0), (12, "usb1", 0), (2, "usb1", 0), (3, "usb1", 1)]:
        (device := tmp_path / bus / f"video{number}").mkdir(parents=True)
        (device / "index").write_text(f"{index}\n")
        (device / "name").write_text("Webcam\n")
        (tmp_path / "class" / device.name).symlink_to(device)
    assert list(usb_cameras(tmp_path / "class").items()) == [(2, "Webcam"), (12, "Webcam")]


@on_linux
def test_auto_prefers_the_pi_camera_and_finds_a_webcam_under_its_new_number():
    pi, plugged_in = Mock(frames=lambda clock: ["pi"]), {4: "Webcam"}
    camera = AnyCamera(pi, lambda number: Mock(frames=lambda clock: [number]), lambda: plugged_in)
    assert list(camera.frames(float)) == ["pi"]
    pi.is_fitted.return_value = False
    assert list(camera.frames(float)) == [4]
    plugged_in.clear()
    with pytest.raises(CameraLost, match="No camera was found"):
        list(camera.frames(float))
