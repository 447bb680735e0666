"""The shape of a record. Numbers count from 1."""

import json
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationError

from companion.engine.answers import LEVELS
from companion.errors import InputError
from companion.games import part
from companion.records.files import Document
from companion.records.spelling import Number, RecordPart, Word, number_or, squashed, word
from companion.records.writing import VERSION
from companion.rules import PLAYERS

MOST_ROUNDS = 200  # a game with no limit seldom passes 8
MOST_MOVES = 500  # in a round, which has at most 36 tiles
MOST_POINTS = 10_000
ONE_OF = {"rounds": "round", "moves": "move", "factories": "factory", "changes": "change", "cells": "cell"}
ONE_OF |= {"boards": "board", "entries": "entry", "rulings": "ruling"}
EXPECTED = {"list": "a list, in [ and ]", "int": "a whole number", "string": "text", "bool": "true or false"}

Points = Annotated[Number, Field(ge=-MOST_POINTS, le=MOST_POINTS)]


class CellPart(RecordPart):
    player: Number
    cell: Word
    tile: Word | None = None


class TablePart(RecordPart):
    cells: list[CellPart] = Field([])
    factories: list[list[Word]]
    centre: list[Word] = Field([])
    turn: Number
    scores: list[Points] = Field([])


class StoodPart(RecordPart):
    code: Word
    player: Number | None = None
    table: TablePart | None = None


class ChangePart(RecordPart):
    after: Annotated[Number, Field(ge=0)]
    tiled: bool = False
    code: Word
    player: Number | None = None
    table: TablePart


class MovePart(RecordPart):
    player: Number
    source: Annotated[int | str | None, number_or("centre")] = Field(None, alias="from")
    colour: Word | None = None
    to: Annotated[int | str | None, number_or("floor")] = None
    stood: StoodPart | None = None
    time: Any = None
    legal: Any = None


class TilingPart(RecordPart):
    player: Number
    line: Number
    column: Number


class CountedPart(RecordPart):
    player: Number
    cells: list[CellPart] = Field([], max_length=MOST_MOVES)
    whole: bool = False
    score_before: Points | None = None
    round: Annotated[Number, Field(ge=1, le=MOST_ROUNDS)] | None = None


class TotalsPart(RecordPart):
    scores: list[Points]
    winners: list[Number] = Field([])


class RulingPart(RecordPart):
    after: Annotated[Number, Field(ge=0)]
    before_tiling: bool = False
    player: Number
    points: Points | None = None
    resigns: bool = False


class RoundPart(RecordPart):
    factories: list[list[Word]]
    misdeal: bool = False
    moves: list[MovePart] = Field([], max_length=MOST_MOVES)
    changes: list[ChangePart] = Field([], max_length=MOST_MOVES)
    tiling: list[TilingPart] = Field([], max_length=MOST_MOVES)
    irregular_end: bool = False
    boards: list[CountedPart] = Field([], max_length=PLAYERS[-1])
    scores: Any = None


class JoinedPart(RecordPart):
    round: Annotated[Number, Field(ge=1, le=MOST_ROUNDS)]
    scores: list[Points]
    scores_known: bool = True
    marker: Number | None = None
    steps: list[Annotated[Points, Field(ge=0)]] = Field([])
    table: TablePart


class ComputerPart(RecordPart):
    player: Number
    level: Annotated[Number, Field(ge=LEVELS[0], le=LEVELS[-1])]


def _names(players: object) -> object:
    return [f"P{n + 1}" for n in range(players)] if type(players) is int and players in PLAYERS else players


class Record(RecordPart):
    version: Number = VERSION
    game: Word
    players: Annotated[list[str], BeforeValidator(_names)]
    first_player: Number | None = None
    options: dict[str, Any] = Field({})
    joined: JoinedPart | None = None
    rounds: list[RoundPart] = Field(max_length=MOST_ROUNDS)
    kept: Word = "moves"
    entries: list[Any] = Field([], max_length=MOST_MOVES)
    totals: TotalsPart | None = None
    rulings: list[RulingPart] = Field([], max_length=MOST_MOVES)
    ended_by_hand: bool = False
    computers: list[ComputerPart] = Field([], max_length=PLAYERS[-1])
    hints: bool = False
    live_chances: bool = False
    no_box: bool = False
    final_scores: Any = None
    winners: Any = None


def parse_record(document: Document) -> Record:
    """A record in its one spelling, or InputError with the place and the cause."""
    keys = {squashed(key): value for key, value in document.fields.items()}
    if isinstance(version := keys.get("version"), int | float) and version > VERSION:
        raise InputError(f"{document.place}: the record is of version {version}, and this release reads {VERSION}.")
    if "boards" in keys and "rounds" not in keys:
        raise InputError(f"{document.place}: this is a position from `companion read`, not the record of a game.")
    try:
        game = word(str(keys.get("game")))
        record: Record = part(game, "records").Record.model_validate(document.fields)
        return record
    except ValidationError as errors:
        raise InputError(f"{document.place}: {_complaint(errors)}") from errors


def _complaint(errors: ValidationError) -> str:
    error = errors.errors()[0]
    steps: list[str] = []
    for step in error["loc"]:
        if isinstance(step, str):
            steps.append(f'"{step}"')
        elif steps and steps[-1].strip('"') in ONE_OF:
            steps[-1] = f"{ONE_OF[steps[-1][1:-1]]} {step + 1}"
        else:
            steps.append(f"item {step + 1}")
    place, kind = ", ".join(steps) or "the record", error["type"]
    given = (
        ""
        if isinstance(error["input"], dict | list)
        else f", not {json.dumps(error['input'], ensure_ascii=False)[:40]}"
    )
    if kind == "missing":
        return f"{place} is missing."
    if kind == "too_long":
        return f"{place} is over the limit of {error['ctx']['max_length']}."
    if kind.partition("_")[0] in EXPECTED:
        return f"{place} must be {EXPECTED[kind.partition('_')[0]]}{given}."
    cause = error["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return f"{place} {cause}" if cause.endswith("?") else f"{place} {cause}{given}."
