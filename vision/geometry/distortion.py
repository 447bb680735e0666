"""Estimating how much a lens bends its picture, from flat things of known shape."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Array, Point
from vision.geometry.optics import Optics
from vision.geometry.plane import project, rectangle, rigid

BENDS = (-0.45, 0.15)  # from an action camera's to the most that a zoom lens bends the other way
LEAST_BEND = 0.04  # less moves no cell of a board by 0.3 mm, and is not worth a pass over every frame
CERTAINTY = 4.0  # standard errors by which a bend must differ from none
POSE_ERROR = 0.25  # millimetres, at least, of a point that a board's homography gives
WORST_FIT = 0.8  # millimetres; boards that miss by more do not lie on one table, whatever the lens
MARK_ERROR = 0.7  # millimetres; far more than a mark's own, since the print's measures err together
STRIDE = 0.08  # the most that a number changes in one step
STRETCH = 0.004  # how much wider or taller than its measures a print may be
# A homography that was fitted to a bent board is truest at these places on it, the nodes of Gauss's two-point rule.
_NODES = 0.5 + (rectangle(2, 2) - 1) / (2 * np.sqrt(3))


@dataclass(frozen=True, eq=False)
class Marks:
    """Points of printed lines, each of which was seen at some distance along its direction."""

    at: Array  # n x 2 millimetres
    across: Array  # n x 2 unit vectors
    pixels: Array  # n x 2


@dataclass(frozen=True)
class Estimate:
    bend: float = 0.0
    doubt: float = np.inf  # its standard error
    scatter: float = np.inf  # millimetres by which the boards miss, even with this bend

    @property
    def worth_trying(self) -> bool:
        return abs(self.bend) > max(LEAST_BEND, CERTAINTY * self.doubt)

    @property
    def explains(self) -> bool:
        return self.worth_trying and self.scatter < WORST_FIT


def bend_between(boards: Sequence[tuple[Array, Point]], optics: Optics) -> Estimate:
    """The bend with which these (homography, size) boards lie on one plane, each at its true size.

    They were found in the picture as `optics` corrects it.
    """
    printed = np.array([_NODES * size for _, size in boards])
    seen = optics.to_camera(np.vstack([project(board[0], own) for board, own in zip(boards, printed, strict=True)]))
    printed -= printed.mean(axis=1, keepdims=True)

    def misses(table: Array, stretch: float) -> Array:
        found, wanted = (table @ (1, 1j)).reshape(len(boards), -1), printed @ (1 + stretch, 1j)
        found -= found.mean(axis=1, keepdims=True)
        turns = (found * wanted.conj()).sum(axis=1, keepdims=True)
        apart = (found - wanted * turns / np.abs(turns)).ravel()
        return np.concatenate([apart.real, apart.imag])

    return _solve(misses, seen, boards[0][0], optics, 5 * len(boards) - 6, POSE_ERROR)


def bend_within(marks: Marks, homography: Array, optics: Optics) -> Estimate:
    """The bend with which one board's printed lines are straight."""

    def misses(board: Array, stretch: float) -> Array:
        along: Array = ((board - marks.at) * marks.across).sum(axis=1)
        return along

    return _solve(misses, optics.to_camera(marks.pixels), homography, optics, len(marks.at) - 9, MARK_ERROR)


def _solve(
    misses: Callable[[Array, float], Array], seen: Array, start: Array, optics: Optics, spare: int, error: float
) -> Estimate:
    """Gauss-Newton on the bend, the print's stretch and the homography from corrected pixels to millimetres.

    `spare` is how many more numbers were measured than are fitted, and `error` the least that each is out by.
    """
    if spare < 1:
        return Estimate()
    flat = project(np.linalg.inv(start), optics.from_camera(seen))
    x, y = flat.mean(axis=0)
    unit = rigid(x, y, scale=float(np.ptp(flat, axis=0).max()))
    to_unit = np.linalg.inv(start @ unit)

    def residuals(numbers: Array) -> Array:
        plane = unit @ (np.eye(3) + np.append(numbers[2:], 0).reshape(3, 3)) @ to_unit
        table = project(plane, replace(optics, bend=optics.bend + numbers[0]).from_camera(seen))
        return np.append(misses(table, numbers[1]), numbers[1] / STRETCH * error)

    numbers, step = np.zeros(10), 1e-6
    for _ in range(20):
        now = residuals(numbers)
        slopes = np.column_stack([residuals(numbers + nudge) - now for nudge in np.eye(10) * step]) / step
        spread = np.linalg.inv(slopes.T @ slopes + 0.01 * np.eye(10))  # where the table's origin is tells nothing
        change = spread @ slopes.T @ now
        numbers -= change * min(1, STRIDE / np.abs(change).max(initial=1e-9))
        numbers[0] = np.clip(optics.bend + numbers[0], *BENDS) - optics.bend
        if np.abs(change).max() < 1e-3:
            break
    scatter = float(np.sqrt((residuals(numbers) ** 2).sum() / spare))
    # A strong bend spoils the boards' own fits, so a wide scatter is no reason not to try it.
    doubt = max(min(scatter, WORST_FIT), error) * float(np.sqrt(spread[0, 0]))
    return Estimate(optics.bend + float(numbers[0]), doubt, scatter)
