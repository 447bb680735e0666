"""How long things have stood on the table."""

import math
from collections.abc import Hashable


class Timers:
    """A timer runs for as long as every judgement asks after it."""

    def __init__(self) -> None:
        self.wake = math.inf  # when the next timer runs out
        self._now, self._settled = 0.0, False
        self._since: dict[Hashable, float] = {}
        self._asked: dict[Hashable, float] = {}

    def begin(self, now: float, settled: bool) -> None:
        """Start a judgement. What a `settled` still shows has stood for as long as anyone could ask."""
        self.wake, self._now, self._settled = math.inf, now, settled
        self._since, self._asked = self._asked, {}

    def stood(self, what: Hashable, seconds: float, by_the_clock: bool = False) -> bool:
        due = self._asked.setdefault(what, self._since.get(what, self._now)) + seconds - 1e-6
        if self._now >= due or (self._settled and not by_the_clock):
            return True
        self.wake = min(self.wake, due)
        return False
