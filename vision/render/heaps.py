"""Finding room for one more piece in a heap."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from vision.arrays import Array
from vision.render.scene import Loose

TRIES = 48


def gaps(places: Array, heap: Array, size: float) -> Array:
    """How far each square (x, y, degrees) is from the nearest in the heap; below 0 if they overlap."""
    apart = places[:, None, :2] - heap[None, :, :2]
    ours, theirs = np.radians(places[:, None, 2]), np.radians(heap[None, :, 2])
    needed = size / 2 * (1 + np.abs(np.cos(ours - theirs)) + np.abs(np.sin(ours - theirs)))
    along = [
        np.abs(apart[..., 0] * np.cos(axis) + apart[..., 1] * np.sin(axis))
        for axis in (ours, ours + np.pi / 2, theirs, theirs + np.pi / 2)
    ]
    nearest: Array = (np.max(along, axis=0) - needed).min(axis=1)
    return nearest


def find_room(
    heap: Sequence[Loose], colour: str, rng: Generator, size: float, reach: float, limit: float, square: bool = False
) -> Loose:
    """A free place within `reach` of the middle, or else within `limit`; in a full heap, the least crowded one."""
    others = np.array([(piece.x, piece.y, piece.angle) for piece in heap]).reshape(-1, 3)
    for radius in np.concatenate([np.linspace(min(reach, limit), limit, 12), np.full(12, limit)]):
        turn, far = rng.uniform(0, 2 * np.pi, TRIES), radius * np.sqrt(rng.random(TRIES))
        spots = rng.uniform(-radius, radius, (2, TRIES)) if square else (far * np.cos(turn), far * np.sin(turn))
        places = np.column_stack([*spots, rng.uniform(0, 360, TRIES)])
        room = gaps(places, others, size) if len(heap) else np.ones(TRIES)
        if room.max() >= 0:
            break
    x, y, angle = places[np.minimum(room, 0).argmax()].tolist()
    return Loose(colour, x, y, angle)
