from dataclasses import replace

import pytest

from tests.vision.sintra.tables import NAMES, ROUNDS, Watched, indicator, set_up
from vision.reading import EMPTY


def said(zone):
    return [zone.best(0, index) for index in range(6)]


def named(letters):
    return [NAMES.get(letter, EMPTY) for letter in letters]


@pytest.mark.parametrize("seed", [7, 8, 9])
def test_the_colour_that_comes_twice_tells_which_end_is_round_1(seed):
    watched = Watched(*set_up(seed))
    assert said(watched.rounds(ROUNDS)) == named(ROUNDS)
    assert said(watched.rounds("....CY")) == named("....CY")


def test_ends_of_one_colour_leave_the_order_in_doubt_until_a_piece_goes():
    watched = Watched(*set_up(7))
    sure = watched.rounds("PBOCYP").p[0].max(axis=1)
    assert sure[0] > 0.9 and sure[1:5].max() < 0.6
    later = watched.rounds(".BOCYP")
    assert said(later) == named(".BOCYP") and later.p[0].max(axis=1).min() > 0.9


def test_nothing_is_made_up_when_the_indicator_is_not_used():
    table, scene = set_up(8)
    assert Watched(table, replace(scene, extras=indicator(""))).rounds("") is None
