"""Fitting a board's pose to the sketch: the mean light and dark of our own drawings of a board."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.sintra import measures as m
from vision.geometry.plane import Plane, rigid

SCALE = 10 / m.STEP  # pixels a millimetre
SHADE = 9  # pixels over which light is evened out: most of a step
FAINTEST = 0.06  # in log brightness: detail below this is the table's grain
LEAST_MATCH = 0.12  # of the whole sketch, for a place to be worth fitting
CHANCE, PART_SHOWS = 0.2, 0.45  # the correlation of a strip or a window with its part of the sketch
ASIDE, RELUCTANCE = 3, 0.15  # strips; and for each, the correlation that a known board must gain by moving aside
LEAST_STRIPS, LEAST_WINDOWS = 2, 3

_TOP = round((m.HEAD - m.TOP) * m.STEP * SCALE)  # the glazier's band shows only the table
_PALACE = round((m.SPIRE - m.TOP) * m.STEP * SCALE)
_COLUMN = round(m.COLUMN * m.STEP * SCALE)
_TURNED = rigid(*m.BOARD, 180)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 2e-3)


class Fit(NamedTuple):
    homography: Array
    strips: Array  # the correlation of each with the sketch
    windows: Array

    @property
    def likeness(self) -> float:
        return float(self.strips.clip(0).sum() + self.windows.clip(0).sum())

    @property
    def plainest(self) -> float:
        """The correlation of its best strips, which hands and gaps leave alone."""
        return float(np.sort(self.strips)[-LEAST_STRIPS:].mean())

    @property
    def is_board(self) -> bool:
        strips, windows = ((parts > PART_SHOWS).sum() for parts in (self.strips, self.windows))
        return bool(strips >= LEAST_STRIPS and windows >= LEAST_WINDOWS)


def relief(picture: Picture, homography: Array, margin: float = 0.0) -> Array:
    """A board and a margin round it: pale glass above 0 and lead below, in any light and whatever the colour."""
    size = (m.BOARD[0] + 2 * margin, m.BOARD[1] + 2 * margin)
    blue, green, red = cv2.split(Plane(homography, np.zeros(3)).flatten(picture, (-margin, -margin), size, SCALE))
    level = cv2.GaussianBlur(np.log(cv2.max(cv2.max(blue, green), red) + np.float32(8)), (3, 3), 0.7)
    detail = level - cv2.blur(level, (SHADE, SHADE))
    even: Array = detail / np.sqrt(cv2.blur(detail * detail, (SHADE, SHADE)) + FAINTEST**2)
    return even


@cache
def _sketches() -> Array:
    """Of a board as it is set up, and of one whose windows are all full and whose strips have gone."""
    stored = np.frombuffer((files("vision.games.sintra") / "sketch.png").read_bytes(), np.uint8)
    both = np.stack(np.split((np.asarray(cv2.imdecode(stored, cv2.IMREAD_GRAYSCALE), np.float32) - 128) / 128, 2))
    both[:, :_TOP] = 0
    return both


def _correlations(view: Array, sketch: Array, rows: slice) -> Array:
    """For each column of a view, less its sides: the edge of a neighbour would pass for them."""
    seen, drawn = (each[rows].reshape(len(each[rows]), -1, _COLUMN)[..., 2:-2] for each in (view, sketch))
    seen, drawn = seen - seen.mean(axis=0), (drawn - drawn.mean(axis=0)).mean(axis=1, keepdims=True)
    correlations: Array = (seen * drawn).sum(axis=(0, 2)) / (np.sqrt((seen**2).sum(axis=(0, 2)) * (drawn**2).sum()) + 5)
    return correlations


def _placed(picture: Picture, homography: Array, reach: float, either_way: bool) -> Array | None:
    """The pose, within `reach` millimetres of this one, at which the sketch matches best."""
    margin = round(reach * SCALE) / SCALE
    view, best = relief(picture, homography, margin), []
    for turn, seen in ((np.eye(3), view), (_TURNED, cv2.flip(view, -1)))[: 1 + either_way]:
        _, match, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(seen, _sketches()[0], cv2.TM_CCORR))
        best.append(
            (match / np.square(_sketches()[0]).sum() ** 0.5, turn @ rigid(x / SCALE - margin, y / SCALE - margin))
        )
    match, move = max(best, key=lambda each: each[0])
    return homography @ move if match > LEAST_MATCH * _sketches()[0].size ** 0.5 else None


def _aligned(picture: Picture, homography: Array, motion: int) -> Array:
    start = np.eye(3, dtype=np.float32)[: 3 if motion == cv2.MOTION_HOMOGRAPHY else 2]
    everywhere = np.ones(_sketches()[0].shape, np.uint8)
    try:
        warp = cv2.findTransformECC(relief(picture, homography), _sketches()[0], start, motion, _STOP, everywhere, 1)[1]
    except cv2.error:  # it did not converge
        return homography
    to_pixels = rigid(scale=SCALE)
    aligned: Array = homography @ np.linalg.solve(np.vstack([warp, np.eye(3)[len(warp) :]]) @ to_pixels, to_pixels)
    return aligned


def _judged(picture: Picture, homography: Array, known: bool) -> Fit:
    """The pose, or one a few strips aside. Where an end strip has gone, only its full window says that it was there."""
    margin = ASIDE * _COLUMN
    view, (bare, glazed) = relief(picture, homography, margin / SCALE)[margin:-margin], _sketches()
    strips = _correlations(view, bare, slice(_TOP, _PALACE))
    windows = np.maximum(*(_correlations(view, sketch, slice(_PALACE, None)) for sketch in (bare, glazed)))
    totals = np.convolve((np.maximum(strips, windows) - CHANCE).clip(0), np.ones(m.STRIPS), "valid")
    first = int((totals - (RELUCTANCE if known else 1e-3) * np.abs(np.arange(len(totals)) - ASIDE)).argmax())
    own = slice(first, first + m.STRIPS)
    return Fit(homography @ rigid((first - ASIDE) * m.COLUMN * m.STEP), strips[own], windows[own])


def fitted(picture: Picture, guess: Array, reach: float, known: bool = False) -> Fit:
    """A guess may be `reach` millimetres out, and upside down if not `known`. Once in shape, it is placed again."""
    for motion in (cv2.MOTION_AFFINE, cv2.MOTION_HOMOGRAPHY)[known:]:
        if (placed := _placed(picture, guess, reach, either_way=not known)) is None:
            return _judged(picture, guess, known)
        guess, reach = _aligned(picture, placed, motion), min(reach, 1.3 * m.STEP)
    fit = _judged(picture, guess, known)
    return _judged(picture, _aligned(picture, fit.homography, cv2.MOTION_HOMOGRAPHY), known) if fit.is_board else fit
