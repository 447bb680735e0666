import shutil
import threading
from contextlib import closing

import numpy as np
import pytest

from companion.loop.recorder import PICTURE_BYTES, Recorder
from companion.loop.referee import Referee
from companion.loop.settled import SettledViews
from companion.loop.status import About, Camera
from companion.loop.vision_step import VisionStep
from companion.reporting.replay import replay
from hardware.fakes import FakeRecording
from hardware.recordings import open_recording
from tests.companion.loop.tables import differences, short_game


def record(pictures, folder, limit=10**9, before=lambda: None):
    """Film each picture for a second and a half."""
    referee = Referee(camera=Camera.RUNNING)
    step, settled = VisionStep(referee), SettledViews()
    with closing(Recorder(referee, folder, limit)) as recorder:
        before()
        for frame in FakeRecording([picture for picture in pictures for _ in range(8)], rate=5):
            step.see(frame)
            if settled.is_news(frame, referee.status):
                recorder.keep(frame.picture())
    return [notice.code for notice in referee.status.notices]


@pytest.mark.long
def test_a_recording_replays_even_across_a_restart(tmp_path):
    pictures = short_game()[0]
    assert record(pictures[:6], tmp_path) == record(pictures[5:], tmp_path) == []
    assert len(list(tmp_path.iterdir())) <= len(pictures) + 1
    [game] = replay(open_recording(tmp_path))
    assert differences(game) == []


def test_recording_stops_at_the_cap_and_keeps_the_start(tmp_path):
    record(short_game()[0][:1], tmp_path)
    first = (tmp_path / "000001.webp").read_bytes()
    assert record(short_game()[0][1:6], tmp_path, limit=2.9 * len(first)) == [About.RECORDING_FULL]
    sizes = [file.stat().st_size for file in tmp_path.iterdir()]
    assert len(sizes) >= 2 and sum(sizes) <= 2.9 * len(first)
    assert (tmp_path / "000001.webp").read_bytes() == first


def test_a_passing_shadow_costs_no_picture(tmp_path):
    dealt = short_game()[0][1]
    shaded = dealt.copy()
    shaded[:, : dealt.shape[1] // 2] = 0.75 * dealt[:, : dealt.shape[1] // 2]
    record([dealt, shaded, dealt], tmp_path)
    assert len(list(tmp_path.iterdir())) == 1


def test_the_first_pictures_are_the_finest_and_large_ones_then_shrink(tmp_path):
    grain = np.random.default_rng(0).integers(90, 160, (500, 500, 3), np.uint8)
    with closing(Recorder(Referee(), tmp_path, 10**9)) as recorder:
        for _ in range(8):
            recorder.keep(grain)
    sizes = [file.stat().st_size for file in sorted(tmp_path.iterdir())]
    assert sizes[0] > 1.3 * PICTURE_BYTES and sizes[-1] < 1.1 * PICTURE_BYTES


def test_a_table_on_which_no_board_is_found_is_recorded_too(tmp_path):
    record([np.full((360, 640, 3), grey, np.uint8) * (np.arange(640)[:, None] < grey) for grey in (90, 250)], tmp_path)
    assert len(list(tmp_path.iterdir())) == 2


def test_a_folder_that_goes_away_is_a_notice(tmp_path):
    notices = record(short_game()[0][:1], tmp_path / "stick", before=lambda: shutil.rmtree(tmp_path / "stick"))
    assert notices == [About.RECORDING_FAILED]


@pytest.mark.long
def test_a_slow_card_loses_no_picture(tmp_path, monkeypatch):
    slow, write = threading.Event(), Recorder._write
    monkeypatch.setattr(Recorder, "_write", lambda self, data: slow.wait() and write(self, data))
    monkeypatch.setattr(Recorder, "close", lambda self, close=Recorder.close: (slow.set(), close(self)))
    assert record(pictures := short_game()[0], tmp_path) == []
    assert len(list(tmp_path.iterdir())) >= len(pictures)
