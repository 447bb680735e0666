"""Our own artwork for what Sintra's players share: both sides of a factory, the score board and the tower."""

import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture
from vision.games.sintra import measures as m
from vision.geometry.plane import project, rigid
from vision.render.pen import Pen, arc, around, clouds, mix, rounded, shaded
from vision.render.sintra.artwork import GLASS, diamond, varied

ORANGE, PURPLE, NAVY = (37, 108, 218), (90, 45, 125), (80, 65, 45)
LOSSES = (0, 1, 2, 4, 5, 8, 10, 12, 15, 18)
TRACK_BOX = (7.0, 3.14, 10.1, 10.95)  # of the broken glass: left, top, right and bottom, in squares


def _disc(pen: Pen, rng: Generator, outer: Array, inner: Array) -> Picture:
    width = rng.uniform(0.04, 0.065)
    pen.stroke(inner, 0.06, arc(0.985 - width, steps=72))
    pen.stroke(outer, 2 * width, arc(1.0, steps=72))
    pen.picture = shaded(pen.picture, 1 + 0.025 * clouds(rng, len(pen.picture), len(pen.picture), 30, 30))
    return pen.cut(arc(1.0, steps=72))


def factory_front(rng: Generator) -> Picture:
    """Teal scrolls round a rosette."""
    u, paper = rng.uniform, varied(rng, (232, 236, 238), 0.4)
    teal, rose = (mix(varied(rng, ink, 1), paper, u(-0.2, 0.35)) for ink in ((200, 185, 125), (150, 140, 195)))
    pen, scrolls = Pen((2, 2), 100, paper, (1, 1)), int(rng.choice([10, 12, 12, 14]))
    scroll = np.vstack([arc(np.linspace(0.02, 0.1, 16), 450, 0, 16) + np.array([0.75, 0]), [(0.8, -0.12), (0.7, -0.2)]])
    turns = [*around(scroll, scrolls // 2), *around(scroll * (1, -1), scrolls // 2, u(250, 360) / scrolls)]
    pen.stroke(teal, u(0.025, 0.05), *turns)
    pen.fill(rose, *around(diamond(0.02, 0.87, 0), scrolls))
    pen.dot(mix(paper, rose, u(0.1, 0.4)), 0, 0, 0.6)
    pen.fill(paper, *around(rounded(0.07, 0.07, 0.02) + np.array([0.54, 0]), 28))
    pen.stroke(mix(teal, NAVY, u(0, 0.35)), 0.025, arc(0.61, steps=48))
    pen.stroke(teal, u(0.05, 0.1), arc(0.45, steps=48))
    pen.fill(mix(rose, teal, u(0, 0.5)) * u(0.8, 1), *around([(0.1, 0), (0.4, -0.025), (0.4, 0.025)], int(u(20, 30))))
    pen.dot(teal, 0, 0, 0.11)
    pen.fill(paper, *around(diamond(0.025, 0.065, 0), 6))
    pen.dot(rose, 0, 0, 0.035)
    return _disc(pen, rng, varied(rng, ORANGE, 1), varied(rng, PURPLE, 1))


def factory_back(rng: Generator, full: str | None) -> Picture:
    """The side for colour-blind players: a pale sector for each colour, but for the one that is `full`."""
    paper, fade = varied(rng, (215, 222, 224), 0.5), rng.uniform(0.65, 0.85)
    pen = Pen((2, 2), 100, paper, (1, 1))
    for index, name in enumerate(("pink", "blue", "clear", "orange", "yellow")):
        ink, turn = varied(rng, GLASS[name], 1) * (0.45 if name == full == "clear" else 0.9), rigid(angle=72 * index)
        sector = project(turn, [(0, 0), *arc(1.0, -36, 36, 8)])
        pen.fill(ink if name == full else mix(ink, paper, fade), sector)
        pen.stroke(paper * 0.75, 0.01, sector)
        pen.fill(paper if name == full else ink, project(turn, diamond(0.17, 0.27, 0)))
        pen.stroke(mix(ink, paper, 0.6), 0.03, project(turn, arc(0.06) + np.array([0.27, 0])))
    return _disc(pen, rng, varied(rng, NAVY, 1), varied(rng, ORANGE, 1))


def score_board(rng: Generator) -> Picture:
    u, (low, high) = rng.uniform, m.SCORE_EDGES
    paper, plaster = varied(rng, (238, 242, 245), 0.3), varied(rng, (215, 226, 240), 0.4)
    line, teal, pink = varied(rng, (105, 85, 60), 1.5), varied(rng, (160, 145, 70), 1), varied(rng, (160, 95, 205), 1)
    pen, width = Pen((high - low,) * 2, 32, line * 0.6, (-low, -low)), u(0.07, 0.14)
    for x in np.arange(-0.6, high, 1.9):
        for y in (low + 0.3, high - 0.3):
            pen.dot(teal, x + 0.95, y, 0.4)
            pen.dot(pink, x, y, 0.16)
    pen.block(plaster, -1, -0.55, 15, 14.55)
    for x, y in m.TRACK:
        pen.square(mix(line, teal, 0.5), x + 0.03, y + 0.05, 1.2)
    for score, (x, y) in enumerate(m.TRACK):
        pen.square(line, x, y, 1 + width)
        pen.square(paper if score % 5 else pink, x, y, 1 - width)
        pen.write(line * 0.7, "" if score % 5 else str(score), x, y, 0.32)
    side, tab, frame, bevel = u(1.25, 1.45), u(0.4, 0.6), u(0.07, 0.2), max(u(-0.3, 0.3), 0)
    rim = mix(line, teal, u(0, 0.7))
    for x, y in m.ROUND_PLACES:
        pen.dot(line * 0.6, x - 0.7, y, u(0.4, 0.48))
        pen.square(rim, x, y, side + frame)
        pen.square(mix(paper, plaster, u(0, 1)) * 0.95, x, y, side - frame)
        pen.square(paper, x, y, side - frame - bevel)
        pen.square(line, x + tab + 0.4, y, 0.8)
        pen.square(plaster * (0.88, 0.93, 1), x + tab + 0.4, y, 0.68)
        pen.write(line * 0.5, ":1", x + tab + 0.4, y, 0.35)
    left, top, right, bottom = TRACK_BOX
    for y, loss in zip(np.linspace(top, bottom, len(LOSSES), endpoint=False), LOSSES, strict=True):
        pen.block(line, left, y, right, y + 0.84)
        pen.block(mix(plaster, teal, 0.08), left + 0.06, y + 0.06, right - 0.06, y + 0.78)
        pen.write(line * 0.6, str(-loss) if loss else "", right - 0.5, y + 0.4, 0.26)
    pen.picture = shaded(pen.picture, 1 + u(0.01, 0.03) * clouds(rng, len(pen.picture), len(pen.picture), 90, 40))
    return pen.cut()


def tower_top(rng: Generator) -> Picture:
    pen = Pen((2, 2), 32, varied(rng, (60, 140, 170), 2), (1, 1))
    pen.square((45, 50, 55), 0, 0, 1.85)
    pen.square((22, 20, 22), 0, 0, 1.3)
    return pen.cut(rounded(2, 2, 0.05))
