"""Readings that must stay close enough to the best to be asked about."""

import pytest

from companion.tally import costs
from companion.tally.cubes import Count, Cube, RoundPoints, with_cube
from companion.tally.paths import Stop, paths
from companion.tally.sights import Moment, Ruleset
from tests.companion.tally.games import GAMES, board, seen


@pytest.mark.parametrize("photos", [1, 2, 4])
def test_a_line_may_have_fallen_however_often_its_board_is_photographed(photos):
    wall = {(3, 1): "blue", (3, 2): "yellow", (3, 3): "black", (3, 4): "white", (1, 5): "red"}
    stop = Stop(Moment(4, True), (seen(board(wall), "classic-grey"),) * photos)
    ways = paths(Ruleset(GAMES["classic-grey"], ()), 2, (stop,))
    fallen = min(cost for path, cost in ways.items() if path[-1][1].line == ("red",) * 3)
    assert fallen - min(ways.values()) < costs.MARGIN


def test_a_cube_beside_a_half_tiled_wall_does_not_settle_an_unknown_score():
    unknown, points = Count(None, None), RoundPoints(wall=6, spaces=1, floor=1, bonus=None, most=50)
    for tiled, in_doubt in ((None, True), (False, False)):
        ways = with_cube(unknown, Cube(12, tiled, dealt=False, unmoved=False, on_floor=1), points)
        assert any(count == unknown and cost < costs.MARGIN for count, cost, _ in ways) == in_doubt
