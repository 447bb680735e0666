"""People over a restless table: hands that reach, hands that lie still, and heads."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture
from vision.geometry.plane import rigid
from vision.render import people
from vision.render.box import GameBox
from vision.render.people import HEAD_AT, SCALE
from vision.render.scene import Cover, Hand

FINGERS = 75.0  # millimetres of an arm's sheet that are fingers


class Cutout:
    """Artwork that points left, ready to be laid over a picture in colour or in grey."""

    def __init__(self, picture: Picture, to_millimetres: Array, tint: Array) -> None:
        self.colour = cv2.transform(picture, np.diag([*tint, 1]))
        self.grey = cv2.cvtColor(self.colour, cv2.COLOR_BGRA2GRAY)
        self.keep = cv2.bitwise_not(cv2.extractChannel(picture, 3))
        self.to_millimetres = to_millimetres  # from its pixels to millimetres off the palm, or the head's middle


class Figures:
    """Each player's figures, drawn when they are first needed."""

    def __init__(self, rng: Generator, box: GameBox, players: int) -> None:
        self._box, self._tint = box, np.ones(3)
        self._arms = [people.arm(rng).picture for _ in range(players)]
        self._head_seed = int(rng.integers(1 << 31))
        self._drawn: dict[tuple[object, ...], Cutout] = {}

    def relight(self, tint: Array) -> None:
        if not np.array_equal(tint, self._tint):
            self._tint, self._drawn = tint, {}

    def reaching(self, hand: Hand) -> Cutout:
        key = ("reaching", hand.seat, *hand.holding[:4])
        if key not in self._drawn:
            for old in [old for old in self._drawn if old[:2] == key[:2] and len(old) > 2]:
                del self._drawn[old]
            self._drawn[key] = self._arm(self._holding(self._arms[hand.seat], hand.holding[:4]))
        return self._drawn[key]

    def covering(self, cover: Cover) -> Cutout:
        key = ("head" if cover.head else "lying", cover.seat, cover.curl)
        if key not in self._drawn and cover.head:
            picture = people.head(np.random.default_rng([self._head_seed, cover.seat])).picture
            self._drawn[key] = Cutout(picture, rigid(-HEAD_AT[0], -HEAD_AT[1], scale=1 / SCALE), self._tint)
        elif key not in self._drawn:
            self._drawn[key] = self._arm(self._curled(cv2.flip(self._arms[cover.seat], 0), cover.curl))
        return self._drawn[key]

    def _arm(self, picture: Picture) -> Cutout:
        return Cutout(picture, rigid(-people.PALM, -people.WIDTH / 2, scale=1 / SCALE), self._tint)

    @staticmethod
    def _curled(arm: Picture, millimetres: int) -> Picture:
        """With its fingers drawn in by this much."""
        length, less = round(FINGERS * SCALE), round(millimetres * SCALE)
        curled = arm.copy()
        curled[:, :less] = 0
        curled[:, less:length] = cv2.resize(arm[:, :length], (length - less, len(arm)))
        return curled

    def _holding(self, arm: Picture, colours: tuple[str, ...]) -> Picture:
        """With these pieces showing between its fingers."""
        arm = arm.copy()
        for index, colour in enumerate(colours):
            look = self._box.look(colour)
            side = round(look.size * 1.1 * SCALE)
            face = cv2.cvtColor(cv2.resize(look.face, (side, side), interpolation=cv2.INTER_AREA), cv2.COLOR_RGBA2mRGBA)
            x = round((people.PALM - 72 + 14 * (index // 2)) * SCALE - side / 2)
            y = round((people.WIDTH / 2 + 22 * (index % 2) - 11) * SCALE - side / 2)
            over = arm[y : y + side, x : x + side]
            over[:] = np.minimum(over + face * (1 - over[..., 3:] / 255), 255)
        return arm
