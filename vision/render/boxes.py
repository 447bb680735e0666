"""The renderer's one list of games."""

from collections.abc import Callable, Collection
from importlib import import_module

from numpy.random import Generator

from vision.render.box import GameBox
from vision.render.restless import Restless

BOXES = {
    "classic": "vision.render.classic.box:ClassicBox",
    "classic-grey": "vision.render.classic.box:GreyBox",
    "nine-row": "vision.render.nine_row.box:NineRowBox",
    "sintra": "vision.render.sintra.box:SintraBox",
}


EDITIONS = {
    ("classic", Restless.MINI): "vision.render.classic.box:MiniBox",
    ("sintra", Restless.GLASS): "vision.render.sintra.box:ClearGlassBox",
}


def open_box(game: str, rng: Generator, players: int, restless: Collection[Restless] = ()) -> GameBox:
    module, name = next((EDITIONS[game, kind] for kind in restless if (game, kind) in EDITIONS), BOXES[game]).split(":")
    make: Callable[[Generator, int], GameBox] = getattr(import_module(module), name)
    return make(rng, players)
