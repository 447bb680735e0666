"""Follow a board by its own earlier look, so that a push needs no new search and no knowledge of its artwork."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane, project, rectangle, rigid

PIXELS = 180  # the side of a square with as many pixels as the remembered view
IN_PLACE_MM = 0.7  # a smaller shift than this is noise
FAR_MM = 130.0  # how far around its old place a pushed board is looked for
SURE_SHARE = 0.75  # of the landmarks: a board that has moved by one row of its grid can match nearly this well
LEAST_SHARE = 0.2  # of the landmarks: hands and new tiles may hide the rest


def _relief(view: Picture) -> Picture:
    """Light and dark against the local mean, which a change of lamp leaves alone."""
    grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY)
    return cv2.divide(cv2.blur(grey, (2, 2)), cv2.max(cv2.blur(grey, (15, 15)), 8), scale=120)


@dataclass(frozen=True, eq=False)
class Sighting:
    plane: Plane
    share: float  # of the landmarks that agree
    moved: bool


class Anchor:
    """One board as it looked from straight above, with landmarks spread over it."""

    def __init__(self, picture: Picture, plane: Plane, size: Point) -> None:
        self._size = size
        self._scale = PIXELS / float(np.sqrt(size[0] * size[1]))
        self._view = self._look(picture, plane)
        found = cv2.goodFeaturesToTrack(self._view, 64, 0.03, PIXELS / 13, blockSize=5)
        self._landmarks = np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)

    def _look(self, picture: Picture, plane: Plane, margin: float = 0.0) -> Picture:
        size = (self._size[0] + 2 * margin, self._size[1] + 2 * margin)
        return _relief(plane.flatten(picture, (-margin, -margin), size, self._scale))

    def _track(self, view: Picture, levels: int) -> tuple[Array, Array]:
        """The landmarks that can be seen in this view, and where they are."""
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
        seen, found, error = cv2.calcOpticalFlowPyrLK(
            self._view, view, self._landmarks, None, winSize=(13, 13), maxLevel=levels, criteria=stop
        )
        good = (found.ravel() == 1) & (error.ravel() < 15)
        return self._landmarks[good], seen.reshape(-1, 2)[good]

    def follow(self, picture: Picture, plane: Plane, far: bool = True) -> Sighting | None:
        """Where the board is now, if enough of it shows: at or near `plane`, or with `far` anywhere around it."""
        if len(self._landmarks) < 12:
            return Sighting(plane, 1.0, moved=False)  # a featureless board cannot be followed, only trusted
        view = self._look(picture, plane)
        old, new = self._track(view, 0)
        shift = np.linalg.norm(new - old, axis=1) / self._scale
        steady = float((shift < IN_PLACE_MM).sum()) / len(self._landmarks)
        in_place = steady > 0.45 and np.percentile(shift, 70) < IN_PLACE_MM
        near = Sighting(plane, steady, moved=False) if in_place else self._settle(picture, plane, view)
        if near and near.share > SURE_SHARE:
            return near
        if not far:
            return near if near and (steady > 0.3 or near.share > 0.55) else None
        # Boards repeat themselves, so a weak match may be one square out. Ask the features too, and take the better.
        guess = self._search(picture, plane)
        found = self._settle(picture, guess, self._look(picture, guess)) if guess else None
        if found and (near is None or found.share > near.share + 0.05):
            return Sighting(found.plane, found.share, moved=True)
        return near

    def _settle(self, picture: Picture, start: Plane, view: Picture) -> Sighting | None:
        plane, share = start, 0.0
        for levels in (2, 0):
            old, new = self._track(view, levels)
            if len(old) < LEAST_SHARE * len(self._landmarks) or len(old) < 6:
                return None
            change, agree = cv2.estimateAffinePartial2D(old, new, ransacReprojThreshold=1.2 if levels else 0.8)
            if change is None or abs(np.hypot(*change[0, :2]) - 1) > 0.08:
                return None
            share = float(agree.sum()) / len(self._landmarks)
            step = np.vstack([change, (0, 0, 1)])
            if share > 0.55 and not levels:  # a moved camera changes the perspective as well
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
        moved = bool(drift > (1.3 if share > 0.55 else 3) * IN_PLACE_MM)
        return Sighting(plane if moved else start, share, moved)

    def _search(self, picture: Picture, plane: Plane) -> Plane | None:
        """Look for the board at any turn, around where it was."""
        wide = self._look(picture, plane, FAR_MM)
        (old, old_looks), (new, new_looks) = (
            cv2.ORB.create(count, nlevels=1, edgeThreshold=12, patchSize=23).detectAndCompute(view, None)
            for view, count in ((self._view, 400), (wide, 1500))
        )
        if len(old) < 12 or len(new) < 12:
            return None
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_looks, new_looks)
        if len(pairs) < 12:
            return None
        before = project(rigid(scale=1 / self._scale), np.array([old[pair.queryIdx].pt for pair in pairs]))
        after = project(
            rigid(-FAR_MM, -FAR_MM, scale=1 / self._scale), np.array([new[pair.trainIdx].pt for pair in pairs])
        )
        change, agree = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=3.0, maxIters=3000)
        if change is None or agree.sum() < 10 or abs(np.hypot(*change[0, :2]) - 1) > 0.15:
            return None
        middle = np.divide(self._size, 2)
        if np.linalg.norm(change @ (*middle, 1) - middle) > FAR_MM:  # that is the neighbour's, which looks the same
            return None
        return plane.moved(np.vstack([change, (0, 0, 1)]))
