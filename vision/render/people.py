"""What people hold over a table: hands of every skin tone, heads of hair, bowls.

Each is a sheet that points left. Its colours are already multiplied by its outline, which includes a soft shadow.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture, Point
from vision.geometry.plane import Plane, rigid
from vision.render.box import Print
from vision.render.pen import Pen, any_ink, arc, clouds, ink, mix, rounded
from vision.render.scene import HEAD, SHOULDERS
from vision.render.sprites import Sprite, bounds

SCALE = 1.0  # pixels a millimetre
LENGTH, WIDTH = 1000.0, 150.0  # of an arm's sheet, in millimetres
PALM = 105.0  # from the fingers' end of that sheet
HEAD_SHEET, HEAD_AT = (520.0, 460.0), (120.0, 230.0)
SOLID, BLANK = (255, 255, 255), (0, 0, 0)


def _skin(rng: Generator) -> Array:
    tone = rng.random()
    return ink(rng.uniform(4, 28), rng.uniform(0.14, 0.42) + 0.22 * (1 - tone), 0.22 + 0.73 * tone)


def _fingers(rng: Generator) -> list[tuple[Array, float]]:
    """The joints and width of the thumb and each finger: spread, together, or curled under."""
    u, side, spread, curl = rng.uniform, rng.choice([-1, 1]), rng.uniform(-0.02, 0.2), rng.random() ** 2
    starts: list[tuple[Point, float, float, float]] = [((22, 24 * side), side * u(0.4, 0.9), u(60, 75), u(18, 22))]
    for place in (-1.5, -0.5, 0.5, 1.5):
        length = (u(66, 76) - 7 * abs(place)) * (1 - 0.6 * curl * rng.random())
        starts.append(((-24 + 4 * abs(place), 18 * place), place * spread + u(-0.06, 0.06), length, u(14, 19)))
    fingers = []
    for start, turn, length, width in starts:
        turns = turn + np.cumsum([0, *rng.normal(-0.3 * turn, 0.13, 2)])
        bones = np.column_stack([-np.cos(turns), np.sin(turns)]) * length * np.array([[0.45], [0.3], [0.25]])
        fingers.append((np.cumsum(np.vstack([start, bones]), axis=0), width))
    return fingers


def _in_relief(rng: Generator, pen: Pen, mask: Pen, roundness: float, grain: Array) -> Print:
    """Colours on a shape that bulges from its outline, lit from one side, with a shine and a soft shadow."""
    u, colours, shape = rng.uniform, pen.picture, mask.picture[..., 0].copy()
    depth = np.minimum(cv2.distanceTransform(shape, cv2.DIST_L2, 3) / (roundness * SCALE), 1)
    height = cv2.blur(np.sqrt(depth * (2 - depth)), (3, 3))
    slope = sum(rng.normal(0, 0.3) * cv2.Sobel(height, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    gain = (1 - u(0.2, 0.7) * (1 - height)) * (1 + np.clip(slope, -0.5, 0.4)) * (1 + grain)
    shine = u(0, 60) * np.clip(gain - u(0.92, 1.1), 0, 0.25) * 4
    alpha = cv2.GaussianBlur(shape, (0, 0), u(0.4, 1.6) * SCALE)
    lit = (colours * gain[..., None] + shine[..., None]) * (alpha[..., None] / np.float32(255))
    fall = np.column_stack([np.eye(2), u(-7, 7, 2)])
    shade = cv2.warpAffine(cv2.blur(cv2.blur(alpha, (int(u(5, 22)),) * 2), (7, 7)), fall, alpha.shape[::-1])
    opaque = cv2.max(alpha, cv2.convertScaleAbs(shade, alpha=u(0.15, 0.54)))
    return Print(cv2.merge([cv2.convertScaleAbs(lit), opaque]), (shape.shape[1] / SCALE, len(shape) / SCALE))


def arm(rng: Generator) -> Print:
    u, skin = rng.uniform, _skin(rng)
    pen, mask = (Pen((LENGTH, WIDTH), SCALE, ground, (PALM, WIDTH / 2)) for ground in (skin, BLANK))
    mask.fill(SOLID, rounded(84, 76, 24) + np.array([6, 0]), [(20, -29), (20, 29), (LENGTH, 52), (LENGTH, -52)])
    nail = any_ink(rng) if u() < 0.15 else mix(skin, (190, 190, 235), u(0.2, 0.7))
    for joints, width in _fingers(rng):
        mask.stroke(BLANK, width + 2, joints[1:])  # the crease between two fingers that touch
        mask.stroke(SOLID, width, joints)
        pen.stroke(skin * u(0.85, 1.1) * (1, 1, u(1, 1.08)), width, joints[1:])
        pen.stroke(skin * u(0.92, 1.12), 4, np.array([joints[0], (45, joints[0, 1] / 3)]))  # a tendon
        for x, y in joints[1:3]:
            for step in rng.normal(0, 2.2, 3):
                pen.stroke(skin * u(0.65, 0.95), 1, [(x + step, y - 5), (x + step + u(-1, 1), y), (x + step, y + 5)])
        pen.stroke(nail, width * u(0.45, 0.65), np.array([joints[3], mix(joints[3], joints[2], 0.2)]))
        if u() < 0.06:
            pen.stroke(ink(42, u(0, 0.6), u(0.6, 1)), 4, mix(joints[0], joints[1], 0.6) + np.array([(0, -8), (0, 8)]))
    if u() < 0.25:  # a watch
        pen.block(any_ink(rng) * u(0.3, 1), 62, -WIDTH, 62 + u(10, 22), WIDTH)
        for radius in (19, 16, 3):
            pen.dot(ink(u(0, 360), u(0, 0.4), u()), 70, 0, radius)
    cuff, girth = u(60, 140) if u() < 0.55 else u(200, 500), u(36, 52)
    sleeve = [(cuff, -girth), (cuff - 8, 0), (cuff, girth), (LENGTH, girth + 12), (LENGTH, -girth - 12)]
    mask.fill(SOLID, sleeve)
    pen.fill(any_ink(rng), sleeve)
    rows, width = mask.picture.shape[:2]
    if u() < 0.2:
        stripe, pitch = any_ink(rng), u(10, 45)
        for x in np.arange(cuff + 8, LENGTH, pitch):
            pen.block(stripe, x, -WIDTH, x + pitch * 0.4, WIDTH)
    elif u() < 0.4:  # dyed or printed cloth
        blots = clouds(rng, width, rows, int(u(20, 160)), int(u(3, 24))) > u(0, 1)
        blots[:, : int((PALM + cuff) * SCALE)] = False
        pen.picture[blots] = any_ink(rng)
    grain = u(0.02, 0.1) * clouds(rng, width, rows, int(u(20, 80)), 8) + u(0, 0.05) * clouds(rng, width, rows, 450, 70)
    return _in_relief(rng, pen, mask, u(7, 16), grain)


def head(rng: Generator) -> Print:
    """With its shoulders. The hair is black, brown, red, fair, grey, dyed or gone."""
    u, skin = rng.uniform, _skin(rng)
    hair = ink(u(10, 42), u(0, 0.7), 0.06 + 0.8 * u() ** 2) if u() < 0.8 else (skin, any_ink(rng))[rng.integers(2)]
    pen, mask = (Pen(HEAD_SHEET, SCALE, ground, HEAD_AT) for ground in (any_ink(rng), BLANK))
    skull, body = (arc(1.0, steps=48) * (along, across) + (x, 0) for x, along, across in (HEAD, SHOULDERS))
    for shape in (skull, body):
        mask.fill(SOLID, shape)
    pen.fill(skin, skull * 1.04)
    pen.fill(hair, skull * 1.04 + (u(0, 22), 0))
    crown, swirl, contrast = rng.normal((25, 0), 12), rng.normal(0, 40), u(0.05, 0.45)
    for radius, turn in rng.uniform((0, 0), (55, 360), (int(u(60, 400)), 2)):
        strand = arc(np.linspace(radius, radius + u(15, 45), 5), turn, turn + swirl * u(0.5, 1), 5) + crown
        pen.stroke((hair + 8) * np.exp(rng.normal(0, contrast)), u(1, 2.5), strand)
    return _in_relief(rng, pen, mask, u(4, 40), 0.08 * clouds(rng, mask.picture.shape[1], len(mask.picture), 9, 9))


def bowl(rng: Generator) -> Print:
    """Of snacks, or of a drink."""
    u, side = rng.uniform, rng.uniform(110, 200)
    china = any_ink(rng) if u() < 0.6 else (225, 228, 230)
    pen, mask = (Pen((side, side), SCALE, ground, (side / 2, side / 2)) for ground in (china, BLANK))
    mask.fill(SOLID, arc(side / 2 - 20, steps=60))
    inner, food = (side / 2 - 20) * u(0.65, 0.93), ink(u(10, 60), u(0.2, 0.9), u(0.2, 1))
    pen.dot(food * u(0.6, 1), 0, 0, inner)
    for x, y in rng.uniform(-0.65, 0.65, (int(max(u(-60, 90), 0)), 2)) * inner:
        pen.dot(food * u(0.6, 1.2), x, y, u(2, 8))
    return _in_relief(rng, pen, mask, u(4, 40), 0.03 * clouds(rng, mask.picture.shape[1], len(mask.picture), 9, 9))


@dataclass(frozen=True, eq=False)
class Reach:
    """A sheet placed in the picture."""

    art: Picture  # BGRA
    to_picture: Array  # 2 x 3

    @staticmethod
    def of(
        art: Print, plane: Plane, at: Point, shoulder: Point, nearer: float = 1.1, middle: Point = (PALM, WIDTH / 2)
    ) -> "Reach":
        """With the sheet's `middle` over `at`. `nearer` is how much larger it looks for being above the table."""
        angle = np.degrees(np.arctan2(shoulder[1] - at[1], shoulder[0] - at[0]))
        origin, along, across = plane.moved(rigid(*at, angle)).pixels([(0, 0), (nearer, 0), (0, nearer)])
        local = np.column_stack([along - origin, across - origin, origin])
        return Reach(art.picture, local @ rigid(-middle[0], -middle[1], scale=1 / SCALE))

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
