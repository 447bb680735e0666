import numpy as np

from vision.games.sintra.glazier import Glazier

MOTIFS = np.array([-2.0, -3, -1, 1, 2, -4, -3, -3])  # log odds: the network sees the cloth, and not the glazier
CLOTH = np.random.default_rng(0).integers(100, 200, (8, 40, 40, 3), dtype=np.uint8)
ALL = np.ones(8, bool)


def standing_over(strip, light=1.0):
    patches = CLOTH.copy()
    patches[strip, 14:26, 16:24] = 60
    return (patches * light).astype(np.uint8)


def test_it_is_followed_past_a_motif_of_the_cloth_and_through_a_change_of_light():
    glazier = Glazier()
    assert glazier.chances(MOTIFS, standing_over(0), ALL, unplayed=True).argmax() == 0
    for strip, light in ((2, 1), (7, 1), (7, 0.6), (0, 0.6), (4, 1), (1, 1)):
        assert glazier.chances(MOTIFS, standing_over(strip, light), ALL, unplayed=False).argmax() == strip


def test_one_that_is_under_a_hand_is_not_put_anywhere_else():
    assert Glazier().chances(np.full(8, -7.0), CLOTH, np.arange(8) != 3, unplayed=False).argmax() == 3
