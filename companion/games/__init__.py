"""Each game's home: what the rest of the product needs of it beyond its rules.

A home has a module for each job that it does in its own way: `words`, `board`, `lessons`, `pages`, `records`,
`tracking`, `acting` and `engine`. For any other job, the module in `usual` serves. None is imported until it is needed,
so a replay never loads the engine's compiler, and the engine never loads a screen.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

HOMES = {
    "nine-row": "companion.games.nine_row",
    "classic": "companion.games.classic",
    "classic-grey": "companion.games.classic_grey",
    "sintra": "companion.games.sintra",
}
FIRST_GAME = "nine-row"  # what the demo shows. It is printed at home, so its colours can be taught
COMMONEST_GAME = "classic"
OWN_COMMANDS = {
    "kit": (f"{HOMES[FIRST_GAME]}.kit.command", "Make the printable nine-row boards, factories and pieces."),
    "teach": (f"{HOMES[FIRST_GAME]}.teach", "Teach the six nine-row colours from a picture of your counters."),
}


def has_own(game: str | None, job: str) -> bool:
    return game in HOMES and find_spec(f"{HOMES[game]}.{job}") is not None


@cache
def part(game: str | None, job: str) -> ModuleType:
    """The module that does this job for this game."""
    return import_module(f"{HOMES[game] if game and has_own(game, job) else f'{__name__}.usual'}.{job}")
