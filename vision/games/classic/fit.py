"""Fit a board exactly, by pulling its printed edges and lines onto those in the picture.

The fit starts from the feature that suggested the board and spreads outwards. Print repeats itself, so a probe joins
in only once the fit so far tells its place well enough not to mistake its neighbour for it.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.classic import measures as m
from vision.games.classic import pose
from vision.geometry.distortion import Marks
from vision.geometry.fit import robust_fit
from vision.geometry.plane import project, rectangle, rigid, shrink

STEP = 0.5  # millimetres between samples across an edge
IN_PLACE = 1.0  # millimetres
MATCHING = 0.55  # the least correlation between a probe's shape and the picture
PLAINLY = 0.7  # and one that is seldom reached by chance
ROUNDS = 7
LEAST_REACH = 2.5  # millimetres
PROBE_ERROR = 1.2  # millimetres; more than one probe's own, since neighbours err together
FEWEST_PROBES, LEAST_RIGHT = 8, 0.15  # with fewer in reach, or a smaller share of them in place, a guess is dropped
WORTHLESS = 0.45  # a probe that matches no better has no say in a fit
FAR_PENALTY = 0.3  # of a match at the end of a probe's reach
BORNE_OUT = 0.6  # of a mark's neighbours
# Painted shadows move the palest of the mortar and of the sockets' joints left and down by about this much.
MORTAR_SHIFT, JOINT_SHIFT = (-0.5, 0.5), (-0.1, 0.4)
_ALONG = np.array([-1.8, 0.0, 1.8])
_OFFSETS = np.arange(-6, 7) * STEP
_SHAPES = np.stack(
    [
        np.tanh(_OFFSETS / 0.5) * np.exp(-((_OFFSETS / 2.6) ** 2)),  # dark, then pale
        -np.exp(-((_OFFSETS / 0.9) ** 2)),  # a thin dark line
        -np.exp(-((_OFFSETS / 1.9) ** 2)),  # a dark bar
        np.exp(-((_OFFSETS / 1.3) ** 2)),  # pale mortar
        -np.exp(-(((np.abs(_OFFSETS) - 1.2) / 0.8) ** 2)),  # the outlines of two sockets
    ]
)
_SHAPES -= _SHAPES.mean(axis=1, keepdims=True)
_SHAPES /= np.linalg.norm(_SHAPES, axis=1, keepdims=True)
EDGE, LINE, BAR, MORTAR, JOINT = range(5)
BLUE, GREEN, RED = range(3)
TRACK, FRAME, LINES, WALL, FLOOR = range(5)
INDEPENDENT = (0.7, 0.5, 1.0, 1.0, 1.0)  # what a probe of each is worth: one edge can please many of the frame's
BY_CHANCE = 0.22  # the share of probes that find something in place on any busy print


def _between(places: tuple[float, ...]) -> Array:
    return np.convolve(places, (0.5, 0.5), "valid")


def _probes() -> Array:
    """Rows of x, y, direction x, direction y, shape, channel, feature and furthest reach.

    In red all the pale print is bright and all the blue print dark. The sockets' ochre lines show in blue. A probe
    reaches less far than the next print like its own; for an edge, that is the board's outline, 9 mm away.
    """
    rows: list[tuple[float, ...]] = []
    rows += [(x, y, 1, 0, LINE, RED, TRACK, 5) for y in m.TRACK_Y[::2] for x in _between(m.TRACK_X)]
    rows += [(x, y, 0, 1, BAR, RED, TRACK, 6) for y in _between(m.TRACK_Y) for x in m.TRACK_X[::2]]
    left, top, right, _ = m.PLAY_PANEL
    rows += [(x, top, 0, 1, EDGE, RED, FRAME, 6) for x in range(15, 95, 10)]
    rows += [(left, y, 1, 0, EDGE, RED, FRAME, 6) for y in range(92, 200, 9)]
    rows += [(right, y, -1, 0, EDGE, RED, FRAME, 6) for y in range(92, 200, 9)]
    rows += [(x, 201.2, 0, -1, EDGE, RED, FRAME, 6) for x in range(186, 238, 7)]
    for row, y in enumerate(m.ROW_Y):
        rows.append((m.ARROW_X - 1.8, y + 3.2, 1, 0, BAR, RED, LINES, 10))
        rows += [(x, y, 1, 0, JOINT, BLUE, LINES, 8) for x in _between(m.LINE_X)[4 - row :]]
    for row, y in enumerate(_between(m.ROW_Y)):
        rows += [(x, y, 0, 1, JOINT, BLUE, LINES, 8) for x in m.LINE_X[4 - row :]]
    for row in range(5):
        for column in range(4):  # each in a channel in which the prints on both sides are dark
            channel = BLUE if m.printed_colour(row, column) in ("yellow", "red") else RED
            rows.append((_between(m.WALL_X)[column], m.ROW_Y[row], 1, 0, MORTAR, channel, WALL, 8))
            channel = BLUE if m.printed_colour(column + 1, row) in ("yellow", "red") else RED
            rows.append((m.WALL_X[row], _between(m.ROW_Y)[column], 0, 1, MORTAR, channel, WALL, 8))
    rows += [(x, y, 1, 0, BAR, RED, FLOOR, 10) for x in _between(m.FLOOR_X) for y in (222, 231)]
    foot = m.FLOOR_Y + m.FLOOR_SPACE[1] / 2
    rows += [(x + side, foot, 0, -1, EDGE, RED, FLOOR, 6) for x in m.FLOOR_X for side in (-4, 4)]
    probes = np.array(rows, float)
    probes[probes[:, 4] == MORTAR, :2] += MORTAR_SHIFT
    probes[probes[:, 4] == JOINT, :2] += JOINT_SHIFT
    return probes


_PROBES = _probes()
_AT, _ACROSS, _FURTHEST = _PROBES[:, :2], _PROBES[:, 2:4], _PROBES[:, 7]
_SHAPE, _CHANNEL, _FEATURE = _PROBES[:, 4:7].astype(int).T
_SLOPES = pose.slopes(_AT, _ACROSS)
_BOLD = np.isin(_FEATURE, (TRACK, FRAME, FLOOR))
_NEAR = (np.linalg.norm(_AT[:, None] - _AT, axis=2) < 35).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Fit:
    homography: Array
    in_place: Array  # for each probe, whether the print is where it should be
    astray: Array  # for each, whether its print shows plainly, but somewhere else
    shown: Array  # for each probe, whether it is in the picture

    @cached_property
    def evidence(self) -> Array:
        """For each feature, the log odds that so many of its probes are in place by more than chance. Best first."""
        shown = np.bincount(_FEATURE, self.shown, minlength=len(INDEPENDENT))
        share = (np.bincount(_FEATURE, self.in_place, minlength=len(INDEPENDENT)) / (shown + 0.01)).clip(BY_CHANCE)
        each = share * np.log(share / BY_CHANCE) + (1 - share) * np.log((1 - share) / (1 - BY_CHANCE))
        return -np.sort(-each * shown * INDEPENDENT)

    @property
    def dissent(self) -> float:
        """The share of the bold print that is astray. What a hand hides is neither in place nor astray."""
        return float(self.astray.sum() / (self.astray.sum() + (self.in_place & _BOLD).sum() + 1))

    def without_track(self) -> "Fit":
        """For a board that has none."""
        return Fit(self.homography, *(each & (_FEATURE != TRACK) for each in (self.in_place, self.astray, self.shown)))

    def core(self) -> Array:
        """The pixels of the one neighbourhood that fits best. There the pose is right, even if not elsewhere."""
        company = (_NEAR @ self.in_place) / (_NEAR @ self.shown + 4) * self.in_place
        return project(self.homography, _AT[(_NEAR[company.argmax()] > 0) & self.in_place])


def _measure(picture: Picture, homography: Array, which: Array, reaches: Array) -> tuple[Array, Array]:
    """How far each of these probes is from its best match within its reach, and how well that matches (0 to 1)."""
    steps, rows = round(reaches.max() / STEP), np.arange(len(which))
    across = (np.arange(-steps - 6, steps + 7) * STEP).astype(np.float32)
    directions = _ACROSS[which] @ homography[:, :2].T
    starts = (_AT[which, None] + _ACROSS[which, None, ::-1] * _ALONG[:, None]) @ homography[:, :2].T + homography[:, 2]
    starts, directions = starts.reshape(-1, 3).T.astype(np.float32), directions.repeat(len(_ALONG), 0).T
    x, y, depth = starts[..., None] + directions.astype(np.float32)[..., None] * across
    seen = cv2.remap(picture, x / depth, y / depth, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    profile = seen.reshape(len(which), len(_ALONG), -1, 3)[rows, :, :, _CHANNEL[which]].mean(axis=1, dtype=np.float32)
    windows = np.lib.stride_tricks.sliding_window_view(profile, len(_OFFSETS), axis=1)
    response = np.einsum("pwk,pk->pw", windows, _SHAPES[_SHAPE[which]].astype(np.float32))
    far = np.abs(across[6:-6]) / reaches[:, None]
    best = (response * (1 - FAR_PENALTY * far**2) * (far <= 1)).argmax(axis=1).clip(1, 2 * steps - 1)
    before, peak, after = (response[rows, best + shift] for shift in (-1, 0, 1))
    between = np.clip((after - before) / (2 * np.maximum(2 * peak - before - after, 1e-3)), -1, 1)
    chosen = windows[rows, best]
    noise = 0.02 * chosen.mean(axis=1) + 0.7
    match = peak / (np.sqrt(len(_OFFSETS)) * np.hypot(chosen.std(axis=1), noise))
    return (best + between - steps) * STEP, np.clip(match, 0, 1)


def _shown(picture: Picture, homography: Array) -> Array:
    pixels = project(homography, _AT)
    shown: Array = ((pixels >= 1) & (pixels < np.array(picture.shape[1::-1]) - 2)).all(axis=1)
    return shown


def _cropped(picture: Picture, homography: Array) -> tuple[Picture, Array]:
    """The board's surroundings at two or three pixels a millimetre at most, and the map back to the picture."""
    corners = project(homography, rectangle(m.BOARD + 60, m.BOARD + 60) - 30)
    low = np.clip(corners.min(axis=0), 0, np.array(picture.shape[1::-1]) - 8).astype(int)
    high = np.maximum(corners.max(axis=0).clip(0, 1e5).astype(int), low + 8)
    crop, back = shrink(picture[low[1] : high[1], low[0] : high[0]], 1000)
    return crop, rigid(*low) @ back


