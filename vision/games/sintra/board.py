"""One player's strips, palace and glazier. It remembers how each cell looked when bare, and where each strip lies."""

from collections.abc import Mapping

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.games.sintra import ensemble, patches
from vision.games.sintra.board_evidence import PalaceEvidence
from vision.games.sintra.cells import ABOVE, FOR_PAWN, IN_WINDOWS, ON_STRIPS, PATCHES, PRINTED, Measures, board_maps
from vision.games.sintra.colours import GlassColours, relit, shares_of_white
from vision.games.sintra.glazier import Footprints
from vision.games.sintra.lattice import SPACES, STRIPS
from vision.games.sintra.network import FRAME, NOTHING, OUTPUTS, PAWN, PIECE, Verdicts, judge
from vision.geometry.plane import Plane, project, rectangle, rigid
from vision.nets.network import softmax
from vision.reading import Zone

MOST_SHIFT = 9.0  # millimetres; further, and a strip would be taken for its neighbour
SETTLED = 0.9  # millimetres; a patch that is further off its space is cut again
UNCHANGED = 0.035  # of white: the most that any part of a patch may change by, for its last verdict to stand
SAME_SHADE = 0.05  # of white
BEYOND_DOUBT = 1e-5  # a space that is no likelier than this to be bare needs no second opinion
SURELY_HELD = 0.01  # the probability of being bare below which a piece is not taken for print
MISLEADING = 7.0  # log odds
MISPLACED = 0.2  # in log brightness: how far most spaces are from their own colours
SLID = 2.0  # millimetres
OTHER_GROUND = 0.1  # of white
LIKE_TABLE = 0.12  # of white

# Each strip moves as one, and so does each row of frames. `_ALONG` is a cell's place in its group, about the middle.
_GROUP = np.concatenate([np.repeat(np.arange(STRIPS), SPACES), np.tile([STRIPS, STRIPS + 1], STRIPS)])
_ALONG = np.concatenate([np.tile(np.linspace(-1, 1, SPACES), STRIPS), np.repeat(np.linspace(-1, 1, STRIPS), 2)])
_TOGETHER = _GROUP[:, None] == _GROUP
_SLIPS = np.array([(strips, 0) for strips in (0, -1, 1, -2, 2)])


