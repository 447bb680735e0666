import gc
import threading
import weakref
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from companion.journal.calibration import Calibration
from companion.journal.journal import Journal
from companion.journal.shelf import stored_history
from companion.loop.commands import ChangeSettings, Dismiss, Do
from companion.loop.referee import Referee
from companion.loop.status import About, Camera
from companion.loop.vision_step import corners_in
from companion.match import Match
from companion.presenter.announcements import announcements
from companion.records.expectations import game_differences
from companion.records.writing import record_of
from companion.reporting.outputs import signaller
from companion.rules import Code, Move
from companion.settings import SettingsFile, settings_path
from companion.simulation import Cue, Simulation, Story
from companion.tracker.search.hypotheses import HypothesisSearch
from hardware.fakes import FakePanel
from hardware.panel import PanelLight, Sound
from tests.companion.loop.by_hand import new_game, play, tell
from tests.tracker.table import Table

DEADLOCK_SECONDS = 120  # only so that a failure ends


def listened_to(referee):
    heard = []
    referee.listeners.append(lambda *change: heard.extend(announcements(*change)))
    return heard


def watch(referee, story, start=0.0):
    """Follow a simulated game from readings, with no pixels. Returns its truth."""
    simulation = Simulation(story)
    for time, reading in simulation.readings():
        if reading:
            referee.observe(replace(reading, time=start + time))
        else:
            referee.tick(start + time)
    return simulation.truth()


def test_a_refused_command_is_a_notice_until_the_next_one_works():
    referee = Referee()
    before = new_game(referee, Random(1), steps=2).history
    [notice] = tell(referee, Do(Match.enter_move, Move(0, 0, "red", 0))).notices
    assert (notice.code, notice.why.violation.code) == (About.REFUSED, Code.OUT_OF_TURN)
    assert referee.status.history is before
    assert play(referee, Random(1), 1).notices == ()
    assert tell(referee, Do(Match.enter_move, Move(1, 0, "red", 0)), Dismiss("refused")).notices == ()


def test_time_alone_changes_no_status_but_the_thinking_clock_runs():
    referee = Referee()
    status = new_game(referee, Random(1), steps=1)
    referee.tick(5.0)
    assert referee.status is status
    assert status.thinking(status.made + 8) == pytest.approx((8, 0))
    paused = tell(referee, Do(Match.pause))
    assert paused.thinking(paused.made + 100) == (5, 0)


def test_a_game_by_hand_is_announced_step_by_step():
    referee = Referee()
    heard = listened_to(referee)
    turn = new_game(referee, Random(1), steps=3).history.turns[0]
    other = turn.move._replace(to=-1)
    tell(
        referee,
        Do(Match.undo),
        Do(Match.correct, turn.index, other),
        Do(Match.rename, ("Cy", "Di")),
        Do(Match.end_game),
    )
    kinds = ["game", "deal", "move", "move", "undo", "correction", "players", "round", "end"]
    assert [event["type"] for event in heard] == kinds
    assert (heard[3]["round"], heard[3]["move"], heard[3]["player"], heard[4]["moves"]) == (1, 2, 2, 1)
    assert heard[5]["record"]["rounds"][0]["moves"][0]["to"] == "floor"
    assert heard[-1]["final_scores"] == [0, 0]


def test_a_mistake_is_announced_lit_and_sounded():
    referee, panel, lights = Referee(camera=Camera.RUNNING), FakePanel(), set()
    heard = listened_to(referee)
    referee.listeners += [signaller(panel), lambda *_: lights.add(panel.light)]
    watch(referee, Story("classic", seed=1, rounds=1, cues=(Cue(Code.MIXED_COLOURS, after=3, seconds=8),)))
    flags = [(event["type"], event["code"]) for event in heard if "code" in event]
    assert flags == [("flag", "mixed-colours"), ("cleared", "mixed-colours")]
    assert {PanelLight.FLAGGED, PanelLight.FOLLOWING} <= lights
    assert panel.sounds.count(Sound.FLAG) == 1


