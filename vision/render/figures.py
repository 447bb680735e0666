"""People over a restless table: hands that reach, hands that lie still, and heads."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture
from vision.geometry.plane import rigid
from vision.render import hands
from vision.render.box import GameBox, Print
from vision.render.pen import Pen, any_ink, arc, clouds, ink, shaded
from vision.render.scene import HEAD, SHOULDERS, Cover, Hand

SCALE = 1.0  # pixels a millimetre of the artwork
FINGERS = 75.0  # millimetres of an arm's sheet that are fingers
HEAD_SHEET, HEAD_AT = (520.0, 460.0), (120.0, 230.0)


def head(rng: Generator) -> Print:
    """A head and shoulders from above, facing left. Its colours are already multiplied by its outline."""
    u = rng.uniform
    skin = ink(u(10, 28), u(0.25, 0.55), u(0.3, 0.9))
    hairs = [ink(u(10, 35), u(0.3, 0.7), u(0.06, 0.4)), ink(u(15, 45), u(0.35, 0.7), u(0.5, 0.85))]
    hair = [hairs[0], hairs[0], hairs[1], ink(30, 0.05, u(0.45, 0.85)), skin, any_ink(rng)][rng.integers(6)]
    pen, mask = (Pen(HEAD_SHEET, SCALE / 2, ground, HEAD_AT) for ground in (any_ink(rng), (0, 0, 0)))
    skull, body = (arc(1.0, steps=48) * (along, across) + (x, 0) for x, along, across in (HEAD, SHOULDERS))
    for shape in (skull, body):
        mask.fill((255, 255, 255), shape)
    pen.fill(skin, skull * 1.04)
    pen.fill(hair, skull * 1.04 + (u(0, 22), 0))
    crown = np.array([u(10, 50), u(-25, 25)])
    for end in skull[rng.integers(len(skull), size=160)] * rng.uniform(0.6, 0.95, (160, 1)):
        bend = (crown + end) / 2 + rng.normal(0, 5, 2)
        pen.stroke(np.minimum(hair * u(0.7, 1.3), 255), u(1, 3), [crown + 0.15 * (end - crown), bend, end])
    alpha = cv2.GaussianBlur(mask.picture[..., 0], (0, 0), u(0.8, 2.5))
    plump = cv2.blur(alpha, (31, 31)).astype(np.float32) / 255
    colours = shaded(pen.picture, 0.45 + 0.55 * plump + 0.06 * clouds(rng, alpha.shape[1], len(alpha), 9, 9))
    solid = cv2.multiply(colours, cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    shade = cv2.convertScaleAbs(cv2.blur(alpha, (17, 17)), alpha=u(0.2, 0.5))
    return Print(cv2.merge([solid, cv2.max(alpha, shade)]), HEAD_SHEET)


class Figure:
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
        self._arms = [hands.arm(rng, SCALE).picture for _ in range(players)]
        self._head_seed = int(rng.integers(1 << 31))
        self._drawn: dict[tuple[object, ...], Figure] = {}

    def relight(self, tint: Array) -> None:
        if not np.array_equal(tint, self._tint):
            self._tint, self._drawn = tint, {}

    def reaching(self, hand: Hand) -> Figure:
        key = ("reaching", hand.seat, *hand.holding[:4])
        if key not in self._drawn:
            for old in [old for old in self._drawn if old[:2] == key[:2] and len(old) > 2]:
                del self._drawn[old]
            self._drawn[key] = self._arm(self._holding(self._arms[hand.seat], hand.holding[:4]))
        return self._drawn[key]

    def covering(self, cover: Cover) -> Figure:
        key = ("head" if cover.head else "lying", cover.seat, cover.curl)
        if key not in self._drawn and cover.head:
            picture = head(np.random.default_rng([self._head_seed, cover.seat])).picture
            self._drawn[key] = Figure(picture, rigid(-HEAD_AT[0], -HEAD_AT[1], scale=2 / SCALE), self._tint)
        elif key not in self._drawn:
            self._drawn[key] = self._arm(self._curled(cv2.flip(self._arms[cover.seat], 0), cover.curl))
        return self._drawn[key]

    def _arm(self, picture: Picture) -> Figure:
        return Figure(picture, rigid(-hands.PALM, -hands.WIDTH / 2, scale=1 / SCALE), self._tint)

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
            x = round((hands.PALM - 72 + 14 * (index // 2)) * SCALE - side / 2)
            y = round((hands.WIDTH / 2 + 22 * (index % 2) - 11) * SCALE - side / 2)
            over = arm[y : y + side, x : x + side]
            over[:] = np.minimum(over + face * (1 - over[..., 3:] / 255), 255)
        return arm
