"""Which discs are this game's factories, and which is which after something has moved."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from vision.arrays import Array
from vision.geometry.plane import inside
from vision.layout import Disc

NEIGHBOURS = 5.5  # radii: factories further apart than this are not in one ring
WIDE_NEIGHBOURS = 9.0  # unless that makes the ring whole and round
OFF_RING_MM = 50.0  # when there are too many, one this far out of the ring is a spare
SAME_SHIFT_MM = 12.0  # factories that end up this near to their places agree on a shift
PUSHED_MM = 70.0


def clockwise(points: Array, middle: Array | None = None) -> list[int]:
    """The order of points round their middle as seen from above, from the bottom of the picture."""
    x, y = (points - (points.mean(axis=0) if middle is None else middle)).T
    return [int(index) for index in np.argsort((np.arctan2(y, x) - np.pi / 3) % (2 * np.pi))]


def _off_the_circle(points: Array) -> Array:
    """How far each point is from the circle, through three of them, that most are near."""
    a, b, c = (points @ (1, 1j))[np.array(list(combinations(range(len(points)), 3))).T]
    ratio = (c - a) / (b - a + 1e-9)
    middles = a + (b - a) * (ratio - np.abs(ratio) ** 2) / (2j * ratio.imag + 1e-9)
    misses = np.abs(np.abs(points @ (1, 1j) - middles[:, None]) - np.abs(a - middles)[:, None])
    best: Array = misses[misses.clip(0, OFF_RING_MM).sum(axis=1).argmin()]
    return best


def _largest_group(linked: Array) -> Array:
    for _ in range(4):
        linked = linked @ linked
    return np.flatnonzero(linked[linked.sum(axis=1).argmax()])


def the_ring(discs: Sequence[Disc], boards: Sequence[Array], expected: int) -> list[Disc]:
    """The largest group of neighbouring discs off the boards, clockwise. Spare factories and coasters lie apart."""
    free = [disc for disc in discs if not any(inside(board, np.array([disc.centre]))[0] for board in boards)]
    if not free:
        return []
    middles, radii = np.array([disc.centre for disc in free]), np.array([disc.radius for disc in free])
    apart = np.linalg.norm(middles[:, None] - middles, axis=2) / ((radii[:, None] + radii) / 2)
    members = _largest_group(apart < NEIGHBOURS)
    if len(members) < expected <= len(wide := _largest_group(apart < WIDE_NEIGHBOURS)):
        round_ = wide[_off_the_circle(middles[wide]) < OFF_RING_MM / 2]
        members = round_ if len(round_) == expected else members
    factories = members[[not free[index].is_centre for index in members]]
    if len(factories) > expected:
        off = _off_the_circle(middles[factories])
        worst = np.argsort(-off)[: len(factories) - expected]
        members = np.setdiff1d(members, factories[worst[off[worst] > OFF_RING_MM]])
    return [free[members[index]] for index in clockwise(middles[members])]


def pair_up(old: Array, new: Array, reach: float = PUSHED_MM) -> dict[int, int]:
    """The new place of each old one that has one, nearest first."""
    pairs: dict[int, int] = {}
    if len(old) and len(new):
        apart = np.linalg.norm(old[:, None] - new, axis=2)
        while len(pairs) < min(apart.shape) and apart.min() <= reach:
            before, after = np.unravel_index(apart.argmin(), apart.shape)
            pairs[int(before)] = int(after)
            apart[before], apart[:, after] = np.inf, np.inf
    return pairs


def pair_up_anywhere(old: Array, new: Array, loose: Sequence[int]) -> tuple[dict[int, int], set[int]]:
    """As `pair_up`, but `loose` ones take the places that are left, however far. Also returns those that did."""
    pairs = pair_up(old, new)
    left, spare = [a for a in loose if a not in pairs], [b for b in range(len(new)) if b not in pairs.values()]
    far = {left[a]: spare[b] for a, b in pair_up(old[left], new[spare], np.inf).items()}
    return pairs | far, set(far)


def common_shift(old: Array, new: Array) -> Array:
    """The shift that most places share, as after a nudge of the camera; none if they do not agree on one."""
    if min(len(old), len(new)) < 3:
        return np.zeros(2)
    shifts = np.vstack([np.zeros(2), (new[None] - old[:, None]).reshape(-1, 2)])
    misses = np.linalg.norm((old + shifts[:, None])[:, :, None] - new, axis=3).min(axis=2)
    agree = (misses < SAME_SHIFT_MM).sum(axis=1)
    best = int((agree - np.linalg.norm(shifts, axis=1) / 500).argmax())
    shift: Array = shifts[best] * (agree[best] > len(old) / 2)
    return shift
