"""Azul Mini: the classic board without its score track, under a clear tray that has a stud on every cell."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Picture
from vision.games.classic import measures as m
from vision.render.classic.board_art import SCALE
from vision.render.lamp import Reflection
from vision.render.pen import Pen, arc, clouds, ink, mix, rounded

_CELLS = np.array([m.cell(*cell) for cell in m.CELLS])


def in_its_tray(board: Picture, rng: Generator, reflection: Reflection | None = None) -> Picture:
    """A classic board's picture, as a Mini's. What lies above `MINI_TOP` is cut away.

    `reflection` is in the board's millimetres.
    """
    u, pen = rng.uniform, Pen((m.BOARD, m.BOARD), SCALE, (0, 0, 0))
    pen.picture = board[..., :3].copy()
    _sliders(pen, rng)
    haze = u(0.04, 0.3)
    pen.picture = cv2.convertScaleAbs(pen.picture, alpha=1 - haze, beta=haze * u(150, 245))
    light, shade = Pen((m.BOARD, m.BOARD), SCALE, (0, 0, 0)), Pen((m.BOARD, m.BOARD), SCALE, (0, 0, 0))
    radius, width, lamp, sweep = u(3.8, 6.2), u(0.7, 2), u(0, 360), u(40, 180)
    gleam, dark, ribs = u(20, 210), u(0, 140), u(0, 0.6)
    for at in _CELLS:
        turn = lamp + rng.normal(0, 20)
        shade.stroke((dark * u(0.5, 1),) * 3, width, arc(radius + u(-1, 1), turn + 90, turn + 270 + u(0, 180)) + at)
        light.stroke((gleam * u(0.1, 0.4),) * 3, width, arc(radius) + at)
        light.stroke((gleam * u(0.5, 1.2),) * 3, width, arc(radius, turn - sweep, turn + sweep) + at)
        light.stroke((gleam * ribs * u(),) * 3, 0.6, rounded(20.5, 20.5, 1) + at, closed=True)
    if reflection:
        _glare(light, shade, rng, reflection, radius, width)
    passing = cv2.bitwise_not(cv2.GaussianBlur(cv2.add(light.picture, shade.picture), (0, 0), 1.2))
    pen.picture = cv2.add(cv2.multiply(pen.picture, passing, scale=1 / 255), cv2.GaussianBlur(light.picture, (0, 0), 1))
    middle = np.array([m.BOARD, m.BOARD + m.MINI_TOP]) / 2
    return pen.cut(rounded(m.BOARD, m.BOARD - m.MINI_TOP, 6) + middle)


def _sliders(pen: Pen, rng: Generator) -> None:
    """Two scales, for units and tens, each with a black pointer."""
    paper, frame = ink(30, rng.uniform(0, 0.15), 0.88), ink(rng.uniform(195, 215), rng.uniform(0.2, 0.5), 0.65)
    pen.block(frame, 0, 0, m.BOARD, m.PLAY_PANEL[1])
    for x in range(8, 245, 19):
        pen.dot(mix(frame, (30, 30, 30), 0.6), x, m.MINI_SCALES - 10, 4.5)
        pen.dot(paper, x, m.MINI_SCALES - 10, 2)
    pen.block(paper, 7, m.MINI_SCALES - 3.5, 243, m.MINI_SCALES + 3.5)
    for left, count in ((12, 10), (129, 14)):
        for step in range(count):
            pen.write((70, 70, 70), str(step), left + 8.4 * step, m.MINI_SCALES, 2.5)
        pointer = left + 8.4 * rng.integers(count)
        pen.fill(
            (20, 20, 20),
            np.array([(-5, -18), (5, -18), (5, -5), (0, -1), (-5, -5)]) + np.array([pointer, m.MINI_SCALES]),
        )


def _glare(light: Pen, shade: Pen, rng: Generator, reflection: Reflection, radius: float, width: float) -> None:
    """The lamp's image in the tray, which is smoother than card and not quite flat. The studs' sides do not show it."""
    u, size = rng.uniform, len(light.picture)
    places = np.mgrid[0 : m.BOARD : 128j, 0 : m.BOARD : 128j][::-1]
    places += u(0, 10) * np.array([clouds(rng, 128, 128, int(u(8, 50)), int(u(8, 50))) for _ in range(2)])
    level = 1 - np.exp(-u(1, 3) * reflection.light(places.transpose(1, 2, 0), 1.2))
    veil = cv2.resize(cv2.convertScaleAbs(level, alpha=255), (size, size))
    gaps, darkest = Pen((m.BOARD, m.BOARD), SCALE, (0, 0, 0)), u(0, 0.6)
    for at in _CELLS:
        start = u(0, 360)
        ring = arc(radius + u(0, 1), start, start + u(200, 360)) + at
        gaps.stroke((u(150, 255),) * 3, width * u(0.6, 1.3), ring)
        gaps.stroke((u(0, 220),) * 3, 1, rounded(21.5, 21.5, 1) + at, closed=True)
    shade.picture = cv2.max(shade.picture, cv2.multiply(veil, gaps.picture, scale=darkest / 255))
    light.picture = cv2.multiply(cv2.max(light.picture, veil), cv2.bitwise_not(gaps.picture), scale=1 / 255)
