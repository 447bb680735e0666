"""What each game calls itself and its parts."""

from collections.abc import Mapping
from typing import NamedTuple

from companion.presenter.catalogue import N_


class Terms(NamedTuple):
    title: str
    line: str = N_("line {number}")
    piece: str = N_("tile")
    pieces: str = N_("tiles")
    wall: str = N_("wall")
    floor: str = N_("the floor")
    floor_name: str = N_("floor")
    column: str = N_("column {number}")
    cube: str = N_("score cube")
    glass: bool = False


_GLASS = Terms(
    "",
    piece=N_("piece"),
    pieces=N_("pieces"),
    wall=N_("window"),
    floor=N_("broken glass"),
    floor_name=N_("broken glass"),
    glass=True,
)
TERMS = {
    "nine-row": _GLASS._replace(title=N_("Nine-row"), line=N_("row {number}"), cube=N_("score marker")),
    "classic": Terms(N_("Classic")),
    "classic-grey": Terms(N_("Grey wall")),
    "sintra": _GLASS._replace(title=N_("Sintra"), line=N_("strip {number}"), column=N_("window {number}")),
}

COLOURS = (
    N_("red"),
    N_("blue"),
    N_("yellow"),
    N_("green"),
    N_("white"),
    N_("black"),
    N_("pink"),
    N_("orange"),
    N_("clear"),
    N_("joker"),
    N_("marker"),
)

# Nine-row's Persian rules text has its own words. Each pair applies to the messages whose English has the first word.
OWN_WORDS: Mapping[tuple[str, str | None], tuple[tuple[str, str, str], ...]] = {
    ("fa", "nine-row"): (
        ("", "مهره", "شیشه"),
        ("board", "صفحه", "تخته"),
        ("centre", "را وسط", "را در منبع مرکزی"),
        ("centre", "وسط میز", "منبع مرکزی"),
        ("centre", "وسط بازی", "منبع مرکزی"),
        ("leftovers", "وسط", "منبع مرکزی"),
        ("centre", "وسط", "منبع مرکزی"),
    )
}


def in_own_words(language: str, game: str | None, english: str, text: str) -> str:
    for word, usual, own in OWN_WORDS.get((language, game), ()):
        text = text.replace(usual, own) if word in english.lower() else text
    return text
