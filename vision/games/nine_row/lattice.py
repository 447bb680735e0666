"""Placing a sheet exactly, by the flowers in its empty cells."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.games.nine_row import measures as m
from vision.games.nine_row.tags import Tag
from vision.geometry.fit import robust_fit
from vision.geometry.plane import Plane, project, rigid

SCALE = 0.8  # pixels a millimetre in a flattened sheet
BORDER = 20.0  # millimetres of table kept round it
FLAT_SIZE = (m.SHEET_SIZE[0] + 2 * BORDER, m.SHEET_SIZE[1] + 2 * BORDER)
PETAL = 2  # pixels from a flower's middle to a petal's, each way
REACH = 6  # pixels that a flower may be from its place; at 9 the corners of pieces would pass for one
FAINTEST = 0.05  # the least that light petals exceed dark ones by, as a share of their mean; a sharp print has 0.6
ENOUGH = 8  # flowers that prove a sheet is there
LOPSIDED = 0.7  # what a difference between opposite petals takes from a flower
AS_CLEAR, AS_CLEAR_BESIDE = 0.4, 0.25  # of a sheet's clearest flowers: the least for one on it, and on the other sheet
AGREES = 1.5  # millimetres from a fit


@dataclass(frozen=True, eq=False)
class SheetPose:
    homography: Array  # the board's millimetres to pixels, true for this sheet
    flowers: int  # how many agree with it
    faintest: float = FAINTEST  # what would count as a flower on the sheet beside it


def corner_of(sheet: m.Sheet) -> Point:
    return sheet.left - BORDER, -BORDER


def flatten(picture: Picture, sheet: m.Sheet, homography: Array) -> Picture:
    return Plane(homography, np.zeros(3)).flatten(picture, corner_of(sheet), FLAT_SIZE, SCALE)


def bloom(flat: Picture) -> Array:
    """How much each pixel is like the middle of a flower."""
    green = cv2.extractChannel(flat, 1) if flat.ndim == 3 else flat
    soft = cv2.copyMakeBorder(
        cv2.boxFilter(green, cv2.CV_32F, (3, 3)), PETAL, PETAL, PETAL, PETAL, cv2.BORDER_REPLICATE
    )
    far = 2 * PETAL
    a, b, c, d = soft[:-far, :-far], soft[:-far, far:], soft[far:, :-far], soft[far:, far:]
    twist = a + d - b - c
    result: Array = (twist - LOPSIDED * (np.abs(a - d) + np.abs(b - c))) / (0.5 * (a + b + c + d) + 8)
    return result


def seek(blooms: Array, sheet: m.Sheet, faintest: float) -> tuple[Array, Array, float]:
    """Where each cell's flower is, in millimetres, whether it shows, and the `faintest` for the sheet beside this."""
    spots = np.rint((sheet.middles - corner_of(sheet)) * SCALE).astype(int)
    side = 2 * REACH + 1
    windows = np.lib.stride_tricks.sliding_window_view(blooms, (side, side))[spots[:, 1] - REACH, spots[:, 0] - REACH]
    down, across = np.divmod(windows.reshape(len(spots), -1).argmax(axis=1), side)
    x, y = spots[:, 0] + across - REACH, spots[:, 1] + down - REACH
    peak = blooms[y, x]
    before, after = np.stack([blooms[y, x - 1], blooms[y - 1, x]]), np.stack([blooms[y, x + 1], blooms[y + 1, x]])
    fine = np.clip((after - before) / np.maximum(2 * (2 * peak - before - after), 1e-6), -0.5, 0.5)
    clearest = float(np.sort(peak)[-ENOUGH // 2])
    places = (np.stack([x, y]) + fine).T / SCALE + corner_of(sheet)
    return places, peak > max(faintest, AS_CLEAR * clearest), max(FAINTEST, AS_CLEAR_BESIDE * clearest)


def correction(printed: Array, seen: Array, freedom: float) -> tuple[Array, Array]:
    """The homography from printed places to seen ones, and which of them agree with it.

    It is held near a plain shift, to about `freedom` millimetres in 100, so that a few points cannot bend it.
    """
    middle = printed.mean(axis=0)
    (x, y), (u, v) = (printed - middle).T / 100, (seen - middle).T / 100
    one, zero = np.ones_like(x), np.zeros_like(x)
    terms = np.array([[x, y, one, zero, zero, zero, -x * u, -y * u], [zero, zero, zero, x, y, one, -x * v, -y * v]])
    terms = terms.transpose(0, 2, 1).reshape(-1, 8)
    offsets = np.array([u - x, v - y])
    stiffness = np.array([1, 1, 1e-4, 1, 1, 1e-4, 4, 4]) * (0.5 / freedom) ** 2
    shift = np.zeros(8)
    shift[[2, 5]] = np.median(offsets, axis=1)
    fitted = robust_fit(terms, offsets.ravel(), (0.05, 0.025, 0.015, 0.012), damping=stiffness, start=shift, axes=2)
    misses = 100 * np.hypot(*(offsets - (terms @ fitted).reshape(2, -1)))
    frame = rigid(middle[0], middle[1], scale=100)
    return frame @ (np.eye(3) + np.append(fitted, 0).reshape(3, 3)) @ np.linalg.inv(frame), misses < AGREES


def settle(
    picture: Picture,
    sheet: m.Sheet,
    homography: Array,
    tags: Sequence[Tag] = (),
    reaches: Sequence[float] = (np.inf,),
    freedom: float = 2.0,
    faintest: float = FAINTEST,
) -> SheetPose:
    """Improve a rough place. Flowers are trusted out to each of `reaches` from the tags in turn."""
    anchors = np.array([tag.printed for tag in tags]).reshape(-1, 2)
    corners = np.array([tag.corners for tag in tags]).reshape(-1, 2)
    distance = np.linalg.norm(sheet.middles[:, None] - anchors, axis=2).min(axis=1, initial=1e4)
    flowers, beside = 0, faintest
    for reach in reaches:
        seen, shows, beside = seek(bloom(flatten(picture, sheet, homography)), sheet, faintest)
        shows &= distance < reach
        if len(anchors) + shows.sum() < 4:
            return SheetPose(homography, 0)
        seen = np.vstack([seen[shows], project(np.linalg.inv(homography), corners)])
        change, agree = correction(np.vstack([sheet.middles[shows], anchors]), seen, freedom)
        homography, agree = homography @ change, agree[: shows.sum()]
        flowers = int(agree.sum()) if 2 * agree.sum() > len(agree) else 0  # any busy pattern has a few that agree
    return SheetPose(homography / homography[2, 2], flowers, beside)


def slide(picture: Picture, sheet: m.Sheet, homography: Array) -> Array:
    """Shift and turn a rough place, by up to a cell and 6 degrees, to where most flowers fall in cells."""
    blooms = cv2.dilate(np.clip(bloom(flatten(picture, sheet, homography)), 0, 0.25), np.ones((3, 3), np.uint8))
    reach = round(m.PITCH * SCALE)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(blooms, reach), (2 * reach + 1,) * 2)
    shifts = (np.indices(windows.shape[2:]) - reach) / SCALE
    middle = sheet.middles.mean(axis=0)
    best, most = np.eye(3), 0.0
    for angle in np.arange(-6, 6.1, 1.5):
        turn = rigid(middle[0], middle[1], float(angle)) @ rigid(*-middle)
        x, y = np.rint((project(turn, sheet.middles) - corner_of(sheet)) * SCALE).astype(int).T
        votes = windows[y, x].sum(axis=0) * (1 - 0.003 * np.hypot(*shifts))
        if votes.max() > most:
            down, across = shifts.reshape(2, -1)[:, votes.argmax()]
            best, most = rigid(across, down) @ turn, float(votes.max())
    result: Array = homography @ best
    return result
