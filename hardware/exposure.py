"""When a camera's light has settled, what to lock it at, and when it has changed."""

from dataclasses import dataclass

import cv2
import numpy as np

from hardware.frames import Picture

SETTLE_SECONDS = 1.0  # the automatic controls need about this long
LONGEST_SETTLE_SECONDS = 5.0  # under a flickering lamp they never come to rest
STEADY = 0.03  # the change from frame to frame at which exposure and colour gains count as settled
CHANGE_SECONDS = 1.5  # shorter, and a passing shadow would unlock the camera

# Between glances, in 8-bit levels. Judged by medians, so that an arm over a third of the table changes nothing.
MOVING = 3
BRIGHTER = 18  # about half a stop, at mid grey
TINTED = 4


@dataclass(frozen=True)
class Exposure:
    microseconds: float
    gain: float
    colour_gains: tuple[float, float] | None  # None on a monochrome sensor

    def is_near(self, other: "Exposure") -> bool:
        mine = (self.microseconds * self.gain, *(self.colour_gains or (1, 1)))
        theirs = (other.microseconds * other.gain, *(other.colour_gains or (1, 1)))
        return all(abs(a - b) <= STEADY * b for a, b in zip(mine, theirs, strict=True))

    def without_flicker(self, period: int, gains: tuple[float, float]) -> "Exposure":
        """As bright, but a whole number of the lamps' flicker periods long, where the range of gains allows it."""
        light = self.microseconds * self.gain
        least, most = gains
        periods = max(1, round(self.microseconds / period))
        if light / (periods * period) < least * (1 - STEADY):
            periods -= 1
        microseconds = periods * period or self.microseconds  # light too bright for one period is mostly daylight
        return Exposure(microseconds, min(max(light / microseconds, least), most), self.colour_gains)


def flicker_period(mains_hz: int) -> int:
    """In microseconds. A lamp flashes twice in each cycle."""
    return round(1e6 / (2 * mains_hz))


def glance(y: Picture, u: Picture, v: Picture) -> Picture:
    """The view as a few hundred patches, each with its brightness and colour."""
    return np.stack([cv2.resize(plane, (16, 12), interpolation=cv2.INTER_AREA).ravel() for plane in (y, u, v)])


class Settling:
    """Watches the automatic controls until they come to rest."""

    def __init__(self, time: float) -> None:
        self._began = time
        self._last: Exposure | None = None

    def is_done(self, exposure: Exposure, time: float) -> bool:
        last, self._last = self._last, exposure
        waited = time - self._began
        steady = last is not None and exposure.is_near(last)
        return waited >= LONGEST_SETTLE_SECONDS or (waited >= SETTLE_SECONDS and steady)


class LightWatch:
    """Watches a locked camera for a lamp being switched, the dusk, or a new view."""

    def __init__(self, locked: Picture, time: float) -> None:
        self._locked = self._last = locked.astype(np.int16)
        self._usual_until = time

    def has_changed(self, view: Picture, time: float) -> bool:
        last, self._last = self._last, view.astype(np.int16)
        brightness, *tints = np.median(np.abs(self._last - self._locked), axis=1)
        moving = np.median(np.abs(self._last[0] - last[0])) > MOVING
        if moving or (brightness <= BRIGHTER and max(tints) <= TINTED):
            self._usual_until = time
        return time - self._usual_until >= CHANGE_SECONDS
