"""Follow a board by its own earlier look, so that a push needs no new search and no knowledge of its artwork."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane, rectangle, rigid
from vision.motion.registration import matched_features, relief

PIXELS = 180  # the side of a square with as many pixels as the remembered view
IN_PLACE_MM = 0.7  # a smaller shift than this is noise
FAR_MM = 130.0  # how far around its old place a pushed board is looked for
SURE_SHARE = 0.75  # of the landmarks: a board that has moved by one row of its grid can match nearly this well
FRESH_SHARE = 0.85
LEAST_SHARE = 0.2  # of the landmarks: hands and new tiles may hide the rest
STEADY_SHARE = 0.45  # with so many in place, and few elsewhere, no new pose is fitted
MOST_SHARE = 0.55  # enough to fit a change of perspective, and to believe a small shift
FEWEST = 12  # landmarks or features
MOST_ERROR = 15  # grey levels by which a landmark that is seen may differ
RESCALED, FAR_RESCALED = 0.08, 0.15  # the most that a board's size may seem to change, nearby and in a search


@dataclass(frozen=True, eq=False)
class Match:
    plane: Plane
    share: float  # of the landmarks that agree
    moved: bool

    @property
    def faded(self) -> bool:
        """So much of the board looks otherwise that its look is worth remembering anew."""
        return 2 * LEAST_SHARE < self.share < FRESH_SHARE


class Landmarks:
    """One board as it looked from straight above, with landmarks spread over it."""

    def __init__(self, picture: Picture, plane: Plane, size: Point) -> None:
        self._size = size
        self._scale = PIXELS / float(np.sqrt(size[0] * size[1]))
        self._view = self._look(picture, plane)
        found = cv2.goodFeaturesToTrack(self._view, 64, 0.03, PIXELS / 13, blockSize=5)
        self._points = np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)
        self._proven = 1.0  # the least share of them in place at which a search found the board nowhere better

    def _look(self, picture: Picture, plane: Plane, margin: float = 0.0) -> Picture:
        size = (self._size[0] + 2 * margin, self._size[1] + 2 * margin)
        grey = plane.flatten(picture, (-margin, -margin), size, self._scale, grey=True)
        return relief(cv2.blur(grey, (2, 2)), span=15)

    def _track(self, view: Picture, levels: int) -> tuple[Array, Array]:
        """The landmarks that can be seen in this view, and where they are."""
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
        seen, found, error = cv2.calcOpticalFlowPyrLK(
            self._view, view, self._points, None, winSize=(13, 13), maxLevel=levels, criteria=stop
        )
        good = (found.ravel() == 1) & (error.ravel() < MOST_ERROR)
        return self._points[good], seen.reshape(-1, 2)[good]

    def _steady(self, view: Picture) -> tuple[float, bool]:
        """The share of the landmarks that are where they were, and whether few of those that show are elsewhere."""
        old, new = self._track(view, 0)
        in_place = np.linalg.norm(new - old, axis=1) < IN_PLACE_MM * self._scale
        return float(in_place.sum()) / len(self._points), bool(in_place.sum() > 0.7 * len(old))

    def in_place(self, picture: Picture, plane: Plane) -> Match | None:
        """A match, if the board has surely not moved. What a hand hides of it does not count against it for long."""
        if len(self._points) < FEWEST:
            return Match(plane, 1.0, moved=False)  # a featureless board cannot be followed, only trusted
        share, most = self._steady(self._look(picture, plane))
        enough = share > max(LEAST_SHARE, min(SURE_SHARE, self._proven - 0.1))
        return Match(plane, share, moved=False) if most and enough else None

    def follow(self, picture: Picture, plane: Plane) -> Match | None:
        """Where the board is now, if enough of it shows: at `plane`, near it or anywhere around it."""
        if len(self._points) < FEWEST:
            return Match(plane, 1.0, moved=False)
        view = self._look(picture, plane)
        steady, most = self._steady(view)
        near = (
            Match(plane, steady, moved=False) if most and steady > STEADY_SHARE else self._settle(picture, plane, view)
        )
        if near and near.share > SURE_SHARE:
            return near
        # Boards repeat themselves, so a weak match may be one square out. Ask the features too, and take the better.
        guess = self._search(picture, plane)
        found = self._settle(picture, guess, self._look(picture, guess)) if guess else None
        if found and (near is None or found.share > near.share + 0.05):
            return Match(found.plane, found.share, moved=True)
        if near and not near.moved:
            self._proven = min(self._proven, near.share)
        return near

    def _settle(self, picture: Picture, start: Plane, view: Picture) -> Match | None:
        plane, share = start, 0.0
        for levels in (2, 0):
            old, new = self._track(view, levels)
            if len(old) < LEAST_SHARE * len(self._points) or len(old) < FEWEST // 2:
                return None
            change, agree = cv2.estimateAffinePartial2D(old, new, ransacReprojThreshold=1.2 if levels else 0.8)
            if change is None or abs(np.hypot(*change[0, :2]) - 1) > RESCALED:
                return None
            share = float(agree.sum()) / len(self._points)
            step = np.vstack([change, (0, 0, 1)])
            if share > MOST_SHARE and not levels:  # a moved camera changes the perspective as well
                bent = cv2.findHomography(old, new, cv2.RANSAC, 0.6)[0]
                step = step if bent is None else bent
            to_view = rigid(scale=self._scale)
            plane = plane.moved(np.linalg.solve(to_view, step @ to_view))
            if levels:
                view = self._look(picture, plane)
        if share < LEAST_SHARE:
            return None
        corners = rectangle(*self._size)
        drift = np.linalg.norm(start.millimetres(plane.pixels(corners)) - corners, axis=1).max()
        moved = bool(drift > (1.3 if share > MOST_SHARE else 3) * IN_PLACE_MM)
        return Match(plane if moved else start, share, moved)

    def _search(self, picture: Picture, plane: Plane) -> Plane | None:
        """Look for the board at any turn, around where it was."""
        finder = cv2.ORB.create(400, nlevels=1, edgeThreshold=12, patchSize=23)
        old, new = matched_features(finder, self._view, self._look(picture, plane, FAR_MM), most_new=1500)
        if len(old) < FEWEST:
            return None
        before, after = old.astype(float) / self._scale, new.astype(float) / self._scale - FAR_MM
        change, agree = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=3.0, maxIters=3000)
        if change is None or agree.sum() < 10 or abs(np.hypot(*change[0, :2]) - 1) > FAR_RESCALED:
            return None
        middle = np.divide(self._size, 2)
        if np.linalg.norm(change @ (*middle, 1) - middle) > FAR_MM:  # that is the neighbour's, which looks the same
            return None
        return plane.moved(np.vstack([change, (0, 0, 1)]))
