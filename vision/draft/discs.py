"""Finding factories and mats, for every game.

Edges vote for the places that they face, at the distances at which a rim may lie. Each likely place is then looked at
closely: each game gives a `DiscPrint`, and the rim is traced along rays.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.geometry.fit import robust_fit
from vision.geometry.plane import Plane
from vision.layout import Disc

SCALE = 0.5  # pixels a millimetre at which edges are found; they vote at half of that
RAYS = 48
STEP = 0.75  # millimetres between samples along a ray
DEPTHS = np.arange(-26, 20) * STEP  # of those samples, from where the rim should be
SIZE_ERROR = 0.17  # how far a rim's radius may be off, through another printing or an error in the table's scale
ON_RIM = 1.2  # millimetres from the fitted rim
LEAST_IN_VIEW = 0.6  # a rim is judged by its part in the picture, but as if at least this share were
OVERLAP = 0.75  # of the sum of two discs' radii: any nearer, and the weaker is the same disc
OVAL = 12.0  # millimetres between a rim's longest and shortest radius at which its score falls to a third
LEAST_VOTE = 0.06  # of the vote for a perfect circle
DOUBTFUL = 0.72  # of the least score: enough for a disc among sure ones that look like it
NEIGHBOURS, ALIKE_HUE = 4.5, 0.2  # how near it must be to one, in radii and in the colour of its rim
DARKEST = 15  # a percentile of a disc's levels. Darker still are the pieces' sides, on which no glare falls
VEIL = 0.9  # the share of that level that is put down to glare
ALIKE_SIZE = 0.7 * SIZE_ERROR
FIRST_TRACE, SECOND_TRACE = 0.6, 0.8  # of the least score: the share of a rim that must show to go on

_TURNS = np.arange(RAYS) * 2 * np.pi / RAYS
_OUTWARDS = np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=1).astype(np.float32)
# A rim's offset along each ray, from its shift, its size, and the ovalness that an error in the table's plane leaves.
_SHAPES = np.column_stack([_OUTWARDS, np.ones(RAYS), np.prod(_OUTWARDS, axis=1), _OUTWARDS[:, 0] ** 2 - 0.5])
_STIFFNESS = np.array([0.01, 0.01, 0.05, 1.0, 1.0])
_CIRCLES = np.pad(np.mgrid[-6:7:2, -6:7:2, -6:7:1.5].reshape(3, -1).T, ((0, 0), (0, 2)))  # first guesses at those
_CIRCLE_OFFSETS = (_CIRCLES @ _SHAPES.T).astype(np.float32)
_BESIDE = np.array([-2.0, 0.0, 2.0])  # millimetres from a ring's middle at which its edges are sought


@dataclass(frozen=True)
class DiscPrint:
    """What one kind of disc looks like. Colours are BGR floats, as ... x rays x DEPTHS x 3."""

    radius: float  # millimetres
    rim_radius: float  # of the ring that `rim` finds
    rim: Callable[[Array], Array]  # colours to how much each sample looks like that ring's middle; 0 for not at all
    least_score: float  # 1 is a whole, round, sharp rim; pieces and fingers may hide part of it
    candidates: int  # how many places are looked at closely
    agreeing: Callable[[Array], float] | None = None  # given the rays on which the rim shows, the share that count
    is_centre: bool = False
    exact: bool = True  # its radius is known, and need not be taken from the rim


class _Traced(NamedTuple):
    score: float
    centre: Point
    radius: float
    hue: Array  # of the rim: the logarithms of blue and of red over green


def find_printed(picture: Picture, table: Plane, corner: Point, size: Point, prints: Sequence[DiscPrint]) -> list[Disc]:
    """The discs of these kinds whose middles lie in this rectangle of the table."""
    edges = _Edges(picture, table, corner, size, max(each.radius for each in prints) * (1 + SIZE_ERROR))
    low, high = np.array(corner), np.add(corner, size)
    found = [scored for each in prints for scored in _in_company(_candidates(picture, table, edges, each), each)]
    return _apart([(score, disc) for score, disc in found if ((low <= disc.centre) & (disc.centre <= high)).all()])


def _candidates(picture: Picture, table: Plane, edges: "_Edges", look: DiscPrint) -> list[_Traced]:
    """Beside sure discs, a place that shows none is looked at again as if it lay under glare. That makes none sure."""
    places = edges.millimetres(edges.faced(look.rim_radius, 0.4 * SIZE_ERROR * look.rim_radius, look.candidates))
    traced = list(_scored(picture, table, edges, places, look))
    sure = np.array([each.centre for each in traced if each.score >= look.least_score]).reshape(-1, 2)
    apart = np.linalg.norm(places[:, None] - sure, axis=2).min(axis=1, initial=np.inf) / look.radius
    agreeing = look.agreeing or (lambda _: 1.0)
    veiled = replace(look, rim=lambda rays: look.rim(_unveiled(rays)), agreeing=lambda rays: agreeing(_unveiled(rays)))
    again = _scored(picture, table, edges, places[(apart > 2 * OVERLAP) & (apart < NEIGHBOURS)], veiled)
    return traced + [each._replace(score=min(each.score, np.nextafter(look.least_score, 0))) for each in again]


def _unveiled(rays: Array) -> Array:
    """Each disc's rays, less the light that glare has added to all of them."""
    darkest = np.percentile(rays[..., ::2, DEPTHS < 1, :], DARKEST, axis=(-3, -2), keepdims=True).min(
        axis=-1, keepdims=True
    )
    clear: Array = np.maximum(rays - VEIL * darkest, 0).astype(np.float32)
    return clear


