"""A board, a factory or the centre as the reader keeps it: where it is, and what was last seen on it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vision.arrays import Array, Picture, Point
from vision.boards.landmarks import SURE_SHARE, Anchor, Sighting
from vision.games.layout import Board
from vision.geometry.plane import Lens, Plane, rectangle
from vision.reading import EMPTY, JOKER, MARKER, PAWN, PartReading, Zone

FRESH_SHARE = 0.85  # when fewer landmarks than this still match, the board's look is remembered anew
STAYS_SECONDS = 15.0  # what hides the same cells for this long is no passing hand: a phone, a glass, a patch of glare
MOST_HIDDEN = 0.3  # of a board's cells, for the rest of it still to be worth reading


class Part:
    def __init__(self) -> None:
        self.reading = PartReading({}, clear=False, spots=self._spots)
        self.outline: Array = np.zeros((0, 2))  # pixels
        self.lost_since: float | None = None

    def _spots(self) -> dict[tuple[str, int, int], Point]:
        return {}

    def place(self, outline: Array, at: Array) -> None:
        self.outline = outline
        corners = tuple((x, y) for x, y in outline.tolist())
        self.reading = replace(self.reading, outline=corners, at=(float(at[0]), float(at[1])))

    def saw(self, zones: Mapping[str, Zone], time: float, clear: bool = True) -> None:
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


class Seat(Part):
    """A player's board, followed from picture to picture."""

    def __init__(self, board: Board, picture: Picture, lens: Lens, piece_height: float) -> None:
        super().__init__()
        self.board, self._piece_height = board, piece_height
        self._lens = lens
        self._put(board.homography)
        self._anchor = Anchor(picture, self.plane, board.size)
        self._hidden: set[tuple[object, ...]] = set()  # the cells that could not be seen at the last read
        self.due: float | None = None  # when to read it again, even if nothing moves
        self.long_hidden = False  # some of it has been out of sight for longer than a hand would keep it

    def _put(self, homography: Array) -> None:
        self.plane = Plane.seen(homography, self._lens)
        corners = rectangle(*self.board.size)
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

    def refocus(self, lens: Lens) -> None:
        self._lens = lens
        self._put(self.plane.homography)

    def found_at(self, picture: Picture, homography: Array) -> None:
        """A search has found this board again."""
        sighting = self._anchor.follow(picture, Plane.seen(homography, self._lens))
        self._put(sighting.plane.homography if sighting else homography)
        if sighting is None:
            self._anchor = Anchor(picture, self.plane, self.board.size)
        self.lost_since = None

    def read(self, picture: Picture, time: float, far: bool) -> bool:
        """Read it where it lies now, and say whether it has moved."""
        sighting = self._anchor.follow(picture, self.plane, far)
        if sighting is None and self.reading.zones:
            self.lose(time)
            return False
        if sighting and sighting.moved:
            self._put(sighting.plane.homography)
        found_at = self.board.homography
        zones = self.board.read(picture, self.plane)
        if self.board.homography is not found_at:  # its own markers know better
            self._put(self.board.homography)
            self._anchor, sighting = Anchor(picture, self.plane, self.board.size), Sighting(self.plane, 1.0, moved=True)
        whole = all(zone.visible.all() for zone in zones.values())
        self._watch_cover(zones, time)
        share = len(self._hidden) / sum(zone.visible.size for zone in zones.values())
        self.saw(zones, time, clear=whole or (self.long_hidden and share <= MOST_HIDDEN))
        if whole and sighting and (0.4 if far else SURE_SHARE) < sighting.share < FRESH_SHARE:
            self._anchor = Anchor(picture, self.plane, self.board.size)
        return bool(sighting and sighting.moved)

    def _watch_cover(self, zones: Mapping[str, Zone], time: float) -> None:
        before = self._hidden
        self._hidden = {(name, *cell) for name, zone in zones.items() for cell in np.argwhere(~zone.visible).tolist()}
        if not self._hidden:
            self.due, self.long_hidden = None, False
        elif not before or len(self._hidden - before) > 2:
            self.due, self.long_hidden = time + STAYS_SECONDS, False
        elif self.due is not None and time >= self.due:
            self.due, self.long_hidden = None, True

    @property
    def bare(self) -> bool:
        """No piece stands on it."""
        return not any(
            (zone.visible & (zone.p[..., zone.classes.index(EMPTY)] < 0.05)).any()
            for zone in self.reading.zones.values()
            if MARKER in zone.classes and not {JOKER, PAWN} & set(zone.classes)
        )
