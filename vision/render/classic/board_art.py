"""Our own designs for the classic board and factory, on the measured layout of the real ones."""

from collections.abc import Mapping

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Array, Picture
from vision.games.classic import measures as m
from vision.render.box import Print
from vision.render.pen import Pen, any_ink, arc, around, clouds, ink, mix, rounded, shaded

SCALE = 3.2  # pixels a millimetre


class BoardArt:
    """One print run of the board, without the pictures on its wall."""

    def __init__(self, rng: Generator) -> None:
        u, self.rng = rng.uniform, rng
        hue = u(188, 222)
        self.blue, self.pale = ink(hue, u(0.45, 0.85), u(0.5, 0.82)), ink(hue, u(0.2, 0.45), u(0.7, 0.9))
        self.dark = ink(hue + 5, u(0.4, 0.85), u(0.15, 0.36))
        self.white = ink(u(0, 360), u(0, 0.03), u(0.88, 0.93))
        self.orange = ink(u(24, 37), u(0.62, 0.85), u(0.76, 0.92))
        self.plaster = ink(u(15, 40), u(0.04, 0.2), u(0.78, 0.93))
        self.grout = mix(self.plaster, ink(u(25, 42), u(0.2, 0.5), u(0.8, 0.95)), u(0.2, 1))
        self.stain = ink(u(18, 36), u(0.3, 0.6), u(0.5, 0.75))
        self.pen = Pen((m.BOARD, m.BOARD), SCALE, self.blue)
        self._border()
        self._track()
        self._panel()
        self._floor()

    def _border(self) -> None:
        pen, u = self.pen, self.rng.uniform
        step = u(17, 25)
        for start in np.arange(-u(0, step), m.BOARD, step):
            end = start + step - 1
            for block in ((0, start, 5.5, end), (244, start, 250, end), (start, m.BOTTOM_BORDER, end, 250)):
                pen.block(self.dark, block[0] - 1, block[1] - 1, block[2] + 1, block[3] + 1)
                pen.block(mix(self.dark, self.pale if u() < 0.4 else self.blue, u()), *block)
        pen.block(self.dark, 0, 0, m.BOARD, 11.5)
        for x in np.arange(u(0, step), m.BOARD, step):
            pen.fill(self.blue, np.array([(-8, 10), (0, 1), (8, 10)]) + np.array([x, 0]))
            pen.dot(self.pale, x, 7, 2)
            pen.dot(self.plaster, x + step / 2, 4, 1.4)

    def _track(self) -> None:
        pen, side = self.pen, m.TRACK_SQUARE
        pen.block(self.blue, *m.TRACK_PANEL)
        lead = mix(self.dark, self.stain, self.rng.uniform(0, 0.4))
        for row, y in enumerate(m.TRACK_Y):
            pen.block(self.pale, m.TRACK_PANEL[0], y + side / 2 + 1.2, m.TRACK_PANEL[2], y + side / 2 + 2.1)
            pen.block(lead, m.TRACK_X[0] - 6, y - side / 2 - 0.6, m.TRACK_X[-1] + 6, y + side / 2 + 0.6)
            for column, x in enumerate(m.TRACK_X):
                pen.square(self.orange if column % 5 == 4 else self.white, x, y, side)
                if column % 5 == 4:
                    pen.write(self.dark, str(20 * row + column + 1), x, y, 3.3)
        pen.square(self.orange, *m.TRACK_ZERO, side)
        pen.write(self.dark, "0", *m.TRACK_ZERO, 3.3)

    def _socket(self, x: float, y: float, fill: Array, edge: Array, width: float) -> None:
        self.pen.square(mix(self.grout, self.stain, 0.35), x, y, 23.6)
        self.pen.square(self.grout, x, y, 22.6)
        self.pen.square(edge, x, y, 19.4 + width)
        self.pen.square(fill, x, y, 19.4 - width)

    def _panel(self) -> None:
        pen, rng, u = self.pen, self.rng, self.rng.uniform
        pen.block(self.plaster, *m.PLAY_PANEL)
        edge, width, tint = mix(self.plaster, self.stain, u(0.4, 1)), u(0.4, 1.2), u(0, 0.25)
        for row, y in enumerate(m.ROW_Y):
            for x in m.LINE_X[4 - row :]:
                self._socket(x, y, mix(self.plaster, self.stain, tint * u(0.4, 1)), edge, width)
            arrow = np.array([(-3.5, -8), (4.5, 0), (-3.5, 8)])
            pen.fill(mix(self.plaster, self.blue, 0.6), arrow * 1.15 + (m.ARROW_X, y))
            pen.fill(self.dark * 0.7, arrow * 0.8 + (m.ARROW_X, y))
            pen.dot(self.grout, m.ARROW_X - 1.5, y, 1.4)
        for _ in range(int(u(0, 90))):
            smear = rng.uniform((12, 92), (115, 200)) + rng.normal(0, 1.8, (3, 2)).cumsum(axis=0)
            pen.stroke(mix(self.plaster, self.stain, u(0.1, 0.3)), u(0.5, 2), smear)
        for _ in range(int(u(10, 70))):
            crack = rng.uniform((12, 92), (115, 200)) + rng.normal(0, 1.4, (5, 2)).cumsum(axis=0)
            pen.stroke(mix(self.plaster, self.stain * 0.8, u(0.15, 0.7)), 0.3, crack)
        left, top, right, bottom = m.LOGO
        middle = np.array([left + right, top + bottom]) / 2
        plaque = arc(1 + 0.1 * np.cos(np.linspace(0, 20 * np.pi, 61)), steps=61) * (25, 14)
        for colour, size in ((self.dark, 1), (self.blue, 0.92), (self.white, 0.78)):
            pen.fill(colour, plaque * size + middle)
        pen.write(self.dark, "TILES", middle[0], middle[1], 7, 2)

    def _floor(self) -> None:
        pen, u = self.pen, self.rng.uniform
        width, height = m.FLOOR_SPACE
        top, bottom = m.FLOOR_Y - height / 2, m.FLOOR_Y + height / 2
        pen.block(mix(self.blue, self.dark, u(0.2, 0.9)), 6.5, 207, 180, m.BOTTOM_BORDER)
        ground, trim, crown = mix(self.plaster, self.white, u()), mix(self.blue, self.dark, u(0.4, 1)), u(7.5, 10.5)
        for space, x in enumerate(m.FLOOR_X):
            pen.dot(trim, x, top, crown + 1.5)
            pen.stroke(self.pale, 0.6, arc(crown, 180, 360, 12) + np.array([x, top]))
            pen.block(self.dark, x - width / 2 - 1, top, x + width / 2 + 1, bottom + 0.8)
            worn = mix(ground, self.orange, u(0, 0.55 if space == 0 else 0.12))
            pen.block(mix(worn, self.stain, u(0, 0.6)), x - width / 2, top, x + width / 2, bottom)
            pen.fill(worn, rounded(width - 1.5, height - 1.5, 3) + np.array([x, m.FLOOR_Y]))
            pen.dot(worn, x, top - 1, crown * 0.55)
            for side in (-1, 1):
                pen.stroke(trim, 1.1, arc(3.0, 60, 330, 9) * (side, 1) + (x + side * 8, top))
            pen.write(self.dark, f"-{(1, 1, 2, 2, 2, 3, 3)[space]}", x, top - 0.5, 3.8)
        left, top, right, bottom = m.LEGEND
        pen.block(self.dark, left - 1, top - 1, right + 1, bottom + 1)
        pen.block(self.blue, *m.LEGEND)
        for step in range(5):
            pen.square(self.plaster, left + 9 + 5 * step, top + 6, 4)
            pen.square(self.plaster, right - 8, top + 7 + 5 * step, 4)
            pen.square(self.plaster, left + 12 + 6 * step, top + 20 + 7 * (step % 2), 4)

    def _emboss(self, pen: Pen, rng: Generator, side: float, joints: int) -> None:
        """The wall is drawn as if it stood proud of the board, with painted shadows and stained mortar."""
        u = rng.uniform
        frame = np.array([m.WALL_X[0], m.ROW_Y[0], m.WALL_X[-1], m.ROW_Y[-1]]) + np.array([-1, -1, 1, 1]) * u(11, 12.4)
        frame[0] += 0.6  # the frame runs closest on the left
        shade = mix(self.stain, (50, 55, 75), u(0.1, 0.9))
        fall, depth = rng.normal((-0.8, 0.9), 0.55), u(0.4, 1.2)
        for reach, share in ((1.6, 0.25), (1.0, 0.55), (0.5, 1.0)):
            spread = np.tile(fall, 2) * reach + np.array([-0.4, -0.4, 0.4, 0.4]) * reach
            pen.block(mix(self.plaster, shade, depth * share), *(frame + spread))
        left, top, right, bottom = frame
        pen.stroke(mix(self.plaster, shade * 0.8, u(0.2, 1)), u(0.8, 2), [(left, top), (left, bottom), (right, bottom)])
        ochre = mix(self.stain, self.orange, u(0.1, 0.9))
        pen.block(mix(self.grout, ochre, u(0.1, 0.9)), *frame)
        pen.block(self.grout, *(frame + np.array([u(0, 3), u(0, 1.5), -u(0, 1.5), -u(0, 3)])))
        stained, relief, fall = u(0.1, 0.9), u(0, 0.9), rng.normal((-0.3, 0.3), 0.35)
        for y in m.ROW_Y:
            for x in m.WALL_X:
                dx, dy = rng.normal(0, 0.35, 2)
                pen.square(mix(self.grout, ochre, stained * u(0.3, 1)), x + dx, y + dy, side + u(0.8, 2.2))
                dx, dy = fall + rng.normal(0, 0.2, 2)
                pen.square(mix(ochre, shade, relief * u(0.3, 1)), x + dx, y + dy, side + u(-0.6, 0.6))
        for x, y in rng.choice(np.array([(x, y) for x in m.WALL_X for y in m.ROW_Y]), int(u(0, joints))):
            corner = rng.choice([-1, 1], 2) * np.array([(1, -1), (1, 1), (-1, 1)])
            pen.stroke(mix(self.grout, ochre, u(0.3, 1)), 1.6, corner * 10.5 + (x, y))
            pen.stroke(mix(ochre, shade * u(0.6, 1), u(0.4, 1)), u(0.4, 1), corner * u(10.8, 11.9) + (x, y))

    def finish(
        self, rng: Generator, wall: Mapping[str, Picture] | None, side: float = m.WALL_PRINT, joints: int = 0
    ) -> Print:
        """The board with these tiles pictured on its wall, about `side` across, or with a grey wall.

        Up to `joints` cells get a dark joint along two sides, which passes for the shadow of a tile.
        """
        u, pen = rng.uniform, Pen((m.BOARD, m.BOARD), SCALE, self.white)
        pen.picture = self.pen.picture.copy()
        self._emboss(pen, rng, side, joints)
        faces = {}
        for name, picture in (wall or {}).items():
            bleed = u(0, 1.1) if name == "yellow" else u(-0.4, 0.3)  # yellow runs into the mortar
            faces[name] = cv2.resize(picture, (round((side + bleed) * SCALE),) * 2, interpolation=cv2.INTER_AREA)
        grey, rim = ink(u(-20, 70), u(0, 0.17), u(0.48, 0.8)), u(0, 0.26) * (u() < 0.8)
        slate = Pen((side + u(-0.3, 1.6),) * 2, SCALE, grey).cut()
        for row, y in enumerate(m.ROW_Y):
            for column, x in enumerate(m.WALL_X):
                face = faces.get(m.printed_colour(row, column), slate).copy()
                deep = int(rng.integers(1, 5))
                for edge in (face[:deep], face[-deep:], face[:, :deep], face[:, -deep:]):
                    edge[..., :3] = edge[..., :3] * (1 - rim * u())
                pen.paste(face, x + u(-0.6, 0.6), y + u(-0.6, 0.6))
        size = len(pen.picture)
        wear = 1 + u(0.005, 0.03) * clouds(rng, size, size, 40, 40) + u(0, 0.025) * clouds(rng, size, size, 170, 170)
        pen.picture = shaded(pen.picture, wear)
        return Print(pen.cut(), (m.BOARD, m.BOARD))


