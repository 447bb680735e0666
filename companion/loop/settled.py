"""Which frames of a live table are worth keeping: one for each time that it has changed and come to rest."""

from functools import lru_cache

import numpy as np

from companion.loop.status import Status
from vision.arrays import Picture
from vision.frame import Frame
from vision.motion.change import Motion
from vision.reading import PartReading

REST_SECONDS = 0.4  # with no board found, a view has settled when it stays the same for this long


@lru_cache(maxsize=32)
def _shown(part: PartReading) -> object:
    """Its pieces, without their chances: a second look that finds the same ones is no news."""
    return part.cube, [
        sorted(zone.pieces()) if name == "heap" else np.where(zone.visible, zone.p.argmax(axis=2), -1).tolist()
        for name, zone in part.zones.items()
    ]


class SettledViews:
    def __init__(self) -> None:
        self._kept: list[object] = []
        self._steps = self._rounds = 0
        self._kept_view: Picture | None = None
        self._earlier: tuple[float, Picture] | None = None
        self._motion = Motion()

    def is_news(self, frame: Frame, status: Status) -> bool:
        """Ask after the referee has been told of the frame."""
        if status.paused:
            return False
        if (reading := status.reading) is None:
            return self._rests_anew(frame)
        steps, rounds = (len(status.history.entries), len(status.history.rounds)) if status.history else (0, 0)
        steps += len(status.flag_log)
        dealt, announced = rounds > self._rounds, steps > self._steps  # at a lively table, before all is still
        self._steps, self._rounds = steps, rounds
        if not (dealt or announced or reading.still):
            return False
        kept, self._kept = self._kept, [_shown(part) for part in (*reading.boards, *reading.factories, reading.centre)]
        return dealt or kept != self._kept

    def _rests_anew(self, frame: Frame) -> bool:
        """A table on which vision finds nothing is the one most worth sending in."""
        if self._earlier and 0 <= frame.time - self._earlier[0] < REST_SECONDS:
            return False
        view, earlier = frame.small(), self._earlier
        self._earlier = frame.time, view
        at_rest = frame.settled or self._same(view, earlier[1] if earlier else None)
        if not at_rest or self._same(view, self._kept_view):
            return False
        self._kept_view = view
        return True

    def _same(self, view: Picture, other: Picture | None) -> bool:
        return other is not None and view.shape == other.shape and self._motion.between(view, other) is None
