"""One factory: where it lies, whether it is uncovered, and the pieces on it."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.draft import rim
from vision.draft.heap import OVERHANG_MM, Heap
from vision.geometry.plane import Plane
from vision.layout import Disc

WHOLE_RIM = 0.87  # with this share of its rim showing, a factory is uncovered even beside an arm
MOST_RIM = 0.75  # with less, and no arm to blame, it may have been pushed
PIECE_REACH_MM = 16.0  # from a piece's middle to its corner
SAME_LOOK = 0.06  # of its mean grey level in the tiny view


class Factory(Heap):
    _look: Picture = np.zeros((0, 0), np.uint8)  # it and what is round it in the tiny view, at the last read
    away = False  # it has been emptied and taken off its place, to be stacked until the next deal
    # Where it lay before it was found far from there. Until pieces lie on it, the find may be a mug or a spare disc.
    home: Array | None = None

    @property
    def sought(self) -> bool:
        return self.away or self.home is not None

    @property
    def known_place(self) -> Array:
        """Its middle, where it was last known for sure."""
        return self.centre if self.home is None else self.home

    def put(self, table: Plane, disc: Disc, picture: Picture | None = None) -> None:
        """With a `picture`, that shows it here."""
        self.centre, self.radius = np.array(disc.centre), disc.radius
        self.place(table.pixels(self.centre + self.radius * rim.OUTWARD[::3]), table.pixels(self.centre)[0])
        self._watch(table, self.centre + np.array([[-1], [1]]) * (self.radius + OVERHANG_MM))
        if picture is not None:
            self._rim = rim.Rim(self._profiles(picture))
            self.lost_since, self.away = None, False

    @property
    def disc(self) -> Disc:
        return Disc((self.centre[0], self.centre[1]), self.radius)

    @property
    def samples(self) -> Array:
        """Points spread over it, in the table's millimetres."""
        samples: Array = self.centre + self.radius * np.vstack([rim.OUTWARD, 0.5 * rim.OUTWARD])
        return samples

    def put_off(self, small: Picture, shrink: float, time: float) -> bool:
        """A second look is dropped if nothing, not even a shadow beside it, looks other than at the first."""
        around = 1.5 * self.outline - 0.5 * self.outline.mean(axis=0)
        left, top, width, height = cv2.boundingRect((around * shrink).clip(0).astype(np.float32))
        look, before = small[top : top + height, left : left + width].copy(), self._look
        comparable = before.shape == look.shape and look.size > 0
        same = comparable and np.max(cv2.absdiff(look, before)) <= SAME_LOOK * cv2.mean(look)[0]
        if same and self.reading.clear and not self.stale:
            self.due = None
            return True
        self._look = look
        return False

    def _profiles(self, picture: Picture) -> Array:
        return rim.profiles(picture, self._table.homography, self.centre, self.radius)

    def rim_share(self, picture: Picture, sure: bool = False) -> float:
        """How much of the rim shows where no piece is in its way. `sure` says that this is how it looks now."""
        if not self._rim.telling:
            return 1.0
        seen = self._profiles(picture)
        shows = self._rim.matches(seen)
        behind = np.zeros(len(shows), bool)
        if len(spots := self.patch.spots[self.patch.p[:, -1] < 0.5]):
            edge = self.centre + (self.radius - 4) * rim.OUTWARD
            tops = self._table.millimetres(self._table.pixels(spots, self._layout.piece_height))
            behind = (np.linalg.norm(edge[:, None] - np.vstack([spots, tops]), axis=2) < PIECE_REACH_MM).any(axis=1)
        share = float(shows.sum() / max((shows | ~behind).sum(), 8))
        if sure or share > WHOLE_RIM:
            self._rim.remember(seen, ~behind)
        return share

    def pieces(self) -> Array:
        """The probabilities of the pieces that were last found on it."""
        p: Array = self.patch.p[np.linalg.norm(self.patch.spots - self.centre, axis=1) <= self.radius + OVERHANG_MM]
        return p

    def accept(self, time: float, factories: Sequence["Factory"]) -> None:
        """Take what was last found on it as its reading."""
        middles = np.array([other.centre for other in factories])
        apart = np.linalg.norm(self.patch.spots[:, None] - middles, axis=2)
        index = factories.index(self)
        own = (apart.argmin(axis=1) == index) & (apart[:, index] <= self.radius + OVERHANG_MM)
        self.away = False
        self._holds(own, self.patch.p[own], time)
        if self.colours:
            self.home = None

    def leave(self, time: float) -> None:
        """It is no longer where it was, so nothing lies on it there."""
        self.away = True
        self._holds(np.zeros(len(self.patch.spots), bool), self.patch.p[:0], time)
