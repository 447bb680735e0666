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


def test_a_motif_that_looks_like_it_does_not_draw_it_away_when_a_shadow_falls_there():
    glazier, odds, shaded = Glazier(), np.array([4.3, -8, -5, -4, 4, -8, -6, -8]), standing_over(4)
    shaded[0, 6:20, 10:20] //= 2
    glazier.chances(np.where(np.arange(8) == 4, -7, odds), standing_over(0), ALL, unplayed=True)
    assert glazier.chances(odds, standing_over(4), ALL, unplayed=False).argmax() == 4
    assert glazier.chances(odds, shaded, ALL, unplayed=False)[4] > 0.9
    assert glazier.chances(np.where(np.arange(8) == 4, -7, odds), standing_over(0), ALL, unplayed=False)[0] > 0.9


def test_it_is_followed_when_it_moves_just_after_the_camera_has():
    glazier = Glazier()
    glazier.chances(np.where(np.arange(8) == 7, 4, -5.0), standing_over(7), ALL, unplayed=False)
    glazier.forget_ground()
    assert glazier.chances(np.array([3, -5, 1, 0, -3, -5, -2, -1.0]), standing_over(0), ALL, False).argmax() == 0


def test_it_stays_when_its_board_is_pushed_on_to_a_motif():
    glazier, pushed = Glazier(), standing_over(3)
    pushed[[3, 7], 6:20, 10:20] //= 2
    glazier.chances(np.where(np.arange(8) == 3, 4, -5.0), standing_over(3), ALL, unplayed=False)
    glazier.forget_ground()
    assert glazier.chances(np.array([-5, -5, -5, 4, -5, -5, -5, 5.0]), pushed, ALL, False).argmax() == 3
