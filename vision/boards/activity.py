"""What moves over a board, and so when it is worth reading.

A hand that passes or pauses is waited for. One that rests or fidgets may never leave, so it is read around.
"""

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.motion.registration import RELIEF_LEVEL, relief

RESTING_SHARE = 0.3  # of the cells. Movement over no more is a resting hand or a head, and the rest is read meanwhile
GLANCE_SECONDS = 0.55  # between such reads
FIDGET_SECONDS = 2.0  # and between reads when nothing has moved over the cells but the edge of such a hand
PAUSE_SECONDS = 0.9  # a hand that is still for longer is resting
PRINT_DETAIL, WIPED_SHARE = 4, 0.15  # levels of relief that show print; the share of it that a hand takes, and no move
MOST_HIDDEN = 0.7  # of the cells, for the rest still to be worth reading


class Activity:
    """Arrays have one entry for each cell."""

    def __init__(self) -> None:
        self.moving: Array | None = None  # the cells over which something moves in this frame
        self.stirred: Array | None = None  # and those over which something has moved since they were read
        self.fringe: Array = np.zeros(1, bool)  # those under and beside whatever has been resting on the board
        self._stirred_at = 0.0  # when the first of them did
        self._passed_at = -np.inf  # when more than a resting hand last moved
        self._put_off_at: float | None = None  # when a read was first put off
        self._look: Picture | None = None  # the board in the tiny view, at the last read

    def note(self, moving: Array, time: float) -> None:
        if self.stirred is None:
            self._stirred_at = time
        if (moving & ~self.fringe).mean() > WIPED_SHARE / 2:
            self._passed_at = time
        self.moving, self.stirred = moving, moving if self.stirred is None else self.stirred | moving

    def was_read(self) -> None:
        self.stirred, self._put_off_at = self.moving, None

    @property
    def slight(self) -> bool:
        return self.moving is None or bool(self.moving.mean() <= RESTING_SHARE)

    def is_passing(self, hidden: Array) -> bool:
        """Whether so much has moved, over cells that were in view, that none of the last reading can be relied on."""
        return not self.slight or (self.stirred is not None and (self.stirred & ~hidden).mean() > RESTING_SHARE / 2)

    def calls_for_reading(self, time: float, read_at: float, clear: bool) -> bool:
        """`clear` says that the last reading still stands."""
        if self.stirred is None:
            return False
        if clear and not (self.stirred & ~self.fringe).any():
            return time > read_at + FIDGET_SECONDS
        if self.moving is None:
            return not clear or time > read_at + GLANCE_SECONDS
        waited = time - max(read_at, self._stirred_at)
        if not self.slight:
            return waited > FIDGET_SECONDS and bool(self.moving.mean() < MOST_HIDDEN) and not clear
        return waited > GLANCE_SECONDS and (not clear or bool((self.stirred & ~self.moving).any()))

    def only_pauses(self, grey: Picture, time: float) -> bool:
        """Given the board in the tiny view. A hand wipes out some print and leaves the rest, which a push does not."""
        look, before = relief(grey, 5), self._look
        since = self._put_off_at = time if self._put_off_at is None else self._put_off_at
        # A head that sways over the board never stops passing, so one that moves is waited for only so long.
        until = PAUSE_SECONDS + (self._passed_at if self.moving is None else min(since, self._passed_at))
        if before is not None and before.shape == look.shape and time < until:
            old, new = (cv2.blur(cv2.convertScaleAbs(each, beta=-RELIEF_LEVEL), (5, 5)) for each in (before, look))
            printed = old > PRINT_DETAIL
            wiped, same = printed & (new < old // 2), printed & (cv2.blur(cv2.absdiff(look, before), (5, 5)) < old)
            if wiped.sum() > WIPED_SHARE * printed.sum() and 2 * (same & ~wiped).sum() > (printed & ~wiped).sum():
                return True
        self._look = look
        return False
