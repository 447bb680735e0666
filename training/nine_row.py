"""Labelled patches of nine-row boards, cut as the reader cuts them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from training import people
from training.heaps import counter
from training.photography import PaintedPhoto
from vision.arrays import Array
from vision.games.nine_row import measures as m
from vision.games.nine_row import shapes
from vision.games.nine_row.extra_piece import ENDS
from vision.games.nine_row.flat_view import MIDDLES
from vision.games.nine_row.lattice import BORDER, SCALE
from vision.reading import MARKER
from vision.render.box import PlacedSolid, Print, Solid
from vision.render.hands import arm
from vision.render.nine_row.artwork import ENGLISH, Wording
from vision.render.nine_row.box import NineRowBox
from vision.render.pen import any_ink
from vision.render.scene import BoardScene
from vision.render.sprites import lay
from vision.render.surfaces import table_top

PLACES = np.vstack([MIDDLES, ENDS])
ROWS = np.concatenate([m.LINES.cells[:, 0], m.WINDOW.cells[:, 0], np.arange(len(ENDS))])
ON_PAPER = np.arange(len(PLACES)) >= len(MIDDLES)
NAMES = (*m.COLOURS, "white", "white", "black")  # white and black are the hardest
LANGUAGES = 60
BURNT = 0.3  # of the photographs
CORNER, SIZE = (-BORDER, -BORDER), (m.BOARD_SIZE[0] + 2 * BORDER, m.BOARD_SIZE[1] + 2 * BORDER)
_BESIDE = np.linalg.norm(PLACES[:, None] - PLACES, axis=2) < 1.5 * m.PITCH


@cache
def wording(number: int) -> Wording:
    """A made-up language. A piece at a row's end covers print, and no other script may pass for that."""
    rng = np.random.default_rng(number)
    letters = rng.choice(list("ABEGKMOSacegjnruwy_.,-:|/      "), int(rng.uniform(0, 34)))
    figures = str.maketrans(dict(zip("123456789", rng.choice(list("123456789IVYrlo!?/^)"), 9).tolist(), strict=True)))
    return Wording("".join(letters), digits=lambda text: text.translate(figures), numeral_size=rng.uniform(5.5, 11))


def position(rng: Generator) -> Array:
    """Which places hold a piece: rows that are full or filled from one end, and a window in runs and blocks."""
    taken, fullness = np.zeros(len(PLACES), bool), rng.uniform(0.1, 0.9)
    for row in range(m.ROWS):
        line, window, *end = np.split(np.flatnonzero(row == ROWS), [row + 1, row + 1 + m.ROWS])
        count = row + 1 if rng.random() < 0.5 else rng.integers(row + 1)
        taken[line[:: rng.choice([1, -1])][:count]] = True
        taken[np.roll(window, -row)[: rng.binomial(m.ROWS, fullness / 2)]] = True
        taken[end[0]] = count > row and rng.random() < 0.5
    return taken ^ (rng.random(len(PLACES)) < 0.04)


def paint(rng: Generator, box: NineRowBox, looks: list[Solid], cloth: Array) -> tuple[PaintedPhoto, Array]:
    shot, taken = PaintedPhoto.of(rng, CORNER, SIZE, steep=rng.random() < 0.3), position(rng)
    shot.cover(cloth, 1.0)
    for sheet, lying in zip(m.SHEETS, box.board(0, BoardScene())[0], strict=True):
        lay(lying.print, shot.plane, tuple(sheet.outline.mean(axis=0)), 0).paint(shot.picture)
    kinds = rng.integers(len(NAMES), size=m.ROWS)[ROWS]
    kinds = np.where(rng.random(len(PLACES)) < 0.06, rng.integers(len(looks), size=len(PLACES)), kinds)
    broken = m.GLASS_PLACES[rng.random(len(m.GLASS_PLACES)) < rng.uniform(-0.3, 0.4)]
    places = np.vstack([PLACES[taken], broken])
    kinds = np.append(kinds[taken], rng.integers(len(looks), size=len(broken)))
    care = rng.uniform(0.3, 1.7)
    loose = np.append(ON_PAPER[taken], np.ones(len(broken), bool))[:, None]  # no printed cell guides the hand there
    places = places + rng.normal(0, care + 1.5 * loose, places.shape).clip(-3.5 - 1.5 * loose, 3.5 + 1.5 * loose)
    angles = 90 * rng.integers(4, size=len(places)) + rng.normal(0, 5 * care, len(places))
    shot.set_out([PlacedSolid(looks[k], (x, y), a) for k, (x, y), a in zip(kinds, places, angles, strict=True)])
    return shot, taken