def _coarse(views: Array) -> Array:
    rows = cv2.resize(views.reshape(-1, patches.SIDE, 3), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    return rows.reshape(len(views), -1)


def _grounds(views: Array) -> Array:
    return _coarse(views[FOR_PAWN]).reshape(STRIPS, 7, 7, 3)


class SintraBoard:
    game = "sintra"

    def __init__(self, homography: Array, measures: Measures, glass: GlassColours, white: Array) -> None:
        self.homography, self.measures, self._glass, self._white = homography, measures, glass, white
        self.size = measures.size
        self._lies: Array = homography  # where it was last read
        self._nominal = measures.centres()
        self._shift = np.zeros((PATCHES, 2))
        self._bare = np.zeros((PATCHES, patches.SIDE, patches.SIDE, 3), np.float32)
        self._bare_print = np.full(PATCHES, -1)  # what each bare view shows; -1 if there is none
        self._own = np.zeros(PATCHES, bool)  # the bare views that are of the very same place, not lent
        self._was_bare = np.zeros(PATCHES, bool)
        self._glazed: Array | None = None  # the most pieces that each window has been seen to hold
        self._turning = np.zeros(STRIPS, bool)  # the strips that have been filled, and not yet seen bare again
        self._gone = np.zeros(STRIPS, bool)
        self._answers = np.zeros((PATCHES, OUTPUTS), np.float32)
        self._judged = _coarse(self._bare) - 1  # the views that those answers are about
        self._doubtful = np.ones(PATCHES, bool)
        self._misleading = np.zeros(PATCHES, bool)
        self._seen_whole = False
        self._meter = np.zeros(PATCHES, bool)  # the spaces that were bare when it was last seen whole
        self.evidence: dict[int, Array] = {}  # for each patch on which the last read sought second opinions
        self._slid = False  # since it was last seen whole
        self._footprints = Footprints()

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
        ground = self._nominal[FOR_PAWN]
        self._slid |= np.abs(plane.millimetres(project(self._lies, ground)) - ground).max() > SLID
        if self._slid and (slip := self._slip(picture, plane)).any():
            plane = plane.moved(rigid(*slip))
            self.homography = plane.homography
        self._lies, self.evidence = plane.homography, {}
        maps = board_maps(plane, self._nominal + self._shift, self.measures.steps[0])
        cut = patches.cut(picture, maps)
        self._weigh_light(cut)
        views = shares_of_white(cut, self._white, self._glass.matrix)
        due = self._doubtful | (np.abs(_coarse(views) - self._judged).max(axis=1) > UNCHANGED)
        self._bare = relit(self._bare, views, self._was_bare)
        inside, fresh = patches.in_picture(picture, maps), due.copy()
        if self._slid:
            due[FOR_PAWN] |= self._new_ground(views)
        for turns_left in (2, 1, 0):
            sight = self._look(views, due, inside)
            if not turns_left:
                break
            moved = self._follow(sight, due)
            due = moved | self._borrow(sight, views) | self._turned_over(sight, views, due)
            if not due.any():
                break
            if moved.any():
                maps = board_maps(plane, self._nominal + self._shift, self.measures.steps[0])
                views[moved] = shares_of_white(patches.cut(picture, maps[moved]), self._white, self._glass.matrix)
            fresh |= due
        if not self._seen_whole and sight.visible.all():
            self._seen_whole = True
            if sight.unplayed:
                sight = self._learn_empty(views, sight, inside)
        if sight.visible.all():
            sight = self._learn_turned(views, sight, inside)
        self._remember(views, sight, fresh)
        self._slid &= not sight.visible.all()
        return sight.zones()

    def _slip(self, picture: Picture, plane: Plane) -> Array:
        """Strips repeat, so a pushed board may have been followed to a place a whole step out. Its colours tell."""
        known = np.flatnonzero(((self._bare_print >= 0) & (self._bare_print < FRAME))[ON_STRIPS])
        known = known[~self._gone[known // SPACES]]
        places, before = (self._nominal + self._shift)[known], np.log(patches.middles(self._bare[known]).clip(0) + 0.1)

        def misfit(slip: Array) -> float:
            cut = patches.cut(picture, patches.windows_onto(plane.homography, places + slip))
            change = (
                np.log(patches.middles(shares_of_white(cut, self._white, self._glass.matrix)).clip(0) + 0.1) - before
            )
            return float(np.median(np.abs(change - np.median(change, axis=0)).max(axis=1)))

        slips = _SLIPS * self.measures.steps
        if len(known) < 2 * SPACES or (here := misfit(slips[0])) < MISPLACED:
            return np.zeros(2)
        misfits = [misfit(slip) for slip in slips]
        slip: Array = slips[int(np.argmin(misfits)) if min(misfits) < here / 2 else 0]
        return slip

    def _weigh_light(self, cut: Array) -> None:
        """White is taken from the spaces, unless few have changed and it is much as it was."""
        white = self._glass.white(patches.middles(cut[self._meter]), self._bare_print[self._meter])
        if white is None and not self._seen_whole:
            white = patches.white_of(cut[ON_STRIPS])
        elif white is None:  # few spaces are left bare, so the palace has to help
            plain = np.flatnonzero(self._was_bare & self._own)
            before = patches.middles(self._bare[plain]) @ np.linalg.inv(self._glass.matrix).T
            gains = (patches.middles(cut[plain]) / self._white + 0.02) / (before.clip(0) + 0.02)
            white = self._white * np.median(gains, axis=0).astype(np.float32) if len(plain) >= 4 else self._white
        if self._was_bare.sum() >= 12 and np.abs(np.log(white / self._white)).max() < 0.05:
            now = patches.middles(cut[self._was_bare]) @ (self._glass.matrix / self._white).T
            if np.median(np.abs(now - patches.middles(self._bare[self._was_bare]))) < 0.008:
                return
        self._white = white

    def _new_ground(self, views: Array) -> bool:
        """A pushed board takes its glazier along to another part of the cloth. Say whether that looks different."""
        known = np.flatnonzero(self._bare_print[FOR_PAWN] >= 0) + FOR_PAWN.start
        if self._footprints.strip is None or not len(known):
            return False
        if np.median(np.abs(_coarse(views[known] - self._bare[known])).max(axis=1)) < OTHER_GROUND:
            return False
        self._bare[FOR_PAWN] = views[FOR_PAWN]
        self._bare_print[FOR_PAWN] = np.where(np.abs(np.arange(STRIPS) - self._footprints.strip) > 1, NOTHING, -1)
        return True

    def _look(self, views: Array, due: Array, inside: Array) -> PalaceEvidence:
        if due.any():
            self._answers[due] = judge(views[due], self._bare[due], self._bare_print[due] >= 0).raw
            self._judged[due] = _coarse(views[due])
            self._ask_again(views, due)
        known = self._bare_print[FOR_PAWN] >= 0
        ground = self._bare[FOR_PAWN][known] if known.any() else views[FOR_PAWN]
        table = ground[:, 2:8:2, 4:-4:4].mean(axis=(1, 2))
        like_table = np.abs(patches.middles(views)[:, None] - table).max(axis=2).min(axis=1) < LIKE_TABLE
        # Some print looks like a piece even beside its own bare view. While its shade stays the same, it is bare.
        change = np.abs(patches.middles(views) - patches.middles(self._bare)).max(axis=1)
        answers = self._glass.tinted(self._answers, views)
        answers[:, PIECE.stop - 1] += MISLEADING * self._misleading * np.exp(-((change / SAME_SHADE) ** 2))
        # On a busy cloth the pawn is hard to make out, but it is where the ground has changed.
        answers[FOR_PAWN, PAWN] += self._footprints.odds(_grounds(views))
        blocks = np.abs(_grounds(views) - _grounds(self._bare))
        stirred = blocks[:, 1:5, 2:5].max(axis=(1, 2, 3))[known]
        if len(stirred) >= 4:
            answers[FOR_PAWN, PAWN][known] += 3 * np.log((stirred + 0.02) / (2 * np.median(stirred) + 0.05)).clip(-2, 2)
        return PalaceEvidence.of(Verdicts(answers), inside, like_table, self._gone)

    def _ask_again(self, views: Array, due: Array) -> None:
        """Get second opinions on the spaces and frames that have just been judged."""
        first = Verdicts(self._answers)
        lendable = self._glass.has_bare[self._bare_print] & (self._bare_print >= 0)
        asked = due & lendable & (first.covered < 0.9) & (first.piece[:, -1] > BEYOND_DOUBT)
        if asked.any():
            bare = ensemble.Bare(self._bare[asked], self._own[asked], self._glass.bare[self._bare_print[asked]])
            rows, pieces = ensemble.evidence(self._answers[asked], views[asked], bare, self._usual(views))
            self._answers[asked, PIECE] = ensemble.weighed(rows, pieces)
            self.evidence.update(zip(np.flatnonzero(asked).tolist(), rows, strict=True))

    def _usual(self, views: Array) -> tuple[float, float]:
        """How unlike their own bare views, and those that they could be lent, this board's bare spaces are."""
        plain = np.flatnonzero(self._was_bare & self._glass.has_bare[self._bare_print] & (self._bare_print >= 0))[::4]
        if not len(plain):
            return ensemble.USUAL
        others = self._bare[plain], self._glass.bare[self._bare_print[plain]]
        own, lent = (float(np.median(patches.unlikeness(views[plain], other))) for other in others)
        return own, lent

    def _follow(self, sight: PalaceEvidence, fresh: Array) -> Array:
        """Move the patches of any strip that has shifted, and say which they are."""
        weight = ((1 - sight.verdicts.print[:, NOTHING]) * (1 - sight.verdicts.covered) * sight.visible)[:PRINTED]
        weights = _TOGETHER * np.where(weight > 0.5, weight, 0)
        offset = sight.verdicts.offset[:PRINTED]
        mean = weights @ offset / (weights.sum(axis=1, keepdims=True) + 0.2)
        slope = (weights * _ALONG) @ (offset - mean) / ((weights @ _ALONG**2)[:, None] + 1)
        step = mean + slope * _ALONG[:, None]
        moved = np.zeros(PATCHES, bool)
        moved[:PRINTED] = _TOGETHER @ ((np.abs(step).max(axis=1) > SETTLED) & fresh[:PRINTED])
        self._shift[moved] = np.clip(self._shift[moved] + step[moved[:PRINTED]], -MOST_SHIFT, MOST_SHIFT)
        # A strip that seems to have gone is looked for where it belongs.
        astray = np.flatnonzero(np.repeat(sight.gone, SPACES) & self._shift[ON_STRIPS].any(axis=1))
        self._shift[astray], moved[astray] = 0, True
        return moved

    def _borrow(self, sight: PalaceEvidence, views: Array) -> Array:
        """Where a cell's own bare view is missing or of another face, lend it that of a space like it."""
        kinds, sure = sight.prints()
        if not self._glass.has_bare[:NOTHING].all():
            plain = sight.bare(0.9) & (sure > 0.9) & ~self._glass.has_bare[kinds]
            self._glass.learn_bare(views[plain], kinds[plain])
        lent = np.where(self._glass.has_bare[kinds], kinds, -1)
        stale: Array = (kinds != self._bare_print) & (lent != self._bare_print) & sight.visible
        stale &= (sure > np.where(sight.bare(0.5), 0.9, 0.995)) | (self._bare_print < 0)
        stale[FOR_PAWN] = False
        self._bare[stale], self._bare_print[stale] = self._glass.bare[kinds[stale]], lent[stale]
        self._own &= ~stale
        return stale

    def _turned_over(self, sight: PalaceEvidence, views: Array, fresh: Array) -> Array:
        """Beside its old face's bare view, a turned strip's space looks like a piece of the new colour. So a space
        that has changed colour is also compared with a bare one of that colour."""
        unlike = np.abs(patches.middles(views) - patches.middles(self._bare)).max(axis=1) > SAME_SHADE
        suspects = np.flatnonzero((unlike & fresh & sight.visible)[ON_STRIPS] & ~np.repeat(sight.gone, SPACES))
        kinds = judge(views[suspects]).print[:, :FRAME].argmax(axis=1)
        other = (kinds != self._bare_print[suspects]) & self._glass.has_bare[kinds]
        suspects, kinds = suspects[other], kinds[other]
        if not len(suspects):
            return np.zeros(PATCHES, bool)
        lent, seen = self._glass.bare[kinds], views[suspects]
        answers = judge(seen, lent, np.ones(len(lent), bool)).raw
        evidence = ensemble.evidence(answers, seen, ensemble.Bare(lent, np.zeros(len(lent)), lent), self._usual(views))
        bare = softmax(ensemble.weighed(*evidence))[:, -1] > 0.9
        self._own[suspects[bare]] = False
        self._bare[suspects[bare]], self._bare_print[suspects[bare]] = lent[bare], kinds[bare]
        return np.isin(np.arange(PATCHES), suspects[bare])

    def _learn_empty(self, views: Array, sight: PalaceEvidence, inside: Array) -> PalaceEvidence:
        """A board on which nothing surely lies is one that has just been set up, so any doubt is about its print."""
        doubtful = ~sight.bare(0.99)
        doubtful[FOR_PAWN] = False
        self._misleading = doubtful.copy()
        # The glazier starts over the first strip, and may show a little over the second.
        doubtful[FOR_PAWN][2:] = (sight.pawn.argmax() == 0) | (sight.verdicts.pawn_odds[FOR_PAWN][2:] < 3)
        return self._take_as_bare(doubtful, views, sight, inside)

    def _learn_turned(self, views: Array, sight: PalaceEvidence, inside: Array) -> PalaceEvidence:
        """A window gains a piece when its strip is cleared and turned, so any doubt just then is about the print."""
        glazed = (sight.verdicts.piece[IN_WINDOWS, -1] < 0.02).reshape(STRIPS, -1).sum(axis=1)
        before = glazed if self._glazed is None else self._glazed
        self._glazed, self._turning = np.maximum(glazed, before), (self._turning | (glazed > before)) & ~sight.gone
        cleared = self._turning & sight.bare(SURELY_HELD)[ON_STRIPS].reshape(STRIPS, SPACES).all(axis=1)
        if not cleared.any():
            return sight
        self._turning &= ~cleared
        return self._take_as_bare(np.isin(np.arange(PATCHES) // SPACES, np.flatnonzero(cleared)), views, sight, inside)

    def _take_as_bare(self, cells: Array, views: Array, sight: PalaceEvidence, inside: Array) -> PalaceEvidence:
        self._bare[cells], self._bare_print[cells], self._own[cells] = views[cells], sight.prints()[0][cells], True
        return self._look(views, cells, inside)

    def _remember(self, views: Array, sight: PalaceEvidence, fresh: Array) -> None:
        kinds, sure = sight.prints()
        bare = sight.bare(0.985) & (sure > 0.8) & (sight.verdicts.covered < 0.1)
        bare[FOR_PAWN] = sight.no_pawn_near()
        # A piece that was missed must not become the picture of a bare space, or it would be missed for good. So a
        # view that is unlike the last one has to be beyond doubt, unless the light has changed all over the board.
        unlike = np.abs(patches.middles(views) - patches.middles(self._bare)).max(axis=1) > SAME_SHADE
        unlike &= self._bare_print == kinds
        unlike[FOR_PAWN] = False
        new = bare & fresh & (~unlike | sight.bare(0.9995) | (unlike[bare].sum() > bare.sum() / 3))
        new &= sight.visible.mean() > 0.85  # an arm over much of the board upsets its white
        self._bare[new], self._bare_print[new], self._was_bare = views[new], kinds[new], bare
        self._own |= new
        self._glass.learn_bare(views[new], kinds[new])
        self._doubtful = sight.verdicts.piece.max(axis=1) < 0.98
        self._doubtful[FOR_PAWN] = np.abs(sight.verdicts.pawn_odds[FOR_PAWN]) < 4
        self._doubtful[ON_STRIPS] &= ~np.repeat(sight.gone, SPACES)
        self._gone = sight.gone
        if sight.visible.all():
            self._meter = bare & (self._bare_print >= 0) & (self._bare_print < FRAME)
            self._footprints.remember(_grounds(views), sight.pawn)
