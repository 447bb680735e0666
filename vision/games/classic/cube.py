"""The square of the score track on which a board's cube stands.

A cube of any colour is a patch that is not the track's print. Seen from the side it hides up to three squares, so its
outline, which the lean gives, is fitted to the patch, and the square is the one under that outline's base.
"""

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.boards.light import colours_at
from vision.games.classic import measures as m
from vision.geometry.plane import Plane, rigid

SIDES = (8.0, 9.5)  # millimetres; the real ones that were measured have 9 to 10
OFF_MIDDLE = 4  # millimetres by which a cube may miss its square's middle
OFF_COST = 0.35  # square millimetres of fit, for the square of that miss
LEAST_CONTRAST = 0.3  # with the print, as a share of white
EDGE = 0.58  # of the cube's contrast: its shadow has less
LEAST_FIT, LEAD = 22.0, 14.0  # square millimetres: of the best square's fit, and of its lead over any other
MOST_BESIDE = 0.3  # of the patch under the outline: with more than that just outside, it is a tile or a finger
RIVAL = 0.6  # of the best fit: with as good a one elsewhere, either thing may be the cube
ELSEWHERE = 35  # millimetres
BAR_CONTRAST, SHOWING = 1.1, 0.72  # a square against the bar below it, and the share of squares that must have it
SHOWING_NEARBY = 0.6  # the cube itself hides some
CHANGED = 0.15  # the share by which a square's colour must move, beyond the light's, for another look
GONE = 0.35  # and under the cube, the share of its contrast with the track: the edge of a shadow changes it less

_CORNER, _SIZE = (-4, -6), (258, 96)  # one pixel to a millimetre
_SQUARES = np.array([m.TRACK_ZERO, *((x, y) for y in m.TRACK_Y for x in m.TRACK_X)])  # by score
_PIXELS = np.round(_SQUARES - _CORNER).astype(int)
_ORANGE = np.arange(20) % 5 == 4
_MISSES = np.mgrid[-OFF_MIDDLE : OFF_MIDDLE + 1, -OFF_MIDDLE : OFF_MIDDLE + 1].reshape(2, -1).T
_DOWN_TO_BAR = np.array([(0, down) for down in (-2.5, 5, 6, 7, 8)])
_TILES_Y = m.ROW_Y[0] - m.TILE / 2 - 2  # the top row's tiles stand below this


def _areas(scores: Array, across: int, down: int) -> Array:
    mask = np.zeros(_SIZE[::-1], bool)
    for x, y in _PIXELS[scores]:
        mask[y - down : y + down + 1, x - across : x + across + 1] = True
    return mask


_PLAIN = _areas(np.arange(101), 3, 3)  # what is flat print even if the pose is a little out
_PLAIN |= _areas(np.array([score for score in range(101) if score % 20 > 1]), 11, 3)
_MAY_BE_ORANGE = _areas(np.arange(0, 101, 5), 7, 5)


class Cube:
    """Looks again only when its square has changed, or any square if it was not found."""

    def __init__(self) -> None:
        self.score: int | None = None
        self._looks: Array | None = None

    def read(self, picture: Picture, plane: Plane) -> None:
        looks = np.log(colours_at(picture, plane, _SQUARES[:, None] + [(-3, -3), (3, 3), (3, -3), (-3, 3)]) + 20)
        looks = looks.mean(axis=1)
        looks -= np.median(looks, axis=0)
        if self._looks is None or self._changed(self._looks, looks):
            self._looks, self.score = looks, cube_on(picture, plane)

    def _changed(self, before: Array, now: Array) -> bool:
        if self.score is None:
            return bool(np.abs(now - before).max() > CHANGED)
        before, now = before[self.score], now[self.score]
        return bool(np.abs(now - before).max() > max(CHANGED, GONE * np.abs(before).max()))


def cube_on(picture: Picture, plane: Plane) -> int | None:
    """0 to 100, or None unless one cube plainly stands on one square."""
    showing = _showing(picture, plane)
    if showing.mean() < SHOWING:
        return None
    flat = plane.flatten(picture, _CORNER, _SIZE, 1.0)
    in_picture = _in_picture(picture, plane)
    known = _PLAIN & in_picture
    reach = float(plane.lean([(0, _TILES_Y), (m.BOARD, _TILES_Y)])[:, 1].min()) * m.TILE_HEIGHT
    known[max(round(_TILES_Y + reach - _CORNER[1]), 0) :] = False
    contrast = _unlike_print(flat) * known
    _, peak, _, (x, y) = cv2.minMaxLoc(cv2.erode(contrast, np.ones((4, 4), np.uint8)))
    if peak < LEAST_CONTRAST:
        return None
    patch = ((contrast / peak - EDGE) * 5).clip(-1, 1) * known  # 1 where print is hidden, -1 where it shows
    lean = plane.lean([(x + _CORNER[0], y + _CORNER[1])])[0].clip(-3, 3)
    outlines = [_outline(side, lean) for side in SIDES]
    spots = _PIXELS[:, None] + _MISSES
    sums = np.max([_under(outline, patch) for outline in outlines], axis=0)
    fits = sums[spots[..., 1], spots[..., 0]] - OFF_COST * (_MISSES**2).sum(axis=1)
    best = fits.max(axis=1)
    score, second = np.argsort(-best)[:2]
    elsewhere = np.linalg.norm(_SQUARES - _SQUARES[score], axis=1) > ELSEWHERE
    if best[score] < max(LEAST_FIT, best[second] + LEAD, best[elsewhere].max() / RIVAL):
        return None
    spot = spots[score, fits[score].argmax()]
    under, near, around = (_laid(outlines[-1], spot, margin) for margin in (0, 1, 8))
    alone = (patch[around & ~near] > 0).sum() <= MOST_BESIDE * (patch[under] > 0).sum()
    open_track = showing[~elsewhere].mean() >= SHOWING_NEARBY  # or the patch may be a gap between fingers
    return int(score) if alone and open_track and in_picture[spot[1], spot[0]] else None


