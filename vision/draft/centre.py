"""The centre: the inside of the ring of factories, and wherever else the leftovers have been seen to go."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Array
from vision.draft import rim
from vision.draft.cloth import PIECE_REACH, PLAINLY, Cloth, coloured
from vision.draft.factory import Factory
from vision.draft.heap import OVERHANG_MM, Heap
from vision.geometry.plane import Plane, inside
from vision.layout import Disc, Layout
from vision.motion.change import Movement
from vision.reading import SURE

SPILL_MM = 22.0  # the centre's pieces spill this far out between the factories' middles
ROOM_MM = 25.0  # a ring has an inside if there is a bare circle of this radius among its factories
BESIDE_MM = 130.0  # factories in rows have none, so their centre is first sought anywhere this near
OPEN_SIDE = 2.5  # a ring with a gap of so many times the usual is open there
AROUND_MM = 75.0  # the centre reaches this far round a leftover that was seen outside it
NEXT_PIECE_MM = 42.0  # pieces this near to each other lie in one heap
BESIDE_BOARD_MM = 28.0
STEP_MM = 14.0  # between the points at which cover is tested; two of them make room for a piece
FEWEST_COVERED = 3  # such points: fewer hide no piece
RESTING_SHARE = 0.25  # of the centre: no more may be covered for the rest to be read
RESTING_SECONDS = 1.5  # and only once it has been kept from view for this long


def free_table(spots: Array, factories: Sequence[Factory], boards: Sequence[Array]) -> Array:
    """Which of these points are on no factory and no board."""
    free = np.ones(len(spots), bool)
    for factory in factories:
        free &= factory.away or np.linalg.norm(spots - factory.centre, axis=1) > factory.radius + OVERHANG_MM
    for board in boards:
        free[free] = ~inside(board, spots[free])
    return free


def _grid(shape: Array, step: float) -> Array:
    low, high = shape.min(axis=0), shape.max(axis=0)
    grid: Array = np.mgrid[low[0] : high[0] : step, low[1] : high[1] : step].reshape(2, -1).T
    return grid[inside(shape, grid)]


def _near(spots: Array, others: Array, reach: float) -> Array:
    near: Array = (np.linalg.norm(spots[:, None] - others, axis=2) < reach).any(axis=1)
    return near


def _hull(points: Array) -> Array:
    return cv2.convexHull(points.astype(np.float32)).reshape(-1, 2)


def _ringed(factories: Sequence[Factory], mats: Sequence[Disc]) -> bool:
    """Whether the factories mark the centre out. In rows they do not."""
    middles = np.array([factory.known_place for factory in factories])
    ring = _hull(np.vstack([middle + SPILL_MM * rim.OUTWARD[::3] for middle in middles]))
    clearance = np.linalg.norm(_grid(ring, STEP_MM / 2)[:, None] - middles, axis=2).min(axis=1) - factories[0].radius
    return bool(mats or len(middles) <= 3 or clearance.max() > ROOM_MM)


def _first_guess(factories: Sequence[Factory], mats: Sequence[Disc], reach: float) -> Array:
    middles = np.array([factory.known_place for factory in factories])
    rings = [middle + reach * rim.OUTWARD[::3] for middle in middles]
    corners = _hull(middles)
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    if not mats and len(corners) > 3 and sides.max() > OPEN_SIDE * np.median(sides):  # an arc
        rings.append(corners[[sides.argmax(), sides.argmax() - 1]].mean(axis=0) + AROUND_MM * rim.OUTWARD[::3])
    return _hull(np.vstack(rings + [mat.centre + (mat.radius + OVERHANG_MM) * rim.OUTWARD[::3] for mat in mats]))


class Centre(Heap):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.leftovers: Array = np.zeros((0, 2))  # where they have been seen outside the first guess
        self._pieces: Array = np.zeros((0, 2))
        self.boards: Sequence[Array] = ()  # outlines, in the table's millimetres
        self._cloths: dict[int, Cloth] = {}  # by how many leftovers had been seen outside then
        self._moving: Array | None = None  # the samples over which something moves in this frame
        self._unseen: Array = np.zeros(0, bool)  # those that the reading leaves out
        self._hidden_since: float | None = None

    def put(self, table: Plane, factories: Sequence[Factory], mats: Sequence[Disc]) -> None:
        self._factories, self._mats, self._ringed = factories, mats, _ringed(factories, mats)
        self._guess = _first_guess(factories, mats, SPILL_MM if self._ringed else BESIDE_MM)
        self.leftovers = self.leftovers[~inside(self._guess, self.leftovers, 0 if self._ringed else -NEXT_PIECE_MM)]
        around = [spot + AROUND_MM * rim.OUTWARD[::3] for spot in self.leftovers]
        self.shape = _hull(np.vstack([self._guess, *around]))
        self.place(table.pixels(self.shape), table.pixels(self.shape.mean(axis=0))[0])
        self._watch(table, self.shape)
        grid = _grid(self.shape, STEP_MM)
        self.samples = grid[self.owns(grid)]
        self._pixels, self._unseen = table.pixels(self.samples), np.zeros(len(self.samples), bool)
        self._moving, self._scale = None, float(np.mean(table.resolution(tuple(self.shape.mean(axis=0)))))

    @property
    def places_in_use(self) -> Array:
        """Where pieces have been seen to lie. A pushed factory may change the first guess, but these stay."""
        return np.vstack([self.leftovers, self._pieces])

    def at_its_edge(self) -> Array | None:
        """Where no ring bounds the heap: any pieces whose neighbours could be lying outside it."""
        pieces = self._pieces[~inside(self._guess, self._pieces)] if self._ringed else self._pieces
        pieces = pieces[~inside(self._guess, pieces, -NEXT_PIECE_MM)]
        pieces = pieces[~_near(pieces, self.leftovers, AROUND_MM - NEXT_PIECE_MM)]
        for board in self.boards:  # the marker may be kept there
            pieces = pieces[~inside(board, pieces, BESIDE_BOARD_MM + NEXT_PIECE_MM)]
        return pieces if len(pieces) else None

    def owns(self, spots: Array) -> Array:
        guessed = inside(self._guess, spots)
        for board in self.boards:  # people keep the marker and spare tiles there
            guessed[guessed] = ~inside(board, spots[guessed], BESIDE_BOARD_MM)
        owns: Array = guessed | _near(spots, self.leftovers, AROUND_MM)
        return owns & free_table(spots, self._factories, self.boards)

    def stir(self, movement: Movement | None, time: float) -> None:
        self._moving = None if movement is None else movement.near(self._pixels, STEP_MM * self._scale)
        self.moving = self._moving is not None and bool(self._moving.any())
        if self.moving and self._moving is not None:
            self.stale = True
            if (self._moving & ~self._unseen).any():
                self.cover(time)
        elif movement is not None:
            self.stale = True

    def cover(self, time: float) -> None:
        self.hide()
        self._hidden_since = time if self._hidden_since is None else self._hidden_since
        self.due = self._hidden_since + RESTING_SECONDS if time < self._hidden_since + RESTING_SECONDS else None

    @property
    def in_view(self) -> bool:
        return self.reading.clear and not self._unseen.any()

    def _long_hidden(self, time: float) -> bool:
        return self._hidden_since is not None and time >= self._hidden_since + RESTING_SECONDS

    def wants_reading(self, time: float) -> bool:
        if not self.moving or self._moving is None:
            return super().wants_reading(time)
        return self._long_hidden(time) and self._moving.mean() < RESTING_SHARE and time > self.read_at + RESTING_SECONDS

    def can_be_read(self, covered: Array, time: float) -> bool:
        """Given which samples an arm lies over. A hand that has long rested at its edge does not hide the rest."""
        unseen = covered if self._moving is None else covered | self._moving
        if unseen.sum() < FEWEST_COVERED:
            self._unseen, self._hidden_since, self.due = np.zeros(len(unseen), bool), None, None
        elif self._long_hidden(time) and unseen.mean() < RESTING_SHARE:
            apart = np.linalg.norm(self.samples[:, None] - self.samples[unseen], axis=2).min(axis=1)
            self._unseen, self.due = apart < 1.5 * STEP_MM, None
        else:
            self.cover(time)
            return False
        return True

    def learn_cloth(self, pieces: Array) -> None:
        """It has just grown and been read. Whatever shows in it, but for the heap of these pieces, is the cloth."""
        others = self.patch.spots[self.patch.p[:, -1] < 1 - PLAINLY]
        others = others[self.owns(others)]
        while (joining := _near(others, pieces, NEXT_PIECE_MM)).any():
            pieces, others = np.vstack([pieces, others[joining]]), others[~joining]
        view = self.patch.view.copy()
        for x, y in self.patch.in_view(pieces).round().astype(int).tolist():
            cv2.circle(view, (x, y), PIECE_REACH, (128, 128, 128), cv2.FILLED)
        self._cloths[len(self.leftovers)] = Cloth(view, self.patch.in_view(np.zeros(2)))

    def accept(self, time: float, bare: bool = False) -> None:
        """Take what was last found as its reading. `bare` says that no piece but the marker can be lying here."""
        patch, spots = self.patch, self.patch.spots
        own = self.owns(spots)
        own &= ~_near(spots, self.samples[self._unseen], STEP_MM)
        if self._mats:  # beside a mat, a doubtful piece is more likely the tablecloth's pattern
            on_mat = [np.linalg.norm(spots - mat.centre, axis=1) < mat.radius + 6 for mat in self._mats]
            own &= np.any(on_mat, axis=0) | (patch.p[:, -1] < 1 - SURE)
        origin = patch.in_view(np.zeros(2))
        if bare and coloured(patch.p[own]).any():
            self._cloths = {0: Cloth(patch.view, origin)}
        p = patch.p[own]
        for cloth in self._cloths.values():
            p = cloth.doubted(patch.view, origin, patch.in_view(spots[own]), p)
        self._pieces = spots[own][p[:, -1] < 1 - SURE]
        self._holds(own, p, time, room=-(-int(self._unseen.sum()) // 2))
