"""The game so far, with its flags and questions, as one immutable value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

from companion.history import (
    Accusation,
    Asked,
    Closed,
    Denied,
    Event,
    History,
    Moved,
    Remark,
    Renamed,
    SetUp,
    Started,
    Step,
    Stood,
    Undone,
)
from companion.history.questions import Ask, Question
from companion.rules.draft import replaced
from companion.tracker.decisions import AsItLies, RaiseFlag, Topic, Trouble
from companion.tracker.notices import Flag, Refused


class RaisedFlag(NamedTuple):
    number: int  # in the flag log
    turns: int  # how many the game had when it was raised
    as_it_lies: AsItLies


@dataclass(frozen=True, eq=False)
class Ledger:
    """History, questions and denials are the fold of the events. Flags are not stored: the table shows them again."""

    history: History | None = None
    question_log: tuple[Question, ...] = ()
    flag_log: tuple[Flag, ...] = ()
    raised: Mapping[Topic, RaisedFlag] = field(default_factory=dict)  # oldest first
    left_standing: frozenset[Topic] = frozenset()
    denied: frozenset[Accusation] = frozenset()
    undone: tuple[Step, ...] = ()  # what people have taken back, the next to redo first

    @property
    def game(self) -> History:
        if self.history is None:
            raise Refused("No game has started.")
        return self.history

    def after(self, events: Iterable[Event]) -> "Ledger":
        return reduce(Ledger._then, events, self)

    def _then(self, event: Event) -> "Ledger":
        match event:
            case Started():
                return Ledger(History.after(None, event))
            case Asked():
                return replace(self, question_log=(*self.question_log, event.question))
            case Denied():
                return replace(self, denied=self.denied | {event.accusation})
            case Closed() if event.number in self.open_questions():
                closed = replace(self.question_log[event.number], closed=event.time, answered=event.answer)
                return replace(self, question_log=replaced(self.question_log, event.number, closed))
        return replace(self, history=History.after(self.history, event), undone=self._undone_after(event))

    def _undone_after(self, event: Event) -> tuple[Step, ...]:
        """Steps can be redone until the game goes on in another way."""
        if isinstance(event, Undone) and event.by_hand and self.history:
            return (*self.history.steps[event.keep :], *self.undone)
        if isinstance(event, Remark | Renamed | SetUp):
            return self.undone
        return self.undone[1:] if self.undone[:1] == (event,) else ()

    # Questions

    def open_questions(self, *kinds: Ask) -> dict[int, Question]:
        """By number, oldest first: those of these kinds, or else all."""
        return {
            number: question
            for number, question in enumerate(self.question_log)
            if question.closed is None and (question.kind in kinds or not kinds)
        }

    def stale_questions(self) -> list[int]:
        """Those that are open, though the game no longer holds their first answer."""
        return [number for number, question in self.open_questions().items() if not self._holds_guess(question)]

    def _holds_guess(self, question: Question) -> bool:
        guess = question.answers[0]
        if question.kind in (Ask.MOVE, Ask.KEEP):
            steps = self.game.steps[question.step : question.step + len(guess.moves)]
            return tuple(step.move for step in steps if isinstance(step, Moved | Stood)) == guess.moves
        if question.kind is Ask.COLUMN:
            chosen = [
                column for round_ in self.game.rounds if round_.number == question.round for column in round_.choices
            ]
            return any(column in guess.tiling and column.line == question.number for _, column in chosen)
        return True

    # Flags

    @property
    def flags(self) -> dict[Topic, Flag]:
        """Those that stand now, oldest first."""
        return {topic: self.flag_log[raised.number] for topic, raised in self.raised.items()}

    def with_flag(self, raising: RaiseFlag, now: float) -> "Ledger":
        if self.denied and self.accusation(raising.topic, raising.flag) in self.denied:
            return self.without_flag(raising.topic, now)
        if (raised := self.raised.get(raising.topic)) is None:
            raised = RaisedFlag(len(self.flag_log), len(self.game.turns), None)
            log = (*self.flag_log, replace(raising.flag, time=now))
        else:
            log = self._log_with(raised.number, replace(raising.flag, time=self.flag_log[raised.number].time))
        raised = raised._replace(as_it_lies=raising.as_it_lies)
        return replace(self, flag_log=log, raised={**self.raised, raising.topic: raised})

    def without_flag(self, topic: Topic, now: float, stood: bool = False) -> "Ledger":
        if topic not in self.raised:
            return self
        others = dict(self.raised)
        number = others.pop(topic).number
        log = self._log_with(number, replace(self.flag_log[number], cleared=now, stood=stood))
        return replace(self, flag_log=log, raised=others)

    def denying(self, topic: Topic, now: float) -> "Ledger":
        flag, number = self.flags[topic], self.raised[topic].number
        log = self._log_with(number, replace(flag, cleared=now, denied=True))
        return replace(self.without_flag(topic, now), flag_log=log)

    def accusation(self, topic: Topic, flag: Flag) -> Accusation:
        turns = len(self.game.turns) if topic.trouble is Trouble.TURN else None
        return Accusation(flag.violation, flag.wrong, self.game.state.round, turns)

    def _log_with(self, number: int, flag: Flag) -> tuple[Flag, ...]:
        """The same tuple, unless the flag differs."""
        return self.flag_log if flag == self.flag_log[number] else replaced(self.flag_log, number, flag)