def marks(picture: Picture, homography: Array) -> Marks:
    """Where the boldest print lies, which no tile stands beside, even if it is a few millimetres from its place."""
    crop, back = _cropped(picture, homography)
    within = np.linalg.solve(back, homography)
    which = np.flatnonzero(_shown(crop, within) & _BOLD)
    misses, match = _measure(crop, within, which, 0.8 * _FURTHEST[which])
    # A lens bends lines smoothly, so a mark that its neighbours do not bear out is something else.
    near = (_NEAR[which][:, which] > 0) & (np.abs(_ACROSS[which] @ _ACROSS[which].T) > 0.5) & (match > MATCHING)
    shifts = misses * _ACROSS[which].sum(axis=1)
    kept = (match > MATCHING) & (
        (near & (np.abs(shifts - shifts[:, None]) < IN_PLACE)).sum(1) > BORNE_OUT * near.sum(1)
    )
    at, across = _AT[which[kept]], _ACROSS[which[kept]]
    return Marks(at, across, project(homography, at + across * misses[kept, None]))


def shows_a_track(picture: Picture, homography: Array) -> bool:
    """Whether most of any one row of the score track is in its place."""
    crop, back = _cropped(picture, homography)
    which = np.flatnonzero(_FEATURE == TRACK)
    misses, match = _measure(crop, np.linalg.solve(back, homography), which, np.full(len(which), LEAST_REACH))
    in_place, rows = (np.abs(misses) < IN_PLACE) & (match > MATCHING), _AT[which, 1]
    return any(in_place[rows == row].mean() > 3 * BY_CHANCE for row in m.TRACK_Y[::2])


