"""A player's board, followed from picture to picture and read cell by cell."""

from collections.abc import Collection

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.boards.landmarks import Landmarks
from vision.boards.sightings import Sightings
from vision.geometry.plane import Lens, Plane, rectangle
from vision.layout import BoardReader
from vision.motion.change import Movement
from vision.motion.registration import RELIEF_LEVEL, relief
from vision.motion.steady import SteadyPicture
from vision.parts import Part
from vision.reading import EMPTY, JOKER, MARKER, PAWN

REACH_MM = 15.0  # movement this near to a cell's middle hides it
MARGIN_MM = 30.0  # what a reader may look at beyond the board's edge
RESTING_SHARE = 0.3  # of the cells. Movement over no more is a resting hand or a head, and the rest is read meanwhile
GLANCE_SECONDS = 0.55  # between such reads
FIDGET_SECONDS = 2.0  # and between reads when nothing has moved but the edge of such a hand
PAUSE_SECONDS = 0.9  # a hand that is still for longer is resting
PRINT_DETAIL, WIPED_SHARE = 4, 0.15  # levels of relief that show print; the share of it that a hand takes, and no move
MOST_HIDDEN = 0.7  # of the cells, for the rest still to be worth reporting
LONG_SECONDS = 8.0  # a cell that has been hidden for so long is worth a word


