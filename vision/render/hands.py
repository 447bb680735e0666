"""Hands and sleeves between the camera and the table."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane, rigid
from vision.render.box import Print
from vision.render.pen import Pen, any_ink, clouds, ink, rounded, shaded
from vision.render.sprites import Sprite, bounds

LENGTH, WIDTH = 1000.0, 150.0  # of the sheet that an arm is drawn on, in millimetres
PALM = 105.0  # from the fingers' end of the sheet


def arm(rng: Generator, scale: float = 0.7) -> Print:
    """A hand pointing left on a long arm. Its alpha includes a soft shadow."""
    u = rng.uniform
    tone = u()
    skin = ink(u(10, 28), u(0.2, 0.42) + 0.25 * (1 - tone), 0.28 + 0.68 * tone)
    cloth, cuff, girth, spread = any_ink(rng), u(55, 130) if u() < 0.8 else u(200, 400), u(33, 46), u(0, 1)
    pen, mask = (Pen((LENGTH, WIDTH), scale, ground, (PALM, WIDTH / 2)) for ground in (skin, (0, 0, 0)))
    sleeve = [(cuff, -girth), (cuff - 8, 0), (cuff, girth), (LENGTH, girth + 14), (LENGTH, -girth - 14)]
    white, thumb = (255, 255, 255), rng.choice([-1, 1])
    mask.fill(white, rounded(92, 80, 28), [(20, -31), (20, 31), (400, 40), (400, -40)], sleeve)
    mask.stroke(white, 21, [(15, 28 * thumb), (u(-35, -15), u(42, 56) * thumb)])
    for finger in (-1.5, -0.5, 0.5, 1.5):
        tip = (-u(62, 90) + 7 * abs(finger), finger * (18 + 8 * spread))
        mask.stroke(white, 17, [(-25, finger * 19), tip])
        pen.stroke(skin * u(0.55, 0.95), 1.5, [(-35, finger * 19 + 9.5), (tip[0], tip[1] + 9.5)])
        pen.dot(skin * 0.75 + 55, *tip, u(0, 5))
    pen.fill(cloth, np.array(sleeve) * (1, 1.3))
    if u() < 0.3:
        stripe, pitch = any_ink(rng), u(10, 45)
        for x in np.arange(cuff + 8, LENGTH, pitch):
            pen.block(stripe, x, -WIDTH, x + pitch * 0.4, WIDTH)
    alpha = cv2.GaussianBlur(mask.picture[..., 0], (0, 0), u(0.5, 1.8) * scale)
    rows, width = alpha.shape
    plump = cv2.blur(alpha, (int(16 * scale) | 1,) * 2).astype(np.float32) / 255
    folds = u(0, 0.09) * clouds(rng, width, rows, int(u(15, 70)), 7) + u(0, 0.03) * clouds(rng, width, rows, 400, 60)
    colours = shaded(pen.picture, 1 - u(0.2, 0.8) * (1 - plump) + folds)
    shade = np.roll(cv2.blur(cv2.blur(alpha, (int(14 * scale) | 1,) * 2), (7, 7)), int(u(-9, 9) * scale), axis=0)
    solid = cv2.multiply(colours, cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    return Print(cv2.merge([solid, cv2.max(alpha, cv2.convertScaleAbs(shade, alpha=u(0.2, 0.45)))]), (LENGTH, WIDTH))


@dataclass(frozen=True, eq=False)
class Reach:
    """An arm placed in the picture."""

    art: Picture  # BGRA, its colours already multiplied by its outline
    to_picture: Array  # 2 x 3

    @staticmethod
    def of(art: Print, plane: Plane, palm: Point, shoulder: Point, nearer: float = 1.1) -> "Reach":
        """`nearer` is how much larger it looks for being above the table."""
        angle = np.degrees(np.arctan2(shoulder[1] - palm[1], shoulder[0] - palm[0]))
        middle, along, across = plane.moved(rigid(*palm, angle)).pixels([(0, 0), (nearer, 0), (0, nearer)])
        local = np.column_stack([along - middle, across - middle, middle])
        return Reach(art.picture, local @ rigid(-PALM, -WIDTH / 2, scale=LENGTH / art.picture.shape[1]))

    def sprites(self, width: int, height: int, band: int = 128) -> list[Sprite]:
        """In bands of rows, so that a slanting arm costs little more than its own area."""
        rows, columns = self.art.shape[:2]
        outline = np.array([(0, 0, 1), (columns, 0, 1), (columns, rows, 1), (0, rows, 1)]) @ self.to_picture.T
        sprites = []
        for row in range(0, height, band):
            end = min(row + band, height) - 1
            corners = np.array([(0, row), (width - 1, row), (width - 1, end), (0, end)], np.float32)
            area, shared = cv2.intersectConvexConvex(outline.astype(np.float32), corners)
            if area < 1:
                continue
            left, _, across, _ = bounds(shared.reshape(-1, 2), 1)
            seen = cv2.warpAffine(self.art, self.to_picture - [(0, 0, left), (0, 0, row)], (across, end - row + 1))
            keep = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(seen, 3)), cv2.COLOR_GRAY2BGR)
            sprites.append(Sprite(left, row, keep, cv2.cvtColor(seen, cv2.COLOR_BGRA2BGR)))
        return sprites
