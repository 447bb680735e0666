"""One player's strips, palace and glazier. It remembers how each cell looked when bare, and where each strip lies."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from vision.arrays import Array, Picture, Point
from vision.geometry import Plane, project, rectangle
from vision.reading import EMPTY, JOKER, PAWN, Zone
from vision.sintra import patches
from vision.sintra.colours import Glass, balanced
from vision.sintra.lattice import SPACES, STRIPS
from vision.sintra.network import COLOURS, FRAME, NOTHING, PIECES, Verdicts, judge, logistic, softmax

FACES = (*COLOURS, JOKER, EMPTY)
ABOVE, BELOW = 42.0, 20.0  # millimetres of board beyond the first space (for the glazier) and the lower frame
DOUBT = 1e-3  # no cell is surer than this: real tables hold things that the network never saw
MOST_SHIFT = 9.0  # millimetres; further, and a strip would be taken for its neighbour
SETTLED = 0.9  # millimetres; a patch that is further off its space is cut again

# All of a board's patches are cut and judged together, in this order.
ON_STRIPS, IN_WINDOWS, FOR_PAWN = slice(0, 40), slice(40, 56), slice(56, 64)
PRINTED, PATCHES = 56, 64
# Each strip moves as one, and so does each row of frames. `_ALONG` is a cell's place in its group, about the middle.
_GROUP = np.concatenate([np.repeat(np.arange(STRIPS), SPACES), np.tile([STRIPS, STRIPS + 1], STRIPS)])
_ALONG = np.concatenate([np.tile(np.linspace(-1, 1, SPACES), STRIPS), np.repeat(np.linspace(-1, 1, STRIPS), 2)])
_TOGETHER = _GROUP[:, None] == _GROUP


@dataclass(frozen=True)
class Measures:
    """A board's nominal millimetres."""

    steps: Point  # between strips, and between a strip's spaces
    frames: tuple[float, float]  # from a strip's first space down to each frame of its window

    @property
    def first_space(self) -> Point:
        return self.steps[0] / 2 + 2, ABOVE

    @property
    def size(self) -> Point:
        return STRIPS * self.steps[0] + 4, ABOVE + self.frames[1] + BELOW

    def centres(self) -> Array:
        """The middle of every patch."""
        levels = (np.arange(SPACES) * self.steps[1], self.frames, [-patches.PAWN_REACH])
        centres = [(strip * self.steps[0], y) for level in levels for strip in range(STRIPS) for y in level]
        return np.array(centres) + self.first_space


def board_maps(plane: Plane, centres: Array, strip_step: float) -> Array:
    pawn_span = (patches.PAWN_SPAN[0] * strip_step, patches.PAWN_SPAN[1])
    printed = patches.windows_onto(plane.homography, centres[:PRINTED])
    ground = patches.windows_onto(plane.raised(patches.PAWN_LEVEL), centres[FOR_PAWN], pawn_span)
    return np.concatenate([printed, ground])


def relit(bare: Array, views: Array, alike: Array) -> Array:
    """Bare views under the present light, judging by the patches that should still look `alike`."""
    if alike.sum() < 6:
        return bare
    gain = np.median((patches.middles(views[alike]) + 0.02) / (patches.middles(bare[alike]).clip(0) + 0.02), axis=0)
    row = np.tile(np.clip(gain, 0.6, 1.6), patches.SIDE).reshape(-1, 3).astype(np.float32)
    lit: Array = bare * row
    return lit


