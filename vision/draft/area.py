"""The middle of the table: the factories, and the centre inside their ring."""

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.draft import prints, rim
from vision.draft.arms import Arms
from vision.draft.cloth import Cloth
from vision.draft.emblem import Emblem
from vision.draft.patch import Patch
from vision.games.layout import Disc, Layout
from vision.geometry.plane import Plane, inside
from vision.parts import Part
from vision.reading import SURE, Zone

OVERHANG_MM = 2.5  # a piece whose middle is this far off a factory's edge still lies on it
CONTEXT_MM = 14.0  # what the detector needs to see beyond the middle of a piece
SPILL_MM = 22.0  # the centre's pieces spill this far out between the factories' middles
BESIDE_MM = 130.0  # factories in a row have no inside, so their centre is anywhere this near
WHOLE_RIM = 0.87  # with this share of its rim showing, a factory is uncovered even beside an arm
MOST_RIM = 0.75  # with less, and no arm to blame, it may have been pushed
UNTAKEN = 4  # pieces on every factory: with so many, nothing has been pushed to the centre yet
PIECE_REACH_MM = 16.0  # from a piece's middle to its corner


class Heap(Part):
    """A part whose pieces lie loose."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self._layout = layout
        self._tops: Array = np.zeros((0, 2))
        self.saw({"heap": Zone.heap(layout.classes, np.zeros((0, len(layout.classes))))}, 0.0, clear=False)

    def _spots(self) -> dict[tuple[str, int, int], Point]:
        return {("heap", 0, index): (x, y) for index, (x, y) in enumerate(self._tops.tolist())}

    def _watch(self, table: Plane, shape: Array) -> None:
        self._table = table
        low, high = shape.min(axis=0) - CONTEXT_MM, shape.max(axis=0) + CONTEXT_MM
        self.patch = Patch(self._layout, table, (low[0], low[1]), (high[0] - low[0], high[1] - low[1]))
        self._held: Array | None = None

    def _holds(self, own: Array, p: Array, time: float) -> None:
        same = self._held is not None and np.array_equal(p, self._held)
        self._held, self._tops = p, self._table.pixels(self.patch.spots[own], self._layout.piece_height)
        self.saw(self.reading.zones if same else {"heap": Zone.heap(self._layout.classes, p)}, time)


class Factory(Heap):
    _bare: prints.Face | None = None  # as it last looked with nothing on it

    def put(self, picture: Picture, table: Plane, disc: Disc, seen: bool = True) -> None:
        self.centre, self.radius = np.array(disc.centre), disc.radius
        self.place(table.pixels(self.centre + self.radius * rim.OUTWARD[::3]), table.pixels(self.centre)[0])
        self._watch(table, self.centre + np.array([[-1], [1]]) * (self.radius + OVERHANG_MM))
        if seen:
            self._rim = rim.Rim(self._profiles(picture))
            self.lost_since = None

    def read(self, picture: Picture, white: Array) -> None:
        """One that seems to be a piece short of a deal gets a closer look."""
        if self.patch.read(picture, white) and (self.pieces()[1][:, -1] < prints.HARDLY).sum() == UNTAKEN - 1:
            grid = np.mgrid[-self.radius : self.radius : 4, -self.radius : self.radius : 4].reshape(2, -1).T
            self.patch.look_closer(self.centre + grid[np.linalg.norm(grid, axis=1) < self.radius - 7])

    def _profiles(self, picture: Picture) -> Array:
        return rim.profiles(picture, self._table.homography, self.centre, self.radius)

    def rim_share(self, picture: Picture, sure: bool = False) -> float:
        """How much of the rim shows where no piece is in its way. `sure` says that this is how it looks now."""
        if not self._rim.telling:
            return 1.0
        seen = self._profiles(picture)
        shows = self._rim.matches(seen)
        edge = self.centre + (self.radius - 4) * rim.OUTWARD
        spots = self.patch.spots[self.patch.p[:, -1] < 0.5]
        tops = self._table.millimetres(self._table.pixels(spots, self._layout.piece_height))
        behind = (np.linalg.norm(edge[:, None] - np.vstack([spots, tops]), axis=2) < PIECE_REACH_MM).any(axis=1)
        share = float(shows.sum() / max((shows | ~behind).sum(), 8))
        if sure or share > WHOLE_RIM:
            self._rim.remember(seen, ~behind)
        return share

    def pieces(self) -> tuple[Array, Array]:
        """How far each piece on it is from its middle, and their probabilities."""
        apart = np.linalg.norm(self.patch.spots - self.centre, axis=1)
        own = apart <= self.radius + OVERHANG_MM
        return apart[own], self.patch.p[own]

    def accept(self, time: float, others: Sequence["Factory"], emblem: Emblem) -> None:
        middles = np.array([other.centre for other in others])
        apart = np.linalg.norm(self.patch.spots[:, None] - middles, axis=2)
        index = others.index(self)
        own = (apart.argmin(axis=1) == index) & (apart[:, index] <= self.radius + OVERHANG_MM)
        p = emblem.doubted(apart[own, index], self.patch.p[own])
        if prints.questionable(p).any():
            rest = [other for other in others if other is not self]
            rest.sort(key=lambda other: 0 if other._bare else 1 + int((other.patch.p[:, -1] < 0.1).sum()))
            faces = [other._bare or other._face() for other in rest[: prints.WITNESSES]]
            p = prints.doubted(self._face(), self.patch.in_view(self.patch.spots[own]), p, faces)
        if (p[:, -1] > prints.HARDLY).all():
            self._bare = self._face()
        self._holds(own, p, time)

    def _face(self) -> prints.Face:
        middle = self._table.millimetres(self._table.pixels(self.centre), self._layout.piece_height)
        return prints.Face(self.patch.view, self.patch.in_view(middle)[0])


class Centre(Heap):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._cloth = Cloth()

    def put(self, table: Plane, factories: Sequence[Factory], mats: Sequence[Disc], boards: Sequence[Array]) -> None:
        self._factories, self._mats, self._boards = factories, mats, boards
        middles = np.array([factory.centre for factory in factories])
        in_a_row = len(middles) > 3 and min(cv2.minAreaRect(middles.astype(np.float32))[1]) < factories[0].radius
        reach = BESIDE_MM if in_a_row and not mats else SPILL_MM
        rings = [middle + reach * rim.OUTWARD[::3] for middle in middles]
        rings += [mat.centre + (mat.radius + OVERHANG_MM) * rim.OUTWARD[::3] for mat in mats]
        self.shape = cv2.convexHull(np.vstack(rings).astype(np.float32)).reshape(-1, 2)
        middle = self.shape.mean(axis=0)
        self.place(table.pixels(self.shape), table.pixels(middle)[0])
        self._watch(table, self.shape)
        low, high = self.shape.min(axis=0), self.shape.max(axis=0)
        grid = np.mgrid[low[0] : high[0] : 14, low[1] : high[1] : 14].reshape(2, -1).T
        self.samples = grid[self._own(grid)]

    def _own(self, spots: Array) -> Array:
        own = inside(self.shape, spots)
        for factory in self._factories:
            own &= np.linalg.norm(spots - factory.centre, axis=1) > factory.radius + OVERHANG_MM
        for board in self._boards:
            own &= ~inside(board, spots)
        return own

    def accept(self, time: float, bare: bool = False) -> None:
        """`bare` says that no piece can be lying here."""
        patch, spots = self.patch, self.patch.spots
        own = self._own(spots)
        if self._mats:  # beside a mat, a doubtful piece is more likely the tablecloth's pattern
            on_mat = [np.linalg.norm(spots - mat.centre, axis=1) < mat.radius + 6 for mat in self._mats]
            own &= np.any(on_mat, axis=0) | (self.patch.p[:, -1] < 1 - SURE)
        if bare:
            self._cloth.learn(patch.view, patch.p[own])
        self._holds(own, self._cloth.doubted(patch.view, patch.in_view(spots[own]), patch.p[own]), time)


class Draft:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.factories: list[Factory] = []
        self.centre = Centre(layout)
        self.mats: list[Disc] = []
        self.starting = False  # every factory has been found, and the boards are still bare
        self._emblem = Emblem()
        self._arms: Arms | None = None

    @property
    def due(self) -> float | None:
        return self._arms.due if self._arms else None

    def lay(self, table: Plane, mats: Sequence[Disc], boards: Sequence[Array]) -> None:
        """Mark out the centre, once the factories have their places."""
        self.mats = list(mats)
        if not self.factories:
            self._arms = None
            return
        self.centre.put(table, self.factories, mats, boards)
        reach = self.factories[0].radius + 25
        low, high = self.centre.shape.min(axis=0) - reach, self.centre.shape.max(axis=0) + reach
        self._arms = Arms(table, (low[0], low[1]), (high[0] - low[0], high[1] - low[1]))

    def read(
        self, picture: Picture, white: Array, parts: Collection[Part], time: float, settled: bool
    ) -> list[Factory]:
        """Read these parts, and return the factories that are uncovered and yet not where they were."""
        if self._arms is None:
            self.centre.saw(self.centre.reading.zones, time)
            return []
        self._arms.look(picture, time, settled)
        astray, plain = [], []
        for factory in self.factories:
            if factory not in parts:
                continue
            spots = factory.centre + factory.radius * np.vstack([rim.OUTWARD, 0.5 * rim.OUTWARD])
            under_arm = self._arms.over(spots)
            if under_arm.mean() > 0.6 and factory.rim_share(picture) < 0.3:
                factory.hide()
                continue
            factory.read(picture, white)
            share = factory.rim_share(picture)
            if (under_arm | factory.patch.under_hand(spots)).mean() > 0.05 and share < WHOLE_RIM:
                factory.hide()
            elif share < MOST_RIM:
                astray.append(factory)
            else:
                plain.append(factory)
        self.accept(plain, time)
        if self.centre in parts:
            if self._arms.over(self.centre.samples).sum() >= 3:
                self.centre.hide()
            else:
                self.centre.patch.read(picture, white)
                self.centre.accept(time, self._untaken())
        return astray

    def _untaken(self) -> bool:
        readings = [factory.reading for factory in self.factories]
        return self.starting and all(each.clear and len(each.heap.pieces()) >= UNTAKEN for each in readings)

    def accept(self, factories: Sequence[Factory], time: float) -> None:
        """Take what was last found on these factories as their reading."""
        if factories:
            self._emblem.learn({index: factory.pieces() for index, factory in enumerate(self.factories)})
        for factory in factories:
            factory.accept(time, self.factories, self._emblem)
