"""The camera's motion: a homography from a reference frame to each new one, found on the tiny grey views.

The table is flat, so one homography describes a swaying mount, a phone in a hand, a nudge and a turned picture alike.
"""

from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.geometry.homography import small_homography
from vision.geometry.plane import project, rigid

LANDMARKS = 72
LEAST_LANDMARKS = 12
AGREES = 0.45  # pixels between where a landmark is seen and where a homography puts it
UNMOVED = 0.07  # pixels: a smaller shift of most landmarks is noise
LEAST_SHARE = 0.25  # of the landmarks: hands, heads and new tiles may hide the rest
SURE_SHARE = 0.55  # with fewer, a turn of the picture might fit better. A table for two looks much alike upside down
LEAST_SPREAD = 0.3  # of the area that the landmarks span: what agrees in one corner is a board being pushed
MOST_TWIST = 0.06  # about 3 degrees, or 6% of zoom: past this, a landmark no longer looks like itself
STALE_SHARE = 0.7  # with fewer agreeing, the reference is renewed
STALE_SECONDS = 3.0
MATCH_SECONDS = 0.5  # between attempts to find a lost table by its features
RELIEF_LEVEL = 120  # of a plain surface
_AROUND = np.mgrid[-2:3, -2:3].reshape(2, -1).T  # the pixels of a landmark, from its middle
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02)


class Alignment(NamedTuple):
    homography: Array
    share: float  # of the landmarks that agree with it


def relief(grey: Picture, span: int = 9) -> Picture:
    """Light and dark against the local mean, which a shadow or another lamp leaves alone."""
    return cv2.divide(grey, cv2.max(cv2.blur(grey, (span, span)), 8), scale=RELIEF_LEVEL)


def matched_features(finder: cv2.ORB, old: Picture, new: Picture, most_new: int = 0) -> tuple[Array, Array]:
    """The pixels in each view of the features that both show, at any turn."""
    old_places, old_looks = finder.detectAndCompute(old, None)
    finder.setMaxFeatures(most_new or finder.getMaxFeatures())
    new_places, new_looks = finder.detectAndCompute(new, None)
    matcher = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True)
    pairs = matcher.match(old_looks, new_looks) if old_places and new_places else ()
    ends = np.array([(old_places[each.queryIdx].pt, new_places[each.trainIdx].pt) for each in pairs], np.float32)
    before, after = np.ascontiguousarray(ends.reshape(-1, 2, 2).swapaxes(0, 1))
    return before, after


def _area(points: Array) -> float:
    return float(cv2.contourArea(cv2.convexHull(points.astype(np.float32)))) if len(points) > 2 else 0.0


