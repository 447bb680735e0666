"""Finding boards. Coloured spaces form a lattice, which gives a board's shape; the sketch then places and proves it."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.sintra import cells, sketch
from vision.games.sintra import measures as m
from vision.geometry.plane import Lens, Plane, inside, project, rectangle, rigid, shrink
from vision.nets.network import WHITE, softmax

STEP_PIXELS = 10.0  # spots are sought at each size of the picture that may show a step as about so many pixels
SIDES = (900, 640, 455, 320, 228, 160, 114)  # of those pictures
LEAST_COLOUR = 0.035  # of a spot against what is round it, in log ratios of its channels
HUES, MOST_SPOTS = 16, 70  # of each
MOST_TRIES, MOST_BOARDS = 10, 4
SAME_HUE = 0.92  # the cosine between two spots' colours
ON_LATTICE = 0.22  # steps
NEXT_SPOT, IN_LINE = 0.35, 0.3  # steps by which a spot may miss being a step away, and three may miss a line
SEARCH_STEPS = 4.5  # round a lattice's middle, for the board's
# How far a steep view may stretch (as a logarithm) or turn (in radians) the way to the next strip, and to the next but
# one. Half the way to the next strip must not pass for that.
MOST_ASKEW = (0.8, 0.5)
LEAST_SPOTS, LEAST_LEADING = 8, 0.12
AS_PLAIN = 0.7  # one camera shows every board's best strips about as well; a check cloth matches less
SURE_ARROW = 4.0  # log odds: the most that one frame can say about a mirror

_AROUND = np.round(0.5 * STEP_PIXELS * np.array([wave(np.arange(8) * np.pi / 4) for wave in (np.sin, np.cos)])).astype(
    int
)
_LOGS = np.log(np.arange(256, dtype=np.float32) + 25)
_NEIGHBOURS = np.mgrid[-1:2, -1:2].reshape(2, -1).T
_GLASS_AND_LEAD = np.array(
    [(i * x / m.COLUMN, j * y) for i in (-1, 1) for j in (-1, 1) for x, y in ((0.33, 0.5), (0.36, 0.17))]
)


class Lattice(NamedTuple):
    homography: Array  # from strips and spaces, counted from one of them, to pixels
    pixels: Array  # of its spots
    promise: float


def _spots(picture: Picture) -> tuple[Array, Array]:
    """The places of spots of colour as large as a space, and their hues as unit vectors."""
    opponents = np.array([[0, -1, 1], [1.15, -0.58, -0.58]], np.float32)
    colour = cv2.transform(cv2.LUT(picture, _LOGS), opponents)
    near = cv2.GaussianBlur(colour, (7, 7), 0.17 * STEP_PIXELS)
    contrast = near - cv2.GaussianBlur(near, (11, 11), 0.28 * STEP_PIXELS)
    strength = cv2.transform(contrast * near, np.ones((1, 2))) / (cv2.magnitude(*cv2.split(near)) + 0.05)
    rows, columns = np.nonzero((strength == cv2.dilate(strength, np.ones((7, 7)))) & (strength > LEAST_COLOUR))
    hues = near[rows, columns] / np.linalg.norm(near[rows, columns], axis=1, keepdims=True)
    # A stripe or a corner of a cloth stands out too, but not from every side.
    around = near[(rows[:, None] + _AROUND[0]).clip(0, len(near) - 1), (columns[:, None] + _AROUND[1]) % near.shape[1]]
    least = ((near[rows, columns, None] - around) * hues[:, None]).sum(axis=2).min(axis=1, initial=np.inf)
    best = np.argsort(-least)[: (least > LEAST_COLOUR).sum()]
    kinds = np.round(np.arctan2(*hues[best].T) / (2 * np.pi) * HUES) % HUES == np.arange(HUES)[:, None]
    best = best[(kinds * kinds.cumsum(axis=1)).sum(axis=0) <= MOST_SPOTS]  # so that a cloth crowds out only its own hue
    return np.column_stack([columns, rows])[best].astype(float), hues[best]


def _seeds(spots: Array, hues: Array) -> Iterator[tuple[int, Array]]:
    """Three like spots in a line are on one strip. Each spot beside the middle one may be level with it on the next.

    Yields the middle spot, with the lattice that each of those would make.
    """
    places = spots @ (1, 1j)
    apart = places - places[:, None]
    near = (np.abs(np.abs(apart) / STEP_PIXELS - 1) < NEXT_SPOT) & (hues @ hues.T > SAME_HUE)
    for index in np.flatnonzero(near.sum(axis=1) >= 2).tolist():
        ways = apart[index, near[index]]
        bends = np.abs(ways + ways[:, None])
        first, second = np.unravel_index(bends.argmin(), bends.shape)
        down = (ways[first] - ways[second]) / 2
        if bends.min() > IN_LINE * STEP_PIXELS:
            continue
        others = apart[index] / down
        others = np.where(others.imag > 0, -others, others)
        sideways = np.array([others, others / 2])  # the next strip may have gone, or be clear
        sideways = sideways[(np.abs(np.log(sideways * 1j / m.COLUMN + 1e-9)).T < MOST_ASKEW).T]
        if len(sideways):
            x, y = spots[index]
            seeds = [[[way.real, down.real, x], [way.imag, down.imag, y], [0, 0, 1]] for way in sideways * down]
            yield index, np.array(seeds)


def _grown(spots: Array, homography: Array) -> tuple[Array, Array]:
    """A seed's lattice, fitted to ever more of the spots, and which those are."""
    for reach in (2, 3, 5, 7):
        places = project(np.linalg.inv(homography), spots)
        nodes = places.round()
        on = (np.abs(places - nodes) < ON_LATTICE).all(axis=1) & (np.abs(nodes) <= (reach, min(reach, 4))).all(axis=1)
        strips = (np.unique(nodes[on, 0], return_counts=True)[1] >= 2).sum()
        if strips >= 4 and on.sum() >= 2 * LEAST_SPOTS:
            fit = cv2.findHomography(nodes[on], spots[on])[0]
        elif strips >= 2:
            terms = np.column_stack([nodes[on], np.ones(on.sum())])
            fit = np.vstack([np.linalg.lstsq(terms, spots[on], rcond=None)[0].T, (0, 0, 1)])
        else:
            continue
        homography = fit if fit is not None and np.linalg.det(fit) > 1 else homography
    return homography, on


