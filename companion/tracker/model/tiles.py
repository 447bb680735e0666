"""Tiles as multisets."""

from collections.abc import Iterable

from companion.rules import Tiles


def without(tiles: Iterable[str], gone: Iterable[str]) -> Tiles:
    rest = list(tiles)
    for tile in gone:
        if tile in rest:
            rest.remove(tile)
    return tuple(rest)


def shared(tiles: Tiles, others: Tiles) -> Tiles:
    return without(tiles, without(tiles, others))
