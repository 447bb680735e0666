"""The game so far, with its flags and its question: all that the parts of the tracker write to."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace

from companion.history import Event, History, Started
from companion.tracker.notices import Flag, Question, Refused

Reply = Callable[[int], None]  # carries out the answer with this number


class Ledger:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.history = History.of(events)
        self.now = self.history.time if self.history else 0.0
        self.flag_log: tuple[Flag, ...] = ()
        self.question_log: tuple[Question, ...] = ()
        self._fresh: list[Event] = []
        self._raised: dict[Hashable, int] = {}
        self._open: dict[int, Reply] = {}

    @property
    def game(self) -> History:
        if self.history is None:
            raise Refused("No game has started.")
        return self.history

    def write(self, *events: Event) -> None:
        for event in events:
            if isinstance(event, Started):
                self.forget()
            self.history = History.after(self.history, event)
            self._fresh.append(event)

    def forget(self) -> None:
        self.history, self.flag_log, self.question_log, self._raised, self._open = None, (), (), {}, {}

    def drain(self) -> list[Event]:
        fresh, self._fresh = self._fresh, []
        return fresh

    # Flags

    @property
    def raised(self) -> Mapping[Hashable, Flag]:
        return {key: self.flag_log[index] for key, index in self._raised.items()}

    def raise_flag(self, key: Hashable, flag: Flag) -> None:
        """Raise a flag, or bring the one with this key up to date."""
        if key in self._raised:
            self._set_flag(self._raised[key], replace(flag, time=self.flag_log[self._raised[key]].time))
        else:
            self._raised[key] = len(self.flag_log)
            self.flag_log += (replace(flag, time=self.now),)

    def clear_flag(self, key: Hashable, stood: bool = False) -> None:
        if (index := self._raised.pop(key, None)) is not None:
            self._set_flag(index, replace(self.flag_log[index], cleared=self.now, stood=stood))

    def _set_flag(self, index: int, flag: Flag) -> None:
        if flag != self.flag_log[index]:
            self.flag_log = (*self.flag_log[:index], flag, *self.flag_log[index + 1 :])

    # Questions

    @property
    def asking(self) -> int | None:
        """The number of the question on show: the latest that is open."""
        return max(self._open, default=None)

    def is_open(self, number: int) -> bool:
        return number in self._open

    def ask(self, question: Question, reply: Reply) -> int:
        self._open[len(self.question_log)] = reply
        self.question_log += (question,)
        return len(self.question_log) - 1

    def close(self, number: int, answer: int | None = None) -> None:
        """Answer a question, or with no answer withdraw it."""
        if (reply := self._open.pop(number, None)) is None:
            return
        closed = replace(self.question_log[number], closed=self.now, answered=answer)
        self.question_log = (*self.question_log[:number], closed, *self.question_log[number + 1 :])
        if answer is not None:
            reply(answer)
