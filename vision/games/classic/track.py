"""Guesses at where boards lie, from the orange squares of their score tracks: four columns of five."""

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.classic import measures

COLUMN_X = measures.TRACK_X[4::5]
SQUARES = np.array([(x, y) for x in COLUMN_X for y in measures.TRACK_Y])
MOST_BLOBS = 700  # a patterned cloth can give thousands, and pairing them is quadratic
MOST_COLUMNS = 90
MOST_GUESSES = 8000
SPOT_CUT, FAINTEST = 0.58, 18  # a spot is cut at this share of its own height, and at no lower level than this
AREAS = (6, 12000)  # pixels, of a square or a whole column
SQUARE_FILL, LONGEST_SQUARE = 0.5, 3.6  # of its box; its length over its width
BAR_FILL, SHORTEST_BAR = 0.4, 16  # the same of a column whose squares run together; pixels
SAME_AREA, SAME_LENGTH, PARALLEL = 0.9, 0.35, 0.95  # logarithms, for squares and for columns; a cosine
NEXT_SQUARE = (0.6, 2.6)  # in the squares' own sides
IN_LINE = (0.25, 0.36, 0.48)  # steps by which the third, fourth and fifth squares may miss their places
COLUMN_PAIRS = ((1, 0.36, 2.8), (2, 0.75, 1.35))  # columns apart, and the least and most that a slant stretches that
_LOG = np.round(60 * np.log((np.arange(256) + 10) / 10)).astype(np.uint8)


def logarithm(channel: Picture) -> Picture:
    return cv2.LUT(channel, _LOG)


def warmth(picture: Picture) -> Picture:
    """60 log(red / blue) + 100. A lamp's colour only adds a constant to it, and its brightness nothing."""
    red, blue = (logarithm(cv2.extractChannel(picture, channel)) for channel in (2, 0))
    return cv2.addWeighted(red, 1, blue, -1, 100)


def _orangeness(picture: Picture) -> Picture:
    """Red less blue, each against what is brightest in blue nearby. On a track, that is its white squares."""
    red, blue = (cv2.extractChannel(picture, channel) for channel in (2, 0))
    weight = (blue[::3, ::3].astype(np.float64) + 1) ** 4
    total: Array = cv2.blur(weight, (15, 15)) + 1
    shares = []
    for channel in (red, blue):
        white = cv2.convertScaleAbs(cv2.blur(weight * channel[::3, ::3], (15, 15)) / total, beta=4)
        shares.append(cv2.divide(channel, cv2.resize(white, red.shape[::-1]), scale=140))
    return cv2.subtract(shares[0], shares[1])


def orange_columns(picture: Picture) -> Array:
    """The ends (n x 2 x 2) of what may be columns of orange squares."""
    proud = _orangeness(picture)
    # Each spot is cut by its own height, so that glare and dim corners need no threshold of their own.
    half = cv2.convertScaleAbs(cv2.dilate(proud, np.ones((9, 9), np.uint8)), alpha=SPOT_CUT)
    mask = cv2.compare(proud, np.maximum(half, FAINTEST), cv2.CMP_GT)
    spots, bars = [], []
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        area = cv2.contourArea(contour, True)  # a hole's is positive
        if not AREAS[0] < -area < AREAS[1]:
            continue
        (x, y), (width, height), angle = cv2.minAreaRect(contour)
        long, short = max(width, height) + 1, min(width, height) + 1
        fill = -area / max(width * height, 1)
        if fill > SQUARE_FILL and long < LONGEST_SQUARE * short:
            spots.append((x, y, long * short, fill * proud[int(y), int(x)] + 20 * fill))
        if fill > BAR_FILL and long > max(2 * short, SHORTEST_BAR):
            turn = np.radians(angle + (90 if height > width else 0))
            reach = 0.425 * long * np.array([np.cos(turn), np.sin(turn)])
            bars.append((fill, np.subtract((x, y), reach), np.add((x, y), reach)))
    found = np.array(spots, np.float32).reshape(-1, 4)
    found = found[np.argsort(-found[:, 3])[:MOST_BLOBS], :3]
    bars.sort(key=lambda bar: -bar[0])
    columns = np.concatenate([_chains(found), np.array([bar[1:] for bar in bars]).reshape(-1, 2, 2)])
    return columns[:MOST_COLUMNS]


def _chains(spots: Array) -> Array:
    """The ends of each evenly spaced row of five like spots. One may be missing: a score cube can stand on it."""
    if len(spots) < 6:
        return np.zeros((0, 2, 2))
    at = (spots[:, 0] + 1j * spots[:, 1]).astype(np.complex64)
    area = spots[:, 2]
    apart = np.abs(at[:, None] - at[None])
    side = np.sqrt(area)
    alike = np.abs(np.log(area[:, None] / area[None])) < SAME_AREA
    first, second = np.nonzero(
        alike & (apart > NEXT_SQUARE[0] * side[:, None]) & (apart < NEXT_SQUARE[1] * side[:, None])
    )
    step = at[second] - at[first]
    wanted = at[first, None] + step[:, None] * np.arange(5, dtype=np.float32)
    miss = np.abs(wanted[:, 2:, None] - at) / np.abs(step)[:, None, None] + ~alike[first][:, None]
    hit = miss.min(axis=2) < IN_LINE
    wanted[:, 2:] = np.where(hit, at[miss.argmin(axis=2)], wanted[:, 2:])
    count = hit.sum(axis=1)
    count += hit.all(axis=1) & (miss.min(axis=2)[:, 2] < 0.3)
    ends: list[tuple[complex, complex]] = []
    for index in np.argsort(-count, kind="stable")[: int((count >= 2).sum())]:
        a, b = complex(wanted[index, 0]), complex(wanted[index, 4])
        if all(abs(a + b - c - d) > 0.7 * abs(b - a) for c, d in ends):
            ends.append((a, b))
    return np.array([[(end.real, end.imag) for end in pair] for pair in ends]).reshape(-1, 2, 2)


def guesses(columns: Array) -> Array:
    """Affine maps (n x 3 x 3) from board to picture: each way in which two like columns could belong to a track."""
    middle, along = columns.mean(axis=1), columns[:, 1] - columns[:, 0]
    length = np.linalg.norm(along, axis=1)
    span = measures.TRACK_Y[-1] - measures.TRACK_Y[0]
    cosine = along @ along.T / np.outer(length, length)
    one, other = np.nonzero(
        (np.abs(cosine) > PARALLEL) & (np.abs(np.log(length[:, None] / length[None])) < SAME_LENGTH)
    )
    across = middle[other] - middle[one]
    down = (along[one] + np.sign(cosine[one, other])[:, None] * along[other]) / (2 * span)
    spread = (across[:, 0] * down[:, 1] - across[:, 1] * down[:, 0]) / (down**2).sum(axis=1)
    down *= np.sign(spread)[:, None]
    abreast = np.abs(spread) * np.linalg.norm(down, axis=1) > 0.6 * np.linalg.norm(across, axis=1)
    found = []
    for gap, least, most in COLUMN_PAIRS:
        width = COLUMN_X[gap] - COLUMN_X[0]
        kept = abreast & (least * width < np.abs(spread)) & (np.abs(spread) < most * width)
        for x in COLUMN_X[:-gap]:
            affine = np.tile(np.eye(3), (int(kept.sum()), 1, 1))
            origin = middle[one] - across / width * x - down * (measures.TRACK_Y[0] + span / 2)
            affine[:, :2] = np.stack([across / width, down, origin], axis=2)[kept]
            found.append(affine)
    return np.concatenate(found)[:MOST_GUESSES]
