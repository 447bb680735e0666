"""Small upright views of single cells, as the network takes them. Training cuts its examples with the same code."""

import cv2
import numpy as np

from vision.arrays import Array, Picture

SIDE = 28  # pixels
SPAN = 30.0  # millimetres that a patch shows of a space, a frame or a loose piece
PAWN_REACH = 31.0  # from a strip's first space up to the middle of the ground where its glazier may stand
PAWN_SPAN = (1.6, 52.0)  # of that ground: in distances between strips, and in millimetres
PAWN_LEVEL = 10.0  # about half a pawn's height: seen at this level, its foot and its head lean equally

_STEPS = (np.arange(SIDE) + 0.5) / SIDE - 0.5
_GRID = np.stack([*np.meshgrid(_STEPS, _STEPS), np.ones((SIDE, SIDE))]).reshape(3, -1).astype(np.float32)
_MOST_ROWS = 32000  # of one call to remap


def windows_onto(homography: Array, centres: Array, span: float | Array | tuple[float, float] = SPAN) -> Array:
    """For each centre, the 3 x 3 map from a patch's own square (-0.5 to 0.5) to pixels."""
    inner = np.zeros((len(centres), 3, 3))
    inner[:, [0, 1], [0, 1]] = span
    inner[:, :2, 2] = centres
    inner[:, 2, 2] = 1
    maps: Array = homography @ inner
    return maps


def in_picture(picture: Picture, maps: Array) -> Array:
    """Whether the middle half of each patch is in the picture."""
    corners = maps @ np.array([[-0.25, 0.25, 0.25, -0.25], [-0.25, -0.25, 0.25, 0.25], [1, 1, 1, 1]])
    pixels = corners[:, :2] / corners[:, 2:]
    inside: Array = ((pixels >= 0) & (pixels < np.array(picture.shape[1::-1])[:, None])).all(axis=(1, 2))
    return inside


def cut(picture: Picture, maps: Array) -> Array:
    """n x SIDE x SIDE x 3 of uint8."""
    most = _MOST_ROWS // SIDE
    if len(maps) > most:
        return np.concatenate([cut(picture, maps[start : start + most]) for start in range(0, len(maps), most)])
    if len(maps) == 0:
        return np.zeros((0, SIDE, SIDE, 3), np.uint8)
    unit = maps / maps[:, 2:, 2:]
    points = (unit.astype(np.float32).transpose(1, 0, 2).reshape(-1, 3) @ _GRID).reshape(3, -1, SIDE)
    x, y = points[0] / points[2], points[1] / points[2]
    step = int(np.sqrt(np.abs(np.linalg.det(unit)).min()) / SIDE / 1.1)
    if step >= 2:  # sampling alone would alias, so average first
        limit = np.array(picture.shape[1::-1])
        low = np.clip(np.array([x.min(), y.min()]) - step, 0, limit).astype(int)
        cells = (np.clip(np.array([x.max(), y.max()]) + 2 * step, 0, limit).astype(int) - low) // step
        if cells.min() >= 1:
            crop = picture[low[1] : low[1] + cells[1] * step, low[0] : low[0] + cells[0] * step]
            picture = cv2.resize(crop, (int(cells[0]), int(cells[1])), interpolation=cv2.INTER_AREA)
            x, y = (x - float(low[0] - 0.5)) / step - 0.5, (y - float(low[1] - 0.5)) / step - 0.5
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(-1, SIDE, SIDE, 3)


def middles(patches: Array) -> Array:
    """The mean colour of the middle of each patch."""
    inner = patches[:, 8:-8:2, 8:-8:2].reshape(len(patches), 36, 3)
    mean: Array = np.full(36, 1 / 36, np.float32) @ inner.astype(np.float32)
    return mean


def unlikeness(views: Array, others: Array) -> Array:
    """What is left of each view's detail once the other has been lit and shifted to suit it. White is 1.

    It is taken from the upper or lower half, whichever is more alike: the glazier or a piece may lean over the other.
    """
    count = len(views)
    view, other = (
        cv2.GaussianBlur(each.reshape(-1, SIDE, 3), (3, 3), 0.8).reshape(count, SIDE, SIDE, 3)
        for each in (views, others)
    )
    inner = np.s_[4:-4]
    across, down = other[:, inner, 5:-3] - other[:, inner, 3:-5], other[:, 5:-3, inner] - other[:, 3:-5, inner]
    terms = np.stack([view[:, inner, inner], other[:, inner, inner], across, down], axis=1)
    halves = terms.reshape(count, 4, 2, -1, 3).transpose(0, 2, 1, 4, 3)
    terms = (halves - halves.mean(axis=4, keepdims=True)).reshape(2 * count, 4, -1)
    products = (terms @ terms.transpose(0, 2, 1)).astype(float) / terms.shape[2]
    fitted = np.linalg.solve(products[:, 1:, 1:] + 1e-6 * np.eye(3), products[:, 1:, :1])
    errors = np.maximum(products[:, 0, 0] - (products[:, :1, 1:] @ fitted)[:, 0, 0], 0)
    left: Array = np.sqrt(errors.reshape(count, 2).min(axis=1))
    return left


def white_of(spaces: Array) -> Array:
    """White print's BGR value, from patches of spaces: between them the five colours are bright in every channel."""
    colours = middles(spaces)
    palest = colours[np.argsort(colours.min(axis=1))[-min(2, len(colours))]]  # a board has at least two clear spaces
    white: Array = np.maximum(np.maximum(np.percentile(colours, 92, axis=0), palest) / 0.93, 8).astype(np.float32)
    return white
