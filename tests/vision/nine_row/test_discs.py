import numpy as np
import pytest

from tests.vision.nine_row.printed import Household
from vision.games.nine_row import measures as m
from vision.games.nine_row.layout import NineRowLayout
from vision.geometry.plane import rigid
from vision.render.nine_row.drawing import circle


@pytest.mark.parametrize(("blur", "wrong_scale"), [(0.8, 1.0), (2.2, 1.0), (0.8, 1.07), (0.8, 0.93)])
def test_full_factories_and_the_mat_are_told_from_boards_and_coasters(blur, wrong_scale):
    home = Household(size=(1280, 900), distance=800)
    home.board(0, 170, 0)
    home.disc(0, -100, m.COLOURS * 2, centre=True)
    home.disc(-150, -80, m.COLOURS[:5])
    home.disc(150, -120, ["black"] * 5)
    for radius, colour in ((49, (235, 235, 235)), (46, (40, 40, 40)), (43, (235, 235, 235))):
        home.thing(circle((-270, -100), radius), colour)  # a saucer with a dark line round it
    home.thing(circle((280, -100), 49), (150, 150, 150))
    table = home.plane.moved(rigid(scale=wrong_scale))
    discs = sorted(
        NineRowLayout().find_factories(home.photograph(blur=blur), table, (-400, -300), (800, 600)),
        key=lambda disc: disc.centre,
    )
    assert [disc.is_centre for disc in discs] == [False, True, False]
    places = np.array([disc.centre for disc in discs]) * wrong_scale
    assert np.abs(places - [(-150, -80), (0, -100), (150, -120)]).max() < 1.5