def _in_picture(picture: Picture, plane: Plane) -> Array:
    across, down = picture.shape[1::-1]
    stretch = np.array([[across / 64, 0, across / 128], [0, down / 64, down / 128], [0, 0, 1]])  # of a tiny stand-in
    onto = np.linalg.solve(stretch, plane.homography @ rigid(*_CORNER))
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    inside = cv2.warpPerspective(np.ones((64, 64), np.uint8), onto, _SIZE, flags=flags)
    shown: Array = cv2.erode(inside, np.ones((3, 3), np.uint8)) > 0
    return shown


def _unlike_print(flat: Picture) -> Array:
    """How far each pixel is from the print that should be there, in the light of the squares round it."""
    smooth = cv2.morphologyEx(flat, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))  # without numbers and thin lines
    squares = cv2.blur(smooth, (5, 5))[_PIXELS[1:, 1], _PIXELS[1:, 0]].reshape(5, 20, 3).astype(np.float32) + 4
    orange = np.median((squares[:, _ORANGE] / squares[:, np.roll(_ORANGE, -1)]).reshape(-1, 3), axis=0)
    squares[:, _ORANGE] = squares[:, np.roll(_ORANGE, -2)]
    lights = cv2.medianBlur(cv2.copyMakeBorder(squares, 2, 2, 2, 2, cv2.BORDER_REFLECT_101), 5)[2:-2, 2:-2]
    (left, top), (right, bottom) = _PIXELS[1], _PIXELS[100]
    to_pixels = np.array([[(right - left) / 19, 0, left], [0, (bottom - top) / 4, top]])
    off = (smooth + np.float32(4)) / cv2.warpAffine(lights, to_pixels, _SIZE, borderMode=cv2.BORDER_REPLICATE) - 1
    way = orange - 1  # glare and blur leave an orange square anywhere between its own colour and white
    along = cv2.transform(off, way[None] / (way @ way + 1e-3)).clip(0, 1.15) * _MAY_BE_ORANGE
    off = np.minimum(off - cv2.merge([along * share for share in way]), 0.15)  # only glare is much brighter than white
    distance: Array = np.sqrt(cv2.transform(off * off, np.full((1, 3), 1 / 3)))
    return distance


def _outline(side: float, lean: Array) -> Array:
    """What a cube hides, with the middle of its base in the middle."""
    half = int(side * (0.5 + np.abs(lean).max())) + 2
    base = side / 2 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    corners = (np.vstack([base, base + side * lean]) + half + 0.5) * 4 - 0.5
    fine = np.zeros((4 * (2 * half + 1),) * 2, np.float32)
    cv2.fillConvexPoly(fine, cv2.convexHull(np.round(corners).astype(np.int32)), (1.0,))
    return cv2.resize(fine, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)


def _under(outline: Array, patch: Array) -> Array:
    """The sum of the patch under an outline whose base is at each pixel."""
    return cv2.matchTemplate(np.pad(patch.astype(np.float32), len(outline) // 2), outline, cv2.TM_CCORR)


def _laid(outline: Array, spot: Array, margin: int) -> Array:
    """The pixels within `margin` of an outline whose base is at this pixel."""
    shift = np.column_stack([np.eye(2), spot - len(outline) // 2])
    laid: Array = cv2.dilate(cv2.warpAffine(outline, shift, _SIZE), np.ones((2 * margin + 1,) * 2, np.uint8)) > 0.5
    return laid


def _showing(picture: Picture, plane: Plane) -> Array:
    """Which squares stand out from the bar below them, as none does under a hand. Those off the picture pass."""
    red = colours_at(picture, plane, _SQUARES[:, None] + _DOWN_TO_BAR)[..., 2]
    showing: Array = (red[:, 0] > BAR_CONTRAST * red[:, 1:].min(axis=1) + 2) | (red[:, 0] == 0)
    return showing
