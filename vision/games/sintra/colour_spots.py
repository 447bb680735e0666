"""Compact patches of strong colour anywhere in a picture: printed spaces, tinted pieces, and plenty that is neither."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture

SEARCH_PIXELS = 1300  # along the longer side, roughly
SATURATIONS = (42, 64, 92, 130)  # of 255. No one level suits pink on dark card and orange on beige alike
SMALLEST = 22  # pixels of the shrunken picture
MOST = 1500  # a patterned cloth gives more; those nearest the middle of the picture are kept


@dataclass(frozen=True, eq=False)
class Spots:
    at: Array  # n x 2, in the full picture's pixels
    size: Array  # the root of each one's area, likewise
    hue: Array  # degrees

    def __len__(self) -> int:
        return len(self.at)


def hue_gap(one: Array, other: Array) -> Array:
    gap: Array = np.abs((one - other + 180) % 360 - 180)
    return gap


def find_spots(picture: Picture, whole: bool = False) -> Spots:
    """A large picture is shrunk first, unless it is to be searched `whole`."""
    step = 1 if whole else max(1, round(max(picture.shape[:2]) / SEARCH_PIXELS))
    rows, columns = picture.shape[0] // step, picture.shape[1] // step
    small = cv2.resize(picture[: rows * step, : columns * step], (columns, rows), interpolation=cv2.INTER_AREA)
    small = _balanced(small)
    blue, green, red = cv2.split(small)
    high, low = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
    saturation = cv2.divide(cv2.subtract(high, low), cv2.add(high, np.full_like(high, 16)), scale=255)
    saturation = cv2.erode(cv2.medianBlur(saturation, 3), np.ones((3, 3), np.uint8))

    found = np.zeros((0, 3))
    for level in SATURATIONS:
        new = _compact(cv2.threshold(saturation, level, 255, cv2.THRESH_BINARY)[1])
        gaps = np.abs((new[:, :2] @ [1, 1j])[:, None] - found[:, :2] @ [1, 1j])
        # Where a higher level parts one spot into two, the two are the truth; otherwise the first sight is the fuller.
        inside = gaps < 0.6 * found[:, 2]
        parted = (inside & (new[:, 2:] > 0.45 * found[:, 2])).sum(axis=0) > 1
        found = np.concatenate([found[~parted], new[~inside[:, ~parted].any(axis=1)]])
        found = found[np.argsort(np.hypot(found[:, 0] - columns / 2, found[:, 1] - rows / 2))[:MOST]]

    around = np.array([[0, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]]) * 0.22
    x, y = np.round(found[:, None, :2] + around * found[:, None, 2:]).astype(int).transpose(2, 0, 1)
    b, g, r = small[y.clip(0, rows - 1), x.clip(0, columns - 1)].mean(axis=1).T
    hue = np.degrees(np.arctan2(np.sqrt(3) * (g - b), 2 * r - g - b))
    return Spots((found[:, :2] + 0.5) * step - 0.5, (found[:, 2] + 2) * step, hue)


def _balanced(picture: Picture) -> Picture:
    """Scaled so that the palest things in view are a light grey."""
    some = picture[::7, ::7].reshape(-1, 3)
    paleness = np.minimum(np.minimum(some[:, 0], some[:, 1]), some[:, 2])
    white = some[paleness >= np.percentile(paleness, 96)].mean(axis=0)
    return cv2.transform(picture, np.diag(200 / np.maximum(white, 10)))


def _compact(mask: Picture) -> Array:
    """x, y and size of each part of the mask that could be a square or a disc seen at a slant."""
    _, _, stats, centres = cv2.connectedComponentsWithStatsWithAlgorithm(mask, 8, cv2.CV_32S, cv2.CCL_GRANA)
    width, height, area = stats[1:, 2:].T
    largest = (min(mask.shape) / 6) ** 2
    good = (area >= SMALLEST) & (area < largest) & (area > 0.4 * width * height)
    good &= np.maximum(width, height) < 1.8 * np.minimum(width, height)
    parts = np.column_stack([centres[1:], np.sqrt(area)])[good]
    biggest: Array = parts[np.argsort(-parts[:, 2])[:MOST]]
    return biggest
