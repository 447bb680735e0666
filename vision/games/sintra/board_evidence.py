"""What the verdicts on a board's patches say when they are taken together."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Array
from vision.games.sintra.cells import FOR_PAWN, IN_WINDOWS, ON_STRIPS, PATCHES, PRINTED
from vision.games.sintra.faces import whole_faces
from vision.games.sintra.lattice import SPACES, STRIPS
from vision.games.sintra.network import COLOURS, FRAME, NOTHING, PIECES, TINTS, Verdicts
from vision.games.sintra.occlusion import hands_and_gaps
from vision.nets.network import softmax
from vision.reading import EMPTY, JOKER, PAWN, Zone

FACES = (*COLOURS, JOKER, EMPTY)
DOUBT = 1e-3  # no cell is surer than this: real tables hold things that the network never saw
LAWFUL = 8.0  # players put pieces on their own colour or a joker far more often than the training tables do
NO_PAWN = -3.0  # the log odds that it is in a hand, or under one
NEAR_HUE = 0.06  # the least chance that a piece on a strip is of the next hue: the print beneath tints it

_MISTAKEN = np.eye(len(PIECES))
_MISTAKEN[:3, :3] += NEAR_HUE * np.array([[-1, 1, 0], [1, -2, 1], [0, 1, -1]])  # pink, orange and yellow


def hedged(p: Array) -> Array:
    doubted: Array = (p + DOUBT) / (p + DOUBT).sum(axis=-1, keepdims=True)
    return doubted


@dataclass(frozen=True, eq=False)
class PalaceEvidence:
    verdicts: Verdicts
    visible: Array  # for each patch
    gone: Array  # for each strip
    faces: Array  # strips x spaces x colours and the joker, if the strip is there
    pawn: Array  # for each strip, the probability that the glazier is over it

    @staticmethod
    def of(verdicts: Verdicts, inside: Array, like_table: Array, was_gone: Array) -> "PalaceEvidence":
        hidden, gone = hands_and_gaps(verdicts.covered, verdicts.print[:, NOTHING], like_table, was_gone)
        visible = inside & ~hidden
        pawn = softmax(np.append(np.where(visible[FOR_PAWN], verdicts.pawn_odds[FOR_PAWN], NO_PAWN), NO_PAWN))[:-1]
        if pawn.max() > 0.9:  # there is only one
            visible[FOR_PAWN] = True
        spaces = verdicts.print[ON_STRIPS, :FRAME] + 1e-6
        # On a strip, what looks like a dull frame is a joker.
        spaces[:, -1] += verdicts.print[ON_STRIPS, FRAME] * (spaces[:, TINTS:].sum(axis=1) / spaces.sum(axis=1)) ** 2
        held = verdicts.piece[ON_STRIPS, : len(COLOURS)]
        spaces *= 1 + LAWFUL * np.column_stack([held, held.sum(axis=1)])
        spaces = np.where(visible[ON_STRIPS, None], spaces / spaces.sum(axis=1, keepdims=True), 1 / FRAME)
        return PalaceEvidence(verdicts, visible, gone, whole_faces(spaces.reshape(STRIPS, SPACES, -1)), pawn)

    def prints(self) -> tuple[Array, Array]:
        """For each patch, the likeliest thing printed there and its probability."""
        kinds, sure = np.full(PATCHES, NOTHING), np.ones(PATCHES)
        there = ~np.repeat(self.gone, SPACES)
        kinds[ON_STRIPS][there], kinds[IN_WINDOWS] = self.faces.argmax(axis=2).ravel()[there], FRAME
        sure[ON_STRIPS][there] = self.faces.max(axis=2).ravel()[there]
        return kinds, sure

    def bare(self, sure: float) -> Array:
        """Which spaces and frames are this surely in view with nothing on them."""
        bare: Array = (self.verdicts.piece[:, -1] > sure) & self.visible
        bare[ON_STRIPS] &= ~np.repeat(self.gone, SPACES)
        bare[FOR_PAWN] = False
        return bare

    def no_pawn_near(self) -> Array:
        """Which of the glazier's places surely show only the table."""
        free: Array = (np.convolve(self.pawn, np.ones(3), "same") < 0.02) & (self.pawn.sum() > 0.9) & self.visible.all()
        return free

    @property
    def unplayed(self) -> bool:
        held = 1 - self.verdicts.piece[:PRINTED, -1]
        surely = 0.9995 if self.pawn[0] > 0.5 else 0.997  # the glazier starts over the first strip
        return bool(not self.gone.any() and held.max() < surely and held[IN_WINDOWS].max() < 0.97)

    def zones(self) -> dict[str, Zone]:
        seen, pieces = self.visible[ON_STRIPS].reshape(STRIPS, SPACES), self.verdicts.piece
        faces = np.dstack([self.faces, np.zeros((STRIPS, SPACES, 1))])
        strips = pieces[ON_STRIPS].reshape(STRIPS, SPACES, -1) @ _MISTAKEN
        faces[self.gone], strips[self.gone] = np.eye(len(FACES))[-1], np.eye(len(PIECES))[-1]
        windows = pieces[IN_WINDOWS].reshape(STRIPS, 2, -1)
        pawn = self.pawn * (1 - 2 * (STRIPS + 1) * DOUBT) + 2 * DOUBT
        return {
            "strips": Zone(PIECES, hedged(strips), seen),
            "faces": Zone(FACES, hedged(faces), seen),
            "windows": Zone(PIECES, hedged(windows), self.visible[IN_WINDOWS].reshape(STRIPS, 2)),
            "glazier": Zone((PAWN, EMPTY), np.column_stack([pawn, 1 - pawn])[:, None], self.visible[FOR_PAWN, None]),
        }
