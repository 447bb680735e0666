"""Where a tiny grey frame differs from an earlier one in more than its light."""

import cv2
import numpy as np

from vision.arrays import Array, Picture

LEAST_STEP = 5.0  # grey levels
CONTRAST = (
    0.09  # of the frame's mean, or of a brighter spot: a smaller change is flicker, or what is left of a shadow's edge
)
NOISE_STEPS = 7.0  # times the mean difference between two still frames
# A change at an edge counts only beyond this share of its height: more, if the whole frame has shifted or blurred.
SLIP, MOST_SLIP = 0.07, 0.5
SOFTENING = 4.0  # times the median share
SPECK = 2  # pixels: no larger a change is noise
GLINT = 6  # and in a moving camera, no more than this within a square of seven
MOST_GAIN = 1.35  # by which the edge of a shadow is taken to differ from the light around it
UNIT_GAIN = 64
MOVED = 2
_NEAR = np.ones((3, 3), np.uint8)


def _lit_like(before: Picture, now: Picture) -> Picture:
    """The earlier frame in the later one's light.

    The gain is a median over ten pixels, about two tiles. So it follows a shadow's soft edge, but no tile or hand.
    """
    size = now.shape[1] // 2, now.shape[0] // 2
    new, old = (cv2.resize(each, size, interpolation=cv2.INTER_LINEAR) for each in (now, before))
    gain = cv2.medianBlur(cv2.divide(new, cv2.max(old, 1), scale=UNIT_GAIN), 5)
    return cv2.multiply(before, cv2.resize(gain, now.shape[::-1]), scale=1 / UNIT_GAIN)


class Motion:
    def __init__(self) -> None:
        self._noise = 1.0

    def _step(self, now: Picture) -> float:
        return max(LEAST_STEP, CONTRAST * cv2.mean(now)[0], NOISE_STEPS * self._noise)

    def any_change(self, now: Picture, before: Picture) -> Picture | None:
        """A mask of all that differs, by the table, the light or the camera; or None if nothing does."""
        return _over(cv2.absdiff(now, before), self._step(now))

    def between(self, now: Picture, before: Picture, learn: bool = False, shaken: bool = False) -> Picture | None:
        """A mask that is MOVED where a thing moved, and 1 where it may have been only light; or None if nothing did.

        With `learn`, the two frames are consecutive. With `shaken`, the camera moved between them.
        """
        change = cv2.absdiff(now, before)
        if learn:  # it falls at once and rises slowly, so that hands do not count as noise
            self._noise = min(cv2.mean(change)[0] + 0.02, self._noise * 1.03 + 0.01, 2.0)
        step = self._step(now)
        if _over(change, step) is None:
            return None
        expected = _lit_like(before, now)
        edges = cv2.morphologyEx(expected, cv2.MORPH_GRADIENT, _NEAR)
        change = cv2.absdiff(now, expected)
        if shaken or (softening := _softening(change, edges, step)) > SLIP:
            # Resampled or out of focus, a frame keeps more or less of its finest detail.
            change, edges = cv2.absdiff(cv2.blur(now, (3, 3)), cv2.blur(expected, (3, 3))), cv2.blur(edges, (3, 3))
            softening = _softening(change, edges, step)
        slip = min(max(SLIP, SOFTENING * softening), MOST_SLIP)
        allowed = cv2.addWeighted(cv2.max(cv2.convertScaleAbs(expected, alpha=CONTRAST), step), 1, edges, slip, 0)
        mask = _over(cv2.subtract(change, allowed), 0)
        if mask is not None and shaken:  # thin lines glint as they cross the samples
            mask = _over(cv2.multiply(cv2.boxFilter(mask, -1, (7, 7), normalize=False), mask), GLINT)
        if mask is None:
            return None
        # A hard shadow's edge gets through the median. But it is still a smooth and slight change of gain.
        gain = cv2.blur(cv2.divide(now, cv2.max(expected, 1), scale=UNIT_GAIN), (3, 3))
        gain = cv2.min(cv2.max(gain, UNIT_GAIN / MOST_GAIN), UNIT_GAIN * MOST_GAIN)
        rest = cv2.subtract(cv2.absdiff(now, cv2.multiply(expected, gain, scale=1 / UNIT_GAIN)), allowed)
        return cv2.add(mask, cv2.min(mask, rest))


def _softening(change: Picture, edges: Picture, step: float) -> float:
    """The share of its height by which most edges have changed. Hands touch few of them; blur and shake touch all."""
    change, edges = change[::3, ::3].ravel(), edges[::3, ::3].ravel()
    shares = change[strong] / edges[strong] if len(strong := np.flatnonzero(edges > int(2 * step))) else np.zeros(1)
    return float(np.partition(shares, len(shares) // 2)[len(shares) // 2])


def _over(change: Picture, step: float) -> Picture | None:
    mask = cv2.threshold(change, step, 1, cv2.THRESH_BINARY)[1]
    return mask if cv2.countNonZero(mask) > SPECK else None


def moved(mask: Picture) -> Picture:
    """Only the pixels at which a thing surely moved, as 1."""
    return cv2.threshold(mask, MOVED - 1, 1, cv2.THRESH_BINARY)[1]


class Movement:
    """A mask of 1 where things moved, asked about in the pixels of the full picture."""

    def __init__(self, mask: Picture, shape: tuple[int, ...]) -> None:
        self._scale = np.array([mask.shape[1] / shape[1], mask.shape[0] / shape[0]])
        self._sums, self._limit = cv2.integral(mask), np.array(mask.shape[::-1])

    def near(self, points: Array, reach: float) -> Array:
        """Which of these points have more than a speck of change within `reach` pixels."""
        corners = np.rint((points[:, None] + ((-reach,), (reach,))) * self._scale).astype(int)
        (left, top), (right, bottom) = np.minimum(np.maximum(corners, 0), self._limit).transpose(1, 2, 0)
        sums = self._sums
        moving: Array = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] > SPECK
        return moving


class Regions:
    """Outlines in the full picture, as a map of the tiny frame. Where they overlap, the earlier one wins."""

    def __init__(self, outlines: list[Array], shape: tuple[int, ...], small: tuple[int, ...]) -> None:
        self._map = np.zeros(small, np.uint8)
        scale = np.array([small[1] / shape[1], small[0] / shape[0]])
        for label, outline in reversed(list(enumerate(outlines, 1))):
            if len(outline):
                cv2.fillConvexPoly(self._map, (outline * scale).round().astype(np.int32), (label,))

    def touched(self, mask: Picture) -> list[int]:
        """The regions in which more than a speck changed."""
        return [index for index, count in enumerate(np.bincount(self._map[mask > 0])[1:].tolist()) if count > SPECK]

    def changed_outside(self, mask: Picture) -> int:
        """The area of the largest change outside every region. The gaps in its pattern count as part of it."""
        whole = cv2.morphologyEx(mask * (self._map == 0), cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
        return int(cv2.connectedComponentsWithStats(whole)[2][1:, cv2.CC_STAT_AREA].max(initial=0))

    def copy(self, index: int, source: Picture, target: Picture) -> None:
        """One region of a tiny frame, into another."""
        np.copyto(target, source, where=self._map == index + 1)

    def area(self, index: int) -> int:
        return int((self._map == index + 1).sum())