def strip(rng: Generator, looks: list[Solid]) -> Print:
    """A sleeve or a glove with no shading at all, often in a piece's own colour."""
    colour = looks[rng.integers(len(looks))].side if rng.random() < 0.6 else any_ink(rng)
    length, width = int(rng.uniform(120, 400)), int(rng.uniform(50, 110))
    picture = np.full((width, length, 4), (*colour, 255), np.uint8)
    for top in range(0, width, 20) if rng.random() < 0.5 else ():
        picture[top + int(rng.uniform(14, 19)) : top + 20, :70] = picture[top : top + 20, : rng.integers(30)] = 0
    return Print(picture, (length, width))


def photograph(painted: PaintedPhoto, taken: Array, hands: list[Print], things: list[Print]) -> list[Array]:
    rng, shot = painted.rng, replace(painted, picture=painted.picture.copy(), hidden=painted.hidden.copy())
    for _ in range(rng.integers(3)):
        x, y = rng.uniform((0, -40), (m.BOARD_SIZE[0], m.BOARD_SIZE[1] + 40))
        if rng.random() < 0.7:
            shot.reach(hands[rng.integers(len(hands))], (x, y))
        else:
            shot.put(things[rng.integers(len(things))], (x, y))
    if rng.random() < 0.4:  # a second shadow, which may cross the first
        shot.picture = shot.unevenly_lit()
    white = shot.develop()
    if rng.random() < BURNT:  # exposed for a dark cloth or a shadow, so that paper and white pieces run together
        gain = rng.uniform(235, 420) / white.mean()
        shot.picture, white = cv2.convertScaleAbs(shot.picture, alpha=gain), (white * gain).clip(max=255)
    plane = shot.as_measured((m.BOARD_SIZE[0] / 2, m.BOARD_SIZE[1] / 2), rng.uniform(0.1, 0.7))
    hidden = cv2.blur(plane.flatten(shot.hidden, CORNER, SIZE, 1.0), (19, 19))
    columns, rows = np.round(PLACES + BORDER).astype(int).T
    covered = np.clip((hidden[rows, columns] / 255 - 0.12) / 0.3, 0, 1)
    truth = np.column_stack([taken * (1 - covered), ~taken * (1 - covered), covered])
    # The reader asks about a bare cell only when its flower is unclear, which is likeliest beside something.
    share = np.select([ON_PAPER, covered > 0.99, taken | (covered > 0)], [1, 0.4, 0.6], 0.15)
    kept = np.flatnonzero(rng.random(len(PLACES)) < np.maximum(share, 0.4 * (_BESIDE @ (taken | (covered > 0)))))
    places = PLACES[kept] + rng.normal(0, rng.choice([0.3, 0.8, 1.8]), (len(kept), 2))
    flat = plane.flatten(shot.picture, CORNER, SIZE, SCALE)
    inputs = shapes.network_inputs(flat, white * rng.uniform(0.6, 1.1), places, plane.lean(places), ON_PAPER[kept])
    return [*inputs, truth[kept].astype(np.float32)]


def examples(rng: Generator) -> Iterator[list[Array]]:
    """Endless batches, one a photograph: patches, facts and class shares."""
    while True:
        cloth = table_top(rng, (150, 150), 1.0, rng.random() < 0.4)
        hands = [arm(rng), arm(rng), people.arm(rng), people.arm(rng)]
        box = NineRowBox(rng, 1, words=wording(int(rng.integers(LANGUAGES))) if rng.random() < 0.75 else ENGLISH)
        for own in (False, rng.random() < 0.6):
            looks = [box.look(name) for name in (*NAMES, MARKER)]
            if own:
                shape = rng.uniform(14, 21), rng.uniform(1, 9), rng.choice([9.9, rng.uniform(0.5, 4)])
                looks = [counter(rng, *shape) for _ in looks]
            things = [people.head(rng) if rng.random() < 0.8 else people.bowl(rng), strip(rng, looks)]
            painted = paint(rng, box, looks, cloth)
            yield from (photograph(*painted, hands, things) for _ in range(3))
