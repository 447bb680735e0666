"""A film's own clock, made to run forwards from 0. Joined clips start their timestamps again, or jump ahead."""

DISORDER_SECONDS = 0.5  # a step back as short as this is frames out of order, not a new clip


class Timeline:
    """`period` is the usual time between frames. A step of more than `longest_step` is a join too."""

    def __init__(self, period: float, longest_step: float = float("inf")) -> None:
        self._period, self._longest_step = period, longest_step
        self._time: float | None = None
        self._stamp: float | None = None
        self._offset = 0.0

    def place(self, stamp: float | None) -> float:
        """The next frame's time. A bare stream's frames have no stamps."""
        following = 0.0 if self._time is None else self._time + self._period
        last, self._stamp = self._stamp, stamp
        if stamp is None or stamp == last:
            self._time = following
            return following
        if last is None or not -DISORDER_SECONDS <= stamp - last <= self._longest_step:
            self._offset = following - stamp
        self._time = max(self._time or 0.0, stamp + self._offset)
        return self._time
