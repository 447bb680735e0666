"""The broken glass: any number of pieces, lying anyhow on a plain ground."""

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.boards import cover
from vision.games.nine_row import measures as m
from vision.games.nine_row.colours import Colours, chroma
from vision.games.nine_row.flat_view import LEFT_MARGIN, SLOPE, TOP_MARGIN, BoardView
from vision.games.nine_row.loose_pieces import APART, NETWORK, name_pieces
from vision.games.nine_row.shapes import COVERED, GLASS, shapes_at
from vision.geometry.plane import Plane
from vision.layout import Pieces
from vision.nets import loose
from vision.nets.network import WHITE, balanced
from vision.reading import EMPTY, Zone

STEP = 3.0  # millimetres between the samples that say whether anything lies there
CONTEXT = 18.0  # what the finder needs to see round a piece
OVERHANG = 4.0  # a piece whose middle is this far off the ground still counts
CHANGED = 30  # levels that a sample must move by before the pieces are counted again
PIECE_REACH = 12.5  # from the middle of a piece to near its corners
LIT_MARGIN = 1.2  # times the white of the paper between the cells
CROSSED = 0.6  # of the paper's level: something lies over a margin that is darker
BURNT_OUT, UNSEEN_WHITE = 235, 6  # on a ground of this level, so many white pieces may lie and not show
FEWEST_CHANGED = 7  # samples
COLOURED = 30  # the chroma of a sample that is no ground
# Levels, as shares of the ground's
EDGE, EDGED_APART = 0.2, 0.18  # a step between samples; how far from the ground a sample beside one must be to count
ALWAYS_DARK = 0.45  # a darker sample counts with no edge
SOLID_DARK, SOLID_PALE = 0.55, 1.25
ON_TOP, SOLID_SHARE = 8.0, 0.4  # millimetres from a piece's middle; the share of those samples that confirm it
MISSED_SHARE, MISSED_CHANCE = 0.6, 0.7  # of a piece's area that must be unexplained; how likely a piece then is
NEAR_GROUND, LEAST_GROUND = 0.35, 0.1  # a logarithm; the share of samples from which the ground's own level is taken
PALE = 0.82  # of the paper's level
CONFIRMED = 0.85  # of the doubt about a piece that is solid

# A pale patch in which the finder sees no piece may be a white one, or ground in the sun.
_PALE = np.array([{"white": 0.44, EMPTY: 0.5}.get(name, 0.01) for name in m.CLASSES])
_LOW = m.GLASS.min(axis=0)
_ACROSS, _DOWN = (np.arange(low, high, STEP) for low, high in zip(_LOW, m.GLASS.max(axis=0), strict=True))
_GRID = np.stack(np.meshgrid(_ACROSS, _DOWN), axis=-1)


def _depth(points: Array) -> Array:
    """How far inside the ground each point is."""
    outline = m.GLASS.astype(np.float32)
    return np.array([cv2.pointPolygonTest(outline, point, True) for point in points.reshape(-1, 2).tolist()])


_INSIDE = (_depth(_GRID) > 2.5).reshape(_GRID.shape[:2])
_WELL_INSIDE = cv2.erode(_INSIDE.astype(np.float32), np.ones((3, 3), np.uint8))
_POINTS = _GRID[_INSIDE]
_ROUND_IT = np.vstack([TOP_MARGIN[: m.ROWS - 2], LEFT_MARGIN, SLOPE])
_NEARNESS = np.linalg.norm(_POINTS[:, None] - _ROUND_IT, axis=2) ** -3.0
_NEARNESS /= _NEARNESS.sum(axis=1, keepdims=True)