def fit(whole: Picture, guess: Array, given: Array) -> Fit | None:
    """The board nearest to a guess, of which `given` is the `pose.knowledge`."""
    picture, back = _cropped(whole, guess)
    homography, known = np.linalg.solve(back, guess), given
    for turn in range(ROUNDS):
        doubts = np.sqrt(((_SLOPES @ np.linalg.inv(known)) * _SLOPES).sum(axis=1))
        shown = _shown(picture, homography)
        which = np.flatnonzero(shown & (1.5 * doubts < _FURTHEST))
        if len(which) < FEWEST_PROBES:
            return None
        reaches = np.clip(3 * doubts[which] + 1.5, LEAST_REACH, _FURTHEST[which])
        misses, match = _measure(picture, homography, which, reaches)
        trust, slopes = np.clip(2 * (match - WORTHLESS), 0, 1) / PROBE_ERROR**2, _SLOPES[which]
        widest = float(np.median(reaches))
        change = robust_fit(slopes, misses, (2 * widest, widest, widest / 2, 1.2, 0.8), trust, given / 4)
        misses -= slopes @ change
        homography = pose.changed(homography, change)
        right = (np.abs(misses) < IN_PLACE) & (match > MATCHING)
        if right.mean() < LEAST_RIGHT:
            return None
        known = given + (slopes.T * (trust * right)) @ slopes
        if turn and len(which) == shown.sum() and np.abs(slopes @ change).max() < IN_PLACE / 2:
            break
    in_place, astray = np.zeros((2, len(_AT)), bool)
    in_place[which] = right
    if len(missing := np.flatnonzero(shown & ~in_place & _BOLD)):
        misses, match = _measure(picture, homography, missing, _FURTHEST[missing])
        astray[missing] = (match > PLAINLY) & (np.abs(misses) > 1.5 * IN_PLACE)
    homography = back @ homography
    return Fit(homography / homography[2, 2], in_place, astray, shown)
