"""What stands on each cell of a classic board, on either side."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.classic import measures as m
from vision.geometry.plane import Plane
from vision.nets.network import Network, Turn, balanced, softmax, turned_leans
from vision.reading import EMPTY, MARKER

CLASSES = (*m.COLOURS, MARKER, EMPTY, "covered")
PATCH = 40  # pixels across
SCALE = 1.1  # pixels a millimetre
TOWARDS_BASE = 0.3  # a patch is moved this share of the way from a top to its base, to take in the tile's sides
STEEPEST = 2.6  # the longest lean that was trained on
TEMPERATURE = 1.25  # real pictures are less familiar than rendered ones, so the network's certainty is softened

CORNER, SIZE = (-8.0, 72.0), (264.0, 182.0)  # the part of the board that patches can come from
MIDDLES = np.array([m.cell(*cell) for cell in m.CELLS])
_WHITE_SQUARES = np.array([(x, y) for y in m.TRACK_Y for column, x in enumerate(m.TRACK_X) if column % 5 != 4])
_WHITE_SPOTS = (_WHITE_SQUARES[:, None] + np.array([(-1.2, -1.2), (1.2, 1.2)])).reshape(-1, 2)
# What is printed under each cell: one of the wall's five colours, a line's socket, or a floor space.
_PRINTS = np.eye(7)[[(c - r) % 5 if zone == "wall" else 5 + (zone == "floor") for zone, r, c in m.CELLS]]
_NETWORK = Network("vision.games.classic", "cells.onnx")


class Cut(NamedTuple):
    """A board's cells, in the order of `measures.CELLS`."""

    patches: Picture  # 47 x PATCH x PATCH x 3: upright, white-balanced, flattened at the height of a tile's top
    leans: Array  # 47 x 2
    white: Array  # the BGR value that white print has in the picture


def white_of(picture: Picture, plane: Plane) -> Array:
    """The score track's white: its brighter squares, since a sleeve may hide some, but not those in glare."""
    spots = plane.pixels(_WHITE_SPOTS).astype(np.float32)
    samples = cv2.remap(picture, spots[None, :, 0].copy(), spots[None, :, 1].copy(), cv2.INTER_LINEAR)[0]
    order = np.argsort(samples.min(axis=1))
    white: Array = samples[order[len(order) * 55 // 100 : len(order) * 80 // 100]].mean(axis=0)
    return white


def patch_corners(leans: Array) -> Array:
    """The first column and row of each patch in the flattened view."""
    middles = MIDDLES - TOWARDS_BASE * m.TILE_HEIGHT * leans.clip(-STEEPEST, STEEPEST)
    corners: Array = np.round((middles - CORNER) * SCALE - (PATCH - 1) / 2).astype(int)
    return corners


def cut_cells(picture: Picture, plane: Plane, white: Array | None = None) -> Cut:
    """Cut out the cells of the board on this plane. Its white is measured unless given."""
    white = white_of(picture, plane) if white is None else white
    view = balanced(plane.flatten(picture, CORNER, SIZE, SCALE, m.TILE_HEIGHT), white)
    leans = plane.lean(MIDDLES)
    columns, rows = patch_corners(leans).T
    windows = np.lib.stride_tricks.sliding_window_view(view, (PATCH, PATCH, 3))
    return Cut(windows[rows, columns, 0], leans, white)


def network_inputs(patches: Picture, leans: Array, which: Array) -> tuple[Picture, Array]:
    turned = np.stack([Turn.of(lean).apply(patch) for patch, lean in zip(patches, leans, strict=True)])
    return turned, np.hstack([turned_leans(leans).clip(0, STEEPEST), _PRINTS[which]])


def name_cells(patches: Picture, leans: Array, which: Array | Sequence[int] | None = None) -> Array:
    """Probabilities of CLASSES for the cells numbered in `which`, or for all.

    `patches` and `leans` are those of all 47 cells. A cell off the picture's edge comes back covered.
    """
    chosen = np.arange(len(m.CELLS)) if which is None else np.asarray(which, int)
    if not len(chosen):
        return np.empty((0, len(CLASSES)))
    scores = _NETWORK.run(*network_inputs(patches[chosen], leans[chosen], chosen))
    return softmax(scores.reshape(len(chosen), -1).astype(float) / TEMPERATURE)
