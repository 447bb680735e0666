"""What stands on each cell of a classic board, on either side."""

from typing import NamedTuple

import numpy as np

from vision.arrays import Array, Picture
from vision.boards.changes import PATCH
from vision.boards.light import evenly_lit
from vision.games.classic import light
from vision.games.classic import measures as m
from vision.geometry.plane import Plane
from vision.nets.network import Flips, Network, softmax, turned_leans
from vision.reading import EMPTY, MARKER, SURE

CLASSES = (*m.COLOURS, MARKER, EMPTY, "covered")
SCALE = 1.1  # pixels a millimetre
TOWARDS_BASE = 0.3  # a patch is moved this share of the way from a top to its base, to take in the tile's sides
STEEPEST = 2.6  # the longest lean that was trained on
TEMPERATURE = 1.25  # real pictures are less familiar than rendered ones, so the network's certainty is softened
BEYOND_DOUBT = 0.99  # in the real photos, the second network made no such cell unsure, except on the floor
SHIFT_UNIT = 10.0  # millimetres, of the network's last two outputs

CORNER, SIZE = (-8.0, 72.0), (292 / SCALE, 200 / SCALE)  # the part of the board that patches can come from
MIDDLES = np.array([m.cell(*cell) for cell in m.CELLS])
# What is printed under each cell: one of the wall's five colours, a line's socket, or a floor space.
_PRINTS = np.eye(7)[[(c - r) % 5 if zone == "wall" else 5 + (zone == "floor") for zone, r, c in m.CELLS]]
# Two networks that were trained apart go wrong on different real tiles, so a cell gets the mean of their scores.
_FIRST, _SECOND = (Network("vision.games.classic", name) for name in ("cells.onnx", "glossy_cells.onnx"))


class CellView(NamedTuple):
    """A board's lines, wall and floor. Cells are numbered as in `measures.CELLS`."""

    picture: Picture  # upright, evenly lit, flattened at the height of a tile's top
    leans: Array  # 47 x 2
    white: Array  # the BGR value that white print has in the camera's picture

    @staticmethod
    def of(picture: Picture, plane: Plane, white: Array | None = None) -> "CellView":
        """The board on this plane. Its white is measured unless given."""
        white = light.white_of(picture, plane) if white is None else white
        flat = plane.flatten(picture, CORNER, SIZE, SCALE, m.TILE_HEIGHT)
        return CellView(evenly_lit(flat, white), plane.lean(MIDDLES), white)

    def patches(self, which: Array, slides: Array | float = 0.0, drop: float = 0.0) -> Picture:
        """n x PATCH x PATCH x 3, round these cells or so many millimetres right of and below them."""
        middles = MIDDLES[which] - TOWARDS_BASE * m.TILE_HEIGHT * self.leans[which].clip(-STEEPEST, STEEPEST)
        middles[:, 0] += slides
        middles[:, 1] += drop
        columns, rows = np.round((middles - CORNER) * SCALE - (PATCH - 1) / 2).astype(int).T
        windows = np.lib.stride_tricks.sliding_window_view(self.picture, (PATCH, PATCH, 3))
        patches: Picture = windows[rows.clip(max=len(windows) - 1), columns.clip(0), 0]
        return patches

    def network_inputs(self, which: Array, slides: Array | float = 0.0, drop: float = 0.0) -> tuple[Picture, Array]:
        """Turned patches, and their facts: the lean and the print."""
        leans = self.leans[which]
        turns = [Flips.of(lean) for lean in leans]
        turned = np.stack(
            [turn.apply(patch) for turn, patch in zip(turns, self.patches(which, slides, drop), strict=True)]
        )
        return turned, np.hstack([turned_leans(leans).clip(0, STEEPEST), _PRINTS[which]])

    def rightwards(self, which: Array) -> Array:
        """The direction of the board's x in each turned patch (n x 2)."""
        turns = [Flips.of(lean) for lean in self.leans[which]]
        return np.array([np.eye(2)[int(turn.swap)] * (-1 if turn.mirror else 1) for turn in turns])

    def name(
        self, which: Array, slides: Array | float = 0.0, drop: float = 0.0, quick: bool = False
    ) -> tuple[Array, Array]:
        """Probabilities of CLASSES for these cells, and how far right of its patch's middle each tile stands.

        If `quick`, the second network is not asked about what the first puts beyond doubt, or under a hand.
        """
        if not len(which):
            return np.empty((0, len(CLASSES))), np.empty(0)
        patches, facts = self.network_inputs(which, slides, drop)
        answers = _FIRST.run(patches, facts).reshape(len(which), -1).astype(float)
        first = softmax(answers[:, : len(CLASSES)] / TEMPERATURE)
        plain = (first.max(axis=1) > BEYOND_DOUBT) & (_PRINTS[which, -1] == 0) | (first[:, -1] > SURE)
        if (again := ~(plain & quick)).any():
            answers[again] = (answers[again] + _SECOND.run(patches[again], facts[again]).reshape(again.sum(), -1)) / 2
        shifts = SHIFT_UNIT * (answers[:, len(CLASSES) :] * self.rightwards(which)).sum(axis=1)
        return softmax(answers[:, : len(CLASSES)] / TEMPERATURE), shifts
