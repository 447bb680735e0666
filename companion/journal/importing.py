"""A record as a stored game."""

import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from pydantic import BaseModel, ValidationError

from companion.errors import InputError
from companion.history import Aided, Aids, Event, Flagged, History, Imported, Moved, Stood
from companion.history.flags import Flag
from companion.history.names import given_name, name_key
from companion.history.stored import to_json
from companion.journal.dates import FIRST_YEAR
from companion.journal.held import HeldGame, digest
from companion.journal.shelf import Identity, Summary
from companion.match import Ledger
from companion.records.scoring import Scored
from companion.records.writing import Fields, record_of
from companion.rules import Code, Violation
from companion.rules.verdicts import NOT_AS_PLANNED


class FlagPart(BaseModel, allow_inf_nan=False):
    time: float = 0.0
    cleared: float | None = None
    round: int | None = None
    player: int | None = None
    code: Code
    message: str = ""
    stood: bool = False
    denied: bool = False


class Extras(BaseModel):
    """What a record says beside the play."""

    uid: str = ""
    first_id: int | None = None
    started: datetime | None = None
    date_unsure: bool = False
    provisional: bool = False
    provisional_because: str = "It was provisional when it was imported."
    flags: list[FlagPart] = []


def held_game(scored: Scored, given: Fields, place: str) -> HeldGame:
    """`given` is the record before it was scored. Raises InputError."""
    try:
        extras = Extras.model_validate(scored.record)
        started = extras.started or datetime.now().replace(microsecond=0)
        started = started if started.tzinfo else started.astimezone()
        dated = bool(extras.started) and not extras.date_unsure and started.astimezone().year >= FIRST_YEAR
    except ValidationError as errors:
        error = errors.errors()[0]
        raise InputError(f'{place}: "{" ".join(map(str, error["loc"]))}" cannot be read. {error["msg"]}.') from errors
    except (ValueError, OverflowError, OSError) as error:
        raise InputError(f'{place}: "started" is no date that can be stored.') from error
    history = scored.history
    names = tuple(given_name(name).strip() for name in history.names)
    if len({name_key(name) for name in names if name}) < sum(map(bool, names)):
        raise InputError(f"{place}: two players have the same name. Give each their own.")
    mark = Imported(0.0, extras.provisional_because if extras.provisional else "", tuple(_unknown_scores(given)))
    events: list[Event] = [replace(history.started, names=names), mark, *filter(None, [history.joined])]
    events += [Aided(0.0, history.aids)] * (history.aids != Aids())
    events += [*_timed(history, scored.record), *_flags(extras.flags, history, place)]
    ledger = Ledger().after(events)
    play = record_of(history) | {"players": None if history.turns else names}  # moves tell a game by themselves
    uid = extras.uid or digest(str(extras.started and started.timestamp()), json.dumps(play))
    identity = Identity(uid, extras.first_id, dated, (0,) * history.players)
    summary = replace(Summary.of(ledger.game, ledger.doubts), identity=identity)
    return HeldGame(started, summary, list(map(to_json, events)))


def _unknown_scores(record: Fields) -> Iterator[tuple[int, int]]:
    for at, round_ in enumerate(record.get("rounds", ())):
        if isinstance(scores := round_.get("scores"), list):
            yield from ((at, player) for player, score in enumerate(scores) if score is None)


def _timed(history: History, record: Fields) -> Iterator[Event]:
    """The steps, with what the record says of when each was made and whether it was seen."""
    moves = (move for round_ in record["rounds"] for move in round_.get("moves", ()))
    changes = (change for round_ in record["rounds"] for change in round_.get("changes", ()))
    time = 0.0
    for step in history.steps:
        own: Fields = next(changes if step.move is None else moves, {}) if isinstance(step, Moved | Stood) else {}
        time = float(given) if isinstance(given := own.get("time"), int | float) and abs(given) < 1e9 else time
        yield replace(step, time=time, **{"inferred": True} if own.get("inferred") and isinstance(step, Moved) else {})  # type: ignore[arg-type]


def _flags(parts: list[FlagPart], history: History, place: str) -> Iterator[Flagged]:
    for number, part in enumerate(parts):
        if part.player is not None and not 1 <= part.player <= history.players:
            raise InputError(f"{place}: flag {number + 1} is about player {part.player}, and there is none.")
        if part.code not in (*Code, *history.game.codes, NOT_AS_PLANNED):
            raise InputError(f'{place}: flag {number + 1} has an unknown "code".')
        player, round_ = (None if value is None else value - 1 for value in (part.player, part.round))
        flag = Flag(part.time, Violation(part.code, player), cleared=part.cleared, stood=part.stood, denied=part.denied)
        yield Flagged(0.0, number, replace(flag, round=round_, message=part.message or part.code.value))
