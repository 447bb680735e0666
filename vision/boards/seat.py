"""A player's board, followed from picture to picture and read cell by cell."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.boards.activity import FIDGET_SECONDS, MOST_HIDDEN, Activity
from vision.boards.landmarks import Landmarks
from vision.boards.sightings import Sightings
from vision.geometry.plane import Lens, Plane, rectangle
from vision.layout import BoardReader
from vision.motion.change import Movement
from vision.motion.steady import SteadyPicture
from vision.parts import Part
from vision.reading import EMPTY, PAWN, Zone

REACH_MM = 15.0  # movement this near to a cell's middle hides it
MARGIN_MM = 30.0  # what a reader may look at beyond the board's edge
TAKEN = 0.05  # a cell that is less likely than this to be empty shows that a game is on
LONG_SECONDS = 8.0  # a cell that has been hidden for so long is worth a word
SURE, SECOND_LOOK_SECONDS = 0.9, 1.0  # a cell that has become less sure is read again: a shadow may have been passing


class Seat(Part):
    def __init__(
        self, board: BoardReader, picture: Picture, lens: Lens, piece_height: float, heaps: Collection[str]
    ) -> None:
        super().__init__()
        self.board, self._piece_height, self._heaps = board, piece_height, heaps
        self._sightings: Sightings | None = None
        self._activity = Activity()
        self._in_view: Array = np.ones(1, bool)
        self._doubts: set[tuple[str, int, int]] = set()  # the cells that were unsure at the last read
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
            if zone.holds_pieces or PAWN in zone.classes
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
        sightings, activity = self._sightings, self._activity
        if movement is None or sightings is None or self._cells is None:
            activity.moving = None
            super().stir(movement, time)
            return
        self.moving = self.stale = True
        moving = movement.near(self._cells, REACH_MM * self._scale)
        activity.note(moving, time)
        if self.reading.clear and (moving & ~sightings.hidden).any():
            if activity.is_passing(sightings.hidden):
                self.hide()
            else:
                sightings.cover(moving, time)
                self.saw(sightings.zones, self.reading.time)

    def wants_reading(self, time: float) -> bool:
        if self._activity.stirred is None:
            return super().wants_reading(time)
        if self.due is not None and time >= self.due:
            return self._activity.slight
        return self._activity.calls_for_reading(time, self.read_at, self.reading.clear)

    def put_off(self, small: Picture, shrink: float, time: float) -> bool:
        left, top, width, height = cv2.boundingRect((self.outline * shrink).clip(0).astype(np.float32))
        grey = small[top : top + height, left : left + width]
        return bool(grey.size) and self._activity.only_pauses(grey, time)

    # Reading it

    def read(self, view: SteadyPicture, time: float, settled: bool) -> bool:
        """Read it where it lies now, and say whether it has moved."""
        picture, activity = view.around(self.outline, MARGIN_MM * self._scale), self._activity
        stirred = activity.stirred
        activity.was_read()
        match = self._landmarks.in_place(picture, self.plane)
        if match is None and (not self.moving or (self._missed and time > self._searched_at + FIDGET_SECONDS)):
            picture, self._searched_at = view.whole(), time
            match = self._landmarks.follow(picture, self.plane)
        self._missed = match is None
        if match is None and self.reading.zones:
            if self.moving:
                self.hide()
            else:
                self.lose(time)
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
        moving = np.zeros(len(in_view), bool) if activity.moving is None else activity.moving
        watched = self.reading.clear and not moved
        sightings.update(
            zones, moving, in_view, time, settled, (moving if stirred is None else stirred) if watched else None
        )
        self.due, self._in_view = sightings.due, in_view
        doubts, self._doubts = self._doubts, _unsure(sightings.zones)
        if self.due is None and self._doubts - doubts:
            self.due = time + SECOND_LOOK_SECONDS
        activity.fringe = sightings.around(sightings.hidden & in_view & (sightings.seen_at < time - FIDGET_SECONDS))
        self.saw(sightings.zones, time, clear=bool(sightings.hidden.mean() <= MOST_HIDDEN))
        if (cube := getattr(self.board, "cube", None)) != self.reading.cube:  # only a board with a track has one
            self.reading = replace(self.reading, cube=cube)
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
            (zone.p[..., zone.classes.index(EMPTY)] < TAKEN)[zone.visible].any()
            for zone in self.reading.zones.values()
            if zone.holds_pieces
        )


def _unsure(zones: Mapping[str, Zone]) -> set[tuple[str, int, int]]:
    return {
        (name, row, column)
        for name, zone in zones.items()
        if zone.holds_pieces
        for row, column in np.argwhere(zone.visible & (zone.p.max(axis=2) < SURE)).tolist()
    }
