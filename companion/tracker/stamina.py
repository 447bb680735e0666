"""How much searching the tracker can afford. It is counted in moves tried, not in seconds, so a replay stays exact."""

RESERVE = 12_000  # enough for any search that a game which is being followed needs
A_SECOND = 1_000  # about a tenth of a Pi 5's core


class Stamina:
    """A table that makes no sense would otherwise be searched in vain at every frame."""

    def __init__(self) -> None:
        self._left, self._time = float(RESERVE), 0.0

    def spend(self, effort: int) -> None:
        self._left = max(self._left - effort, -RESERVE)

    def spent(self, now: float) -> bool:
        self._left, self._time = min(self._left + A_SECOND * max(0.0, now - self._time), RESERVE), now
        return self._left <= 0
