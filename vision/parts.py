"""A board, a factory or the centre: where it is, what was last seen on it, and when to look again."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vision.arrays import Array, Picture, Point
from vision.motion.change import Movement
from vision.reading import PartReading, Zone

DOUBT_SECONDS = 2.0  # between reads of a part over which a shadow's edge is wandering


class Part:
    def __init__(self) -> None:
        self.reading = PartReading({}, clear=False, spots=self._spots)
        self.outline: Array = np.zeros((0, 2))  # pixels
        self.lost_since: float | None = None
        self.stale = True  # something may have changed on it since it was read
        self.moving = False  # something moves on it in this frame
        self.due: float | None = None  # when to read it again, even if nothing moves
        self.read_at = -math.inf

    def _spots(self) -> dict[tuple[str, int, int], Point]:
        return {}

    def place(self, outline: Array, at: Array) -> None:
        self.outline = outline
        corners = tuple((x, y) for x, y in outline.tolist())
        self.reading = replace(self.reading, outline=corners, at=(float(at[0]), float(at[1])))

    def stir(self, movement: Movement | None, time: float) -> None:
        """Called at every frame, with the movement if any of it touches this part."""
        self.moving = movement is not None
        if self.moving:
            self.stale = True
            self.hide()

    def doubt(self) -> None:
        """It looks different, though perhaps only in its light. What was seen stands until it is read again."""
        self.due = min(self.read_at + DOUBT_SECONDS, math.inf if self.due is None else self.due)

    def wants_reading(self, time: float) -> bool:
        return not self.moving and (self.stale or (self.due is not None and time >= self.due))

    def put_off(self, small: Picture, shrink: float, time: float) -> bool:
        """Whether the tiny view, `shrink` times the picture's size, shows that a read would be in vain just now."""
        return False

    def saw(self, zones: Mapping[str, Zone], time: float, clear: bool = True) -> None:
        if zones is not self.reading.zones or clear != self.reading.clear:
            self.reading = replace(self.reading, zones=zones, time=time, clear=clear)
        self.lost_since = None

    def hide(self) -> None:
        """What was seen may be out of date."""
        if self.reading.clear:
            self.reading = replace(self.reading, clear=False)

    def lose(self, time: float) -> None:
        self.hide()
        if self.lost_since is None:
            self.lost_since = time
