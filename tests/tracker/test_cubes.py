import pytest

from companion.loop.referee import Referee
from companion.loop.status import About, Camera
from companion.presenter.sentences import sentence
from companion.rules.score_track import square_of
from companion.tracker import Ask
from tests.companion.presenter.seat import Seat
from tests.tracker.table import ROUND, Table

SECOND_DEAL = "BBBB YYRW KKKR WWYB RRKY"


class CubeTable(Table):
    """Its boards have score cubes, and a whole referee watches it."""

    def __init__(self, cubes):
        super().__init__(deal=None)
        self.cubes = cubes
        self.switch_on().deal("RRRB BBYY KKWR YYYY WBKK")

    def switch_on(self):
        self.referee = Referee(camera=Camera.RUNNING)
        return self

    def wait(self, seconds=1.0):
        for step in range(round(seconds / 0.2)):
            self.time += 0.2
            self.referee.tick(self.time) if step else self.referee.observe(self.reading())
            self.referee.report_view((), (1280, 720))
        return self

    def into_round_two(self, cubes):
        for move in ROUND:
            self.play(*move).wait(2)
        self.cubes = cubes
        return self.tidy().deal(SECOND_DEAL).play(1, 2, "black", 0).wait(5)

    @property
    def notes(self):
        return [sentence(notice) for notice in self.referee.status.notices if notice.code is About.CUBE]


def test_a_miscounted_cube_gets_a_note_and_no_flag():
    table = CubeTable((0, 0)).into_round_two((8, 0))
    assert table.notes == ["Player 1's cube is on 8. By the referee's count it is 7."]
    assert not table.referee.status.flag_log and table.referee.status.history.state.scores == (7, 0)


@pytest.mark.parametrize(
    ("start", "then"), [((0, 0), (7, 0)), ((0, 0), (0, 0)), ((54, 61), (54, 61)), ((0, 0), (None, 0))]
)
def test_cubes_that_are_right_left_alone_or_unseen_get_none(start, then):
    assert CubeTable(start).into_round_two(then).notes == []


@pytest.mark.parametrize("turned", [0, 1])
def test_a_game_is_joined_with_the_scores_on_the_cubes_and_one_tap(turned):
    table = CubeTable((0, 0)).into_round_two((7, 2))
    table.turned = turned
    seat = Seat(table.switch_on().wait(4).referee)
    assert table.referee.status.question.kind is Ask.SCORES and "score cubes" in seat.view.body.note
    seat.tap("done")
    assert seat.history.joined.scores_known and seat.history.state.scores == ((7, 2), (2, 7))[turned]


def test_a_cube_starts_again_after_a_hundred():
    assert [square_of(score) for score in (0, 1, 100, 101)] == [0, 1, 100, 1]
