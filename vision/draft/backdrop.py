"""How the middle of the table usually looks. It tells shadows from arms where no print says what should be seen.

A shadow changes only brightness, and gently from place to place, so it can be divided out. An arm changes colour or
detail, is wide, and reaches in from outside.
"""

from collections.abc import Callable

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane, rigid
from vision.motion.steady import SteadyPicture

SCALE = 0.2  # pixels a millimetre
DARKEST = 0.04  # of white: added to every level, so that noise in the dark is no detail
# The rest are in log brightness.
OTHER_COLOUR = 0.12  # any one colour against the mean of the three
OTHER_DETAIL = 0.2  # against the median of the 50 mm around
SHARP_EDGE = 0.45  # across 10 mm
DEEPEST_SHADOW = -1.3
EVEN_LIGHT = 0.07  # gains within this are not worth applying
SETTLING = 0.02  # a second: how fast a light that stays becomes the usual one

LEAST_AREA_MM = 3500.0  # less than a hand
HAND_SHARE = 0.25  # of a hand that the network must know, when its sleeve is the colour of the table
STAYS_SECONDS = 5.0  # what has lain still for longer is taken for part of the table: a drink, a patch of light
STILL_SHARE = 0.85  # of its pixels
GHOST = 0.8  # an outline that is fainter than this against the ground's is of something that has gone
PROVEN_SECONDS = 6.0  # ground that has looked the same for this long holds no arm, so nothing can have gone from it
MOST_SHARE = 0.6  # when more than this differs, it is another lamp or another cloth
_WIDE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))  # 35 mm: wider than a piece, narrower than a wrist
_NEAR = np.ones((3, 3), np.uint8)
_MEAN = np.full((1, 3), 1 / 3, np.float32)

Skin = Callable[[Array], Array]  # which of these points of the table a network takes for a hand


def _response(view: Array, other: Array) -> Array:
    """How far each colour follows the light, against the brightest. In a green cloth the red has nothing to lose."""
    colours = cv2.split(np.maximum(1 - DARKEST * np.exp(-0.5 * (view + other)), 0.05))
    most = cv2.max(cv2.max(colours[0], colours[1]), colours[2])
    shares: list[Array] = [colour / most for colour in colours]
    return cv2.merge(shares)