def _leading(levels: Array, lattices: Array, nodes: Array) -> Array:
    """For each lattice, how much paler the glass between these nodes is than the lead round them."""
    places = (nodes[:, None] + _GLASS_AND_LEAD).reshape(-1, 2)
    pixels = np.array([project(lattice, places) for lattice in lattices], np.float32)
    seen = cv2.remap(levels, pixels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    paler: Array = np.median(seen[:, ::2] - seen[:, 1::2], axis=1)
    return paler


def _lattices(picture: Picture) -> Iterator[Lattice]:
    picture, back = shrink(picture, SIDES[0])
    for side in SIDES:
        if (share := min(side / max(picture.shape), 1)) * min(picture.shape[:2]) < 4 * STEP_PIXELS:
            return
        picture = cv2.resize(picture, None, fx=share, fy=share)
        back = back @ rigid((1 / share - 1) / 2, (1 / share - 1) / 2, scale=1 / share)
        spots, hues = _spots(picture)
        levels, used = np.log(picture[..., 1] + np.float32(12)), np.zeros(len(spots), bool)
        for index, seeds in _seeds(spots, hues):
            if used[index] or (leadings := _leading(levels, seeds, _NEIGHBOURS)).max() <= LEAST_LEADING:
                continue
            homography, on = _grown(spots, seeds[leadings.argmax()])
            nodes = project(np.linalg.inv(homography), spots[on]).round()
            if len(nodes) >= LEAST_SPOTS and (leading := _leading(levels, homography[None], nodes)[0]) > LEAST_LEADING:
                used |= on & (len(nodes) >= 2 * LEAST_SPOTS)
                if np.linalg.norm(hues[on].mean(axis=0)) < SAME_HUE:  # a cloth's repeat has one colour
                    yield Lattice(back @ homography, project(back, spots[on]), float(leading) * len(nodes))


def _shows_print(patches: cells.Patches, fit: sketch.Fit) -> bool:
    """A cloth that repeats at a strip's width can match the sketch, so the network must see those strips too."""
    best = np.argsort(-fit.strips)[: 2 * sketch.LEAST_STRIPS]
    answers = patches.answers((best[:, None] * m.SPACES + np.arange(m.SPACES)).ravel())
    uncovered = answers[:, cells.HOLDS].argmax(axis=1) != cells.COVERED
    printed = uncovered & (answers[:, cells.PRINT].argmax(axis=1) != cells.GAP)
    return bool((printed.reshape(-1, m.SPACES).mean(axis=1) > 0.5).sum() >= sketch.LEAST_STRIPS)


def _mirror_odds(patches: cells.Patches) -> float:
    """The log odds that a board is seen in a mirror. Only the arrows in its bare frames tell."""
    answers = patches.answers(cells.FRAMES)
    bare = softmax(answers[:, cells.HOLDS])[:, cells.NOTHING]
    return float(bare @ answers[:, cells.MIRRORED].clip(-SURE_ARROW, SURE_ARROW))


def find_boards(picture: Picture) -> tuple[list[Array], bool]:
    """Homographies from a board's millimetres to pixels, and whether a mirror has reversed the boards' strips."""
    found: list[tuple[sketch.Fit, float]] = []  # each with its odds of being mirrored
    tried: list[Array] = []
    to_lattice = np.diag([1 / m.COLUMN / m.STEP, 1 / m.STEP, 1]) @ rigid(-m.BOARD[0] / 2, -m.BOARD[1] / 2)
    for lattice in sorted(_lattices(picture), key=lambda each: -each.promise):
        if len(found) == MOST_BOARDS or len(tried) - len(found) == MOST_TRIES:
            break
        outlines = [project(each.homography, rectangle(*m.BOARD)) for each, _ in found]
        if any(inside(outline, lattice.pixels).mean() > 0.5 for outline in outlines):
            continue
        middle = lattice.pixels.mean(axis=0)
        if sum(np.linalg.norm(middle - other) < np.ptp(lattice.pixels, axis=0).min() / 2 for other in tried) >= 3:
            continue
        tried.append(middle)
        x, y = project(np.linalg.inv(lattice.homography), middle)[0]
        fit = sketch.fitted(picture, lattice.homography @ rigid(x, y) @ to_lattice, SEARCH_STEPS * m.STEP)
        middles = project(fit.homography, np.divide(m.BOARD, 2))
        if not fit.is_board or any(inside(outline, middles)[0] for outline in outlines):
            continue
        plane = Plane.seen(fit.homography, Lens.fit([fit.homography], *picture.shape[1::-1]))
        white = cells.METER.white(picture, plane)
        patches = cells.Patches.cut(picture, plane, np.full(3, WHITE) if white is None else white)
        if _shows_print(patches, fit):
            found.append((fit, 0.0 if white is None else _mirror_odds(patches)))
    least = AS_PLAIN * max((fit.plainest for fit, _ in found), default=0.0)
    found = [(fit, odds) for fit, odds in found if fit.plainest >= least]
    return [fit.homography for fit, _ in found], sum(odds for _, odds in found) > 0


def from_corners(picture: Picture, corners: Array) -> Array:
    """The board whose corners a person marked, with or without the glazier's band."""
    whole, printed = rectangle(*m.BOARD), rectangle(*m.BOARD)
    printed[:2, 1] = m.place(0, m.HEAD)[1]
    ways = [
        cv2.getPerspectiveTransform(outline.astype(np.float32), np.roll(corners, turn, axis=0).astype(np.float32))
        for outline in (printed, whole)
        for turn in range(4)
    ]
    ways = [way for way in ways if abs(np.linalg.det(way)) > 1e-6] or [np.eye(3)]
    fit = max((sketch.fitted(picture, way, m.STEP / 2) for way in ways), key=lambda each: each.likeness)
    return fit.homography if fit.is_board else ways[0]
