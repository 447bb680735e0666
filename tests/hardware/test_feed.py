import pytest

from hardware import feed as feed_module
from hardware.cameras import CameraOptions, find_camera, open_feed
from hardware.errors import BadFile, BadSource
from hardware.fakes import FakeCamera, FakeRecording
from hardware.feed import CameraState, Feed
from hardware.frames import PictureFrame
from hardware.playback import Playback
from tests.hardware.media import card, eventually, write_film


def test_an_unplugged_camera_is_reported_and_followed_again_when_it_returns():
    camera = FakeCamera(card(), rate=200)
    with Feed(camera, retry_seconds=0.01) as feed:
        before = eventually(feed.next)
        assert (feed.state, feed.problem) == (CameraState.RUNNING, "")
        camera.unplug()
        eventually(lambda: feed.state == CameraState.LOST)
        assert feed.problem == "The camera is unplugged."
        assert feed.alive
        feed.next(0)
        camera.restore()
        assert eventually(feed.next).time > before.time
        assert feed.state == CameraState.RUNNING


def test_a_hung_camera_is_reported_and_in_the_end_starves_the_watchdog(monkeypatch):
    camera = FakeCamera(card(), rate=200)
    with Feed(camera, stall_seconds=0.05) as feed:
        eventually(feed.next)
        camera.stall()
        assert "stopped sending" in eventually(lambda: feed.problem)
        assert feed.alive
        monkeypatch.setattr(feed_module, "STUCK_SECONDS", 0.1)
        eventually(lambda: not feed.alive)
        camera.restore()
        eventually(lambda: feed.state == CameraState.RUNNING)


def test_a_slow_reader_gets_only_the_newest_frame_and_then_the_end():
    with Feed(Playback(FakeRecording([card()] * 10, rate=1000))) as feed:
        eventually(lambda: feed.dropped == 9)
        assert feed.state == CameraState.RUNNING
        assert feed.next().time == 0.009
        eventually(lambda: feed.state == CameraState.ENDED)
        assert feed.next() is None


def test_an_error_on_the_cameras_thread_reaches_the_reader():
    def cut_off():
        yield PictureFrame(card())
        raise BadFile("cut off")

    with Feed(Playback(cut_off())) as feed:
        assert eventually(feed.next)
        with pytest.raises(BadFile):
            eventually(feed.next)


def test_playback_waits_for_each_frames_time_but_not_through_a_long_gap(monkeypatch):
    slept = []
    monkeypatch.setattr("hardware.playback.sleep", slept.append)
    frames = [PictureFrame(card(), time) for time in (1, 2, 3, 100, 101)]
    assert list(Playback(frames, speed=2).frames(lambda: sum(slept))) == frames
    assert slept == [0, 0.5, 0.5, 2, 0.5]


def test_a_video_plays_as_a_camera(tmp_path):
    with open_feed(str(write_film(tmp_path / "a.mp4", [card()] * 3)), CameraOptions(speed=50)) as feed:
        eventually(lambda: (frame := feed.next()) and frame.time == 0.4)
        eventually(lambda: feed.state == CameraState.ENDED)


@pytest.mark.parametrize(
    ("source", "kind"),
    [("auto", "Any"), (" PI", "Pi"), ("0", "Usb"), ("/dev/video2", "Usb"), ("RTSP://localhost/live", "Stream")],
)
def test_sources_are_told_apart(source, kind):
    assert type(find_camera(source)).__name__ == f"{kind}Camera"


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("", "is empty"),
        ("webcam", "does not exist"),
        ("x" * 5000, "does not exist"),
        ("localhost:8080/video", "write http://localhost:8080/"),
        ("ftp://localhost/a", "rtsp://"),
        ("http://", "host"),
        ("http://localhost:eighty/", "port"),
    ],
)
def test_a_source_that_can_never_work_is_refused_at_once(source, advice):
    with pytest.raises(BadSource, match=advice):
        find_camera(source)
