import pytest

from companion.journal.journal import Journal
from companion.loop import cameras
from companion.loop.cameras import ChosenCamera
from companion.loop.referee import Referee
from companion.loop.status import Camera
from companion.settings import Settings, SettingsFile, settings_path
from companion.simulation import Simulation, Story
from companion.simulation.simulation import sized
from hardware.phone import PhoneCamera
from tests.companion.presenter.seat import Seat
from vision.table import read_picture

STREAM = "http://name:secret@127.0.0.1:9/video"


def choose(seat, feed, label):
    rows = seat.tap("menu", "settings", "cameras").body.rows
    assert "secret" not in str(rows)
    seat.tap(next(row for row in rows if row.label == label).buttons[0].id, "back", "back")
    feed.next(0)


def test_the_chooser_changes_the_camera_and_keeps_an_address_that_was_typed(tmp_path, monkeypatch):
    monkeypatch.setattr("hardware.usb.usb_cameras", lambda: {2: "Webcam"})
    monkeypatch.setattr("sys.platform", "linux")
    file = SettingsFile(settings_path(tmp_path))
    settings = file.change(camera=STREAM)
    with Journal(tmp_path) as journal:
        seat, feed = Seat(Referee(journal, settings=settings, camera=Camera.STARTING)), ChosenCamera(settings)
        feed.follow(seat.referee)
        assert [source for source, _ in seat.referee.status.cameras] == ["auto", "phone", "2", STREAM, "none"]
        choose(seat, feed, "No camera")
        assert seat.referee.status.camera is Camera.NONE and seat.view.kind == "new-game"
    assert (file.load().camera, file.load().other_camera) == ("none", STREAM)


def test_a_camera_that_can_never_work_is_a_lost_one_with_its_reason(tmp_path):
    settings = SettingsFile(settings_path(tmp_path)).change(camera="none", other_camera=str(tmp_path / "gone.mp4"))
    seat, feed = Seat(Referee(settings=settings)), ChosenCamera(settings)
    feed.follow(seat.referee)
    choose(seat, feed, "Your own camera")
    assert seat.referee.status.camera is Camera.LOST and "does not exist" in feed.problem


@pytest.mark.long
@pytest.mark.parametrize(("resolution", "opened"), [(1.1, [False, True]), (1.8, [False])])
def test_every_pixel_is_used_once_the_boards_look_small(monkeypatch, resolution, opened):
    asked = []
    monkeypatch.setattr(
        cameras, "find_camera", lambda _, options: asked.append(options.full_resolution) or PhoneCamera()
    )
    frame = next(Simulation(sized(Story("classic", 2, seed=1, rounds=1), resolution)).frames(stills=True))
    referee = Referee(camera=Camera.RUNNING)
    with ChosenCamera(referee.status.settings) as feed:
        feed.follow(referee)
        for _ in range(2):
            referee.observe(read_picture(frame.picture()))
            feed.next(0)
    assert asked == opened


@pytest.mark.parametrize(
    ("zone", "hertz"), [("America/Chicago", 60), ("Asia/Seoul", 60), ("Asia/Tehran", 50), ("", 50)]
)
def test_the_mains_frequency_goes_by_the_time_zone(monkeypatch, tmp_path, zone, hertz):
    (zones := tmp_path / "zoneinfo").mkdir()
    (zones / "zone.tab").write_text("# note\nUS\t+41\tAmerica/Chicago\nKR\t+37\tAsia/Seoul\nIR\t+35\tAsia/Tehran\n")
    monkeypatch.setattr("hardware.mains.ZONES", zones)
    monkeypatch.setenv("TZ", zone or "UTC")
    assert (Settings().camera_options.mains_hz, Settings(mains_hz=50).camera_options.mains_hz) == (hertz, 50)
