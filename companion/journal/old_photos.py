"""Migration: before version 4 of the events, a game's photos were kept beside the journal, or not at all."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.history import Evidence, History, Photographed, Stated
from companion.history.photos import Chances, Photo, Sight, Spot
from companion.history.questions import Ask, Claim, Counting
from companion.history.sheet import sheet_of
from companion.journal.shelf import UNREADABLE
from companion.match import Match
from companion.match.claims import tiles_in
from companion.rules import GAMES, Cell, Game

FILE_NAME = "photos.json"  # of the last game that had photos


def missing_evidence(history: History, folder: Path) -> list[Evidence]:
    """For a game that has boards and no photos: the file's photos if they give the same points, else its boards."""
    if not history.by_photos or history.recount or history.evidence or not history.rounds:
        return []
    with suppress(OSError, *UNREADABLE):
        evidence = list(
            _evidence(history, [photo for _, photo in json.loads((folder / FILE_NAME).read_bytes())["photos"]])
        )
        if _points(Match([history.started, *history.steps, *evidence]).ledger.game) == _points(history):
            return evidence
    return list(_evidence(history, _boards_as_photos(history)))


def _points(history: History) -> object:
    return [
        [board and (board.before, board.reasons) for board in own.boards]
        for own in sheet_of(history)
        if any(own.boards)
    ]


def _boards_as_photos(history: History) -> list[Any]:
    """In the file's form, with everything as a person's word."""
    game, photos, size = history.game, [], range(history.game.zones["wall"].rows)
    rows = [(zone, row) for zone, shape in game.zones.items() for row in range(shape.rows)]
    cells = [(zone, row, column) for zone in ("lines", "wall") for row in size for column in size]
    for round_ in sheet_of(history):
        for player, board in ((player, board) for player, board in enumerate(round_.boards) if board):
            sight = {
                "cells": [[*cell, {board.cells.get(cell, ""): 1.0}] for cell in cells],
                "floor": [{tile: 1.0} for tile in tiles_in(game, board.cells, "floor", 0)],
                "rows": [[*row, tiles_in(game, board.cells, *row)] for row in rows],
                "columns": [step[1:] for step in board.tiling],
                "before": board.before,
            }
            photos.append({"game": game.name, "boards": [sight], "round": round_.number, "owner": player})
    return photos


def _sight(game: Game, fields: Mapping[str, Any]) -> Sight:
    cells: dict[Cell, Chances] = {(zone, row, column): chances for zone, row, column, chances in fields["cells"]}
    size = range(game.zones["wall"].rows)
    lines = tuple(tuple(cells.get(("lines", row, column)) for column in size[: row + 2]) for row in size)
    wall = tuple(tuple(cells.get(("wall", row, column)) for column in size) for row in size)
    return Sight(lines, wall, tuple(fields["floor"]), fields.get("cube"), tuple(fields.get("at", (0.0, 0.0))))


def _claims(spot: Spot, said: Mapping[str, Any]) -> Iterator[Claim]:
    yield from (Claim(Ask(zone), spot, row=row, tiles=tuple(tiles)) for zone, row, tiles in said["rows"])
    yield from (Claim(Ask.COLUMN, spot, row=line, number=column) for line, column in said["columns"])
    counted = None if said.get("bonuses_counted") is None else Counting(said["bonuses_counted"])
    for kind, number in ((Ask.MARKER, said.get("marker")), (Ask.SCORE, said["before"]), (Ask.BONUSES, counted)):
        if number is not None:
            yield Claim(kind, spot, number=int(number))


def _evidence(history: History, photos: list[Any]) -> Iterator[Evidence]:
    firsts: dict[int, Spot] = {}
    for number, fields in enumerate(photos):
        game, spot = GAMES[fields["game"]], (number, 0)
        yield Photographed(history.time, Photo(game.name, tuple(_sight(game, own) for own in fields["boards"])))
        claims = [claim for at, own in enumerate(fields["boards"]) for claim in _claims((number, at), own)]
        if "round" in fields:
            others, _ = tuple(firsts.values()), firsts.setdefault(fields["owner"], spot)
            claims.append(Claim(Ask.OWNER, spot, number=list(firsts).index(fields["owner"]), others=others))
            said = {Ask.MOMENT: 2 * fields["round"] + 1, Ask.PHOTO: 1, Ask.PLAYERS: history.players}
            claims += [Claim(kind, spot, number=value) for kind, value in said.items()]
        if claims:
            yield Stated(history.time, tuple(claims))
