"""Loose pieces in one patch of the table."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane, rectangle
from vision.layout import Layout, OwnNetwork
from vision.nets import loose
from vision.nets.network import WHITE, balanced

CONTEXT_MM = 14.0  # what the detector needs to see beyond the middle of a piece
CHANGED = 14  # levels, after balancing, that a spot 4 mm across must move by: a translucent piece moves it little
PALE_PRINT = 205  # the least level of a lit factory's palest parts
DEEPEST_SHADE = 3.0  # the most gain that is given to bring them there
BURNT_OUT, HEADROOM = 250, 3.0  # the most level of any patch's palest parts, and by how many times they may exceed it

# For a view's corner, its size in pixels and its scale: the gains that undo the shadows on it, or None if it has none.
Shade = Callable[[Point, tuple[int, ...], float], Array | None]


def _palest(view: Picture) -> int:
    """The level of green that the brightest thirtieth of a view reaches."""
    levels = view[::2, ::2, 1].ravel()
    return int(np.partition(levels, rank := -len(levels) // 30)[rank])


def _lit(view: Picture, white: Array, gain: Array | None) -> Picture:
    """Balanced and with its shadows undone, in one step, so that nothing burns out on the way."""
    if gain is None:
        return balanced(view, white)
    return cv2.multiply(view, cv2.merge([gain * float(WHITE / max(level, 8)) for level in white]), dtype=cv2.CV_8U)


class Patch:
    """A rectangle of the table. It is searched for pieces only where it looks different from the last time."""

    def __init__(self, layout: Layout, table: Plane, corner: Point, size: Point) -> None:
        self._layout, self._table, self._corner = layout, table, corner
        whole = [8 * np.ceil(side * loose.SCALE / 8) / loose.SCALE for side in size]
        self._size = (whole[0], whole[1])
        lean = table.lean([(corner[0] + size[0] / 2, corner[1] + size[1] / 2)])[0]
        self._search = loose.Search(lean, layout.loose_network if isinstance(layout, OwnNetwork) else loose.NETWORK)
        self._look: Picture | None = None
        self.view: Picture = np.zeros((1, 1, 3), np.uint8)  # in which the pieces were found
        self._hands: Array = np.zeros((1, 1))
        self.spots: Array = np.zeros((0, 2))  # table millimetres
        self.p: Array = np.zeros((0, len(layout.classes)))

    @staticmethod
    def with_context(layout: Layout, table: Plane, corner: Array | Point, size: Array | Point) -> "Patch":
        """For pieces whose middles lie in this rectangle."""
        (left, top), (width, height) = np.subtract(corner, CONTEXT_MM), np.add(size, 2 * CONTEXT_MM)
        return Patch(layout, table, (left, top), (width, height))

    def read(self, picture: Picture, white: Array, shade: Shade | None = None, pale_print: bool = False) -> bool:
        """Bring `spots` and `p` up to date, and say whether they were worked out anew.

        With `pale_print` in the patch, that is its light meter, for shade that has lain there from the start.
        """
        flat = self._table.flatten(picture, self._corner, self._size, loose.SCALE, self._layout.piece_height)
        gain = shade(self._corner, flat.shape[1::-1], loose.SCALE) if shade else None
        view = _lit(flat, white, gain)
        if (palest := _palest(view)) > BURNT_OUT:  # it lies in the sun, and the boards do not
            brighter = _palest(_lit(flat, HEADROOM * white, gain)) * HEADROOM / BURNT_OUT
            view = _lit(flat, brighter * white, gain)
        elif pale_print and palest < PALE_PRINT:
            view = cv2.convertScaleAbs(view, alpha=min(PALE_PRINT / max(palest, 1), DEEPEST_SHADE))
        look = cv2.resize(view, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        if self._look is None:
            self._look, changed = look, None
        else:
            changed = cv2.bitwise_not(cv2.inRange(cv2.absdiff(look, self._look), (0,) * 3, (CHANGED,) * 3))
            if not changed.any():
                return False
            cv2.copyTo(look, changed, self._look)
        self.view = view
        pieces, self._hands = self._search(view, changed)
        self.spots = pieces.spots.reshape(-1, 2) / loose.SCALE + self._corner
        self.p = self._layout.name_pieces(pieces) if len(self.spots) else self.p[:0]
        return True

    @property
    def outline(self) -> Array:
        """In pixels."""
        return self._table.pixels(rectangle(*self._size) + self._corner, self._layout.piece_height)

    def in_view(self, points: Array) -> Array:
        """These points of the table, in the pixels of `view`."""
        pixels: Array = (points - self._corner) * loose.SCALE
        return pixels

    def under_hand(self, points: Array) -> Array:
        """Which of these points looked like a hand or a sleeve at the last read."""
        columns, rows = self.in_view(points).astype(int).T
        height, width = self._hands.shape
        hidden: Array = self._hands[rows.clip(0, height - 1), columns.clip(0, width - 1)] > 0.5
        return hidden
