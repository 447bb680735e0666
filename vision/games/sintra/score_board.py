"""The score board, found by the pink squares of its track, and the round indicator on it."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.boards.light import colours_at
from vision.games.sintra import measures as m
from vision.games.sintra.zones import CLASSES
from vision.geometry.plane import Plane, project, rectangle, rigid, shrink
from vision.nets import loose
from vision.nets.network import Network, balanced
from vision.reading import Zone

SEARCHED_SIDE = 1200  # pixels
PINK = 0.2  # in logarithms: how far red and blue are above green, on average
SQUARE_AREA = (50.0, 330.0)  # square millimetres; a cube may hide part of one
LEAST_FILL = 0.42  # of its upright box; a square on its corner fills half
SIZE_ERROR = 0.22  # the rulebook's pages differ
ON_SQUARE = 0.7  # squares: the table's plane is only roughly known so far from the boards
LEAST_SQUARES = 11  # of the twenty
MOST_SPOTS = 130
AROUND = 24.0  # millimetres round the indicator's places that are looked at

_PINK = m.TRACK[::5] * m.SQUARE
_PLACES = m.ROUND_PLACES * m.SQUARE


def _pinkness(colours: Array, white: Array) -> Array:
    blue, green, red = cv2.split(cv2.log(balanced(colours, white) + np.float32(20)))
    return cv2.min(red - green, 2 * (blue - green))


def _pink_spots(picture: Picture, table: Plane, white: Array) -> Iterator[Array]:
    """In the table's millimetres. If a cloth adds too many: those on the palest ground, the pinkest, the squarest."""
    small, back = shrink(picture, SEARCHED_SIDE)
    pinkness = _pinkness(small, white)
    _, labels, stats, middles = cv2.connectedComponentsWithStats((pinkness > PINK).view(np.uint8))
    at, right, below = (table.millimetres(project(back, middles[1:] + step)) for step in ((0, 0), (1, 0), (0, 1)))
    areas = stats[1:, cv2.CC_STAT_AREA] * np.abs(np.linalg.det(np.stack([right - at, below - at], axis=1)))
    columns, rows = middles[1:].round().astype(int).T
    pale = cv2.blur(cv2.extractChannel(small, 1), (21, 21))[rows, columns]  # it is, round a square of the track
    solid = stats[1:, cv2.CC_STAT_AREA] > LEAST_FILL * stats[1:, cv2.CC_STAT_WIDTH] * stats[1:, cv2.CC_STAT_HEIGHT]
    fitting = np.flatnonzero(solid & (areas > SQUARE_AREA[0]) & (areas < SQUARE_AREA[1]))
    yield at[fitting[np.argsort(pale[fitting])[-MOST_SPOTS:]]]
    if len(fitting) > MOST_SPOTS:
        pink = np.bincount(labels.ravel(), pinkness.ravel())[1:] / stats[1:, cv2.CC_STAT_AREA]
        yield at[fitting[np.argsort(pink[fitting])[-MOST_SPOTS:]]]
        squareness = []
        for spot in fitting:
            x, y, width, height, _ = stats[spot + 1]
            pixels = np.argwhere(labels[y : y + height, x : x + width] == spot + 1)[:, ::-1] + np.array([x, y], float)
            _, sides, _ = cv2.minAreaRect(table.millimetres(project(back, pixels)).astype(np.float32))
            squareness.append(areas[spot] / (max(sides) + np.linalg.norm(right[spot] - at[spot])) ** 2)
        yield at[fitting[np.argsort(squareness)[-MOST_SPOTS:]]]


def find(picture: Picture, table: Plane, white: Array) -> Array | None:
    """The homography from its millimetres to the table's."""
    tracks = (_track_among(spots @ (1, 1j)) for spots in _pink_spots(picture, table, white))
    return next((track for track in tracks if track is not None), None)


def _track_among(spots: Array) -> Array | None:
    """Spots are complex numbers. Any two of them may be two squares ten points apart."""
    printed = _PINK @ (1, 1j)
    if len(spots) < LEAST_SQUARES:
        return None
    best = np.zeros((2, 0), complex)
    for first, second in ((0, 2), (4, 7), (9, 12), (14, 17)):
        turns = (spots - spots[:, None]) / (printed[second] - printed[first])
        starts, ends = np.nonzero(np.abs(np.abs(turns) - 1) < SIZE_ERROR)
        places = spots[starts, None] + turns[starts, ends, None] * (printed - printed[first])
        for some in (slice(1, None, 4), slice(None)):  # a few first, for speed
            near = np.abs(places[:, some, None] - spots) < ON_SQUARE * m.SQUARE
            likeliest = np.argsort(-near.any(axis=2).sum(axis=1))[:8]
            places, near = places[likeliest], near[likeliest]
        if len(places) and near[0].any(axis=1).sum() > best.shape[1]:
            nearest = np.abs(places[0, :, None] - spots).argmin(axis=1)
            best = np.array([printed, spots[nearest]])[:, near[0].any(axis=1)]
    if best.shape[1] < LEAST_SQUARES:
        return None
    printed_at, seen_at = np.stack([best.real, best.imag], axis=2)
    found, agree = cv2.findHomography(printed_at, seen_at, cv2.RANSAC, 3.0)
    return found if found is not None and agree.sum() >= LEAST_SQUARES else None


def lies_at(picture: Picture, plane: Plane, white: Array) -> bool:
    """Whether it is still in this place, to within a few millimetres."""
    corners = _PINK[:, None] + (rectangle(2, 2) - 1) * m.SQUARE / 5
    return bool((_pinkness(colours_at(picture, plane, corners), white) > PINK).all(axis=1).sum() >= LEAST_SQUARES)


def round_indicator(picture: Picture, plane: Plane, white: Array, network: Network) -> Zone:
    corner = _PLACES[0] - AROUND
    size = _PLACES[-1] + AROUND - corner
    view = plane.moved(rigid(*corner)).flatten(picture, (0, 0), (size[0], size[1]), loose.SCALE, m.PIECE_HEIGHT)
    pieces, hands = loose.search(balanced(view, white), plane.lean([_PLACES.mean(axis=0)])[0], network)
    places = (_PLACES - corner) * loose.SCALE
    p = np.tile(np.eye(len(CLASSES))[-1], (m.ROUNDS, 1))
    for spot, sure, names in zip(pieces.spots, pieces.sure, pieces.tiles, strict=True):
        apart = np.linalg.norm(places - spot, axis=1)
        if apart.min() < m.SQUARE * 0.6 and 1 - sure < p[apart.argmin(), -1]:
            p[apart.argmin()] = np.append(sure * names, 1 - sure)
    columns, rows = places.round().astype(int).T
    return Zone(CLASSES, p[None], (cv2.dilate(hands, np.ones((15, 15)))[rows, columns] < 0.5)[None])
