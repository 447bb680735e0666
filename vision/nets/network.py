"""Running a shipped network, and turning its pictures so that every piece leans the same way."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from threading import Lock

import cv2
import numpy as np

from vision.arrays import Array, Picture

WHITE = 230.0  # what white print is brought to, in every game, before a picture's colours are judged


class Network:
    """An ONNX file of a package. It is loaded when first run."""

    def __init__(self, package: str, name: str) -> None:
        self._package, self._name, self._lock = package, name, Lock()

    @cached_property
    def _net(self) -> cv2.dnn.Net:
        return cv2.dnn.readNetFromONNX(np.frombuffer((files(self._package) / self._name).read_bytes(), np.uint8))

    def run(self, pictures: Picture, facts: Array) -> Array:
        """For a network with the inputs `pictures`, which is n x rows x columns x 3, and `facts`."""
        blob = np.ascontiguousarray(pictures.transpose(0, 3, 1, 2)).astype(np.float32)
        blob *= 1 / 128
        blob -= 1
        return self.forward({"pictures": blob, "facts": np.ascontiguousarray(facts[:, :, None, None], np.float32)})

    def forward(self, inputs: Mapping[str, Array]) -> Array:
        """The output for these inputs, by their names. A network's only input may have an empty name."""
        with self._lock:
            for name, blob in inputs.items():
                self._net.setInput(blob, name)
            return np.array(self._net.forward())


@dataclass(frozen=True)
class Flips:
    """The flips that make a lean point right and down, and at least as far right as down.

    A network that sees only this eighth of all leans has that much less to learn.
    """

    mirror: bool
    flip: bool
    swap: bool

    @staticmethod
    def of(lean: Array) -> "Flips":
        x, y = lean.tolist()
        return Flips(x < 0, y < 0, abs(y) > abs(x))

    def apply(self, picture: Picture) -> Picture:
        if self.mirror or self.flip:
            picture = cv2.flip(picture, -1 if self.mirror and self.flip else int(self.mirror))
        return cv2.transpose(picture) if self.swap else picture

    def undo(self, grid: Array) -> Array:
        grid = grid.swapaxes(0, 1) if self.swap else grid
        return grid[:: -1 if self.flip else 1, :: -1 if self.mirror else 1]

    def points_back(self, points: Array, width: int, height: int) -> Array:
        """Pixels of the turned picture, in the original of this size."""
        points = points[:, ::-1] if self.swap else points
        return np.where((self.mirror, self.flip), (width - 1, height - 1) - points, points)


def turned_leans(leans: Array) -> Array:
    """Leans (n x 2) as they are after their turns."""
    return np.sort(np.abs(leans), axis=1)[:, ::-1]


def balanced(picture: Picture, white: Array) -> Picture:
    """The picture with this BGR value brought to WHITE."""
    return cv2.transform(picture, np.diag(WHITE / np.maximum(white, 8)))


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = odds / odds.sum(axis=-1, keepdims=True)
    return shares
