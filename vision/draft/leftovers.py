"""Finds the centre by where the leftovers go.

When a factory is emptied, all its colours but one should turn up in the centre. If they do not, the rest of the table
is searched for new pieces of just those colours.
"""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Array
from vision.draft import backdrop
from vision.draft.centre import AROUND_MM, Centre, free_table
from vision.draft.factory import Factory
from vision.draft.patch import Patch
from vision.geometry.plane import Plane
from vision.layout import Layout
from vision.motion.steady import SteadyPicture
from vision.reading import MARKER, SURE

REACH_MM = 330.0  # from the factories
WAIT_SECONDS = 0.5  # between looks
MOST_LOOKS = 8  # for one take: a slow player pushes the leftovers across late
LARGEST_MM = 150.0  # across what a few leftovers change: anything larger is an arm or a lid
ON_NOVEL_MM = 8.0  # from a new piece to a place that has changed
NOVEL = 0.08  # in log brightness
MOST_PLACES = 4  # that are searched in one look


def _explains(taken: Sequence[Counter[str]], gained: Counter[str]) -> bool:
    """Whether these pieces are what is left of those factories without one colour of each."""
    if not taken:
        return not gained
    rests = (taken[0] - Counter({colour: count}) for colour, count in taken[0].items())
    return any(rest <= gained and _explains(taken[1:], gained - rest) for rest in rests)


def _likeliest_places(novelty: Array) -> Array:
    """Boxes round what is new and small enough to be leftovers, the most striking first."""
    new = cv2.dilate((novelty > NOVEL).astype(np.uint8), np.ones((9, 9), np.uint8))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(new)
    boxes = stats[1:, :4][np.argsort(-np.bincount(labels.ravel(), novelty.ravel(), count)[1:], kind="stable")]
    likeliest: Array = boxes[boxes[:, 2:].max(axis=1) / backdrop.SCALE < LARGEST_MM + 40][:MOST_PLACES]
    return likeliest


class Leftovers:
    def __init__(self, layout: Layout, table: Plane, factories: Sequence[Factory]) -> None:
        self._layout, self.table = layout, table
        middles = np.array([factory.centre for factory in factories])
        low, high = middles.min(axis=0) - REACH_MM, middles.max(axis=0) + REACH_MM
        width, height = (2 * np.round((high - low) * backdrop.SCALE / 2)).astype(int).tolist()
        self._corner, self._size = (low[0], low[1]), (width, height)
        self._before: Array | None = None  # the table when the factories and the centre last agreed,
        self._held: list[Counter[str]] = []  # with what each factory held
        self._in_centre: Counter[str] = Counter()
        self._looks, self._arrived = 0, False  # `_arrived`: leftovers have been seen to reach the centre
        self.due: float | None = None

    def follow(
        self, view: SteadyPicture, white: Array, factories: Sequence[Factory], centre: Centre, time: float
    ) -> Array | None:
        """With every factory and the centre in view: where leftovers lie outside the centre, if any do."""
        held = [factory.colours for factory in factories]
        taken = [old for old, new in zip(self._held, held, strict=False) if old.total() > 2 and not new]
        gained, strays = centre.colours - self._in_centre, None
        if taken and not _explains(taken, gained) and self._before is not None and self._looks < MOST_LOOKS:
            if self.due is not None and time < self.due:
                return None
            self._looks, self.due = self._looks + 1, time + WAIT_SECONDS
            strays = self._search(view, white, factories, centre, taken, gained)
            if strays is None:
                return None
        elif taken and gained:
            self._arrived = True
        elif (held, centre.colours) == (self._held, self._in_centre):
            return None
        self._before = backdrop.log_view(view, self.table, self._corner, self._size, white)
        self._held, self._in_centre, self._looks, self.due = held, centre.colours, 0, None
        return strays

    def _search(
        self,
        view: SteadyPicture,
        white: Array,
        factories: Sequence[Factory],
        centre: Centre,
        taken: Sequence[Counter[str]],
        gained: Counter[str],
    ) -> Array | None:
        assert self._before is not None
        now = backdrop.log_view(view, self.table, self._corner, self._size, white)
        odd, novelty = backdrop.compare(now, self._before)[1], backdrop.novelty(now, self._before)
        rows, columns = np.nonzero(cv2.morphologyEx(odd, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)))
        fresh = np.column_stack([columns, rows]) / backdrop.SCALE + self._corner
        outside = free_table(fresh, factories, centre.boards)
        outside[outside] = ~centre.owns(fresh[outside])
        odd[:], odd[rows[outside], columns[outside]] = 0, 1
        for left, top, width, height in _likeliest_places(novelty * odd) / backdrop.SCALE:
            corner = left + self._corner[0], top + self._corner[1]
            patch = Patch.with_context(self._layout, self.table, corner, (width, height))
            patch.read(view.around(patch.outline, 4), white)
            new = (np.linalg.norm(patch.spots[:, None] - fresh[outside], axis=2) < ON_NOVEL_MM).any(axis=1)
            new &= (patch.p[:, -1] < 1 - SURE) & free_table(patch.spots, factories, centre.boards)
            new &= ~centre.owns(patch.spots)
            names = Counter(self._layout.classes[index] for index in patch.p[new].argmax(axis=1))
            del names[MARKER]
            spots: Array = patch.spots[new]
            # Broken pieces may go to a lid at the same time, so one far from a centre in use must account for more.
            beside = len(spots) and np.linalg.norm(spots[:, None] - centre.samples, axis=2).min() < AROUND_MM / 2
            telling = beside or not self._arrived or (not gained and names.total() > 1)
            if names and telling and _explains(taken, gained + names):
                return spots
        return None
