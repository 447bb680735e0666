"""When a camera's light has settled, what to lock it at, and when it has changed."""

from dataclasses import dataclass

import cv2
import numpy as np

from hardware.frames import Picture

REST_SECONDS = 1.1  # the automatic controls have settled once they have rested this long: more than ten frames
LONGEST_SETTLE_SECONDS = 8.0  # under a flickering lamp they never come to rest
STEADY = 0.03  # the most that the exposure may change while it rests
STEADY_COLOUR = 0.015  # likewise. White balance closes 5% of its gap each frame, so about 2% is then left to go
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
        light, other_light = self.microseconds * self.gain, other.microseconds * other.gain
        colours = zip(self.colour_gains or (1, 1), other.colour_gains or (1, 1), strict=True)
        return abs(light - other_light) <= STEADY * other_light and all(
            abs(mine - theirs) <= STEADY_COLOUR * theirs for mine, theirs in colours
        )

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
        self._seen: list[tuple[float, Exposure]] = []

    def is_done(self, exposure: Exposure, time: float) -> bool:
        """Against what was seen a while ago: libcamera works out the white balance only once in ten frames."""
        earlier = [old for then, old in self._seen if time - then >= REST_SECONDS]
        self._seen.append((time, exposure))
        steady = bool(earlier) and all(exposure.is_near(old) for _, old in self._seen[len(earlier) - 1 :])
        return steady or time - self._began >= LONGEST_SETTLE_SECONDS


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