class SintraBoard:
    game = "sintra"

    def __init__(self, homography: Array, measures: Measures, glass: Glass, white: Array) -> None:
        self.homography, self.measures, self._glass = homography, measures, glass
        self.size = measures.size
        self._lies: Array = homography  # where it was last read
        self._nominal = measures.centres()
        self._shift = np.zeros((PATCHES, 2))
        self._bare = np.zeros((PATCHES, patches.SIDE, patches.SIDE, 3), np.float32)
        self._bare_print = np.full(PATCHES, -1)  # what each bare view shows; -1 if there is none
        self._was_bare = np.zeros(PATCHES, bool)
        self._white = white

    def white(self) -> Array:
        return self._white

    def cell(self, zone: str, row: int, column: int) -> Point:
        first, count = {"windows": (IN_WINDOWS.start, 2), "glazier": (FOR_PAWN.start, 1)}.get(zone, (0, SPACES))
        x, y = (self._nominal + self._shift)[first + row * count + column]
        return float(x), float(y)

    def printed_outline(self) -> Array:
        """The strips and the palace, in pixels, where they were last seen."""
        top = ABOVE - self.measures.steps[1] / 2
        return project(self._lies, rectangle(self.size[0], self.size[1] - top) + np.array([0, top]))

    def read(self, picture: Picture, plane: Plane) -> Mapping[str, Zone]:
        self._lies = plane.homography
        maps = board_maps(plane, self._nominal + self._shift, self.measures.steps[0])
        cut = patches.cut(picture, maps)
        self._white = patches.white_of(cut[ON_STRIPS])
        views = balanced(cut, self._white, self._glass.matrix)
        bare, shows = relit(self._bare, views, self._was_bare), self._bare_print.copy()
        verdicts = judge(views, bare, shows >= 0)
        for _ in range(2):
            moved = self._follow(verdicts)
            again = moved | self._borrow(verdicts, bare, shows)
            if not again.any():
                break
            maps = board_maps(plane, self._nominal + self._shift, self.measures.steps[0])
            views[moved] = balanced(patches.cut(picture, maps[moved]), self._white, self._glass.matrix)
            verdicts.raw[again] = judge(views[again], bare[again], shows[again] >= 0).raw
        visible = _uncovered(verdicts.covered) & patches.in_picture(picture, maps)
        zones = _zones(verdicts, visible)
        self._bare, self._bare_print = bare, shows
        self._remember(views, verdicts, visible, zones["glazier"].p[:, 0, 0])
        return zones

    def _follow(self, verdicts: Verdicts) -> Array:
        """Move the patches of any strip that has shifted, and say which they are."""
        weight = ((1 - verdicts.print[:, NOTHING]) * (1 - verdicts.covered))[:PRINTED]
        weights = _TOGETHER * np.where(weight > 0.5, weight, 0)
        offset = verdicts.offset[:PRINTED]
        mean = weights @ offset / (weights.sum(axis=1, keepdims=True) + 0.2)
        slope = (weights * _ALONG) @ (offset - mean) / ((weights @ _ALONG**2)[:, None] + 1)
        step = mean + slope * _ALONG[:, None]
        moved = np.zeros(PATCHES, bool)
        moved[:PRINTED] = _TOGETHER @ (np.abs(step).max(axis=1) > SETTLED)
        self._shift[moved] = np.clip(self._shift[moved] + step[moved[:PRINTED]], -MOST_SHIFT, MOST_SHIFT)
        # A strip that is lost is looked for where it belongs.
        self._shift[:PRINTED][weights.sum(axis=1) < 1] = 0
        return moved

    def _borrow(self, verdicts: Verdicts, bare: Array, shows: Array) -> Array:
        """Where a cell's own bare view is missing or of another face, lend it that of a space like it."""
        prints = verdicts.print
        kinds = np.where(np.arange(PATCHES) < IN_WINDOWS.start, prints.argmax(axis=1), FRAME)
        stale = (kinds != shows) & (verdicts.covered < 0.3) & ((prints.max(axis=1) > 0.9) | (shows < 0))
        stale[FOR_PAWN] = False
        lent = np.where(self._glass.has_bare[kinds], kinds, -1)
        stale &= lent != shows
        bare[stale], shows[stale] = self._glass.bare[kinds[stale]], lent[stale]
        changed: Array = stale
        return changed

    def _remember(self, views: Array, verdicts: Verdicts, visible: Array, pawn: Array) -> None:
        prints = verdicts.print
        kinds = prints.argmax(axis=1)
        kinds[IN_WINDOWS], kinds[FOR_PAWN] = FRAME, NOTHING
        sure = (verdicts.piece[:, -1] > 0.985) & (prints[np.arange(PATCHES), kinds] > 0.8) & (kinds != NOTHING)
        sure[FOR_PAWN] = (np.convolve(pawn, np.ones(3), "same") < 0.02) & (pawn.sum() > 0.9)
        sure &= visible & (verdicts.covered < 0.02)
        self._bare[sure], self._bare_print[sure], self._was_bare = views[sure], kinds[sure], sure
        self._glass.learn_bare(views[:PRINTED][sure[:PRINTED]], kinds[:PRINTED][sure[:PRINTED]])


def _uncovered(covered: Array) -> Array:
    """A hand is larger than a cell, so next to a covered one a hint of cover is enough."""
    cells = np.arange(PATCHES)
    order = np.hstack([cells[FOR_PAWN, None], cells[ON_STRIPS].reshape(STRIPS, -1), cells[IN_WINDOWS].reshape(-1, 2)])
    grid = np.pad(covered[order] > 0.7, 1)
    near = np.lib.stride_tricks.sliding_window_view(grid, (3, 3)).any(axis=(2, 3))
    visible = np.empty(PATCHES, bool)
    visible[order] = covered[order] < np.where(near, 0.03, 0.5)
    return visible


def _hedged(p: Array) -> Array:
    hedged: Array = (p + DOUBT) / (p + DOUBT).sum(axis=-1, keepdims=True)
    return hedged


def _zones(verdicts: Verdicts, visible: Array) -> dict[str, Zone]:
    seen = visible[ON_STRIPS].reshape(STRIPS, SPACES)
    prints = verdicts.print[ON_STRIPS].reshape(STRIPS, SPACES, -1) + 1e-6
    spaces = prints[..., :FRAME]
    # A strip is there or gone as a whole. Its five spaces are far from independent witnesses.
    odds = np.log(prints[..., NOTHING] / prints[..., :NOTHING].sum(axis=-1)).clip(-6, 6)
    gone = logistic(0.6 * (odds * seen).sum(axis=1))[:, None, None]
    faces = np.dstack([(1 - gone) * spaces / spaces.sum(axis=-1, keepdims=True), np.tile(gone, (1, SPACES, 1))])
    pieces = verdicts.piece
    strips = (1 - gone) * pieces[ON_STRIPS].reshape(STRIPS, SPACES, -1)
    strips[..., -1:] += gone

    # There is one pawn, or none while it is in a hand.
    pawn = softmax(np.append(np.where(visible[FOR_PAWN], verdicts.pawn_odds[FOR_PAWN], -2.0), -2.0))[:STRIPS]
    pawn = pawn * (1 - 2 * (STRIPS + 1) * DOUBT) + 2 * DOUBT
    return {
        "strips": Zone(PIECES, _hedged(strips), seen),
        "faces": Zone(FACES, _hedged(faces), seen),
        "windows": Zone(PIECES, _hedged(pieces[IN_WINDOWS]).reshape(STRIPS, 2, -1), visible[IN_WINDOWS].reshape(-1, 2)),
        "glazier": Zone((PAWN, EMPTY), np.column_stack([pawn, 1 - pawn])[:, None], visible[FOR_PAWN, None]),
    }
