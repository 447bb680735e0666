import cv2
import numpy as np
import pytest

from vision.draft import ring
from vision.geometry.plane import Lens, Plane, project, rectangle, rigid, shrink
from vision.layout import Disc

LENS = Lens(1500.0, (1000.0, 600.0))


def camera(tilt):
    """The 3 x 4 projection of a camera 900 mm from the table's middle. The table's third axis points down."""
    turn = cv2.Rodrigues(np.array([-np.radians(tilt), 0.0, 0.0]))[0]
    return LENS.matrix @ np.column_stack([turn, (0, 0, 900)])


@pytest.mark.parametrize("tilt", [0, 25, 55])
@pytest.mark.parametrize("sign", [1, -3])
def test_a_top_is_seen_where_a_camera_would_see_it(tilt, sign):
    seen = camera(tilt) @ (200, -150, -8.5, 1)
    plane = Plane.seen(sign * camera(tilt)[:, [0, 1, 3]], LENS)
    assert plane.pixels([(200, -150)], 8.5)[0] == pytest.approx(seen[:2] / seen[2])
    assert np.linalg.norm(plane.lean([(0, 0)])) == pytest.approx(np.tan(np.radians(tilt)), abs=0.01)


def test_boards_give_the_lens_and_a_table_that_keeps_distances():
    table = camera(40)[:, [0, 1, 3]]
    boards = [table @ rigid(-400, 0, 70), table @ rigid(200, 100, -100)]
    lens = Lens.fit(boards, 2000, 1200)
    assert lens.focal == pytest.approx(1500, rel=0.02)
    plane = Plane.under([(board, (250, 250)) for board in boards], lens)
    a, b = plane.millimetres(project(table, [(0, 0), (300, -400)]))
    assert b - a == pytest.approx((300, -400), abs=6)


@pytest.mark.parametrize("scale", [0.2, 1.0])
def test_flattening_keeps_a_spot_in_its_place(scale):
    plane = Plane.seen(camera(30)[:, [0, 1, 3]], LENS)
    picture = np.zeros((1200, 2000), np.uint8)
    cv2.fillConvexPoly(picture, (16 * plane.pixels(rectangle(20, 20) + 40)).astype(np.int32), 255, shift=4)
    moments = cv2.moments(plane.flatten(picture, (0, 0), (100, 100), scale))
    assert np.array([moments["m10"], moments["m01"]]) / moments["m00"] / scale == pytest.approx((50, 50), abs=0.6)


def test_a_shrunk_picture_maps_back():
    small, back = shrink(np.zeros((3000, 4000, 3), np.uint8), 1600)
    assert small.shape == (1200, 1600, 3)
    assert project(back, [(799.5, 599.5)])[0] == pytest.approx((1999.5, 1499.5))


RING = 120 * np.array([(np.cos(turn), np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 5, endpoint=False)])


def test_spare_factories_and_circles_on_boards_are_not_in_the_ring():
    discs = [Disc(tuple(spot), 37.5) for spot in [*RING, (600, 0), (680, 0), (-200, 0), (150, 160)]]
    found = ring.the_ring(discs, [rectangle(250, 250) - (430, 125)], 5)
    assert set(found) == set(discs[:5])


def test_small_factories_may_lie_far_apart_in_a_ring_but_a_spare_one_does_not_make_up_for_a_hidden_one():
    discs = [Disc(tuple(spot), 32) for spot in [*1.4 * RING, (400, 0)]]
    assert set(ring.the_ring(discs, [], 5)) == set(discs[:5])
    discs = [Disc(tuple(spot), 32) for spot in [*RING[:4], (350, 0)]]
    assert set(ring.the_ring(discs, [], 5)) == set(discs[:4])


def test_factories_keep_their_numbers_when_the_camera_jumps_by_more_than_their_spacing():
    new = (RING + np.array([150, -40]))[[3, 1, 4, 0]]
    assert ring.pair_up(RING + ring.common_shift(RING, new), new) == {3: 0, 1: 1, 4: 2, 0: 3}


def test_pairing_with_no_limit_on_distance_ends_when_one_side_runs_out():
    assert ring.pair_up(RING[:2], RING[[4, 1, 0]] + 1, np.inf) == {0: 2, 1: 1}
