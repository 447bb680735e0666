"""How much searching the tracker can afford. It is counted in moves tried, not in seconds, so a replay stays exact."""

from companion.tracker.params import Parameters


class Budget:
    """For all the searches of one observation. Once it is exhausted they stop short."""

    def __init__(self, moves: int) -> None:
        self.tried, self.limit = 0, moves
        self._billed = 0

    @property
    def exhausted(self) -> bool:
        return self.tried > self.limit

    @property
    def left(self) -> int:
        return self.limit - self.tried

    def allow(self, moves: int) -> None:
        """From now, this many more may be tried."""
        self.limit = self.tried + moves

    def unbilled(self) -> int:
        """The moves tried since this was last asked."""
        moves, self._billed = self.tried - self._billed, self.tried
        return moves


class Reserve:
    """Across observations: a table that makes no sense would otherwise be searched in vain at every frame."""

    def __init__(self, params: Parameters) -> None:
        self.params = params
        self._left, self._time = float(params.limit.reserve), 0.0

    def spend(self, moves: int) -> None:
        self._left = max(self._left - moves, -self.params.limit.reserve)

    @property
    def refilled_at(self) -> float:
        """When it will no longer be exhausted."""
        return self._time + (1 - self._left) / self.params.limit.refill

    def exhausted(self, now: float) -> bool:
        self._left, self._time = (
            min(self._left + self.params.limit.refill * max(0.0, now - self._time), self.params.limit.reserve),
            now,
        )
        return self._left <= 0
