"""The one builder of data sets: each game paints its tables and labels their photographs, and this takes them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from training.photography import BURNT, PaintedPhoto
from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane
from vision.render import people
from vision.render.box import Print
from vision.render.pen import any_ink


class Photo(NamedTuple):
    shot: PaintedPhoto
    white: Array  # what white print has become
    plane: Plane  # as a reader would have it

    @property
    def picture(self) -> Picture:
        return self.shot.picture

    def covered(self, places: Array, height: float = 0.0) -> Array:
        """How surely a hand or a head should be seen over each of these cells."""
        pixels = self.plane.pixels(places[:, None] + np.mgrid[-9:10:3, -9:10:3].reshape(2, -1).T, height)
        grid = pixels.reshape(len(places), -1, 2).astype(np.float32)
        hidden = cv2.remap(self.shot.hidden, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.clip((hidden.mean(axis=1) / 255 - 0.15) / 0.3, 0, 1)


Table = tuple[PaintedPhoto, Callable[[Photo], list[Array]]]  # and what gives a photo's pictures, facts and labels


@dataclass(frozen=True)
class Examples:
    """Called with a generator, it gives endless batches, one a photograph. Plain numbers are shares of those."""

    tables: Callable[[Generator], Iterable[Table]]  # some, for as long as the same people sit at them
    middle: Point
    reach: Point  # how far from the middle people may be, in millimetres each way
    error: Point  # the range of the error in the pose, in millimetres
    takes: int = 2  # photographs of each table
    hands: float = 0.35
    things: float = 0.08  # with a head, a bowl or a glove
    second_shadow: float = 0.0
    burnt: float = BURNT
    cut_off: float = 0.0
    cropped: float = 0.0  # where the lens's axis is not where the reader supposes

    def __call__(self, rng: Generator) -> Iterator[list[Array]]:
        while True:
            hands = [people.arm(rng) for _ in range(3)]
            things = [people.head(rng), people.head(rng), people.bowl(rng), _glove(rng)]
            for painted, labelled in self.tables(rng):
                yield from (labelled(self._take(painted, hands, things)) for _ in range(self.takes))

    def _take(self, painted: PaintedPhoto, hands: list[Print], things: list[Print]) -> Photo:
        rng, shot = painted.rng, replace(painted, picture=painted.picture.copy(), hidden=painted.hidden.copy())
        for share, cover, sheets in ((self.hands, shot.reach, hands), (self.things, shot.put, things)):
            if rng.random() < share:
                cover(sheets[rng.integers(len(sheets))], tuple(self.middle + rng.uniform(-1, 1, 2) * self.reach))
        if rng.random() < self.second_shadow:
            shot.picture = shot.unevenly_lit()
        white = shot.develop(self.burnt)
        if rng.random() < self.cut_off:
            shot.cut_off()
        lean_error = 0.18 if rng.random() < self.cropped else 0.05
        return Photo(shot, white, shot.as_measured(self.middle, rng.uniform(*self.error), lean_error))


def _glove(rng: Generator) -> Print:
    """Or a sleeve, with no shading at all."""
    length, width = int(rng.uniform(120, 400)), int(rng.uniform(50, 110))
    picture = np.full((width, length, 4), (*any_ink(rng), 255), np.uint8)
    for top in range(0, width, 20) if rng.random() < 0.5 else ():
        picture[top + int(rng.uniform(14, 19)) : top + 20, :70] = picture[top : top + 20, : rng.integers(30)] = 0
    return Print(picture, (length, width))
