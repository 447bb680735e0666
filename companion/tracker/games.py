"""Each game's habits."""

from collections.abc import Mapping

from companion.rules import GAMES
from companion.tracker.habits import Habits
from companion.tracker.lines import LineHabits
from companion.tracker.sintra import SintraHabits

HABITS: Mapping[str, Habits] = {
    "nine-row": LineHabits(GAMES["nine-row"]),
    "classic": LineHabits(GAMES["classic"]),
    "classic-grey": LineHabits(GAMES["classic-grey"]),
    "sintra": SintraHabits(GAMES["sintra"]),
}
