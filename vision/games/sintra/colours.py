"""This box's colours: first from the print on the strips, then from the pieces of the first deal."""

import cv2
import numpy as np

from vision.arrays import Array
from vision.games.sintra import patches
from vision.games.sintra.network import COLOURS, NOTHING, PIECE, PIECES, PRINT, TINTS
from vision.nets.network import softmax

# BGR, with white at 1. Every box's print is brought as near to these as one linear map allows.
PLAIN = np.array([[0.62, 0.36, 0.92], [0.2, 0.48, 0.95], [0.24, 0.85, 0.95], [0.85, 0.6, 0.24]])
ORANGE, YELLOW = COLOURS.index("orange"), COLOURS.index("yellow")
BRIGHTEST = 1.6  # glare is cut off here
UNEVEN = 0.1
TELLING = 0.25  # of white: a darker channel of a space says little about the light
FEW = 5  # spaces
LESSONS = 60  # pieces of each colour; after so many, more teach nothing
VOTE = 1.5  # the most that a learned hue may add to or take from the network's log odds
PRINT_VOTE = 3.0  # the same for print, whose hue varies less

_CHROMA = np.array([[-1, -1, 2] / np.sqrt(6), [-1, 1, 0] / np.sqrt(2)])


def correction(printed: Array, weights: Array) -> Array:
    """The 3 x 3 map that takes the four printed tints towards PLAIN and leaves greys alone."""
    seen, wanted = printed @ _CHROMA.T * weights[:, None], PLAIN @ _CHROMA.T * weights[:, None]
    ridge = 0.03 * np.eye(2)
    turn = np.linalg.solve(seen.T @ seen + ridge, seen.T @ wanted + ridge).T
    matrix: Array = np.full((3, 3), 1 / 3) + _CHROMA.T @ turn @ _CHROMA
    return matrix


def shares_of_white(views: Array, white: Array, matrix: Array) -> Array:
    """Patches as the network takes them: each level as a share of white, and their colours corrected."""
    if len(views) == 0:
        return views.astype(np.float32)
    flat = cv2.transform(views.reshape(-1, patches.SIDE, 3).astype(np.float32), matrix / white)
    return np.minimum(flat, BRIGHTEST).reshape(views.shape)


def relit(bare: Array, views: Array, alike: Array) -> Array:
    """Bare views under the present light, judging by the patches that should still look `alike`."""
    if alike.sum() < 6:
        return bare
    gains = (patches.middles(views)[alike] + 0.02) / (patches.middles(bare)[alike].clip(0) + 0.02)
    gain = np.median(gains, axis=0)
    # A lamp changes all spaces alike. A sleeve does not, and its colour would stay on the views of spaces under pieces.
    if np.abs(gain - 1).max() < 0.004 or np.median(np.abs(gains - gain).max(axis=1)) > UNEVEN:
        return bare
    lit: Array = bare * np.tile(np.clip(gain, 0.6, 1.6), (patches.SIDE, 1)).astype(np.float32)
    return lit


def _hues(colours: Array) -> Array:
    """As complex numbers of length 1."""
    hues = colours @ _CHROMA.T @ [1, 1j]
    unit: Array = hues / (np.abs(hues) + 1e-6)
    return unit


def _voted(logits: Array, hues: Array, known: Array, vote: float) -> Array:
    """Share out anew what the network gave the tints. Whether a thing is clear is not a matter of hue."""
    away = np.degrees(np.abs(np.angle(hues[:, None] / known)))
    votes = logits + vote * np.maximum(1 - (away / 16) ** 2, -1)
    total = np.logaddexp.reduce(logits, axis=1, keepdims=True)
    shared: Array = votes - np.logaddexp.reduce(votes, axis=1, keepdims=True) + total
    return shared


