"""Frames to readings, in three tiers.

A tiny frame says whether anything moved. A part that has come to rest is read again, alone. The whole picture is
searched only at the start, and when a part is lost or something large has been set down.
"""

from collections.abc import Sequence

import cv2

from vision.arrays import Array, Picture
from vision.frame import Frame
from vision.motion import Motion, Regions
from vision.palette import Palette
from vision.parts import Part
from vision.reading import Advice, Reading
from vision.table import Table

STEP_SECONDS = 0.14  # frames closer than this are skipped: between them, a slow hand would look still
DRIFT_SECONDS = 2.0  # how often a still table is compared with its last reading, for changes too slow to be motion
FIRST_WAIT_SECONDS = 0.5  # between searches; it doubles while they find nothing new
LONGEST_WAIT_SECONDS = 8.0
PATIENCE_SECONDS = 3.0  # a view that never comes wholly to rest is searched after this long all the same
NEW_THING = 0.15  # of a board's area: a change this large beside the known parts may be another board
DARK = 22  # mean grey level
BLANK = 1.0  # grey levels of fine detail


class Watcher:
    def __init__(self, game: str | None = None, palette: Palette | None = None, corners: Sequence[Array] = ()) -> None:
        self._game, self._palette, self._corners = game, palette, tuple(corners)
        self.reading: Reading | None = None
        self.advice: tuple[Advice, ...] = (Advice("no-board"),)
        self._table: Table | None = None
        self._motion = Motion()
        self._regions: Regions | None = None
        self._mapped = -1
        self._dirty: set[Part] = set()
        self._previous: Picture | None = None
        self._time = float("-inf")
        self._rested: Picture | None = None  # the tiny frame when all had last been read
        self._searched: Picture | None = None  # and at the last search
        self._next_drift = self._next_search = self._calm_at = 0.0
        self._wait = FIRST_WAIT_SECONDS
        self._unsearched = True  # something has moved since the need for a search was last weighed

    def see(self, frame: Frame) -> Reading | None:
        """The reading after this frame, if it has anything new."""
        time = frame.time
        if 0 <= time - self._time < STEP_SECONDS and not frame.settled:
            return None
        small, previous = frame.small(), self._previous
        if time < self._time or (previous is not None and previous.shape != small.shape):
            previous, self._rested, self._searched, self._mapped = None, None, None, -1  # another camera
            self._next_drift = self._next_search = self._calm_at = time
        self._previous, self._time = small, time
        mask = None if previous is None or frame.settled else self._motion.between(small, previous, learn=True)
        if mask is None:
            self._calm_at = time
        self._unsearched |= mask is not None or frame.settled or previous is None
        table = self._table
        if table is None:
            self._search(frame, small)
            return self._publish(frame, still=True)
        parts = table.parts
        moving = set() if mask is None else {parts[index] for index in self._map(table, small).touched(mask)}
        if frame.settled or previous is None:
            self._dirty.update(parts)
        elif not (moving or self._dirty or self._unsearched):
            self._look_for_drift(table, small, time)
            if not self._dirty:
                return None
        if not moving and self.reading and not self.reading.still:  # what hid a part may have gone without a trace
            self._dirty.update(part for part in parts if not part.reading.clear)
        self._dirty |= moving
        for part in moving:
            part.hide()
        if ready := self._dirty - moving:
            self._read(table, frame, small, ready, calm=not moving)
        if not moving and self._unsearched and self._needs_search(table, small, time):
            self._search(frame, small)
        return self._publish(frame, still=not moving)

    def _map(self, table: Table, small: Picture) -> Regions:
        if self._regions is None or self._mapped != table.version:
            self._regions = Regions([part.outline for part in table.parts], table.shape, small.shape)
            self._mapped = table.version
        return self._regions

    def _look_for_drift(self, table: Table, small: Picture, time: float) -> None:
        if (due := table.draft.due) is not None and time >= due:
            self._dirty.update([*table.draft.factories, table.draft.centre])
        waiting = [seat for seat in table.seats if seat.lost_since is None]
        self._dirty.update(seat for seat in waiting if seat.due is not None and time >= seat.due)
        if time >= self._next_drift and self._rested is not None:
            self._next_drift = time + DRIFT_SECONDS
            if (mask := self._motion.between(small, self._rested)) is not None:
                self._dirty.update(table.parts[index] for index in self._map(table, small).touched(mask))

    def _read(self, table: Table, frame: Frame, small: Picture, parts: set[Part], calm: bool = True) -> None:
        self._dirty -= parts
        if _blank(small) or frame.picture().shape != table.shape:
            for part in parts:
                part.lose(frame.time)
            return
        known = set(table.parts)
        table.read(frame.picture(), parts, frame.time, frame.settled, calm)
        self._dirty = (self._dirty | (set(table.parts) - known)) & set(table.parts)
        if not self._dirty:
            self._rested = small

    def _needs_search(self, table: Table, small: Picture, time: float) -> bool:
        if self._searched is None or any(part.lost_since is not None for part in table.parts):
            return True
        if table.short_of_factories or table.between_games:
            gain = cv2.mean(small)[0] / max(cv2.mean(self._searched)[0], 1)
            mask = self._motion.between(small, cv2.convertScaleAbs(self._searched, alpha=gain))
            regions = self._map(table, small)
            least = 0.03 if table.short_of_factories else NEW_THING
            if mask is not None and regions.largest_outside(mask) > least * regions.area(0):
                return True
        self._unsearched = False
        return False

    def _search(self, frame: Frame, small: Picture) -> None:
        time = frame.time
        restless = 0 < time - self._calm_at < PATIENCE_SECONDS
        if not frame.settled and (time < self._next_search or restless):
            return
        if self._searched is not None and self._table is None and not self._motion_since_search(small):
            return
        before = self._signature()
        if not _blank(small):
            self._find(frame, small)
        self._wait = FIRST_WAIT_SECONDS if self._signature() != before else min(2 * self._wait, LONGEST_WAIT_SECONDS)
        self._next_search, self._searched = time + self._wait, small
        # A board that is lost between games may have been put away, which only time can tell.
        self._unsearched = bool(self._table and self._table.between_games and self._signature()[1])

    def _motion_since_search(self, small: Picture) -> bool:
        return self._searched is None or self._motion.between(small, self._searched) is not None

    def _signature(self) -> tuple[int, int]:
        parts = self._table.parts if self._table else []
        return len(parts), sum(part.lost_since is not None for part in parts)

    def _find(self, frame: Frame, small: Picture) -> None:
        picture, table = frame.picture(), self._table
        if table and picture.shape == table.shape:
            before = table.version, self._signature()
            if table.search(picture, frame.time) or any(seat.lost_since is None for seat in table.seats):
                if (table.version, self._signature()) != before:
                    self._read(table, frame, small, set(table.parts))
                return
        if other := Table.find(picture, self._game, self._palette, () if table else self._corners):
            self._table, self._mapped, self._dirty, other.watched = other, -1, set(), True
            self._read(other, frame, small, set(other.parts))

    def _publish(self, frame: Frame, still: bool) -> Reading | None:
        small = self._previous
        assert small is not None
        if self._table is None:
            dark = cv2.mean(small)[0] < DARK
            self.advice = (Advice("covered" if _blank(small) else "too-dark" if dark else "no-board"),)
            return None
        reading, last = self._table.reading(frame.time, still, frame.settled), self.reading
        hidden = all(seat.lost_since is not None for seat in self._table.seats)
        self.advice = (Advice("covered" if _blank(small) else "no-board"),) if hidden else reading.advice
        if last and not frame.settled and _parts(last) == _parts(reading) and last.still == still:
            return None
        self.reading = reading
        return reading


def _parts(reading: Reading) -> tuple[object, ...]:
    return (*reading.boards, *reading.factories, reading.centre)


def _blank(small: Picture) -> bool:
    """Something is over the lens, or the lights are off."""
    return bool(cv2.meanStdDev(cv2.absdiff(small, cv2.blur(small, (9, 9))))[1][0, 0] < BLANK)