class Seat(Part):
    def __init__(
        self, board: BoardReader, picture: Picture, lens: Lens, piece_height: float, heaps: Collection[str]
    ) -> None:
        super().__init__()
        self.board, self._piece_height, self._heaps = board, piece_height, heaps
        self._sightings: Sightings | None = None
        self._moving: Array | None = None  # the cells over which something moves in this frame
        self._stirred: Array | None = None  # and those over which something has moved since they were read
        self._calm_at = 0.0  # when that began
        self._fringe: Array = np.zeros(1, bool)  # the cells under and beside whatever has been resting on it
        self._look: Picture | None = None  # in the tiny view, at the last read
        self._moved_at = -np.inf  # when more than a resting hand last moved on it
        self._in_view: Array = np.ones(1, bool)
        self._missed, self._searched_at = False, -np.inf  # it was not in its place at the last read
        self.put(board.homography, lens)
        self._landmarks = Landmarks(picture, self.plane, board.size)

    def put(self, homography: Array, lens: Lens | None = None) -> None:
        self._lens: Lens = lens or self._lens
        self.plane = Plane.seen(homography, self._lens)
        corners = rectangle(*self.board.size)
        self._scale = float(np.mean(self.plane.resolution(tuple(corners[2] / 2))))
        self._cells = self.plane.pixels(self._sightings.points, self._piece_height) if self._sightings else None
        self.place(self.plane.pixels(corners), self.plane.pixels(corners[2] / 2)[0])

    def _spots(self) -> dict[tuple[str, int, int], Point]:
        cells = [
            (name, row, column)
            for name, zone in self.reading.zones.items()
            if JOKER not in zone.classes
            for row, column in np.ndindex(zone.visible.shape)
            if name != "lines" or column <= row or zone.best(row, column) != EMPTY
        ]
        pixels = self.plane.pixels([self.board.cell(*cell) for cell in cells], self._piece_height)
        return {cell: (x, y) for cell, (x, y) in zip(cells, pixels.tolist(), strict=True)}

    def found_at(self, picture: Picture, homography: Array) -> None:
        """A search has found this board again."""
        match = self._landmarks.follow(picture, Plane.seen(homography, self._lens))
        self.put(match.plane.homography if match else homography)
        if match is None:
            self._landmarks = Landmarks(picture, self.plane, self.board.size)
        self.lost_since, self.stale = None, True

    # What moves on it

    def stir(self, movement: Movement | None, time: float) -> None:
        sightings = self._sightings
        if movement is None or sightings is None or self._cells is None:
            self._moving = None
            super().stir(movement, time)
            return
        self.moving = self.stale = True
        self._moving = moving = movement.near(self._cells, REACH_MM * self._scale)
        self._calm_at = time if self._stirred is None else self._calm_at
        self._moved_at = time if (moving & ~self._fringe).mean() > WIPED_SHARE / 2 else self._moved_at
        self._stirred = moving if self._stirred is None else self._stirred | moving
        if (moving & ~sightings.hidden).any() and self.reading.clear:
            if (self._stirred & ~sightings.hidden).mean() > RESTING_SHARE / 2 or moving.mean() > RESTING_SHARE:
                self.hide()
            else:
                sightings.cover(moving, time)
                self.saw(sightings.zones, self.reading.time)

    def wants_reading(self, time: float) -> bool:
        if self._stirred is None or (self.due is not None and time >= self.due):
            return super().wants_reading(time) or (self._stirred is not None and self._moving_share <= RESTING_SHARE)
        if self.reading.clear and not (self._stirred & ~self._fringe).any() and self._fringe.any():
            return time > self.read_at + FIDGET_SECONDS
        if self._moving is None:
            return True
        waited = time - max(self.read_at, self._calm_at)
        if self._moving_share > RESTING_SHARE:
            return waited > FIDGET_SECONDS and self._moving_share < MOST_HIDDEN and not self.reading.clear
        return waited > GLANCE_SECONDS and bool((self._stirred & ~self._moving).any() or not self.reading.clear)

    def put_off(self, small: Picture, shrink: float, time: float) -> bool:
        """A hand that only pauses over the board wipes out some print and leaves the rest, which a push does not."""
        left, top, width, height = cv2.boundingRect((self.outline * shrink).clip(0).astype(np.float32))
        grey = small[top : top + height, left : left + width]
        if not grey.size:
            return False
        look, before = relief(grey, 5), self._look
        if before is not None and before.shape == look.shape and time < self._moved_at + PAUSE_SECONDS:
            old, new = (cv2.blur(cv2.convertScaleAbs(each, beta=-RELIEF_LEVEL), (5, 5)) for each in (before, look))
            printed = old > PRINT_DETAIL
            wiped, same = printed & (new < old // 2), printed & (cv2.blur(cv2.absdiff(look, before), (5, 5)) < old)
            if wiped.sum() > WIPED_SHARE * printed.sum() and 2 * (same & ~wiped).sum() > (printed & ~wiped).sum():
                return True
        self._look = look
        return False

    @property
    def _moving_share(self) -> float:
        return 0.0 if self._moving is None else float(self._moving.mean())

    # Reading it

    def read(self, view: SteadyPicture, time: float, settled: bool) -> bool:
        """Read it where it lies now, and say whether it has moved."""
        picture = view.around(self.outline, MARGIN_MM * self._scale)
        match = self._landmarks.in_place(picture, self.plane)
        if match is None and (not self.moving or (self._missed and time > self._searched_at + FIDGET_SECONDS)):
            picture, self._searched_at = view.whole(), time
            match = self._landmarks.follow(picture, self.plane)
        self._missed = match is None
        if match is None and self.reading.zones:
            self._stirred = self._moving
            self.hide() if self.moving else self.lose(time)
            return False
        moved = bool(match and match.moved)
        if match and moved:
            self.put(match.plane.homography)
        found_at = self.board.homography
        zones = self.board.read(picture, self.plane)
        if self.board.homography is not found_at:  # its own markers know better
            self.put(self.board.homography)
            self._landmarks, match, moved = Landmarks(picture, self.plane, self.board.size), None, True
        if self._sightings is None:
            self._sightings = Sightings(self.board, zones, self._heaps)
            self.put(self.plane.homography)
        assert self._cells is not None
        sightings, in_view = self._sightings, view.shows(self._cells)
        moving = np.zeros(len(in_view), bool) if self._moving is None else self._moving
        sightings.update(zones, moving, in_view, time, settled)
        self.due, self._stirred, self._in_view = sightings.due, self._moving, in_view
        self._fringe = sightings.around(sightings.hidden & in_view & (sightings.seen_at < time - FIDGET_SECONDS))
        self.saw(sightings.zones, time, clear=bool(sightings.hidden.mean() <= MOST_HIDDEN))
        if match and match.faded and not (self.moving or (sightings.hidden & in_view).any()):
            self._landmarks = Landmarks(picture, self.plane, self.board.size)
        return moved

    def long_hidden(self, time: float) -> bool:
        """Some cells that are in the picture have been out of sight for longer than a passing hand keeps them."""
        sightings = self._sightings
        if sightings is None:
            return False
        return bool((sightings.hidden & self._in_view & (sightings.seen_at < time - LONG_SECONDS)).any())

    @property
    def bare(self) -> bool:
        """No piece stands on it."""
        return not any(
            (zone.p[..., zone.classes.index(EMPTY)] < 0.05)[zone.visible].any()
            for zone in self.reading.zones.values()
            if MARKER in zone.classes and not {JOKER, PAWN} & set(zone.classes)
        )
