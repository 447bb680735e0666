"""Whether a place on a board holds a piece, is bare, or is covered. A network tells by shape, whatever the colour."""

import numpy as np

from vision.arrays import Array, Picture
from vision.boards.changes import PATCH, SPOTS, Looks
from vision.games.nine_row.flat_view import BoardView
from vision.games.nine_row.lattice import BORDER, SCALE
from vision.nets.network import WHITE, Flips, Network, balanced, softmax, turned_leans

PIECE, BARE, COVERED = range(3)
CELL, PAPER, GLASS = 0, 1, -1  # what is printed at a place: a cell, nothing, or the ground of the broken glass
HEIGHT = 2.5  # millimetres above the print, at which a patch is centred: between a piece's base and its top
STEEPEST = 2.6  # the longest lean that was trained on
DEEPEST_SHADE = 5.0  # the most that a patch is brightened by
TEMPERATURE = 1.2  # real pictures are less familiar than rendered ones, so the network's certainty is softened
LOOKED_AT = 10.4  # millimetres from a place's middle within which a change calls for the network

_SPOTS = LOOKED_AT * np.mgrid[-1 : 1 : SPOTS * 1j, -1 : 1 : SPOTS * 1j].T
_NETWORK = Network("vision.games.nine_row", "shapes.onnx")


def network_inputs(flat: Picture, white: Array, places: Array, leans: Array, grounds: Array) -> tuple[Picture, Array]:
    """Turned patches, each in its own light, and their facts: the lean, and what is printed at the place."""
    corners = (places + HEIGHT * leans.clip(-STEEPEST, STEEPEST) + BORDER) * SCALE - (PATCH - 1) / 2
    columns, rows = np.round(corners).astype(int).clip(0, np.array(flat.shape[1::-1]) - PATCH).T
    windows = np.lib.stride_tricks.sliding_window_view(flat, (PATCH, PATCH, 3))[rows, columns, 0]
    patches = np.stack([Flips.of(lean).apply(window) for lean, window in zip(leans, windows, strict=True)])
    white = np.maximum(white, 8)
    levels = np.maximum.reduce([patches[:, ::2, ::2, colour] / white[colour] for colour in range(3)])
    rank = -levels[0].size // 20 - 1
    palest = np.partition(levels.reshape(len(levels), -1), rank)[:, rank].clip(1 / DEEPEST_SHADE)
    lit = np.stack([balanced(patch, white * share) for patch, share in zip(patches, palest, strict=True)])
    return lit, np.column_stack([turned_leans(leans).clip(0, STEEPEST), grounds]).astype(np.float32)


def shapes_at(view: BoardView, places: Array, leans: Array, ground: int) -> Array:
    """For each place, the probabilities of PIECE, BARE and COVERED."""
    inputs = network_inputs(view.flat, view.white, places, leans, np.full(len(places), ground))
    return softmax(_NETWORK.run(*inputs).reshape(len(places), -1) / TEMPERATURE)


class Shapes:
    """For fixed places on one board. The network is asked again only about those that look different."""

    def __init__(self, places: Array, ground: int = CELL) -> None:
        self._places, self._ground = places, ground
        self._looks = Looks()
        self._p = np.zeros((len(places), 3))

    def read(self, view: BoardView, leans: Array, asked: Array) -> Array:
        """Probabilities for each place. Those that are not `asked` about are known to be bare."""
        looks = np.zeros((len(asked), SPOTS, SPOTS, 3), np.float32)
        if len(places := self._places[asked]):
            gains = WHITE / np.maximum(view.white_at(places), 8)
            looks[asked] = view.raw(places[:, None, None] + _SPOTS) * gains[:, None, None]
        if (changed := self._looks.changed(looks, asked)).any():
            self._p[changed] = shapes_at(view, self._places[changed], leans[changed], self._ground)
        return np.where(asked[:, None], self._p, np.eye(3)[BARE])
