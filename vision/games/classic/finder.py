"""Find classic boards from their measured structure, with no markers and none of their artwork."""

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.games.classic import measures as m
from vision.games.classic import track
from vision.games.classic.fit import Fit, fit
from vision.geometry.plane import project, rectangle, rigid, shrink

SEARCH_SIDES = (1600, 640)  # the second is for one board that fills the picture
LEAST_LIKENESS = 0.36
MOST_FITS = 24
FITS_IN_VAIN = 8  # where there is a board, the likeliest guess is nearly always on it

# A sketch of a board as spots that are warm (+), neutral or cool (-), and bright (+) or dark (-) in red.
_SKETCH = np.array(
    [(x, y, 1.5 if column % 5 == 4 else -0.3, 0.4) for column, x in enumerate(m.TRACK_X) for y in m.TRACK_Y[::2]]
    + [(x, 6, -0.8, -1) for x in range(35, 240, 22)]
    + [(x, 84.5, -0.8, -0.6) for x in range(20, 240, 22)]
    + [(x, y, -0.8, -1) for x in (3, 246) for y in range(15, 140, 18)]
    + [(x, y, 0, 1) for x, y in ((75, 95), (85, 95), (80, 105), (15, 135), (25, 138), (15, 148), (35, 145))]
    + [(x, y, -0.8, -0.7) for x in (188, 220) for y in (218, 230)]
)
_WANTED = _SKETCH[:, 2:] - _SKETCH[:, 2:].mean(axis=0)
_WANTED /= np.linalg.norm(_WANTED, axis=0)


def _likeness(guesses: Array, warm: Picture, red: Picture) -> Array:
    """How like the sketch the picture is under each guess, from -1 to 1."""
    spots = np.einsum("gij,sj->gsi", guesses, np.c_[_SKETCH[:, :2], np.ones(len(_SKETCH))])
    grid = (spots[..., :2] / spots[..., 2:]).astype(np.float32)
    total = np.zeros(len(guesses))
    for channel, wanted, weight in ((warm, _WANTED[:, 0], 0.6), (red, _WANTED[:, 1], 0.4)):
        seen = cv2.remap(channel, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        centred = seen - seen.mean(axis=1, keepdims=True)
        total += weight * (centred @ wanted) / (np.linalg.norm(centred, axis=1) + 20)
    return total


def _on_board(homography: Array, pixels: Array) -> Array:
    flat = project(np.linalg.inv(homography), pixels)
    return np.asarray((np.abs(flat - m.BOARD / 2) < m.BOARD / 2).all(axis=1))


def _fit_closely(red: Picture, guess: Array) -> Fit:
    """Fit on a crop of about two pixels a millimetre, which is all that the lines need."""
    corners = project(guess, rectangle(m.BOARD + 60, m.BOARD + 60) - 30)
    low = np.clip(corners.min(axis=0), 0, np.array(red.shape[::-1]) - 8).astype(int)
    high = np.maximum(corners.max(axis=0).clip(0, 1e5).astype(int), low + 8)
    crop, back = shrink(red[low[1] : high[1], low[0] : high[0]], 1000)
    back = rigid(*low) @ back
    found = fit(crop, np.linalg.solve(back, guess))
    return Fit(back @ found.homography, found.track, found.rest)


def _second_look(picture: Picture, rough: Array) -> Array:
    """A better guess, from the track alone as if seen from above, with no tablecloth to distract."""
    to_picture = rough @ rigid(-25, -20, scale=1 / 1.4)
    view = cv2.warpPerspective(picture, to_picture, (420, 380), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    spots, columns = track.orange_marks(view[:170])
    guesses = track.guesses(columns)
    if not len(guesses):
        return rough
    best = guesses[_likeness(guesses, track.warmth(view), cv2.extractChannel(view, 2)).argmax()]
    better: Array = to_picture @ track.snap(best, spots)
    return better


def find_boards(picture: Picture) -> list[Array]:
    """The homography, millimetres to pixels, of each board whose score track is in view."""
    for side in SEARCH_SIDES:
        small, back = shrink(picture, side)
        if boards := _search(picture, small, back):
            return boards
    return []


def _search(picture: Picture, small: Picture, back: Array) -> list[Array]:
    warm, small_red = track.warmth(small), cv2.extractChannel(small, 2)
    spots, columns = track.orange_marks(small)
    guesses = track.guesses(columns)[:30000]
    if not len(guesses):
        return []
    likeness = _likeness(guesses, cv2.blur(warm, (3, 3)), cv2.blur(small_red, (3, 3)))
    middles = back[0, 0] * (guesses @ (m.BOARD / 2, 48, 1))[:, :2]
    red = cv2.extractChannel(picture, 2)
    fits: list[Fit] = []
    for tried in range(MOST_FITS):
        best = int(likeness.argmax())
        if likeness[best] < LEAST_LIKENESS or (tried >= FITS_IN_VAIN and not fits):
            break
        likeness[best] = -1
        found = _fit_closely(red, back @ track.snap(guesses[best], spots))
        if found.track > 0.4 and not found.exact:  # a poor start can leave it a square out, or askew
            again = _fit_closely(red, _second_look(picture, found.homography))
            found = max(found, again, key=lambda each: each.track + each.rest)
        if found.good and _likeness(np.linalg.solve(back, found.homography)[None], warm, small_red)[0] > 0.4:
            fits.append(found)
            likeness[_on_board(found.homography, middles)] -= 2 if found.exact else 0.08
    boards: list[Array] = []
    for found in sorted(fits, key=lambda each: -each.track - each.rest):
        if not any(_on_board(board, project(found.homography, [(m.BOARD / 2, 80)]))[0] for board in boards):
            boards.append(found.homography)
    return boards


def from_corners(picture: Picture, corners: Array) -> Array:
    """The homography of the board with these corners, whichever of them is its top left."""
    small, back = shrink(picture, SEARCH_SIDES[0])
    square = rectangle(m.BOARD, m.BOARD).astype(np.float32)
    turns = np.array(
        [cv2.getPerspectiveTransform(square, np.roll(corners, turn, axis=0).astype(np.float32)) for turn in range(4)]
    )
    likeness = _likeness(np.linalg.inv(back) @ turns, track.warmth(small), cv2.extractChannel(small, 2))
    marked: Array = turns[likeness.argmax()]
    found = _fit_closely(cv2.extractChannel(picture, 2), marked)
    return found.homography if found.good else marked