def _in_company(traced: Sequence[_Traced], look: DiscPrint) -> Iterator[tuple[float, Disc]]:
    """The sure discs, and the doubtful ones that lie among them and have their size and their colour of rim.

    The nearer one is to being sure, the less its colour matters.
    """
    sure = [each for each in traced if each.score >= look.least_score]
    for each in traced:
        doubt = (1 - each.score / look.least_score) / (1 - DOUBTFUL)
        alike = [
            other
            for other in sure
            if np.hypot(*np.subtract(each.centre, other.centre)) < NEIGHBOURS * look.radius
            and abs(each.radius - other.radius) < ALIKE_SIZE * look.radius
            and doubt * np.abs(each.hue - other.hue).max() < ALIKE_HUE
        ]
        if each.score >= look.least_score or (alike and len(sure) >= 2):
            radius = look.radius * (1 if look.exact else each.radius / look.rim_radius)
            yield each.score, Disc(each.centre, radius, look.is_centre)


def _apart(scored: list[tuple[float, Disc]]) -> list[Disc]:
    """Best first, less those that lie on a better one."""
    kept: list[Disc] = []
    for _, disc in sorted(scored, key=lambda each: -each[0]):
        gaps = (np.hypot(*np.subtract(disc.centre, other.centre)) / (disc.radius + other.radius) for other in kept)
        if min(gaps, default=1.0) > OVERLAP:
            kept.append(disc)
    return kept


class _Edges:
    """A rectangle of the table and a margin round it, seen from above. Places are in its pixels.

    Each pixel's edge is a vector, at most 1 long, at twice its angle, so that dark on light and light on dark agree.
    """

    def __init__(self, picture: Picture, table: Plane, corner: Point, size: Point, margin: float) -> None:
        self._origin, self._margin = np.array(corner) - margin, round(margin * SCALE)
        x, y = self._origin
        view = table.flatten(picture, (x, y), (size[0] + 2 * margin, size[1] + 2 * margin), SCALE)
        xx, yy, xy = np.zeros((3, *view.shape[:2]), np.float32)
        for channel in cv2.split(cv2.GaussianBlur(view, (3, 3), 0.7)):
            across, down = (slope.astype(np.float32) for slope in cv2.spatialGradient(channel))
            cv2.accumulateSquare(across, xx)
            cv2.accumulateSquare(down, yy)
            cv2.accumulateProduct(across, down, xy)
        energy = xx + yy
        faint = (0.25 * float(view[::5, ::5].mean()) + 8) ** 2
        energy += faint + min(2 * float(np.median(energy[::5, ::5])), 2 * faint)
        self._parts = [cv2.divide(xx - yy, energy), cv2.divide(xy, energy, scale=2)]
        self._halves = [cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for part in self._parts]

    def millimetres(self, places: Array) -> Array:
        points: Array = places / SCALE + self._origin
        return points

    def pixels(self, points: Array) -> Array:
        places: Array = (points - self._origin) * SCALE
        return places

    def faced(self, radius: float, band: float, most: int) -> Array:
        """The places that edges face most, from within about `band` millimetres of this distance."""
        reach = int((radius + 2 * band) * SCALE / 2) + 1
        y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1] * 2 / SCALE
        ring, turn = np.exp(-0.5 * ((np.hypot(x, y) - radius) / band) ** 2), 2 * np.arctan2(y, x)
        cosine, sine = (ring * wave(turn) / ring.sum() for wave in (np.cos, np.sin))
        best = cv2.filter2D(self._halves[0], -1, cosine) + cv2.filter2D(self._halves[1], -1, sine)
        peaks = (best == cv2.dilate(best, np.ones((9, 9), np.uint8))) & (best > LEAST_VOTE)
        inner = self._margin // 2
        rows, columns = np.nonzero(peaks[inner:-inner, inner:-inner])
        order = np.argsort(-best[rows + inner, columns + inner])[:most]
        places: Array = (np.column_stack([columns, rows])[order] + inner) * 2 + 0.5
        return places

    def facing(self, places: Array) -> Array:
        """How squarely the edge at each place (n x some times RAYS x 2) crosses its ray, from -1 to 1."""
        cosine, sine = (_sampled(part, places).reshape(len(places), -1, RAYS) for part in self._parts)
        facing: Array = cosine * np.cos(2 * _TURNS).astype(np.float32) + sine * np.sin(2 * _TURNS).astype(np.float32)
        return facing


