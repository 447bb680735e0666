from functools import cache

import cv2
import numpy as np
import pytest

from companion.simulation import Simulation, Story
from companion.simulation.simulation import sized
from companion.simulation.story import restless_named
from tests.vision.render.dealing import heap
from vision.games.classic.factories import find_factories
from vision.games.sintra import factories as sintra
from vision.geometry.fit import robust_fit
from vision.geometry.plane import project, rigid
from vision.render.pen import arc
from vision.render.restless import Restless
from vision.render.scene import BoardScene, FactoryScene, Scene
from vision.render.table import SimulatedTable
from vision.table import read_picture

EVERYWHERE = (-450, -300), (900, 600)
TERRACOTTA, CHINA, SKIN = (70, 105, 190), (225, 228, 230), (110, 140, 195)


@cache
def dealt(game="classic", seed=1, hard=False, clutter=False, restless=()):
    table = SimulatedTable(game, 2, 5, seed, (1440, 810), hard, clutter, restless)
    factories = tuple(
        FactoryScene(heap(table, table.random(str(index)), 4, "factory", ("blue", "yellow"))) for index in range(5)
    )
    scene = Scene((BoardScene(),) * 2, factories)
    return table, table.draw(scene), np.array([table.factory(index) for index in range(5)])


def paint(picture, table, shape, colour):
    cv2.fillPoly(picture, [(table.plane.pixels(shape) * 16).astype(np.int32)], colour, cv2.LINE_AA, 4)


def assert_found(discs, places, within=2.0):
    assert len(discs) == len(places)
    apart = np.linalg.norm(np.array([disc.centre for disc in discs])[:, None] - places, axis=2)
    assert apart.min(axis=0).max() < within


def test_a_factory_under_a_veil_of_glare_is_found_beside_the_others():
    table, picture, places = dealt()
    glare = np.zeros(picture.shape, np.uint8)
    paint(glare, table, places[2] + 60 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]), (255, 255, 255))
    veil = 0.6 * cv2.blur(glare, (15, 15)) / 255
    assert_found(find_factories((picture * (1 - veil) + 250 * veil).astype(np.uint8), table.plane, *EVERYWHERE), places)


@pytest.mark.parametrize("seed", range(4))
def test_factories_are_told_from_boards_drinks_and_cloths_even_side_by_side(seed):
    table, picture, places = dealt(seed=seed, hard=seed == 3, clutter=True, restless=(Restless.ASIDE,))
    assert_found(find_factories(picture, table.plane, *EVERYWHERE), places)


@pytest.mark.parametrize("lamp", [(0.17, 0.28, 0.4), (1.05, 0.85, 0.6)])
def test_the_lamp_does_not_matter(lamp):
    table, picture, places = dealt()
    assert_found(find_factories(cv2.transform(picture, np.diag(lamp)), table.plane, *EVERYWHERE), places)


@pytest.mark.parametrize("scale", [0.9, 1.1])
def test_the_scale_may_be_a_tenth_off(scale):
    table, picture, places = dealt()
    assert_found(find_factories(picture, table.plane.moved(rigid(scale=scale)), *EVERYWHERE), places / scale)


def test_a_shadow_may_cross_a_factory_and_a_hand_hide_a_third_of_its_rim():
    table, picture, places = dealt()
    picture, light = picture.copy(), np.full_like(picture, 255)
    for index, place in enumerate(places):
        pose = rigid(*place, 70 * index)
        paint(light, table, project(pose, [(-45, 0), (45, 0), (45, 45), (-45, 45)]), (100, 100, 100))
        paint(picture, table, project(pose, [(19, -40), (45, -40), (45, 40), (19, 40)]), SKIN)
    assert_found(find_factories(cv2.multiply(picture, light, scale=1 / 255), table.plane, *EVERYWHERE), places)


def test_a_factory_may_be_partly_out_of_the_picture():
    table, picture, places = dealt()
    edge = int(table.plane.pixels(places + np.array([0, 15]))[:, 1].max())
    assert_found(find_factories(picture[:edge], table.plane, *EVERYWHERE), places)


def test_the_table_may_be_of_the_rims_own_colour():
    table, picture, places = dealt()
    rims = table.plane.pixels(places[0] + arc(36.0)).round().astype(int)
    wood, discs = np.median(picture[rims[:, 1], rims[:, 0]], axis=0).astype(np.uint8), np.zeros_like(picture)
    for place in places:
        paint(discs, table, place + arc(36.5, steps=60), (255, 255, 255))
    assert_found(find_factories(np.where(discs > 127, picture, wood), table.plane, *EVERYWHERE), places)


@pytest.mark.parametrize("stripe", [(10, 110, 100), (15, 190, 200), (20, 120, 40)], ids=["olive", "yellow", "green"])
def test_the_cloth_may_have_stripes_with_less_blue_in_them_than_the_rim(stripe):
    table, picture, places = dealt()
    cloth, discs = np.full_like(picture, 150), np.zeros_like(picture)
    cloth[np.arange(len(cloth)) % 50 < 25] = stripe
    for place in places:
        paint(discs, table, place + arc(37.5, steps=60), (255, 255, 255))
    assert_found(find_factories(np.where(discs > 127, picture, cloth), table.plane, *EVERYWHERE), places)


@pytest.mark.parametrize(
    "rings",
    [
        [(38, CHINA)],
        [(38, TERRACOTTA), (34, CHINA)],  # a saucer
        [(38, TERRACOTTA), (34, CHINA), (31, (25, 40, 70))],  # a mug of coffee
        [(38, (150, 90, 40)), (34, CHINA), (24, (40, 30, 30)), (20, CHINA)],  # a coaster with a blue rim
        [(38, (50, 200, 215)), (34, CHINA), (24, (40, 30, 30)), (20, CHINA)],  # and with a yellow one
    ],
)
def test_crockery_among_the_factories_is_not_one(rings):
    table, picture, places = dealt()
    picture = picture.copy()
    for radius, colour in rings:
        paint(picture, table, arc(radius, steps=60), colour)
    assert_found(find_factories(picture, table.plane, *EVERYWHERE), places)


def test_only_middles_in_the_rectangle_count():
    table, picture, places = dealt()
    x, y = places[2]
    assert_found(find_factories(picture, table.plane, (x - 10, y - 10), (20, 20)), places[2:3])
    assert find_factories(picture, table.plane, (-10, -10), (20, 20)) == []
    assert find_factories(picture, table.plane, (3000, 0), (200, 200)) == []


def test_sintras_factories_are_found_with_their_size():
    table, picture, places = dealt("sintra")
    discs = sintra.find_factories(picture, table.plane, *EVERYWHERE)
    assert_found(discs, places, within=3)
    assert discs[0].radius == pytest.approx(table.box.factory.size[0] / 2, abs=3)


def test_a_robust_fit_of_points_drops_both_axes_of_a_stray_one():
    shifts = np.array([[1.0, 2.0]] * 4 + [[30.0, 2.9]])
    terms = np.kron(np.eye(2), np.ones((5, 1)))
    assert robust_fit(terms, shifts.T.ravel(), (5, 2, 1), axes=2) == pytest.approx([1, 2], abs=0.01)


def test_tiles_may_hide_most_of_a_factorys_pale_band():
    restless = restless_named("some", "classic", 45032)
    simulation = Simulation(sized(Story("classic", 4, 45032, True, (), 2, restless=restless), 1.25))
    assert len(read_picture(next(iter(simulation.frames())).picture()).factories) == 9
