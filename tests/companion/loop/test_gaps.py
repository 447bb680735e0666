"""The referee says when it cannot follow a table that is changing."""

from dataclasses import replace

import pytest

from companion.loop.commands import Do
from companion.loop.referee import Referee
from companion.loop.status import Camera
from companion.match import Match
from companion.presenter.announcements import announcements
from companion.reporting.replay import report
from tests.companion.presenter.seat import Seat
from tests.tracker.table import ROUND, Table, tiles
from vision.reading import Advice


class RefereedTable(Table):
    def __init__(self):
        self.referee, self.advice, self.heard = Referee(camera=Camera.RUNNING), (), []
        self.referee.listeners.append(lambda *change: self.heard.extend(announcements(*change)))
        super().__init__()

    def wait(self, seconds=1.0):
        self.referee.observe(replace(self.reading(), time=self.time + 0.2))
        for _ in range(round(seconds / 0.2)):
            self.time += 0.2
            self.referee.tick(self.time)
            self.referee.report_view(tuple(map(Advice, self.advice)), (1920, 1080))
        return self

    def play_on(self, moves):
        for move in moves:
            self.play(*move).wait(3)
        return self

    @property
    def gaps(self):
        return report(self.referee.status.history, self.referee.status)["gaps"]


@pytest.fixture
def table():
    return RefereedTable().play_on(ROUND[:2])


def test_a_game_that_is_followed_has_no_gap_however_long_people_think(table):
    table.wait(60).cover(0).wait(30).cover().play_on(ROUND[2:]).tidy().wait(20)
    assert table.gaps == []


def test_play_behind_a_covered_lens_is_a_gap_that_ends_when_the_moves_are_worked_out(table):
    began, table.advice = table.time, ("covered",)
    table.cover("lens").play_on(ROUND[2:3]).wait(1.6)
    assert table.time < began + 10 and not table.referee.status.following
    assert "Move whatever is in front of the camera." in Seat(table.referee).view.banner.text
    table.advice = ()
    table.play_on(ROUND[3:4]).cover().wait()
    [gap] = table.gaps
    assert gap["code"] == "covered" and gap["time"] == pytest.approx(began, abs=0.5) and gap["until"] > began + 10
    assert [turn.inferred for turn in table.referee.status.history.turns] == [False, False, True, True]
    assert [line["type"] for line in table.heard if line["type"] in ("gap", "following")] == ["gap", "following"]
    assert table.referee.status.following and Seat(table.referee).view.banner is None


def test_a_lens_that_was_covered_while_nothing_happened_leaves_no_gap(table):
    table.cover("lens").wait(20)
    assert table.referee.status.gap
    assert table.cover().wait().gaps == []


def test_a_board_that_stays_out_of_sight_while_it_is_played_on_is_named(table):
    table.cover(0).play_on(ROUND[2:3]).wait(10)
    assert [(gap["code"], gap["until"]) for gap in table.gaps] == [("board-unseen", None)]


def test_a_move_into_hidden_rows_that_could_be_several_names_what_hides_them(table):
    table.hidden, table.advice = {(0, "lines", 3), (0, "lines", 4), (0, "floor", 0)}, ("hidden",)
    table.play_on(ROUND[2:3]).take("black", 2).put(1, 3).wait(9.8)
    status = table.referee.status
    assert not status.flag_log and (status.question or status.gap.code == "hidden")


def test_a_table_that_is_upset_is_a_gap_until_it_is_put_back(table):
    table.factories[2:4] = tiles("BBBB"), tiles("RRRR")
    table.wait(9)
    assert table.referee.status.gap.code == "lost"
    table.factories[2:4] = tiles("KKWR"), tiles("YYYY")
    assert table.wait(2).gaps[0]["until"] is not None


def test_a_gap_whose_cause_changes_gives_the_new_one(table):
    table.advice = ("covered",)
    table.cover("lens").play_on(ROUND[2:4])
    table.advice = ("shaking",)
    assert [gap["code"] for gap in table.wait(9).gaps] == ["covered", "shaking"]


def test_a_pause_is_no_gap(table):
    table.referee.submit(Do(Match.pause))
    table.referee.obey()
    assert table.cover("lens").wait(30).gaps == []


def test_a_game_that_cannot_start_for_lack_of_factories_is_a_gap_once_people_play():
    class ShortTable(RefereedTable):
        def reading(self):
            whole = super().reading()
            return replace(whole, factories=whole.factories[:3])

    table = ShortTable()
    table.advice = ("factories-missing",)
    assert table.wait(20).referee.status.gap is None
    assert table.play_on(ROUND[:3]).referee.status.gap.code == "factories-missing"
    table.advice = ()
    assert table.wait().referee.status.gap is None


def test_a_game_that_ends_while_it_is_not_being_followed_is_provisional(table):
    table.play_on(ROUND[:2]).cover("lens").play_on(ROUND[2:6])
    assert report(table.referee.status.history, table.referee.status)["provisional"]
    table.referee.submit(Do(Match.end_game))
    seat = Seat(table.referee)
    assert seat.history.over and table.referee.status.doubts and seat.view.kind == "question"
    assert seat.tap("answer-0") and not table.referee.status.doubts
