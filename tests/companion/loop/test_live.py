import threading
import time
from contextlib import contextmanager

import pytest

from companion.journal.calibration import load_calibration
from companion.journal.journal import Journal
from companion.loop.commands import Do, SetCorners, ShutDown, TeachColours
from companion.loop.live import Live
from companion.loop.referee import Referee
from companion.loop.status import About, Camera
from companion.match import Match
from hardware.fakes import FakeCamera
from hardware.feed import Feed
from tests.companion.loop.tables import dealt_picture, picture_after
from vision.watcher import Watcher

PATIENCE_SECONDS = 60


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def turns(referee):
    return len(referee.status.history.turns) if referee.status.history else None


def codes(referee):
    return [notice.code for notice in referee.status.notices]


@contextmanager
def table(journal=None, picture=None, **options):
    camera, referee = (
        FakeCamera(dealt_picture() if picture is None else picture),
        Referee(journal, camera=Camera.STARTING),
    )
    with Feed(camera, stall_seconds=1.0, retry_seconds=0.05) as feed, Live(referee, feed, **options):
        until(lambda: referee.status.history and referee.status.history.rounds)
        try:
            yield camera, referee
        finally:
            camera.restore()


@pytest.mark.parametrize("mishap", [FakeCamera.unplug, FakeCamera.stall])
@pytest.mark.long
def test_a_lost_camera_is_shown_and_the_game_catches_up_when_it_returns(mishap):
    with table() as (camera, referee):
        mishap(camera)
        until(lambda: referee.status.camera is Camera.LOST and not referee.status.reading.centre.clear)
        assert referee.status.camera_problem
        assert not referee.status.following
        camera.restore()
        until(lambda: referee.status.following and referee.status.reading.centre.clear)
        camera.picture = picture_after(1)
        until(lambda: turns(referee) == 1)
        mishap(camera)
        until(lambda: referee.status.camera is Camera.LOST)
        camera.picture = picture_after(3)
        camera.restore()
        until(lambda: turns(referee) == 3)
    assert referee.status.flag_log == ()


@pytest.mark.parametrize(
    ("away", "back"), [(Do(Match.pause), Do(Match.pause, False)), (Do(Match.watch, False), Do(Match.watch))]
)
def test_a_move_made_while_the_camera_is_ignored_is_seen_afterwards(away, back):
    with table() as (camera, referee):
        referee.submit(away)
        until(lambda: referee.status.paused or not referee.status.watching)
        camera.picture, before = picture_after(1), referee.status.reading
        until(lambda: referee.status.reading is not before and referee.status.reading.still)
        assert turns(referee) == 0
        referee.submit(back)
        until(lambda: turns(referee) == 1)


def test_a_restart_catches_up_with_moves_made_meanwhile(tmp_path):
    with Journal(tmp_path) as journal, table(journal) as (camera, referee):
        camera.picture = picture_after(1)
        until(lambda: turns(referee) == 1)
    with Journal(tmp_path) as journal, table(journal, picture_after(3)) as (_, referee):
        until(lambda: turns(referee) == 3)
    assert len(journal.games) == 1


def test_the_screen_gets_a_preview_and_can_calibrate(tmp_path):
    with Journal(tmp_path) as journal, table(journal) as (_, referee):
        until(lambda: referee.preview() is not None)
        assert referee.preview().shape == (450, 800, 3)
        referee.submit(TeachColours())  # the boards are empty
        until(lambda: About.NOT_TAUGHT in codes(referee))
        corners = tuple(board.outline for board in referee.status.reading.boards)
        referee.submit(SetCorners(corners))
        until(lambda: referee.status.calibration.corners)
    assert load_calibration(tmp_path).picture_size == (2304, 1296)
    assert len(load_calibration(tmp_path).corners) == 2


def test_while_vision_hangs_commands_are_obeyed_but_the_watchdog_starves(monkeypatch):
    hung, freed, beats = threading.Event(), threading.Event(), []

    def hang(watcher, frame):
        hung.set()
        freed.wait()

    with table(heartbeat=lambda: beats.append(1)) as (_, referee):
        until(lambda: beats)
        monkeypatch.setattr(Watcher, "see", hang)
        hung.wait()
        beats.clear()
        referee.submit(Do(Match.pause))
        until(lambda: referee.status.paused)
        time.sleep(0.5)
        assert not beats
        freed.set()
        until(lambda: beats)


def test_one_fault_in_vision_is_survived_but_not_a_run_of_them(monkeypatch):
    see, faults = Watcher.see, [ValueError("odd picture")]

    def faulty(watcher, frame):
        if faults:
            raise faults.pop()
        return see(watcher, frame)

    monkeypatch.setattr(Watcher, "see", faulty)
    with pytest.raises(ValueError, match="again"), table() as (_, referee):
        assert codes(referee) == [About.FAULT]
        faults += [ValueError("again")] * 3
        until(lambda: not faults)


def test_with_no_camera_the_clock_runs_and_shutting_down_stops_the_loop():
    referee = Referee()
    with Live(referee, None) as live:
        referee.submit(Do(Match.new_game, "classic", 2))
        until(lambda: referee.submit(Do(Match.pause, False)) or referee.status.time > 0.3)
        referee.submit(ShutDown())
        assert live.stop.wait(PATIENCE_SECONDS)
    assert referee.status.closing
