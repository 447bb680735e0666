"""Arms over the factories and the centre, where no print says what should be seen.

An arm is something wide that was not there before, and that reaches in from outside.
"""

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane, rigid

SCALE = 0.2  # pixels a millimetre
DIFFERENT = 0.2  # in log brightness, in any one colour
LEAST_AREA_MM = 3500.0  # less than a hand
STAYS_SECONDS = 5.0  # what has lain still for longer is taken for part of the table: a drink, a patch of light
MOST_SHARE = 0.5  # when more than this differs, the light has changed
_WIDE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))  # 35 mm: wider than a piece, narrower than a wrist
_LOG = np.log(np.arange(256, dtype=np.float32) + 12)


def _differs(view: Array, other: Array) -> Array:
    change = view - other
    sample = change[::4, ::4].reshape(-1, 3)
    gain = np.partition(sample, len(sample) // 2, axis=0)[len(sample) // 2]
    blue, green, red = cv2.split(cv2.absdiff(change, (*gain.tolist(), 0.0)))  # type: ignore[call-overload]
    mask: Array = np.maximum(np.maximum(blue, green), red) > DIFFERENT
    return mask


class Arms:
    def __init__(self, table: Plane, corner: Point, size: Point) -> None:
        self._table, self._corner, self._size = table, corner, size
        self._grounds: list[Array] = []  # the table's last two looks with no arm, newest first
        self._mask: Array = np.zeros((1, 1), bool)
        self._last: Array | None = None
        self._since = 0.0

    @property
    def due(self) -> float | None:
        """When to look again even if nothing moves."""
        return self._since + STAYS_SECONDS if self._mask.any() else None

    def look(self, picture: Picture, time: float, settled: bool) -> None:
        coarse = cv2.warpPerspective(
            picture,
            self._table.homography @ rigid(*self._corner, scale=0.5 / SCALE),
            (2 * round(self._size[0] * SCALE), 2 * round(self._size[1] * SCALE)),
            flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP,
        )
        view = cv2.blur(cv2.LUT(cv2.resize(coarse, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), _LOG), (2, 2))
        if not self._grounds:
            self._grounds, self._mask = [view], np.zeros(view.shape[:2], bool)
        mask = self._reaching(view, self._grounds[0])
        if mask.any() and len(self._grounds) > 1 and not self._reaching(view, self._grounds[1]).any():
            self._grounds.reverse()  # what was taken for part of the table has gone again
            mask[:] = False
        if mask.any():
            resting = self._mask.any() and self._last is not None and _differs(view, self._last)[mask].mean() < 0.08
            if not resting:
                self._since = time
            if mask.mean() > MOST_SHARE or (resting and (settled or time >= self._since + STAYS_SECONDS)):
                self._grounds, mask = [view, self._grounds[0]], np.zeros_like(mask)
        else:
            self._grounds[0] = view
        self._mask, self._last = mask, view

    @staticmethod
    def _reaching(view: Array, ground: Array) -> Array:
        changed = _differs(view, ground).astype(np.uint8)
        mask = np.zeros(changed.shape, bool)
        if cv2.countNonZero(changed) < LEAST_AREA_MM * SCALE**2:
            return mask
        whole = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((2, 2), np.uint8))
        count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(whole, cv2.MORPH_OPEN, _WIDE))
        for label in range(1, count):
            x, y, width, height, area = stats[label]
            at_edge = min(x, y, changed.shape[1] - x - width, changed.shape[0] - y - height) <= 1
            if at_edge and area >= LEAST_AREA_MM * SCALE**2:
                mask |= labels == label
        return mask

    def over(self, points: Array) -> Array:
        """Which of these points of the table an arm hides."""
        columns, rows = ((points - self._corner) * SCALE).round().astype(int).T
        hidden: Array = self._mask[rows.clip(0, self._mask.shape[0] - 1), columns.clip(0, self._mask.shape[1] - 1)]
        return hidden
