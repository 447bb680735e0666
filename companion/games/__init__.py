"""Each game's home: what the tracker, the screens, the simulator and the engine need beyond its rules.

A home has one module for each of those jobs. None is imported until it is needed, so a replay never loads the
engine's compiler, and the engine never loads a screen.
"""

from importlib import import_module
from types import ModuleType

HOMES = {
    "nine-row": "companion.games.nine_row",
    "classic": "companion.games.classic",
    "classic-grey": "companion.games.classic_grey",
    "sintra": "companion.games.sintra",
}


def part(game: str, job: str) -> ModuleType:
    """The module of a game's home that does this job."""
    return import_module(f"{HOMES[game]}.{job}")