def _sampled(picture: Array, places: Array) -> Array:
    xs, ys = cv2.split(places)
    return cv2.remap(picture, xs, ys, cv2.INTER_LINEAR)


def _rays(picture: Picture, table: Plane, middles: Array, radii: Array) -> tuple[Array, Array]:
    """The colours across each rim (its radius is given for each ray), and on which rays the rim is in the picture."""
    lengths = (radii[..., None] + DEPTHS).astype(np.float32)
    points = [middles[:, axis, None, None].astype(np.float32) + lengths * _OUTWARDS[:, axis, None] for axis in (0, 1)]
    pixels = cv2.perspectiveTransform(cv2.merge([each.reshape(-1, len(DEPTHS)) for each in points]), table.homography)
    at_rim = pixels[:, DEPTHS == 0].reshape(-1, RAYS, 2)
    in_view = np.asarray(((at_rim >= 0) & (at_rim < picture.shape[1::-1])).all(axis=2))
    return _sampled(picture, pixels).astype(np.float32).reshape(*lengths.shape, 3), in_view


def _radii(look: DiscPrint, shapes: Array) -> Array:
    """The radius along each ray of rims with these `_SHAPES`."""
    radii: Array = look.rim_radius + shapes[:, 2:] @ _SHAPES[:, 2:].T
    return radii


def _most_agreed(offsets: Array, shows: Array) -> Array:
    """The one of `_CIRCLES` that most rays agree with. A fit from there is not drawn off to the edge of a hand."""
    misses = np.abs(_CIRCLE_OFFSETS[:, shows] - offsets[shows].astype(np.float32))
    circle: Array = _CIRCLES[np.minimum(misses, 2).sum(axis=1).argmin()]
    return circle


def _traced(picture: Picture, table: Plane, middles: Array, look: DiscPrint) -> tuple[Array, Array, Array]:
    """The rims near these places: their `_SHAPES`, the rays on which each shows, and the share that those are.

    A rim is fitted to the best match on each ray, and again to the best matches near that first fit.
    """
    shapes = np.column_stack([middles, np.zeros((len(middles), 3))])
    on_rim, shares = np.zeros((0, RAYS), bool), np.zeros(0)
    for slack, needed in (
        (SIZE_ERROR * look.rim_radius + 3, FIRST_TRACE * look.least_score),
        (3.0, SECOND_TRACE * look.least_score),
    ):
        if len(shapes) == 0:
            break
        colours, in_view = _rays(picture, table, shapes[:, :2], _radii(look, shapes))
        likeness = look.rim(colours) * (np.exp(-((DEPTHS / slack) ** 4)) * (np.abs(DEPTHS) <= slack)).astype(np.float32)
        offsets, shows = DEPTHS[likeness.argmax(axis=2)], (likeness.max(axis=2) > 0) & in_view
        on_rim, possible = np.zeros_like(shows), np.maximum(in_view.sum(axis=1), LEAST_IN_VIEW * RAYS)
        for index in np.flatnonzero(shows.sum(axis=1) >= needed * possible):
            start = _most_agreed(offsets[index], shows[index])
            change = robust_fit(_SHAPES, offsets[index], (2.0, 1.5, 1.0), shows[index], _STIFFNESS, start)
            on_rim[index] = shows[index] & (np.abs(offsets[index] - _SHAPES @ change) < ON_RIM)
            shapes[index] += change
        shares = on_rim.sum(axis=1) / possible
        kept = (shares >= needed) & (np.abs(shapes[:, 2]) < SIZE_ERROR * look.rim_radius)
        shapes, on_rim, shares = shapes[kept], on_rim[kept], shares[kept]
    return shapes, on_rim, shares


def _scored(picture: Picture, table: Plane, edges: _Edges, places: Array, look: DiscPrint) -> Iterator[_Traced]:
    """The likely discs at these places. Each scores by how much of its rim shows, how sharp it is, and how round."""
    shapes, on_rim, shares = _traced(picture, table, places, look)
    if len(shapes) == 0:
        return
    radii = _radii(look, shapes)
    rings = shapes[:, None, None, :2] + (radii[:, None] + _BESIDE[:, None])[..., None] * _OUTWARDS
    facing = edges.facing(edges.pixels(rings).astype(np.float32).reshape(len(shapes), -1, 2)).max(axis=1)
    scores = shares * (facing * on_rim).sum(axis=1) / on_rim.sum(axis=1)
    scores *= np.exp(-((np.ptp(radii, axis=1) / OVAL) ** 2))
    for index in np.flatnonzero(scores >= DOUBTFUL * look.least_score):
        colours = _rays(picture, table, shapes[index, None, :2], radii[index, None])[0][0, on_rim[index]]
        score = float(scores[index]) * (look.agreeing(colours) if look.agreeing else 1.0)
        if score >= DOUBTFUL * look.least_score:
            rim = np.log(np.median(colours[:, np.abs(DEPTHS) < 1], axis=(0, 1)) + 0.2 * colours.mean() + 6)
            x, y = shapes[index, :2].tolist()
            yield _Traced(score, (x, y), float(radii[index].mean()), rim[::2] - rim[1])