class Registration:
    def __init__(self, small: Picture, time: float) -> None:
        self.homography: Array = np.eye(3)  # the reference's pixels to the latest frame's
        self.displaced = False  # that moves any of them
        self.shape, self._frame_shape = small.shape, small.shape
        self._matched_at = -np.inf
        self._remember(small, time)

    def _remember(self, steady: Picture, time: float) -> None:
        self._reference, self._renewed = relief(steady), time
        shown = self.steadied(np.ones(self._frame_shape, np.uint8), np.zeros(self.shape, np.uint8))
        shown = cv2.erode(shown, np.ones((11, 11), np.uint8), borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
        found = cv2.goodFeaturesToTrack(self._reference, LANDMARKS, 0.02, 11, mask=shown, blockSize=5)
        self._landmarks = np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)
        self._span = _area(self._landmarks)
        self._around = (self._landmarks.astype(int)[:, None] + _AROUND) @ (1, self.shape[1])  # as flat indices

    def steadied(self, small: Picture, beyond: Picture | None = None, homography: Array | None = None) -> Picture:
        """A frame as the reference's camera would have seen it, with `beyond` wherever the frame does not reach."""
        if homography is None and small.shape == self.shape and not self.displaced:
            return small
        homography = self.homography if homography is None else homography
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        if beyond is None:
            return cv2.warpPerspective(small, homography, self.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
        return cv2.warpPerspective(small, homography, self.shape[::-1], beyond.copy(), flags, cv2.BORDER_TRANSPARENT)

    @property
    def shift(self) -> float:
        """How far the camera has moved what it sees, as a share of the frame's longer side."""
        points = self._landmarks if len(self._landmarks) else np.zeros((1, 2))
        return float(np.abs(project(self.homography, points) - points).max() / max(self.shape))

    def untouched(self, change: Picture) -> bool:
        """Whether most landmarks lie clear of a change in the frame. A camera cannot move without touching them all."""
        touched = change.take(self._around).any(axis=1)
        return len(touched) >= LEAST_LANDMARKS and int(np.count_nonzero(touched)) < (1 - STALE_SHARE) * len(touched)

    def follow(self, small: Picture, time: float) -> bool:
        """Bring `homography` up to date, and say whether the frame shows the reference's table."""
        same_shape, seen = small.shape == self._frame_shape, relief(small)
        if len(self._landmarks) < LEAST_LANDMARKS:  # nothing to go by, so the camera is taken to be still
            if same_shape and time >= self._renewed + STALE_SECONDS:
                self._remember(self.steadied(small), time)
            return same_shape
        best = self._step(seen, self.homography) if same_shape else Alignment(self.homography, 0.0)
        if best.share < SURE_SHARE:
            others = [self._leap(seen, start) for start in self._turns(small.shape)]
            best = max([best, *(other for other in others if other.share > 1.3 * best.share)], key=lambda a: a.share)
        if best.share < LEAST_SHARE and time >= self._matched_at + MATCH_SECONDS:
            self._matched_at, best = time, self._match(seen)
        if best.share < LEAST_SHARE:
            return False
        self.homography, self._frame_shape = best.homography, small.shape
        self.displaced = not np.array_equal(self.homography, np.eye(3))
        if best.share < STALE_SHARE and time >= self._renewed + STALE_SECONDS:
            self._remember(self.steadied(small), time)
        return True

    def _turns(self, shape: tuple[int, ...]) -> list[Array]:
        """The last homography, with the frame turned each way that gives it this shape."""
        old, new = np.array(self._frame_shape[::-1]), np.array(shape[::-1])
        sideways = (old[0] > old[1]) != (new[0] > new[1])
        middle, to_middle = (new - 1) / 2, rigid(*(1 - old) / 2) @ self.homography
        angles = (90, 270) if sideways else (0, 180)
        return [rigid(middle[0], middle[1], angle, new.max() / old.max()) @ to_middle for angle in angles]

    def _track(self, seen: Picture, start: Array, levels: int) -> tuple[Array, Array]:
        """The landmarks that can be followed from where `start` puts them, and where they are, with `start` undone."""
        old, guess = self._landmarks, start
        if seen.shape != self.shape or np.abs(start[:2, :2] - np.eye(2)).max() > MOST_TWIST:
            seen, guess = self.steadied(seen, homography=start), np.eye(3)
        new, found, _ = cv2.calcOpticalFlowPyrLK(
            *(self._reference, seen, old, project(guess, old).astype(np.float32)),
            winSize=(9, 9),
            maxLevel=levels,
            criteria=_STOP,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        tracked = found.ravel() == 1
        return old[tracked], project(np.linalg.inv(guess), new[tracked])

    def _step(self, seen: Picture, start: Array) -> Alignment:
        """The homography within a few pixels of `start` that most landmarks agree with. One that will do is kept."""
        old, new = self._track(seen, start, levels=1)
        shifts = np.linalg.norm(new - old, axis=1)
        in_place = shifts < AGREES
        unmoved = Alignment(start, in_place.sum() / len(self._landmarks))
        if len(old) < LEAST_LANDMARKS or (shifts < UNMOVED).sum() > max(in_place.sum() / 2, LEAST_SHARE * len(old)):
            return unmoved
        step = small_homography(old, new, spreads=(1.5, 0.6, 0.3))
        agreed = old[np.linalg.norm(project(step, old) - new, axis=1) < AGREES]
        if len(agreed) < max(LEAST_LANDMARKS, 0.9 * in_place.sum()) or _area(agreed) < LEAST_SPREAD * self._span:
            return unmoved
        moved = start @ step
        return Alignment(moved / moved[2, 2], len(agreed) / len(self._landmarks))

    def _leap(self, seen: Picture, start: Array, levels: int = 3) -> Alignment:
        """The same, up to a tenth of the frame from `start`."""
        old, new = self._track(seen, start, levels)
        leap, agree = cv2.findHomography(old, new, cv2.RANSAC, 1.0, maxIters=300) if len(old) > 4 else (None, None)
        if leap is None or agree is None or _area(old[agree.ravel() == 1]) < LEAST_SPREAD * self._span:
            return Alignment(start, 0.0)
        return self._step(seen, start @ leap)

    def _match(self, seen: Picture) -> Alignment:
        """The same from anywhere, by features that are known again at any turn. One board can pass for another."""
        finder = cv2.ORB.create(700, nlevels=3, edgeThreshold=10, patchSize=21, fastThreshold=12)
        old, new = matched_features(finder, self._reference, seen)
        if len(old) >= LEAST_LANDMARKS:
            start = cv2.estimateAffinePartial2D(old, new, ransacReprojThreshold=3.0)[0]
            if start is not None and np.linalg.det(start[:, :2]) > 0.1:
                found = self._leap(seen, np.vstack([start, (0, 0, 1)]), levels=1)
                if found.share >= SURE_SHARE:
                    return found
        return Alignment(self.homography, 0.0)

    def likeness(self, small: Picture, homography: Array) -> float:
        """How like the reference a frame is under this homography, from -1 to 1."""
        views = self._reference, self.steadied(relief(small), homography=homography)
        reference, frame = (cv2.blur(view, (3, 3)) for view in views)
        return float(cv2.matchTemplate(reference, frame, cv2.TM_CCOEFF_NORMED)[0, 0])
