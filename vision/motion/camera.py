"""Makes a rigid camera of a restless one. Everything later works in the pixels of one *reference* view."""

from dataclasses import replace

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.frame import Frame, PartlyConvertible
from vision.geometry.optics import Optics
from vision.geometry.plane import rigid
from vision.motion.change import Motion
from vision.motion.registration import Registration
from vision.motion.steady import SteadyPicture

FAR = 0.08  # of the frame. Seen from so far aside, tiles lean another way, so the view becomes the new reference
AT_REST_SECONDS = 2.0  # and so does one in which the camera has come to rest, since that saves warping every picture
SHAKE_MEMORY = 0.85  # of `shaking`, kept from one frame to the next
BLANK = 1.0  # grey levels of fine detail


def _blank(small: Picture) -> bool:
    return bool(cv2.meanStdDev(cv2.absdiff(small, cv2.blur(small, (9, 9))))[1][0, 0] < BLANK)


def _enlarging(small: tuple[int, ...], size: tuple[int, int]) -> Array:
    """From the pixels of a tiny view of this shape to those of the full picture."""
    enlarging: Array = rigid(-0.5, -0.5) @ np.diag([size[0] / small[1], size[1] / small[0], 1]) @ rigid(0.5, 0.5)
    return enlarging


class SteadyCamera:
    """Give it each frame. `small` and `picture` are then that frame in the reference's pixels."""

    def __init__(self, frame: Frame, optics: Optics) -> None:
        self.optics, self.motion = optics, Motion()
        self.shaking = 0.0  # the share of recent frames that could not be registered
        self.start_at(frame)

    def start_at(self, frame: Frame) -> None:
        """Make this frame the reference."""
        self.optics = replace(self.optics, size=frame.picture().shape[1::-1])
        self._frame, self._registered = frame, self.optics.corrected(frame.small())
        self._registration = Registration(self._registered, frame.time)
        self._moved_at, self.small = frame.time, self._registered
        self._picture: SteadyPicture | None = None
        self._canvas = np.zeros(frame.picture().shape, np.uint8)  # it takes up memory only where it is painted
        self.dark = _blank(frame.small())  # something is over the lens, or the lights are off
        self.lost = False  # the frame does not show the reference's table, or not from any place that could be found

    def see(self, frame: Frame) -> Picture | None:
        """The pixels of `small` that differ from the last frame's in more than their light, if any do."""
        registration, before, previous = self._registration, self._registration.homography, self.small
        self._frame, small = frame, self._corrected(frame)
        same_shape = small.shape == self._registered.shape
        if self.lost or self.dark or not (same_shape and self._unmoved(small)):
            self.dark = _blank(frame.small())
            self.lost = not (same_shape if self.dark else registration.follow(small, frame.time))
            self._registered = self._registered if self.lost or self.dark else small
        self.shaking += (1 - SHAKE_MEMORY) * (self.lost - self.shaking)
        if registration.homography is not before:
            self._moved_at = frame.time
        self.small = registration.steadied(small, beyond=previous)
        self._picture = None
        return self.motion.between(self.small, previous, learn=True, shaken=self._moved_at == frame.time)

    def _unmoved(self, small: Picture) -> bool:
        """Whether the camera is plainly where it was. One that has been still is not tracked for every passing hand."""
        change = self.motion.any_change(small, self._registered)
        return change is None or (not self.displaced and self._registration.untouched(change))

    def _corrected(self, frame: Frame) -> Picture:
        small, (width, height) = frame.small(), self.optics.size
        turned = (small.shape[1] > small.shape[0]) != (width > height)
        return (replace(self.optics, size=(height, width)) if turned else self.optics).corrected(small)

    @property
    def picture(self) -> SteadyPicture:
        if self._picture is None:
            homography = self.homography if self.displaced else None
            within = self._frame.picture_within if isinstance(self._frame, PartlyConvertible) else None
            self._picture = SteadyPicture(self._frame.picture, self.optics, homography, self._canvas, within)
        return self._picture

    @property
    def homography(self) -> Array:
        """From the reference's pixels to those of this frame, corrected."""
        small = self._registered.shape
        size = self.optics.size if small == self._registration.shape else self._frame.picture().shape[1::-1]
        shrinking = np.linalg.inv(_enlarging(self._registration.shape, self.optics.size))
        homography: Array = _enlarging(small, size) @ self._registration.homography @ shrinking
        return homography

    @property
    def displaced(self) -> bool:
        """The camera is not where it was for the reference."""
        return self._registration.displaced

    @property
    def wants_new_reference(self) -> bool:
        if self.lost or self.dark or self._registered.shape != self._registration.shape:
            return not (self.lost or self.dark)
        return self.displaced and (
            self._frame.time > self._moved_at + AT_REST_SECONDS or self._registration.shift > FAR
        )

    def likeness(self, homography: Array) -> float:
        """How like the reference this frame is, if `homography` is what leads from the one to the other."""
        small = self._corrected(self._frame)
        shrinking = np.linalg.inv(_enlarging(small.shape, self._frame.picture().shape[1::-1]))
        enlarging = _enlarging(self._registration.shape, self.optics.size)
        return self._registration.likeness(small, shrinking @ homography @ enlarging)
