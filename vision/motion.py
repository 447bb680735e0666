"""Where a tiny grey frame differs from an earlier one."""

import cv2
import numpy as np

from vision.arrays import Array, Picture

LEAST_STEP = 5.0  # grey levels
CONTRAST = 0.08  # of the frame's mean: a smaller change is flicker or a faint shadow
NOISE_STEPS = 7.0  # times the mean difference between two still frames


class Motion:
    def __init__(self) -> None:
        self._noise = 1.0

    def between(self, now: Picture, before: Picture, learn: bool = False) -> Picture | None:
        """A mask of the pixels that changed, or None if none did. With `learn`, the two frames are consecutive."""
        change = cv2.absdiff(now, before)
        if learn:  # it falls at once and rises slowly, so that hands do not count as noise
            self._noise = min(cv2.mean(change)[0] + 0.02, self._noise * 1.03 + 0.01, 4.0)
        step = max(LEAST_STEP, CONTRAST * cv2.mean(now)[0], NOISE_STEPS * self._noise)
        mask = cv2.threshold(change, step, 1, cv2.THRESH_BINARY)[1]
        return mask if cv2.countNonZero(mask) > 2 else None


class Regions:
    """Outlines in the full picture, as a map of the tiny frame. Where they overlap, the earlier one wins."""

    def __init__(self, outlines: list[Array], shape: tuple[int, ...], small: tuple[int, ...]) -> None:
        self._count = len(outlines)
        self._map = np.zeros(small, np.uint8)
        scale = np.array([small[1] / shape[1], small[0] / shape[0]])
        for label, outline in reversed(list(enumerate(outlines, 1))):
            if len(outline):
                cv2.fillConvexPoly(self._map, (outline * scale).round().astype(np.int32), (label,))

    def touched(self, mask: Picture) -> list[int]:
        """The regions in which more than a speck changed."""
        counts = cv2.calcHist([self._map], [0], mask, [self._count + 1], [0, self._count + 1]).ravel()
        return [int(index) for index in np.flatnonzero(counts[1:] > 2)]

    def largest_outside(self, mask: Picture) -> int:
        """The area of the largest change outside every region."""
        stats = cv2.connectedComponentsWithStats(mask * (self._map == 0))[2]
        return int(stats[1:, cv2.CC_STAT_AREA].max(initial=0))

    def area(self, index: int) -> int:
        return int((self._map == index + 1).sum())
