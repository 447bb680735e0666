"""How long things have stood on the table."""

import math
from collections.abc import Hashable


class Timers:
    """A timer runs for as long as every judgement asks after it."""

    def __init__(self) -> None:
        self.wake = math.inf  # when the next timer runs out
        self._now, self._settled = 0.0, False
        self._last = 0.0  # when the judgement before began
        self._since: dict[Hashable, float] = {}
        self._asked: dict[Hashable, float] = {}
        self._paused: dict[Hashable, float] = {}

    def begin(self, now: float, settled: bool) -> None:
        """Start a judgement. What a `settled` still shows has stood for as long as anyone could ask."""
        self._last, self._now, self._settled, self.wake = self._now, now, settled, math.inf
        self._since = {what: since + now - self._last for what, since in self._paused.items()} | self._asked
        self._asked, self._paused = {}, {}

    def pause(self, what: Hashable) -> None:
        """Keep a timer as it is until the next judgement: what it times is out of view for the moment."""
        if what in self._since:
            self._paused[what] = self._since[what]

    def wake_at(self, time: float) -> None:
        self.wake = min(self.wake, time)

    def stood(self, what: Hashable, seconds: float, by_the_clock: bool = False) -> bool:
        due = self._asked.setdefault(what, self._since.get(what, self._now)) + seconds - 1e-6
        if self._now >= due or (self._settled and not by_the_clock):
            return True
        self.wake_at(due)
        return False
