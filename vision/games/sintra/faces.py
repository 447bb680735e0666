"""A strip's five spaces are read together: a face is one colour, or two in runs, or three with two jokers."""

from itertools import pairwise, product

import numpy as np

from vision.arrays import Array
from vision.games.sintra.lattice import SPACES
from vision.games.sintra.network import COLOURS

KINDS = len(COLOURS) + 1  # and the joker
UNHEARD_OF = 2e-6  # beside 1 for a usual face: sure enough spaces can still spell any other


def _plausibility(face: tuple[int, ...]) -> float:
    """The colours on a face are well attested; their order has one source only."""
    counts = np.bincount(face, minlength=KINDS)
    runs = 1 + sum(a != b for a, b in pairwise(face))
    if counts[-1] == 0 and np.count_nonzero(counts) <= 2:
        return {1: 3.0, 2: 0.3}.get(runs, 0.003)
    if counts[-1] == 2 and counts[:-1].max() == 1:
        return 0.05 if face[1] == face[3] == KINDS - 1 else 0.001
    return 0.0


_USUAL = [
    face
    for face in product(range(KINDS), repeat=SPACES)
    if (kinds := len(set(face))) <= 2 or (kinds == 4 and face.count(KINDS - 1) == 2)
]
_PRIOR = np.array([_plausibility(face) for face in _USUAL], np.float32)
_SPELLING = np.eye(KINDS, dtype=np.float32)[np.array(_USUAL)].reshape(len(_USUAL), -1)


def whole_faces(spaces: Array) -> Array:
    """From strips x 5 x KINDS probabilities, space by space, to those given the rest of the strip."""
    spaces = 0.998 * spaces + 0.002 / KINDS
    weights = np.exp(np.log(spaces).reshape(len(spaces), -1) @ _SPELLING.T) * _PRIOR
    together = (weights @ _SPELLING).reshape(spaces.shape) + UNHEARD_OF * spaces
    faces: Array = together / together.sum(axis=2, keepdims=True)
    return faces