def compare(view: Array, other: Array) -> tuple[Array, Picture]:
    """How much brighter one log view is than another at each pixel, and where it differs in more than its light."""
    change, response = view - other, _response(view, other)
    light: Array = cv2.transform(change, _MEAN) / cv2.transform(response, _MEAN)
    tint = change - response * light[..., None]
    sample = np.dstack([tint[::4, ::4], light[::4, ::4]]).reshape(-1, 4)
    *usual_tint, usual_light = np.partition(sample, len(sample) // 2, axis=0)[len(sample) // 2].tolist()
    blue, green, red = (np.abs(own - usual) for own, usual in zip(cv2.split(tint), usual_tint, strict=True))
    half = cv2.resize(light, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    odd = np.maximum(np.maximum(blue, green), red) > OTHER_COLOUR
    odd |= np.abs(light - cv2.resize(cv2.medianBlur(half, 5), light.shape[::-1])) > OTHER_DETAIL
    odd |= cv2.morphologyEx(light, cv2.MORPH_GRADIENT, _NEAR) > SHARP_EDGE
    return light, (odd | (light < usual_light + DEEPEST_SHADOW)).astype(np.uint8)


def novelty(view: Array, other: Array) -> Array:
    """How far each pixel of a log view is from all that lies near it in another, once the light is allowed for.

    So a bold cloth, seen a little out of register, shows nothing new.
    """
    half = cv2.resize(view - other, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    lit = view - cv2.resize(cv2.medianBlur(cv2.medianBlur(half, 5), 5), view.shape[1::-1])
    beyond: Array = np.maximum(lit - cv2.dilate(other, _NEAR), cv2.erode(other, _NEAR) - lit).max(axis=2).clip(0)
    return beyond


def log_view(view: SteadyPicture, table: Plane, corner: Point, size: tuple[int, int], white: Array) -> Array:
    """So many pixels of the table at SCALE, in log brightness."""
    coarse = view.coarse(table.homography @ rigid(*corner, scale=1 / SCALE), size)
    levels = np.log(np.arange(256)[:, None, None] / np.maximum(white, 8) + DARKEST).astype(np.float32)
    return cv2.blur(cv2.LUT(coarse, levels), (2, 2))


def _coarse_edges(view: Array) -> Array:
    """Edges with a cloth's pattern averaged out."""
    return cv2.morphologyEx(cv2.blur(view, (5, 5)), cv2.MORPH_GRADIENT, _NEAR)


class Backdrop:
    def __init__(self, table: Plane, corner: Point, size: Point, earlier: "Backdrop | None" = None) -> None:
        """It takes over what an `earlier` one knows of the same table."""
        self.table, self._corner = table, (round(corner[0] * SCALE) / SCALE, round(corner[1] * SCALE) / SCALE)
        self._earlier: Backdrop | None = earlier if earlier is None or earlier._ground is not None else earlier._earlier
        self._size = 2 * round(size[0] * SCALE / 2), 2 * round(size[1] * SCALE / 2)
        self._ground: Array | None = None  # the table with no arm and no shadow
        self._arms: Array = np.zeros(self._size[::-1], bool)
        self._light: Array = np.zeros(self._size[::-1], np.float32)
        self._former: Array = np.zeros((*self._size[::-1], 3), np.float32)  # the ground before its last change
        self._proven_at: Array = np.zeros(self._size[::-1])  # when each pixel of the ground will have proved itself
        self._stirred_at: Array = np.zeros(self._size[::-1])  # when each pixel of an arm last changed
        self._last: Array | None = None
        self._time = 0.0

    def look(self, picture: SteadyPicture, white: Array, time: float, settled: bool, skin: Skin) -> None:
        view = log_view(picture, self.table, self._corner, self._size, white)
        if (ground := self._ground) is None:
            ground = self._first_ground(view)
            self._former[:], self._proven_at[:] = ground, time + PROVEN_SECONDS
        light, odd = compare(view, ground)
        proven = self._proven_at <= time
        wide = self._reaching(odd, view, ground, proven, skin)
        plain = 1 - cv2.dilate(np.maximum(odd, wide.astype(np.uint8)), _NEAR).astype(np.float32)
        self._light = self._spread(light, plain)
        staying = self._staying(wide, view, time, settled)
        arms = wide & ~staying if wide.mean() <= MOST_SHARE else np.zeros_like(wide)
        changed = (odd > 0) & ~arms
        self._former[changed & proven] = ground[changed & proven]
        self._proven_at[changed] = time + PROVEN_SECONDS
        self._proven_at[staying] = np.inf  # it may yet go
        settling = SETTLING * min(abs(time - self._time), 2.0)
        unshaded = view - _response(view, ground) * (self._light - self._light.clip(-settling, settling))[..., None]
        near_arms = cv2.dilate(arms.astype(np.uint8), _WIDE) > 0
        self._ground = np.where(near_arms[..., None], ground, unshaded)
        self._arms, self._last, self._time = arms, view, time

    def _staying(self, arms: Array, view: Array, time: float, settled: bool) -> Array:
        """Those of the arms that have lain still for too long to be one."""
        staying = np.zeros_like(arms)
        if self._last is None or not arms.any():
            return staying
        self._stirred_at[~self._arms | (compare(view, self._last)[1] > 0)] = time
        still = self._stirred_at < time if settled else self._stirred_at <= time - STAYS_SECONDS
        count, labels = cv2.connectedComponents(arms.astype(np.uint8))
        for own in (labels == label for label in range(1, count)):
            staying |= own & (still[own].mean() > STILL_SHARE)
        return staying

    def _first_ground(self, view: Array) -> Array:
        earlier, self._earlier = self._earlier, None
        if earlier is None or earlier._ground is None:
            return view
        x, y = np.subtract(earlier._corner, self._corner) * SCALE
        shift, rest = np.array([[1, 0, x], [0, 1, y]]), view - np.float32(np.median(earlier._light))
        return cv2.warpAffine(earlier._ground, shift, self._size, rest, cv2.INTER_NEAREST, cv2.BORDER_TRANSPARENT)

    @staticmethod
    def _spread(light: Array, plain: Array) -> Array:
        """The light everywhere, from where it can be measured: nearby if possible, and else further off."""
        spread: Array = np.zeros_like(light)
        for span, doubt in ((21, 0.01), (5, 0.15)):
            spread = (cv2.blur(light * plain, (span, span)) + doubt * spread) / (cv2.blur(plain, (span, span)) + doubt)
        return spread

    def _reaching(self, odd: Picture, view: Array, ground: Array, proven: Array, skin: Skin) -> Array:
        """Where arms are. The place from which one has gone differs too, but its outline is in the ground.

        A bold cloth has stronger outlines than any arm, so that is asked only where the ground could hold one.
        """
        arms = np.zeros(odd.shape, bool)
        if cv2.countNonZero(odd) < LEAST_AREA_MM * SCALE**2 / 2:
            return arms
        odd = cv2.min(odd, compare(view, self._former)[1])  # what looks as it did before is the table again
        whole = cv2.morphologyEx(cv2.morphologyEx(odd, cv2.MORPH_CLOSE, _NEAR), cv2.MORPH_OPEN, _WIDE)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(whole)
        for label in 1 + np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= LEAST_AREA_MM * SCALE**2):
            (x, y, width, height, _), own = stats[label], (labels == label).astype(np.uint8)
            at_edge = min(x, y, odd.shape[1] - x - width, odd.shape[0] - y - height) <= 1
            if at_edge or skin(np.argwhere(own)[:, ::-1] / SCALE + self._corner).mean() > HAND_SHARE:
                outline = cv2.morphologyEx(own, cv2.MORPH_GRADIENT, _NEAR) > 0
                now, before = (_coarse_edges(each)[outline].sum() for each in (view, ground))
                arms |= (own > 0) & (now > GHOST * before or proven[own > 0].mean() > 0.5)
        return arms

    def under_arm(self, points: Array) -> Array:
        """Which of these points of the table an arm hides."""
        columns, rows = ((points - self._corner) * SCALE).round().astype(int).T
        hidden: Array = self._arms[rows.clip(0, self._size[1] - 1), columns.clip(0, self._size[0] - 1)]
        return hidden

    def shade(self, corner: Point, size: tuple[int, ...], scale: float) -> Array | None:
        """See `patch.Shade`."""
        left, top = (np.subtract(corner, self._corner) * SCALE).clip(0).astype(int)
        own = self._light[top : top + round(size[1] * SCALE / scale), left : left + round(size[0] * SCALE / scale)]
        if not own.size or np.abs(own).max() < EVEN_LIGHT:
            return None
        return cv2.resize(np.exp(-own), (size[0], size[1]))
