"""One player's strips, palace and glazier. Only patches that look different from last time go to the network."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from vision.arrays import Array, Picture, Point
from vision.boards.changes import Looks
from vision.boards.cover import UNCOVERED, in_picture
from vision.boards.light import colours_at
from vision.games.sintra import cells, sketch
from vision.games.sintra import measures as m
from vision.games.sintra.zones import zones_of
from vision.geometry.plane import Plane, rectangle
from vision.nets.network import WHITE
from vision.reading import Zone

OUT_OF_PLACE = 1.5  # millimetres by which a new fit must differ, to be worth taking
ORNAMENTS, PLAIN_PILLARS = -0.25, -0.12  # how much darker every other pillar is than the rest, in log brightness

_PILLARS = np.array(
    [
        [m.place(pillar + 0.5, m.ORNAMENT + down) for down in (-0.12, -0.08, 0.08, 0.12)]
        for pillar in range(m.STRIPS - 1)
    ]
)


@dataclass
class Palaces:
    """What one table's boards share."""

    white: Array = field(default_factory=lambda: np.full(3, WHITE))  # on the one that was read last
    sides: dict["SintraBoard", str] = field(default_factory=dict)  # of those that have shown theirs


def side_of(picture: Picture, plane: Plane) -> str | None:
    """Side A has a black ornament on every other pillar."""
    levels = np.log(colours_at(picture, plane, _PILLARS).mean(axis=(1, 2)) + 8)
    darker = np.median(np.concatenate([levels[:-1:2] - levels[1::2], levels[2::2] - levels[1::2]]))
    return "A" if darker < ORNAMENTS else "B" if abs(darker) < -PLAIN_PILLARS else None


class SintraBoard:
    game = "sintra"
    size = m.BOARD

    def __init__(self, homography: Array, palaces: Palaces) -> None:
        self.homography, self._palaces = homography, palaces
        self._white, self._looks = palaces.white, Looks()
        self._answers = np.zeros((len(cells.CELLS), cells.MIRRORED + 1))
        self._lay = homography  # where it was last read
        self._hidden, self._hidden_at_fit = 0, 0  # spaces and frames, at that read and when its pose was last fitted
        self._zones: Mapping[str, Zone] = {}

    def cell(self, zone: str, row: int, column: int) -> Point:
        return m.cell(zone, row, column)

    def white(self) -> Array:
        return self._white

    def read(self, picture: Picture, plane: Plane) -> Mapping[str, Zone]:
        refit = plane.homography is not self._lay or self._hidden <= self._hidden_at_fit - UNCOVERED
        plane = self._refitted(picture, plane) if refit else plane
        if (white := cells.METER.white(picture, plane)) is not None:
            self._white = self._palaces.white = white
        patches = cells.Patches.cut(picture, plane, self._white)
        inside = in_picture(picture, plane.pixels(cells.MIDDLES))
        changed = self._looks.changed(patches.pictures, inside)
        if not (changed.any() or refit):
            return self._zones
        if changed.any():
            self._answers[changed] = patches.answers(changed)
        first = not self._zones
        self._zones = zones_of(self._answers, ~inside)
        self._hidden = sum(int((~self._zones[name].visible).sum()) for name in ("strips", "windows"))
        if refit or first:
            self._hidden_at_fit = self._hidden
        if (
            self not in self._palaces.sides
            and self._zones["windows"].visible.all()
            and (side := side_of(picture, plane))
        ):
            self._palaces.sides[self] = side
        return self._zones

    def _refitted(self, picture: Picture, plane: Plane) -> Plane:
        """Strips repeat, so a pushed board may have been followed to a strip aside. What a hand hid was guessed at."""
        fit, corners = sketch.fitted(picture, plane.homography, m.STEP / 3, known=True), rectangle(*m.BOARD)
        better = Plane(fit.homography, plane.up)
        if fit.is_board and np.abs(plane.millimetres(better.pixels(corners)) - corners).max() > OUT_OF_PLACE:
            self.homography, plane = better.homography, better
        self._lay = plane.homography
        return plane
