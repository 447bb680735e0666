"""Factories, known only as several discs of one size that look alike."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.games.layout import Disc
from vision.geometry.plane import Plane

SCALE = 0.5  # pixels a millimetre
RADII = np.arange(28.0, 62.0, 1.5)  # nominal millimetres: room for four pieces, and not a dinner plate
SPOKES = 48
MOST = 9
RIM = 0.36  # the least share of a perfect rim; pieces hang over it, and hands hide some

_WEAKEST = np.array([1, 2, 3, 3, 2, 2, 1, 1, 1, 0, 0, 0]) / 16  # the weights of twelve arcs, weakest first
_TURNS = np.arange(SPOKES) * 2 * np.pi / SPOKES
_OUTWARDS = np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=1).astype(np.float32)


def find_discs(
    picture: Picture, table: Plane, corner: Point, size: Point, radius: float | None, boards: Sequence[Array]
) -> Sequence[Disc]:
    """`radius` is that of this box's factories, once it is known. `boards` are outlines in the table's millimetres."""
    margin = RADII[-1] + 6
    origin = np.array(corner) - margin
    view = table.flatten(picture, (origin[0], origin[1]), (size[0] + 2 * margin, size[1] + 2 * margin), SCALE)
    edges = _edges(view)
    for outline in boards:
        cv2.fillConvexPoly(edges, np.round((outline - origin) * SCALE).clip(-9999, 9999).astype(np.int32), (0, 0))
    radii = RADII * SCALE if radius is None else np.array([0.97, 1, 1.03]) * radius * SCALE
    centres = _centres(edges, radii, round(margin * SCALE))
    if len(centres) == 0:
        return []
    centres, rims = _rims(edges, centres, radii)
    # Rings in the artwork have rims too, so take the widest that most of the discs have.
    support = np.sort(np.where(rims > RIM, rims, 0), axis=0)[-MOST:].sum(axis=0)
    if support.max() == 0:
        return []
    peaks = (support >= np.append(support[1:], 0)) & (support >= np.append(0, support[:-1]))
    chosen = int(np.flatnonzero(peaks & (support > 0.72 * support.max()))[-1])
    scores = rims[:, max(chosen - 1, 0) : chosen + 2].max(axis=1)
    kept: list[int] = []
    for index in np.argsort(-scores)[: (scores > max(RIM, 0.62 * scores.max())).sum()]:
        if all(np.linalg.norm(centres[index] - centres[other]) > 1.8 * radii[chosen] for other in kept):
            kept.append(int(index))
    places = centres[kept][_alike(view, centres[kept], radii[chosen])][:MOST] / SCALE + origin
    found = radius or float(radii[chosen] / SCALE)
    return [Disc((float(x), float(y)), found) for x, y in places]


def _edges(view: Picture) -> Array:
    """Each pixel's edge as a vector, at most 1 long, at twice its angle: dark on light and light on dark agree."""
    soft = cv2.GaussianBlur(view, (3, 3), 0.7)
    across, down = cv2.Sobel(soft, cv2.CV_32F, 1, 0), cv2.Sobel(soft, cv2.CV_32F, 0, 1)
    total = np.ones((1, 3), np.float32)
    xx, yy, xy = (cv2.transform(a * b, total) for a, b in ((across, across), (down, down), (across, down)))
    faint = (0.25 * float(view[::5, ::5].mean()) + 8) ** 2
    faint += min(2 * float(np.median((xx + yy)[::5, ::5])), 2 * faint)
    weight = 1 / (xx + yy + faint)
    return cv2.merge([(xx - yy) * weight, 2 * xy * weight])


def _centres(edges: Array, radii: Array, margin: int) -> Array:
    """Places that many edges face, at any of these distances."""
    half = cv2.resize(edges, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    reach = int(radii[-1] / 2) + 2
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    far, turn = np.hypot(x, y), 2 * np.arctan2(y, x)
    best = np.zeros(half.shape[:2], np.float32)
    for radius in radii[1::3] / 2:
        ring = np.exp(-0.5 * ((far - radius) / 0.7) ** 2)
        kernels = (ring * np.cos(turn) / ring.sum(), ring * np.sin(turn) / ring.sum())
        score = sum(cv2.filter2D(part, -1, kernel) for part, kernel in zip(cv2.split(half), kernels, strict=True))
        best = np.maximum(best, score)
    peaks = (best == cv2.dilate(best, np.ones((9, 9), np.uint8))) & (best > 0.12)
    inner = margin // 2
    rows, columns = np.nonzero(peaks[inner:-inner, inner:-inner])
    order = np.argsort(-best[rows + inner, columns + inner])[: 2 * MOST + 4]
    centres: Array = (np.column_stack([columns, rows])[order] + inner) * 2 + 0.5
    return centres


def _round(centres: Array, radii: Array) -> Array:
    """centres x radii x SPOKES points, as a map for remap."""
    points = centres[:, None, None].astype(np.float32) + radii[:, None, None].astype(np.float32) * _OUTWARDS
    return points.reshape(len(centres), -1, 2)


def _rims(edges: Array, centres: Array, radii: Array) -> tuple[Array, Array]:
    """Better centres, and how complete a rim each has at each radius."""
    nudges = np.stack(np.meshgrid([-0.8, 0, 0.8], [-0.8, 0, 0.8]), axis=-1).reshape(-1, 2)
    tried = (centres[:, None] + nudges).reshape(-1, 2)
    seen = cv2.remap(edges, _round(tried, radii), None, cv2.INTER_LINEAR).reshape(len(tried), len(radii), SPOKES, 2)
    facing = seen[..., 0] * np.cos(2 * _TURNS).astype(np.float32) + seen[..., 1] * np.sin(2 * _TURNS).astype(np.float32)
    beside = np.pad(facing, ((0, 0), (1, 1), (0, 0)), mode="edge")
    slack = np.maximum(facing, 0.85 * np.maximum(beside[:, :-2], beside[:, 2:]))
    # A patterned cloth or a square thing faces a centre in places; only a disc does all the way round.
    arcs = np.sort(slack.reshape(len(tried), len(radii), 12, -1).mean(axis=3), axis=2)
    rims = (arcs @ _WEAKEST).reshape(len(centres), len(nudges), -1)
    best = rims.max(axis=2).argmax(axis=1)
    return centres + nudges[best], rims[np.arange(len(centres)), best]


def _alike(view: Picture, centres: Array, radius: float) -> Array:
    """Which discs have the same colours near the rim as most of the others. A coaster or a drink does not."""
    if len(centres) < 4:
        return np.ones(len(centres), bool)
    rings = _round(centres, radius * np.array([0.72, 0.8, 0.88, 0.95]))
    seen = cv2.remap(view, rings, None, cv2.INTER_LINEAR).reshape(len(centres), 4, SPOKES, 3)
    shades = np.log(np.median(seen, axis=2) + 12.0)
    change = shades - np.median(shades, axis=0)
    level = change.mean(axis=(1, 2), keepdims=True)
    unlike = np.abs(change - level).mean(axis=(1, 2)) + 0.25 * np.abs(level[:, 0, 0])
    # Away from the ring of the others, a disc has to look more like them.
    apart = np.sort(np.linalg.norm(centres[:, None] - centres, axis=2), axis=1)[:, 1:3].mean(axis=1)
    alike: Array = unlike * (apart / np.median(apart)).clip(1) ** 3 < max(0.17, 3 * float(np.median(unlike)))
    return alike