class BrokenGlass:
    def __init__(self, colours: Colours) -> None:
        self._colours = colours
        self._last: tuple[Array, Zone] | None = None
        self._covered: Array = np.zeros((0, 2))  # the places that were, at the last look
        self.spots: Array = np.zeros((0, 2))  # the pieces, in the sheet's millimetres

    def read(self, picture: Picture, sheet: Plane, view: BoardView) -> Zone:
        seen = _evenly_lit(view)
        if self._last is None or np.count_nonzero(np.abs(seen - self._last[0]) > CHANGED) >= FEWEST_CHANGED:
            if self._is_covered(sheet, view):
                self._last = None
                return Zone.hidden_heap(m.CLASSES)
            self._last = seen, self._count(picture, sheet, view, seen)
        zone = self._last[1]
        if zone.visible.all() and np.median(view.raw(_POINTS[::7]).max(axis=1)) > BURNT_OUT:
            return Zone.heap(m.CLASSES, np.vstack([zone.p[0], np.tile(_PALE, (UNSEEN_WHITE, 1))]))
        return zone

    def _is_covered(self, sheet: Plane, view: BoardView) -> bool:
        """A resting hand is most likely still where it was, so that is looked at first."""
        for places in (self._covered[:2], m.GLASS_PLACES):
            hands = shapes_at(view, places, sheet.lean(places), GLASS)[:, COVERED] if len(places) else np.zeros(0)
            self._covered = places[hands > cover.COVERED]
            if len(self._covered):
                return True
        return False

    def _count(self, picture: Picture, sheet: Plane, view: BoardView, seen: Array) -> Zone:
        self.spots = np.zeros((0, 2))
        grey, coloured = seen.mean(axis=1), np.minimum(chroma(seen), chroma(seen * view.untint)) > COLOURED
        plain = ~coloured & (np.abs(np.log((grey + 1) / view.ground_level)) < NEAR_GROUND)
        ground = float(np.median(grey[plain])) if plain.mean() > LEAST_GROUND else view.ground_level
        # Glare and shade are light or dark too, but they have no edges.
        steps = cv2.morphologyEx(_spread(grey / ground, 1.0), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        edged = cv2.dilate(steps * _WELL_INSIDE, np.ones((7, 7), np.uint8))[_INSIDE] > EDGE
        marked = _wide(coloured | edged & (np.abs(grey / ground - 1) > EDGED_APART) | (grey < ALWAYS_DARK * ground))
        if not marked.any():
            return Zone.heap(m.CLASSES, np.zeros((0, len(m.CLASSES))))

        low, high = _POINTS[marked].min(axis=0) - CONTEXT, _POINTS[marked].max(axis=0) + CONTEXT
        middle = ((low + high) / 2)[None]
        size = np.ceil((high - low) * loose.SCALE / loose.STRIDE) * loose.STRIDE / loose.SCALE
        lean = sheet.lean(middle)[0]
        # Flattened at the usual height of a top, but moved so that it lines up with the samples.
        x, y = low - m.USUAL_HEIGHT * lean
        flat = sheet.flatten(picture, (x, y), (size[0], size[1]), loose.SCALE, m.USUAL_HEIGHT)
        white = view.white_at(middle)[0] * ground / view.ground_level
        sunlit = np.percentile(flat[::2, ::2, 1], 97) * WHITE / (white[1] * BURNT_OUT + 1)  # where the cells are not
        found, _ = loose.search(balanced(flat, white * max(sunlit, 1)), lean, NETWORK)
        tops = found.spots / loose.SCALE + low
        own = _depth(tops - m.USUAL_HEIGHT * lean) > -OVERHANG
        tops, sure = tops[own], found.sure[own]

        solid = marked & (coloured | (grey < SOLID_DARK * ground) | (grey > SOLID_PALE * ground))
        sure = _confirmed(tops, sure, solid)
        left = solid & ~_shown_by(tops[sure > 0.5], lean)
        # A dark patch in which the finder sees no piece may be a black one, or a deep shadow if one crosses the margin.
        darkest, *_, paper, _, _ = np.sort(view.colours(_ROUND_IT).mean(axis=1))
        if darkest < CROSSED * paper and len(_missed(left & ~coloured & (grey < ground), lean)):
            return Zone.hidden_heap(m.CLASSES)
        pale = _missed(left & ~coloured & (grey > max(ground, PALE * paper)), lean)
        missed = _missed(left & (coloured | (grey < ground)), lean)
        tops, sure = np.vstack([tops, missed]), np.append(sure, np.full(len(missed), MISSED_CHANCE))
        self.spots = tops - m.USUAL_HEIGHT * lean
        pieces = Pieces(found.view, loose.SCALE, (tops - low) * loose.SCALE, sure, np.zeros((len(sure), 6)))
        p = name_pieces(pieces, self._colours)
        self.spots = np.vstack([self.spots, pale - m.USUAL_HEIGHT * lean])
        return Zone.heap(m.CLASSES, np.vstack([p, np.tile(_PALE, (len(pale), 1))]))


def _evenly_lit(view: BoardView) -> Array:
    """The samples' colours. Far from the cells there may be more light than they tell of, and the margins show it."""
    seen, margins = view.colours(_POINTS), view.colours(_ROUND_IT).mean(axis=1) / WHITE
    brighter = _NEARNESS @ np.where(margins > LIT_MARGIN, margins, 1.0)
    evened: Array = seen / np.clip(seen.mean(axis=1) / view.ground_level, 1.0, brighter)[:, None]
    return evened


def _shown_by(tops: Array, lean: Array) -> Array:
    """The samples that pieces with these tops would fill."""
    middles = np.vstack([tops, tops - 0.7 * m.TALLEST_PIECE * lean])
    shown: Array = (np.abs(_POINTS @ (1, 1j) - (middles @ (1, 1j))[:, None]) < PIECE_REACH).any(axis=0)
    return shown


def _confirmed(tops: Array, sure: Array, solid: Array) -> Array:
    """On a plain ground, a doubtful piece is real if it is solid and no likelier piece is in its place."""
    sure = sure.copy()
    on_top = np.abs(_POINTS @ (1, 1j) - (tops @ (1, 1j))[:, None]) < ON_TOP
    apart = np.linalg.norm(tops[:, None] - tops, axis=2)
    for index in np.flatnonzero((on_top & solid).sum(axis=1) > SOLID_SHARE * np.maximum(on_top.sum(axis=1), 10)):
        if (apart[index, :index][sure[:index] > 0.5] > APART).all():
            sure[index] += CONFIRMED * (1 - sure[index])
    return sure


def _missed(left: Array, lean: Array) -> Array:
    """Tops that would account for these samples."""
    tops = []
    while (share := cv2.blur(_spread(left), (5, 5))[_INSIDE]).max() >= MISSED_SHARE:
        tops.append(_POINTS[np.flatnonzero(share > share.max() - 0.05)[0]])  # the first: a row is taken from its end
        left = left & ~_shown_by(tops[-1], lean)
    return np.array(tops).reshape(-1, 2)


def _spread(values: Array, around: float = 0.0) -> Array:
    """The samples' values on their grid."""
    grid = np.full(_INSIDE.shape, around, np.float32)
    grid[_INSIDE] = values
    return grid


def _wide(chosen: Array) -> Array:
    """Those of the chosen samples that are part of something two samples wide."""
    wide: Array = cv2.morphologyEx(_spread(chosen), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))[_INSIDE] > 0
    return wide
