"""A piece under glare, or of clear glass, is unknown and not absent. Where it turns up tells what it was."""

import numpy as np
import pytest

from companion.games.sintra.seen_setup import setup_shown
from companion.rules import CENTRE, GAMES
from companion.tracker.model.observation import Observation
from tests.tracker.table import Table
from vision.reading import EMPTY, Zone


class Glared(Table):
    """The lamp mirrors in every tile of the first factory, so each looks more like a white one than anything."""

    def _heap(self, name, heap):
        part = super()._heap(name, heap)
        if name == "factory 0" and heap:
            part.heap.p[0] = (0.17, 0.17, 0.17, 0.17, 0.31, 0.005, 0.005)
        return part


@pytest.mark.parametrize(("colour", "line"), [("red", 2), ("blue", 0)])
def test_a_factory_in_glare_is_worked_out_from_the_take_and_its_leftovers(colour, line):
    table = Glared().play(0, 0, colour, line).wait(3).play(1, 1, "yellow", 1).wait(3)
    assert table.history.rounds[0].factories[0] == ("blue", "red", "red", "red")
    assert table.moves == [(0, 0, colour, line), (1, 1, "yellow", 1)] and not table.tracker.flag_log


def test_tiles_that_are_still_in_glare_in_the_centre_are_told_by_the_board_that_takes_them():
    table = Glared()
    table.misread = {"centre": lambda tiles: ["white" if tile == "blue" else tile for tile in tiles]}
    table.play(0, 0, "red", 2).wait(3).play(1, CENTRE, "blue", 0).wait(4)
    assert table.moves == [(0, 0, "red", 2), (1, CENTRE, "blue", 0)] and not table.tracker.flag_log


def test_of_two_round_colours_that_look_alike_the_less_sure_is_the_one_that_is_missing():
    game, read = GAMES["sintra"], ("orange", "blue", "orange", "clear", "orange", "pink")
    p = np.eye(len(game.colours) + 1)[[game.colours.index(colour) for colour in read]]
    p[2] *= 0.9
    indicator = Zone((*game.colours, EMPTY), p[None], np.ones((1, 6), bool))
    setup = setup_shown(game, game.start(game.setup(2)), Observation((None, None), (), None), indicator, idle=True)
    assert setup.table_layout == ("orange", "blue", "yellow", "clear", "orange", "pink")
