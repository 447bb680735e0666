"""A very small network that compares one cell with how it looked when bare. `training/sintra.py` makes it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.arrays import Array
from vision.games.sintra.patches import SIDE
from vision.nets.network import Network, softmax
from vision.reading import EMPTY, JOKER, MARKER

COLOURS = ("pink", "orange", "yellow", "blue", "clear")
TINTS = 4  # the colours before "clear"
PIECES = (*COLOURS, MARKER, EMPTY)
PRINTS = (*COLOURS, JOKER, "frame", "nothing")
FRAME, NOTHING = 6, 7
OFFSET_UNIT = 4.0  # millimetres
# Where each answer lies in the network's output.
PIECE, PRINT, COVERED, PAWN, OFFSET = slice(0, 7), slice(7, 15), 15, 16, slice(17, 19)
OUTPUTS = 19

_NETWORK = Network("vision.games.sintra", "cells.onnx")


@dataclass(frozen=True, eq=False)
class Verdicts:
    """What the network makes of n patches."""

    raw: Array

    @cached_property
    def piece(self) -> Array:
        return softmax(self.raw[:, PIECE])

    @cached_property
    def print(self) -> Array:
        """What is printed in the middle of the patch, beneath any piece."""
        return softmax(self.raw[:, PRINT])

    @cached_property
    def covered(self) -> Array:
        return logistic(self.raw[:, COVERED])

    @cached_property
    def pawn_odds(self) -> Array:
        """As a logarithm."""
        return self.raw[:, PAWN]

    @cached_property
    def offset(self) -> Array:
        """Millimetres from the middle of the patch to the middle of the printed space or frame."""
        return self.raw[:, OFFSET] * OFFSET_UNIT


def logistic(logits: Array) -> Array:
    shares: Array = 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
    return shares


def inputs(views: Array, bare: Array | None = None, known: Array | None = None) -> Array:
    """The view, its change since the bare view, and whether there is a bare view. White is 1."""
    stacked = np.zeros((len(views), 7, SIDE, SIDE), np.float32)
    stacked[:, :3] = (2 * views - 1).transpose(0, 3, 1, 2)
    if bare is not None and known is not None:
        stacked[known, 3:6] = (4 * (views[known] - bare[known])).transpose(0, 3, 1, 2)
        stacked[known, 6] = 1
    return stacked


def judge(views: Array, bare: Array | None = None, known: Array | None = None) -> Verdicts:
    if len(views) == 0:
        return Verdicts(np.zeros((0, OUTPUTS), np.float32))
    return Verdicts(_NETWORK.forward({"": inputs(views, bare, known)}))
