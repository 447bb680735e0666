"""One way in to every sentence, for the command line. It is quick to import."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, cast

from companion.presenter.advice import advice_words, gap_sentence
from companion.presenter.flags import flag_sentence
from companion.presenter.notices import notice_sentence
from companion.presenter.questions import question_sentence
from companion.presenter.reasons import move_sentence, reason_sentence, turn_sentence
from companion.presenter.violations import violation_sentence
from companion.presenter.words import Words
from companion.rules import Move, Reason, Violation

if TYPE_CHECKING:
    from companion.history import Turn
    from companion.history.flags import Flag
    from companion.history.questions import Question
    from companion.loop.status import Notice


class Coded(Protocol):
    """Advice about the view, a gap or a notice."""

    @property
    def code(self) -> str: ...


def sentence(
    thing: "Violation | Flag | Question | Move | Turn | Reason | Coded",
    names: Sequence[str] = (),
    language: str = "en",
    game: str | None = None,
) -> str:
    """One line of plain text. `game` chooses between such words as line and row."""
    w = Words(language, game, tuple(names))
    if isinstance(thing, Violation):
        return violation_sentence(w, thing)
    if isinstance(thing, Move):
        return move_sentence(w, thing)
    if isinstance(thing, Reason):
        return reason_sentence(w, thing)

    from companion.history import Turn
    from companion.history.flags import Flag
    from companion.history.questions import Question

    if isinstance(thing, Flag):
        return flag_sentence(w, thing)
    if isinstance(thing, Question):
        return question_sentence(w, thing)
    if isinstance(thing, Turn):
        return turn_sentence(w, thing)
    if hasattr(thing, "until"):
        return gap_sentence(w, thing.code)
    if hasattr(thing, "why"):
        return notice_sentence(w, cast("Notice", thing))
    return "{}. {}".format(*advice_words(w, thing.code))
