"""Flags, questions and doubts as JSON. Numbers count from 1."""

from collections.abc import Sequence

from companion.history import History
from companion.history.doubts import Doubt
from companion.history.flags import Flag
from companion.history.questions import Question
from companion.match import Ledger
from companion.presenter.doubts import doubts_sentence
from companion.presenter.sentences import sentence
from companion.presenter.words import Words
from companion.records.writing import Fields, from_one, record_of, seconds
from companion.rules import Phase


def provisional_fields(doubts: Sequence[Doubt], names: Sequence[str], game: str) -> Fields:
    because = {"provisional_because": doubts_sentence(Words("en", game, names), doubts)} if doubts else {}
    return {"provisional": bool(doubts), **because}


def flag_fields(flag: Flag, history: History) -> Fields:
    return (
        {"time": seconds(flag.time), "cleared": None if flag.cleared is None else seconds(flag.cleared)}
        | ({} if flag.round is None else {"round": flag.round + 1})
        | {"player": from_one(flag.player), "code": flag.code.value}
        | {"message": sentence(flag, history.names, game=history.game.name)}
        | ({"stood": True} if flag.stood else {})
        | ({"denied": True} if flag.denied else {})
    )


def question_fields(question: Question, history: History) -> Fields:
    message = sentence(question, history.names, game=history.game.name)
    return {"time": seconds(question.time), "kind": question.kind.value, "message": message}


def game_fields(ledger: Ledger) -> Fields:
    """Its record, with its doubts and any flags."""
    history = ledger.game
    flags = {"flags": [flag_fields(flag, history) for flag in ledger.flag_log]} if ledger.flag_log else {}
    return record_of(history) | provisional_fields(ledger.doubts, history.names, history.game.name) | flags


def next_player(history: History) -> int | None:
    return history.state.turn if history.by_moves and history.state.phase is Phase.DRAFT else None
