"""A history as a record. Here numbers begin to count from 1."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from companion.history import (
    Adjusted,
    Aids,
    Counted,
    History,
    Joined,
    Jotted,
    Placed,
    Round,
    Ruling,
    Step,
    Stood,
    Tiled,
    Totalled,
    Turn,
)
from companion.rules import Game, Move, Phase, Tiles, Tiling

VERSION = 1

Fields: TypeAlias = dict[str, Any]


def record_of(history: History) -> Fields:
    """The whole game, in a form that scores to the same result."""
    record: Fields = {"version": VERSION, "game": history.game.name, "players": list(history.names)}
    record["first_player"] = history.setup.first_player + 1
    record |= history.game.setup_fields(history.setup)
    record |= aids_fields(history.aids_used, history.has_box)
    if history.joined:
        record["joined"] = joined_fields(history.joined)
    record["rounds"] = [round_fields(history, round_) for round_ in history.rounds]
    if not history.by_moves:
        record |= sheet_fields(history)
    if rulings := rulings_fields(history):
        record["rulings"] = rulings
    if history.ended_by_hand:
        record["ended_by_hand"] = True
    return record | result_fields(history)


def aids_fields(aids: Aids, has_box: bool) -> Fields:
    """All that the engine has done at any time in the game."""
    levels, hints, chances = aids
    computers = [{"player": player + 1, "level": level} for player, level in enumerate(levels) if level]
    fields = {"computers": computers, "hints": hints, "live_chances": chances, "no_box": not has_box}
    return {key: value for key, value in fields.items() if value}


def places_rulings(step: Step) -> bool:
    """Whether a ruling's `after` counts this step. Columns are not counted, since a record may leave some out."""
    return not isinstance(step, Tiled | Ruling)


def ruling_fields(step: Ruling) -> Fields:
    return {"player": step.player + 1} | ({"points": step.points} if isinstance(step, Adjusted) else {"resigns": True})


def rulings_fields(history: History) -> list[Fields]:
    rulings, count = [], 0
    for step, before, *_ in history.entries:
        count += places_rulings(step)
        if isinstance(step, Ruling):
            early = {"before_tiling": True} if before.phase is Phase.TILING else {}
            rulings.append({"after": count, **early, **ruling_fields(step)})
    return rulings


def sheet_fields(history: History) -> Fields:
    fields: Fields = {"kept": history.started.keeping.value}
    for step in history.steps:
        if isinstance(step, Jotted):
            fields.setdefault("entries", []).append(history.game.jotting_fields(step.jotting))
        elif isinstance(step, Totalled):
            fields["totals"] = {"scores": list(step.scores), "winners": [player + 1 for player in step.winners]}
    return fields


def counted_fields(step: Counted) -> Fields:
    fields = {"player": step.player + 1, "cells": cell_fields(step.cells), "whole": step.whole}
    given = {"score_before": step.before, "round": from_one(step.round)}
    return fields | {key: value for key, value in given.items() if value is not None}


def result_fields(history: History) -> Fields:
    if (result := history.result) is None:
        return {}
    return {"final_scores": list(result.scores), "winners": [player + 1 for player in result.winners]}


def round_fields(history: History, round_: Round) -> Fields:
    fields: Fields = {"factories": listed(round_.factories), "moves": []}
    if round_.misdeal and round_.misdeal.kind != "round-not-over":
        fields["misdeal"] = True
    for turn in round_.turns:
        if turn.move is not None:
            fields["moves"].append(turn_fields(turn))
        elif turn.stood:
            tiled = {"tiled": True} if turn.before.phase in (Phase.DEAL, Phase.OVER) else {}
            change = {"after": len(fields["moves"]), **tiled, **stood_fields(turn.stood), "time": seconds(turn.time)}
            fields.setdefault("changes", []).append(change)
    for index, _ in round_.counts:
        if isinstance(step := history.entries[index].step, Counted):
            fields.setdefault("boards", []).append(counted_fields(step))
    if history.game.chooses_columns:
        tiling = round_.tiling if round_.scores is not None else history.tiling
        if tiling or round_.scores is not None:
            fields["tiling"] = tiling_fields(tiling)
    if is_irregular(history, round_):
        fields["irregular_end"] = True
    if round_.scores is not None:
        sure = history.recount.scores[round_.number] if history.recount else round_.scores
        fields["scores"] = [None if known is None else score for score, known in zip(round_.scores, sure, strict=True)]
        for at, player in history.imported.unknown if history.imported else ():
            if history.rounds[at : at + 1] == (round_,) and player < history.players:
                fields["scores"][player] = None
    return fields


def is_irregular(history: History, round_: Round) -> bool:
    """Whether corrections have left a round that does not end as the rules say."""
    if (ended := round_.ended) is None or round_.counts:
        return False
    refusal = history.game.tiling_refusal(ended, round_.tiling)
    if round_ is history.rounds[-1]:
        return refusal is not None and refusal.kind != "no-choice"
    return refusal is not None or ended.phase is Phase.DRAFT


def turn_fields(turn: Turn) -> Fields:
    fields: Fields = turn.game.move_fields(turn.move) if turn.move else {}
    if turn.stood:
        fields["stood"] = stood_fields(turn.stood)
    elif turn.violation:
        fields["stood"] = {"code": turn.violation.code.value}
    if turn.inferred:
        fields["inferred"] = True
    return fields | {"time": seconds(turn.time)}


def decision_fields(game: Game, decision: Move | Tiling) -> Fields:
    return game.move_fields(decision) if isinstance(decision, Move) else tiling_fields([decision])[0]


def stood_fields(stood: Stood) -> Fields:
    table = {"cells": cell_fields(stood.changes), "factories": listed(stood.factories), "centre": list(stood.centre)}
    more: Fields = {"turn": stood.turn + 1} | ({"scores": list(stood.scores)} if stood.scores else {})
    return {"code": stood.code.value, "player": from_one(stood.player), "table": table | more}


def joined_fields(joined: Joined) -> Fields:
    fields: Fields = {"round": joined.round + 1, "scores": list(joined.scores), "scores_known": joined.scores_known}
    if joined.marker is not None:
        fields["marker"] = joined.marker + 1
    if joined.steps:
        fields["steps"] = list(joined.steps)
    table = {"cells": cell_fields(joined.cells), "factories": listed(joined.factories), "centre": list(joined.centre)}
    return fields | {"table": table | {"turn": joined.turn + 1}}


def cell_fields(cells: Iterable[Placed]) -> list[Fields]:
    return [
        {"player": player + 1, "cell": f"{zone} {row + 1} {column + 1}", "tile": tile or None}
        for player, (zone, row, column), tile in cells
    ]


def tiling_fields(tiling: Iterable[Tiling]) -> list[Fields]:
    return [{"player": player + 1, "line": line + 1, "column": column + 1} for player, line, column in sorted(tiling)]


def listed(factories: Sequence[Tiles]) -> list[list[str]]:
    return [list(tiles) for tiles in factories]


def from_one(number: int | None) -> int | None:
    return None if number is None else number + 1


def seconds(time: float) -> float:
    return round(time, 2)