def factory(rng: Generator, across: float = m.FACTORY, wild: bool = False) -> Print:
    """A busy plate with a terracotta rim; if `wild`, in any colours."""
    u, radius = rng.uniform, m.FACTORY / 2
    rim, dark = ink(u(10, 22), u(0.6, 0.78), u(0.66, 0.85)), ink(u(200, 260), u(0.1, 0.5), u(0.08, 0.25))
    cream, gold = ink(u(0, 40), u(0.02, 0.12), u(0.8, 0.93)), ink(u(28, 42), u(0.4, 0.8), u(0.7, 0.9))
    blue = ink(u(195, 222), u(0.4, 0.8), u(0.45, 0.8))
    if wild:
        rim, cream, gold, blue = (any_ink(rng) for _ in range(4))
    pen = Pen((m.FACTORY, m.FACTORY), 4.5, rim, (radius, radius))
    band, hub = u(19, 23.5), u(12, 16)
    for colour, size in ((dark, 34.4), (cream, 33.3), (dark, band + 0.6), (gold, band), (dark, hub)):
        pen.dot(colour, 0, 0, size)
    start, curls = u(0, 360), int(u(10, 19))
    curl = arc(np.linspace(u(3.2, 4.6), 0.8, 16), start, start + u(380, 560), 16) + np.array([(band + 33.5) / 2, 0])
    tail = np.vstack([[curl[0] + (u(-2, 2), u(3, 6))], curl])
    pen.stroke(dark, u(0.8, 1.5), *around(tail, curls))
    bead = rounded(u(2.2, 3.8), u(2.2, 3.4), 0.8, 2) + np.array([(band + hub) / 2, 0])
    pen.fill(dark, *around(bead, int(u(16, 28))))
    rays = int(u(12, 30))
    girth = hub * np.pi / rays * u(0.55, 0.85)
    pen.fill(blue, *around([(3, 0), (hub - 1.2, girth), (hub - 0.6, 0), (hub - 1.2, -girth)], rays))
    for colour, size in ((cream, 4.2), (gold, 3.5), (dark, 2.4), (cream, 1.4)):
        pen.dot(colour, 0, 0, size)
    return Print(pen.cut(arc(radius - 0.1, steps=72)), (across, across))