class GlassColours:
    """What has been learned of the one box on this table. All its boards share it."""

    def __init__(self) -> None:
        self.matrix: Array = np.eye(3)
        self.knows_print = False
        self.bare = np.zeros((NOTHING + 1, patches.SIDE, patches.SIDE, 3), np.float32)  # a bare space of each kind
        self.has_bare = np.zeros(NOTHING + 1, bool)
        self._shades = np.zeros((NOTHING + 1, 3))  # of each kind of space when first seen; 0 until then
        self._hues = np.zeros(TINTS, complex)
        self._lessons = np.zeros(TINTS)

    def learn_print(self, views: Array, bare_as: Array) -> None:
        """From uncorrected views of spaces, and the probability that each is a bare one of each kind."""
        tinted = bare_as[:, :TINTS].sum(axis=1) > 0.6
        colours, kinds = patches.middles(views[tinted]), bare_as[tinted, :TINTS].argmax(axis=1)
        # Orange in one box may be as yellow as yellow in another. Within a box, the warm spaces fall into two hues.
        warm = np.isin(kinds, (ORANGE, YELLOW))
        hues = np.angle(colours[warm] @ _CHROMA.T @ [1, 1j], deg=True)
        if len(hues) >= 6 and np.ptp(ends := np.percentile(hues, (12, 88))) > 12:
            kinds[warm] = np.where(hues < ends.mean(), ORANGE, YELLOW)
        sure = kinds[:, None] == np.arange(TINTS)
        if self.knows_print or sure.any(axis=0).sum() < 3:
            return
        counts = sure.sum(axis=0)
        printed = sure.T @ colours / np.maximum(counts, 1)[:, None]
        self.matrix, self.knows_print = correction(printed, np.minimum(counts / 3, 1)), True
        self.has_bare[:], self._shades[:] = False, 0

    def learn_bare(self, views: Array, kinds: Array) -> None:
        """From views of spaces and frames that are surely bare. One odd view does not count for much."""
        for kind in np.unique(kinds[kinds != NOTHING]):
            alike = views[kinds == kind]
            if len(alike) >= 3 or not self.has_bare[kind]:
                self.bare[kind], self.has_bare[kind] = alike.mean(axis=0), True
            if not self._shades[kind].any():
                self._shades[kind] = np.median(patches.middles(alike), axis=0)

    def white(self, seen: Array, kinds: Array) -> Array | None:
        """White print's BGR value, from the camera's colours for bare spaces of these kinds, if there are enough.

        The brightest spaces alone would not do: as strips turn and leave, a board may have none of a colour.
        """
        expected = self._shades[kinds] @ np.linalg.inv(self.matrix).T
        telling = expected > TELLING
        if telling.sum(axis=0).min(initial=FEW) < FEW:
            return None
        levels = [np.median(seen[own, channel] / expected[own, channel]) for channel, own in enumerate(telling.T)]
        white: Array = np.maximum(levels, 8).astype(np.float32)
        return white

    def tinted(self, answers: Array, views: Array) -> Array:
        """The network's answers about spaces and frames, with this box's own hues given their vote."""
        if not self._shades[:TINTS].any(axis=1).all():
            return answers.copy()
        answers, hues, prints = answers.copy(), _hues(patches.middles(views)), _hues(self._shades[:TINTS])
        pieces = prints + self._hues / np.maximum(self._lessons, 2)  # the print shows through
        for first, known, vote in ((PRINT.start, prints, PRINT_VOTE), (PIECE.start, pieces, VOTE)):
            answers[:, first : first + TINTS] = _voted(answers[:, first : first + TINTS], hues, known, vote)
        return answers

    def name(self, views: Array, logits: Array, sure: Array) -> Array:
        """Which colour, or the marker, each loose piece is. The hues of earlier pieces have a vote."""
        logits = logits[:, : len(PIECES) - 1].astype(float)
        hues = _hues(patches.middles(views))
        if self._lessons.min() >= 2:
            logits[:, :TINTS] = _voted(logits[:, :TINTS], hues, self._hues, VOTE)
        named = softmax(logits)
        lessons = (named[:, :TINTS] * sure[:, None] > 0.8) & (self._lessons < LESSONS)
        self._hues += hues @ lessons
        self._lessons += lessons.sum(axis=0)
        return named
