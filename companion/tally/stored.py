"""A photo's readings as plain JSON."""

from collections.abc import Mapping
from typing import Any

from companion.rules import GAMES
from companion.tally.photos import Photo, Sight

VERSION = 1
PLAIN = ("cube", "marker", "before", "bonuses_counted", "player")


def photo_fields(photo: Photo) -> dict[str, Any]:
    return {"game": photo.game, "opens_round": photo.opens_round, "boards": list(map(_sight_fields, photo.boards))}


def photo_from(fields: Mapping[str, Any]) -> Photo:
    return Photo(GAMES[fields["game"]].name, tuple(map(_sight_from, fields["boards"])), fields["opens_round"])


def _sight_fields(sight: Sight) -> dict[str, Any]:
    return {
        "cells": [[*cell, chances] for cell, chances in sight.cells.items()],
        "floor": list(sight.floor),
        "at": list(sight.at),
        "rows": [[*place, list(tiles)] for place, tiles in sight.rows.items()],
        "columns": [list(pair) for pair in sight.columns.items()],
        **{name: getattr(sight, name) for name in PLAIN},
    }


def _sight_from(fields: Mapping[str, Any]) -> Sight:
    return Sight(
        cells={(zone, row, column): dict(chances) for zone, row, column, chances in fields["cells"]},
        floor=tuple(fields["floor"]),
        at=(fields["at"][0], fields["at"][1]),
        rows={(zone, row): tuple(tiles) for zone, row, tiles in fields["rows"]},
        columns=dict(fields["columns"]),
        **{name: fields[name] for name in PLAIN},
    )
