"""What each game calls itself and its parts."""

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


_GLASS = Terms(
    "",
    piece=N_("piece"),
    pieces=N_("pieces"),
    wall=N_("window"),
    floor=N_("broken glass"),
    floor_name=N_("broken glass"),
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