@pytest.mark.long
def test_games_follow_one_another_and_leave_nothing_behind(tmp_path):
    with Journal(tmp_path) as journal:
        referee, histories = Referee(journal, camera=Camera.RUNNING), []
        for number in range(3):
            truth = watch(referee, Story("classic", seed=number), start=5000.0 * number)
            assert not list(game_differences(truth, record_of(referee.status.history) | {"flags": []}))
            histories.append(weakref.ref(referee.status.history))
    gc.collect()
    assert [history() is None for history in histories] == [True, True, False]
    assert [past.summary.finished for past in referee.status.shelf.games] == [True] * 3


def test_a_changed_setting_is_saved(tmp_path):
    with Journal(tmp_path) as journal:
        assert tell(Referee(journal), ChangeSettings({"language": "fa"})).settings.language == "fa"
    assert SettingsFile(settings_path(tmp_path)).load().language == "fa"


def test_dragged_corners_follow_the_cameras_resolution_but_not_its_shape():
    calibration = Calibration((((0, 0), (100, 0), (100, 50), (0, 50)),), picture_size=(1152, 648))
    assert np.array_equal(corners_in(calibration, (2304, 1296)), [[(0, 0), (200, 0), (200, 100), (0, 100)]])
    assert corners_in(calibration, (640, 480)) == []


def during_the_search(monkeypatch, action):
    """Another thread does this, to its end, in the middle of the next search."""
    explore, outcome = HypothesisSearch.explore, []

    def interrupted(search, *arguments, **keywords):
        monkeypatch.setattr(HypothesisSearch, "explore", explore)
        thread = threading.Thread(target=lambda: outcome.append(action()), daemon=True)
        thread.start()
        thread.join(DEADLOCK_SECONDS)
        assert outcome, "it had to wait for the search"
        return explore(search, *arguments, **keywords)

    monkeypatch.setattr(HypothesisSearch, "explore", interrupted)
    return outcome


def test_a_command_during_a_search_is_obeyed_at_once_and_wins(monkeypatch, tmp_path):
    table, said = Table(), Move(0, 0, "red", 4)
    with Journal(tmp_path) as journal:
        referee = Referee(journal)
        referee.observe(table.reading())
        outcome = during_the_search(monkeypatch, lambda: tell(referee, Do(Match.enter_move, said)))
        referee.observe(table.take("red", 0).put(0, 2).reading())
        for time in range(2, 10):
            referee.tick(time)
    for history in (outcome[0].history, referee.status.history, stored_history(tmp_path, 1)):
        assert [turn.move for turn in history.turns] == [said]
    assert not referee.status.flag_log


def test_a_move_is_entered_at_the_next_tick_if_a_command_about_something_else_overtook_it(monkeypatch):
    table, referee = Table(), Referee()
    referee.observe(table.reading())
    during_the_search(monkeypatch, lambda: tell(referee, Do(Match.rename, ("Ann", "Bo"))))
    referee.observe(table.take("red", 0).put(0, 2).reading())
    referee.tick(2)
    assert referee.status.history.names == ("Ann", "Bo") and len(referee.status.history.turns) == 1


def test_a_notice_during_a_search_shows_no_game_that_is_not_stored_yet(monkeypatch):
    referee = Referee()
    outcome = during_the_search(monkeypatch, lambda: referee.report_camera(Camera.RUNNING) or referee.status)
    referee.observe(Table().reading())
    assert outcome[0].history is None and referee.status.history.rounds


def test_after_a_pause_a_still_table_is_caught_up_with_at_the_next_tick():
    table, referee = Table(), Referee()
    referee.observe(table.reading())
    tell(referee, Do(Match.pause))
    referee.observe(table.take("red", 0).put(0, 2).reading())
    assert not tell(referee, Do(Match.pause, False)).history.turns
    referee.tick(2)
    assert len(referee.status.history.turns) == 1
