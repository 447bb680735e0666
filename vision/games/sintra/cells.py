"""A board's patches, and what the network makes of each: spaces, frames, strips' heads and the glazier's places."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.boards.changes import PATCH
from vision.boards.light import WhiteMeter, colours_at, evenly_lit
from vision.games.sintra import measures as m
from vision.geometry.plane import Plane
from vision.nets.network import WHITE, Network, balanced

_SHAPES = {"strips": m.SPACES, "windows": 2, "backs": 1, "glazier": 1}
CELLS = [(zone, strip, index) for zone, count in _SHAPES.items() for strip, index in np.ndindex(m.STRIPS, count)]
SPACES, FRAMES, HEADS, PAWNS = slice(0, 40), slice(40, 56), slice(56, 64), slice(64, 72)
MIDDLES = np.array([m.cell(*cell) for cell in CELLS])

# The network's outputs. `HOLDS` is a piece of each colour, the glazier, nothing, or a hand.
HOLDS, PAWN, NOTHING, COVERED = slice(0, 8), 5, 6, 7
PRINT, GAP = slice(8, 15), 6  # under a space: each of `measures.PRINTS`, or no strip
ICON = slice(15, 39)  # on a head: each of `measures.PRINTS`, for each of its diamonds but the first
MIRRORED = 39  # on a frame: the log odds that its arrow is seen in a mirror

STEEPEST = 1.8  # the longest lean that was trained on
CORNER, SIZE = (-8.0, 12.0), (276.0, 256.0)  # the part of a board that its patches come from, at a pixel a millimetre
PAWN_SCALE = 0.75  # pixels a millimetre: it is tall, and stands less exactly
PAWN_INWARDS = 3.0  # millimetres, since some people stand it on the strip's head

_KINDS = np.eye(len(_SHAPES))[[list(_SHAPES).index(zone) for zone, _, _ in CELLS]]
_PANES = np.array(
    [
        [m.place(strip + side * x / m.COLUMN, row + y) for x, y in ((0.33, 0.5), (0.27, 0.25), (0.55, 0.5))]
        for strip, row in np.ndindex(m.STRIPS, 2)
        for side in (-1, 1)
    ]
)
# The pale glass between the upper spaces, against the lead beside it
METER = WhiteMeter(_PANES[:, :1], _PANES[:, 1:], channel=1, contrast=1.3, least=6, tint=(0.88, 0.98, 0.95))
_BAND = np.array([[m.place(strip + side, m.SPIRE + 0.15) for strip in range(m.STRIPS) for side in (-0.42, 0.42)]])
_NETWORK = Network("vision.games.sintra", "cells.onnx")


def _facts(plane: Plane, which: slice, colour: Array) -> Array:
    leans = plane.lean(MIDDLES[which]).clip(-STEEPEST, STEEPEST)
    return np.hstack([leans, _KINDS[which], np.tile(colour, (len(leans), 1))]).astype(np.float32)


class Patches(NamedTuple):
    pictures: Picture  # for each of CELLS
    facts: Array  # its lean, its kind, and for the glazier the player's colour

    @staticmethod
    def cut(picture: Picture, plane: Plane, white: Array) -> "Patches":
        """Print is flattened at its own level, so that it is always in the same place, and pieces lean off it."""
        board = evenly_lit(plane.flatten(picture, CORNER, SIZE, 1.0), white)
        pictures = [cv2.getRectSubPix(board, (PATCH, PATCH), at) for at in (MIDDLES[: PAWNS.start] - CORNER).tolist()]
        facts = _facts(plane, slice(PAWNS.start), np.zeros(3))
        pawns = Patches.of_glazier(picture, plane, white, np.median(colours_at(picture, plane, _BAND)[0], axis=0))
        return Patches(np.concatenate([pictures, pawns.pictures]), np.vstack([facts, pawns.facts]))

    @staticmethod
    def of_glazier(picture: Picture, plane: Plane, white: Array, colour: Array) -> "Patches":
        """Only its places. `colour` is the player's, as this picture shows it."""
        reach = PATCH / 2 / PAWN_SCALE
        corner, size = (-reach, MIDDLES[-1, 1] - reach + PAWN_INWARDS), (m.BOARD[0] + 2 * reach, 2 * reach)
        band = balanced(plane.flatten(picture, corner, size, PAWN_SCALE, m.PAWN_HEIGHT / 2), white)
        middles = (MIDDLES[PAWNS] + (0, PAWN_INWARDS) - corner) * PAWN_SCALE
        pictures = np.stack([cv2.getRectSubPix(band, (PATCH, PATCH), at) for at in middles.tolist()])
        return Patches(pictures, _facts(plane, PAWNS, colour * WHITE / np.maximum(white, 8) / 128 - 1))

    def answers(self, which: Array | slice) -> Array:
        """The network's outputs, a row for each of these patches."""
        pictures = self.pictures[which]
        return _NETWORK.run(pictures, self.facts[which]).reshape(len(pictures), -1)
