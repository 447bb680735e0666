"""One short simulated game, drawn once for all the tests that need pictures."""

from functools import cache

from companion.records.expectations import game_differences
from companion.simulation import Simulation, Story

STORY = Story("nine-row", players=2, seed=2, rounds=1)


@cache
def short_game():
    """Its settled pictures, and its truth."""
    simulation = Simulation(STORY)
    return [frame.picture() for frame in simulation.frames(stills=True)], simulation.truth(stills=True)


def picture_after(moves):
    pictures, truth = short_game()
    return pictures[truth["rounds"][0]["moves"][moves - 1]["time"] - 1]


def dealt_picture():
    pictures, truth = short_game()
    return pictures[truth["rounds"][0]["moves"][0]["time"] - 2]


def differences(record):
    return list(game_differences(short_game()[1], {"flags": []} | record))
