import numpy as np

from vision.games.sintra.glazier import Glazier

CLOTH = np.array([-2.0, -3, -1, 1, 2, -4, -3, -3])  # a motif over the fifth strip looks as much like it as it does
ALL = np.ones(8, bool)


def standing_over(strip):
    return CLOTH + 4 * np.eye(8)[strip]


def test_it_is_followed_past_a_motif_of_the_cloth():
    glazier = Glazier()
    assert glazier.chances(standing_over(0), ALL, unplayed=True).argmax() == 0
    for strip in (2, 7, 0, 4, 1):
        assert glazier.chances(standing_over(strip), ALL, unplayed=False).argmax() == strip


def test_one_that_is_under_a_hand_is_not_put_anywhere_else():
    assert Glazier().chances(np.full(8, -7.0), np.arange(8) != 3, unplayed=False).argmax() == 3
