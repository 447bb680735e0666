from functools import cache

import pytest

from companion.computer.engines import OwnEngines
from companion.engine.player import Engine
from companion.games import part
from companion.rules import GAMES


@cache
def engine_for(name, players=2):
    return Engine(GAMES[name], part(name, "engine"), players)


def engines():
    """All in this process, and loaded once."""
    own = OwnEngines()
    own.engine = engine_for
    return own


def some_options(game, rng):
    return {option.key: rng.choice(option.choices) for option in game.options if option.choices}


def dealt(game, state, rng):
    return game.deal(state, game.draw(state, rng))


def compiled(*names):
    """Compiling takes a quarter of a minute a game, so only classic is among the quick tests."""
    return [pytest.param(name, marks=[pytest.mark.long] * (name != "classic")) for name in names or GAMES]
