"""The game so far, with its flags, questions and doubts, as one immutable value: the fold of its events."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, reduce

from companion.history import (
    Accusation,
    Aided,
    Asked,
    Closed,
    Corrected,
    Correction,
    Denied,
    Event,
    Evidence,
    Flagged,
    History,
    Moved,
    Planned,
    Recounted,
    Remark,
    Renamed,
    Seated,
    SetUp,
    Started,
    Step,
    Stood,
    Undone,
    Withdrawn,
)
from companion.history.doubts import Because, Doubt
from companion.history.flags import Flag
from companion.history.questions import Ask, Question
from companion.match.plans import Plan
from companion.match.refused import Refused
from companion.rules import Phase
from companion.rules.draft import replaced


class Stage(StrEnum):
    LOOKING = "looking"  # no game yet: waiting for boards and a deal
    DEALING = "dealing"
    PLAYING = "playing"
    TILING = "tiling"  # waiting for the players' choices of column
    OVER = "over"  # fresh boards and a deal start the next game


STAGES = {Phase.DEAL: Stage.DEALING, Phase.DRAFT: Stage.PLAYING, Phase.TILING: Stage.TILING, Phase.OVER: Stage.OVER}
BECAUSE_ASKED = {Ask.SCORES: Because.SCORES_AT_JOINING, Ask.TABLE: Because.MISSED_MOVES}


@dataclass(frozen=True, eq=False)
class Ledger:
    history: History | None = None
    question_log: tuple[Question, ...] = ()
    flag_log: tuple[Flag, ...] = ()
    denied: frozenset[Accusation] = frozenset()
    undone: tuple[Step | Evidence | Corrected, ...] = ()  # what people have taken back, the next to redo first
    plans: tuple[Plan, ...] = ()  # the computer's latest

    @property
    def game(self) -> History:
        if self.history is None:
            raise Refused("not-started")
        return self.history

    @property
    def stage(self) -> Stage:
        return STAGES[self.history.state.phase] if self.history else Stage.LOOKING

    def after(self, events: Iterable[Event]) -> "Ledger":
        return reduce(Ledger._then, events, self)

    def _then(self, event: Event) -> "Ledger":
        match event:
            case Started():
                return Ledger(History.after(None, event))
            case Asked():
                return replace(self, question_log=(*self.question_log, event.question))
            case Flagged():
                return replace(self, flag_log=replaced(self.flag_log, event.number, event.flag))
            case Planned():
                plan = Plan(len(self.game.entries), self.game.state, event.move, event.tiling)
                return replace(self, plans=(*self.plans[-self.game.players :], plan))
            case Seated():
                return replace(self, history=self.game.then(event), undone=(), plans=())
            case Denied():
                return replace(self, denied=self.denied | {event.accusation})
            case Closed() if event.number in self.unanswered:
                closed = replace(self.question_log[event.number], closed=event.time, answered=event.answer)
                return replace(self, question_log=replaced(self.question_log, event.number, closed))
        return replace(self, history=History.after(self.history, event), undone=self._undone_after(event))

    def _undone_after(self, event: Event) -> tuple[Step | Evidence | Corrected, ...]:
        """What was taken back can be redone until the game goes on in another way."""
        if isinstance(event, Undone) and event.by_hand and self.history:
            return (*(self.history.steps[at] for at in self.history.undoable_steps if at >= event.keep), *self.undone)
        last = self.history and self.history.last_done
        if isinstance(event, Corrected) and isinstance(last, Correction) and last[:2] == (event.index, event.step):
            return () if event.by_hand else (Corrected(event.time, last.step, last.new, by_hand=True), *self.undone)
        if isinstance(event, Withdrawn) and self.history:
            return (*self.history.evidence[-1:], *self.undone)
        if isinstance(event, Remark | Aided | Renamed | SetUp | Recounted):
            return self.undone
        redone = self.undone and (type(self.undone[0]), self.undone[0].time) == (type(event), event.time)
        return self.undone[1:] if redone and (isinstance(event, Evidence) or self.undone[0] == event) else ()

    # Questions

    @cached_property
    def unanswered(self) -> dict[int, Question]:
        return {number: question for number, question in enumerate(self.question_log) if question.closed is None}

    def open_questions(self, *kinds: Ask) -> dict[int, Question]:
        """By number, oldest first: those of these kinds, or else all. A result that is settled has none."""
        if not self.unanswered or self.game.settled:
            return {}
        return {number: question for number, question in self.unanswered.items() if question.kind in kinds or not kinds}

    @property
    def question_number(self) -> int | None:
        """Of the one to show: the camera's latest, which is fresh in mind, or the one that the others may rest on."""
        if not (numbers := self.open_questions()):
            return None
        return min(numbers, key=lambda number: numbers[number].round) if self.game.by_photos else max(numbers)

    @property
    def question(self) -> Question | None:
        return None if (number := self.question_number) is None else self.question_log[number]

    def stale_questions(self) -> list[int]:
        """Those that are open, though the game no longer holds their first answer."""
        return [number for number, question in self.unanswered.items() if not self._holds_guess(question)]

    def _holds_guess(self, question: Question) -> bool:
        guess = question.answers[0]
        if question.about_moves:
            steps = self.game.steps[question.step : question.step + len(guess.moves)]
            return tuple(step.move for step in steps if isinstance(step, Moved | Stood)) == guess.moves
        if question.kind is Ask.COLUMN and not self.game.by_photos:
            chosen = [
                column for round_ in self.game.rounds if round_.number == question.round for column in round_.choices
            ]
            return any(column in guess.tiling and column.line == question.number for _, column in chosen)
        return True

    # Flags

    @cached_property
    def flags(self) -> dict[int, Flag]:
        """Those that stand now, by number, oldest first."""
        return {number: flag for number, flag in enumerate(self.flag_log) if flag.cleared is None}

    @cached_property
    def plans_due(self) -> tuple[Plan, ...]:
        return tuple(plan for plan in self.plans if plan.is_due(self.game))

    # Provisional

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        """Why the scores are provisional. With none, they are claimed to be right."""
        if self.history is None or self.history.settled or self.history.totalled:
            return ()
        return tuple(dict.fromkeys(self._doubts(self.history)))

    def _doubts(self, history: History) -> Iterator[Doubt]:
        if history.imported and history.imported.provisional_because:
            yield Doubt(Because.IMPORTED, message=history.imported.provisional_because)
            return
        if history.recount:
            yield from history.recount.doubts
        if history.joined and not history.joined.scores_known:
            yield Doubt(Because.SCORES_AT_JOINING)
        for round_ in history.rounds:
            illegal = (turn.violation for turn in round_.turns if turn.violation)
            yield from (Doubt(Because.ILLEGAL_MOVE, round_.number, violation.player) for violation in illegal)
        for question in self.unanswered.values():
            yield Doubt(BECAUSE_ASKED.get(question.kind, Because.QUESTION))
