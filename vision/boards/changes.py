"""Which cells of a board look different from when they were last read, light apart."""

import cv2
import numpy as np

from vision.arrays import Array, Picture

PATCH = 40  # pixels across what is seen of a cell
SPOTS = 10  # across a patch; each is at most 4 mm wide
CHANGED = 20  # levels that a spot must move by
MOST_RELIT = 0.22  # the share by which a spot's light may change and be put down to what `evenly_lit` left over

_X, _Y = (np.mgrid[-1 : 1 : SPOTS * 1j, -1 : 1 : SPOTS * 1j]).reshape(2, -1)
_SLOPE = np.column_stack([np.ones_like(_X), _X, _Y, _X * _Y]).astype(np.float32)


class Looks:
    """A coarse copy of each patch, so that a network is asked only about those that have changed."""

    def __init__(self) -> None:
        self._looks: Array | None = None
        self._wanted: Array | bool = False

    def changed(self, patches: Picture, wanted: Array | bool = True) -> Array:
        """Which `wanted` patches differ from their copies, or were not wanted last time. Those are copied anew."""
        column = np.ascontiguousarray(patches).reshape(-1, *patches.shape[2:])
        small = cv2.resize(column, (SPOTS, SPOTS * len(patches)), interpolation=cv2.INTER_AREA)
        looks = small.reshape(len(patches), -1, 3).astype(np.float32)
        self._looks = looks if self._looks is None else self._looks
        changed: Array = (np.abs(looks - self._looks).reshape(len(looks), -1).max(axis=1) > CHANGED) & wanted
        if changed.any():
            changed[changed] = _beyond_light(self._looks[changed], looks[changed]) > CHANGED
        changed, self._wanted = (changed | np.logical_not(self._wanted)) & wanted, wanted
        self._looks[changed] = looks[changed]
        return changed


def _beyond_light(old: Array, new: Array) -> Array:
    """The most that any spot has moved by, once each channel has been given the smooth gain that suits it best."""
    old, new = old.transpose(0, 2, 1), new.transpose(0, 2, 1)
    terms = old[..., None] * _SLOPE
    across = terms.swapaxes(2, 3)
    slopes = np.linalg.solve(across @ terms + np.eye(4, dtype=np.float32), across @ (new - old)[..., None])
    gains = 1 + (slopes[..., 0] @ _SLOPE.T).clip(-MOST_RELIT, MOST_RELIT)
    most: Array = np.abs(new - old * gains).max(axis=(1, 2))
    return most
