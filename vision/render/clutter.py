"""What else lies on a table: place mats, drinks, phones and the lid."""

from copy import deepcopy

from numpy.random import Generator

from vision.render.box import Print, Solid
from vision.render.glass import Glass
from vision.render.pen import Pen, any_ink, arc, ink, mix, rounded
from vision.render.surfaces import weave


def place_mat(rng: Generator) -> Print:
    across = rng.uniform(260, 380)
    pen = Pen((across, across), 1.2, (0, 0, 0), (across / 2, across / 2))
    pen.picture = weave(rng, (across, across), 1.2)
    outline = arc(across / 2 - 1, steps=90) if rng.random() < 0.6 else rounded(across - 2, across * 0.72, 15)
    return Print(pen.cut(outline), (across, across))


def lid(rng: Generator, across: float) -> Print:
    card = ink(rng.uniform(20, 45), rng.uniform(0.03, 0.35), rng.uniform(0.6, 0.92))
    pen = Pen((across, across), 2, any_ink(rng), (across / 2, across / 2))
    pen.square(card * 0.75, 0, 0, across - 3)
    pen.square(card, 0, 0, across - 9)
    return Print(pen.cut(rounded(across, across, 4)), (across, across))


def drink(rng: Generator) -> Solid:
    """A mug or a glass, about as wide as a factory."""
    glass = rng.random() < 0.35
    china = mix(any_ink(rng), (245, 245, 245), 0.85 if glass else 0)
    pen = Pen((40, 40), 3, china, (20, 20))
    pen.dot(china * 0.6, 0, 0, 18)
    pen.dot(ink(rng.uniform(10, 40), rng.uniform(0.3, 0.9), rng.uniform(0.12, 0.7)), 0, 0, 16)
    face = pen.cut(arc(19.8, steps=48))
    clear = Glass.any(deepcopy(rng), china, 0.35) if glass else None
    return Solid(face, tuple(china), rng.uniform(62, 84), rng.uniform(60, 95), clear)


def phone(rng: Generator) -> Solid:
    case = any_ink(rng) * 0.7
    pen = Pen((72, 148), 1.5, case, (36, 74))
    pen.fill((16, 14, 14), rounded(68, 144, 8))
    if rng.random() < 0.4:
        for index in range(20):
            pen.square(any_ink(rng), index % 4 * 15 - 22.5, index // 4 * 20 - 50, 10)
    return Solid(pen.cut(rounded(72, 148, 10)), tuple(case), 72, 8)
