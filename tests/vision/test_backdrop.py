"""Arms over the middle of the table, told from the cloth."""

import cv2
import numpy as np
import pytest

from vision.draft.backdrop import Backdrop, log_view, novelty
from vision.draft.leftovers import NOVEL
from vision.geometry.plane import Plane
from vision.motion.steady import SteadyPicture

MIDDLE = np.array([(150.0, 250.0)])
PLAIN = np.full((500, 500, 3), (150, 170, 160), np.uint8)
STRIPED = np.where((np.arange(500) // 25 % 2)[:, None, None], (30, 10, 80), np.full_like(PLAIN, 220)).astype(np.uint8)


def with_arm(cloth):
    return cv2.line(cloth.copy(), (0, 210), (330, 290), (70, 90, 130), 80)


def arms_seen(*looks):
    backdrop, seen = Backdrop(Plane(np.eye(3), np.zeros(3)), (0, 0), (500, 500)), []
    for time, picture in looks:
        backdrop.look(SteadyPicture.of(picture), np.full(3, 230.0), time, False, lambda points: np.zeros(len(points)))
        seen.append(bool(backdrop.under_arm(MIDDLE)[0]))
    return seen


@pytest.mark.parametrize("cloth", [PLAIN, STRIPED], ids=["plain", "striped"])
def test_an_arm_is_seen_while_it_is_there_and_no_longer(cloth):
    assert arms_seen((0, cloth), (10, with_arm(cloth)), (11, cloth)) == [False, True, False]


def test_an_arm_that_was_there_from_the_start_leaves_no_ghost():
    assert arms_seen((0, with_arm(PLAIN)), (1, PLAIN)) == [False, False]


def test_nor_does_one_that_rested_for_so_long_that_it_passed_for_the_table():
    arm = with_arm(PLAIN)
    assert arms_seen((0, PLAIN), (10, arm), (16, arm), (60, PLAIN)) == [False, True, False, False]


def test_an_arm_that_passed_for_a_bold_cloth_leaves_no_ghost_on_it():
    assert arms_seen((0, STRIPED), (1, with_arm(STRIPED)), (2, STRIPED))[-1] is False


def test_what_lies_still_joins_the_table_while_an_arm_moves_elsewhere():
    looks = [
        (10 + step, cv2.line(with_arm(PLAIN), (500, 40), (300, 40 + 60 * (step % 2)), (40, 40, 140), 70))
        for step in range(7)
    ]
    assert arms_seen((0, PLAIN), *looks) == [False, *[True] * 5, False, False]


@pytest.mark.parametrize("colour", [(75, 150, 2), (10, 5, 140), (170, 60, 4)], ids=["green", "red", "blue"])
def test_a_shadow_on_a_cloth_of_a_strong_colour_is_no_arm_and_an_arm_is(colour):
    cloth = np.full_like(PLAIN, colour)
    light = np.interp(np.arange(500), (200, 260), (0.42, 1))[:, None]
    looks = [(10 + step, (cloth * light).astype(np.uint8)) for step in range(3)]
    assert arms_seen((0, cloth), *looks, (14, cloth), (15, with_arm(cloth))) == [False] * 5 + [True]


def test_a_piece_is_new_on_a_bold_cloth_and_its_stripes_seen_a_little_aside_are_not():
    later = cv2.rectangle(np.roll(STRIPED, 4, axis=0), (300, 300), (320, 320), (40, 200, 230), -1)
    table, white = Plane(np.eye(3), np.zeros(3)), np.full(3, 230.0)
    now, before = (log_view(SteadyPicture.of(each), table, (0, 0), (100, 100), white) for each in (later, STRIPED))
    new = np.argwhere(novelty(now, before)[3:-3, 3:-3] > NOVEL) + 3
    assert len(new) and np.abs(new - 62).max() <= 4
