"""What people hold over a board: hands of every skin tone, heads of hair, bowls. All drawn, none photographed."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture, Point
from vision.render.box import Print
from vision.render.hands import LENGTH, PALM, WIDTH
from vision.render.pen import Pen, any_ink, arc, clouds, ink, mix, rounded

SCALE = 1.0  # pixels a millimetre
SOLID, BLANK = (255, 255, 255), (0, 0, 0)


def _skin(rng: Generator) -> Array:
    tone = rng.random()
    return ink(rng.uniform(4, 28), rng.uniform(0.14, 0.42) + 0.22 * (1 - tone), 0.22 + 0.73 * tone)


def _fingers(rng: Generator) -> list[tuple[Array, float]]:
    """The joints and width of the thumb and each finger: spread, together, or curled under."""
    u, side, spread, curl = rng.uniform, rng.choice([-1, 1]), rng.uniform(-0.02, 0.2), rng.random() ** 2
    starts = [((22, 24 * side), side * u(0.4, 0.9), u(60, 75), u(18, 22))]
    for place in (-1.5, -0.5, 0.5, 1.5):
        length = (u(66, 76) - 7 * abs(place)) * (1 - 0.6 * curl * rng.random())
        starts.append(((-24 + 4 * abs(place), 18 * place), place * spread + u(-0.06, 0.06), length, u(14, 19)))
    fingers = []
    for start, turn, length, width in starts:
        turns = turn + np.cumsum([0, *rng.normal(-0.3 * turn, 0.13, 2)])
        bones = np.column_stack([-np.cos(turns), np.sin(turns)]) * length * np.array([[0.45], [0.3], [0.25]])
        fingers.append((np.cumsum(np.vstack([start, bones]), axis=0), width))
    return fingers


def _in_relief(rng: Generator, colours: Picture, shape: Picture, size: Point, roundness: float, grain: Array) -> Print:
    """Colours on a shape that bulges from its outline, lit from one side, with a shine and a soft shadow."""
    u = rng.uniform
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
    return Print(cv2.merge([cv2.convertScaleAbs(lit), opaque]), size)


def arm(rng: Generator) -> Print:
    """A hand pointing left on a long arm, on the sheet that `vision.render.hands.Reach` places."""
    u, skin = rng.uniform, _skin(rng)
    pen, mask = (Pen((LENGTH, WIDTH), SCALE, ground, (PALM, WIDTH / 2)) for ground in (skin, BLANK))
    mask.fill(SOLID, rounded(84, 76, 24) + np.array([6, 0]), [(20, -29), (20, 29), (LENGTH, 52), (LENGTH, -52)])
    nail = any_ink(rng) if u() < 0.15 else mix(skin, (190, 190, 235), u(0.2, 0.7))
    for joints, width in _fingers(rng):
        mask.stroke(BLANK, width + 2, joints[1:])  # the crease between two fingers that touch
        mask.stroke(SOLID, width, joints)
        pen.stroke(skin * u(0.85, 1.1) * (1, 1, u(1, 1.08)), width, joints[1:])
        pen.stroke(skin * u(0.92, 1.12), 4, [joints[0], (45, joints[0, 1] / 3)])  # a tendon
        for x, y in joints[1:3]:
            for step in rng.normal(0, 2.2, 3):
                pen.stroke(skin * u(0.65, 0.95), 1, [(x + step, y - 5), (x + step + u(-1, 1), y), (x + step, y + 5)])
        pen.stroke(nail, width * u(0.45, 0.65), [joints[3], mix(joints[3], joints[2], 0.2)])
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
    if u() < 0.5:  # dyed or printed cloth
        blots = clouds(rng, width, rows, int(u(20, 160)), int(u(3, 24))) > u(0, 1)
        blots[:, : int((PALM + cuff) * SCALE)] = False
        pen.picture[blots] = any_ink(rng)
    grain = u(0.02, 0.1) * clouds(rng, width, rows, int(u(20, 80)), 8) + u(0, 0.05) * clouds(rng, width, rows, 450, 70)
    return _in_relief(rng, pen.picture, mask.picture[..., 0].copy(), (LENGTH, WIDTH), u(7, 16), grain)


def _thing(rng: Generator, pen: Pen, outline: Array, side: float, grain: float) -> Print:
    mask = Pen((side, side), SCALE, BLANK, (side / 2, side / 2))
    mask.fill(SOLID, outline)
    rough = grain * clouds(rng, len(pen.picture), len(pen.picture), 9, 9)
    thing = _in_relief(rng, pen.picture, mask.picture[..., 0].copy(), (side, side), rng.uniform(4, 40), rough)
    return Print(cv2.cvtColor(thing.picture, cv2.COLOR_mRGBA2RGBA), thing.size)


def head(rng: Generator) -> Print:
    """A head from above, larger than life for being nearer the camera: black, brown, red, fair, grey or bald."""
    u, side = rng.uniform, rng.uniform(220, 340)
    hair = ink(u(10, 42), u(0, 0.7), 0.06 + 0.8 * u() ** 2)
    pen = Pen((side, side), SCALE, hair if u() < 0.9 else _skin(rng), (side / 2, side / 2))
    crown, swirl, contrast = rng.normal(0, 30, 2), rng.normal(0, 40), u(0.05, 0.45)
    for radius, turn in rng.uniform((0, 0), (side / 2, 360), (int(u(60, 500)), 2)):
        strand = arc(np.linspace(radius, radius + u(20, 80), 5), turn, turn + swirl * u(0.5, 1), 5) + crown
        pen.stroke((hair + 8) * np.exp(rng.normal(0, contrast)), u(1, 3), strand)
    return _thing(rng, pen, arc(side / 2 - 20 + rng.normal(0, u(0, 2), 90), steps=90) * (1, 0.82), side, 0.08)


def bowl(rng: Generator) -> Print:
    """A bowl of snacks, or a drink."""
    u, side = rng.uniform, rng.uniform(110, 200)
    pen = Pen((side, side), SCALE, any_ink(rng) if u() < 0.6 else (225, 228, 230), (side / 2, side / 2))
    inner, food = (side / 2 - 20) * u(0.65, 0.93), ink(u(10, 60), u(0.2, 0.9), u(0.2, 1))
    pen.dot(food * u(0.6, 1), 0, 0, inner)
    for x, y in rng.uniform(-0.65, 0.65, (int(max(u(-60, 90), 0)), 2)) * inner:
        pen.dot(food * u(0.6, 1.2), x, y, u(2, 8))
    return _thing(rng, pen, arc(side / 2 - 20, steps=60), side, 0.03)
