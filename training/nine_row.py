"""Labelled patches of nine-row boards, cut as the reader cuts them."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
from numpy.random import Generator

from training.examples import Examples, Photo, Table
from training.heaps import counter
from training.photography import PaintedPhoto
from vision.arrays import Array
from vision.games.nine_row import measures as m
from vision.games.nine_row import shapes
from vision.games.nine_row.extra_piece import ENDS
from vision.games.nine_row.flat_view import MIDDLES
from vision.games.nine_row.lattice import BORDER, SCALE
from vision.reading import MARKER
from vision.render.box import PlacedSolid, Solid
from vision.render.nine_row.artwork import ENGLISH, Wording
from vision.render.nine_row.box import NineRowBox
from vision.render.scene import BoardScene
from vision.render.sprites import lay
from vision.render.surfaces import table_top

PLACES = np.vstack([MIDDLES, ENDS, m.GLASS_PLACES])
GROUNDS = np.repeat([shapes.CELL, shapes.PAPER, shapes.GLASS], [len(MIDDLES), len(ENDS), len(m.GLASS_PLACES)])
ROWS = np.concatenate([m.LINES.cells[:, 0], m.WINDOW.cells[:, 0], np.arange(len(ENDS))])
NAMES = (*m.COLOURS, "white", "white", "black")  # white and black are the hardest
LANGUAGES = 60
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
    """Which places of ROWS hold a piece: rows that are full or filled from one end, and a window in runs and blocks."""
    taken, fullness = np.zeros(len(ROWS), bool), rng.uniform(0.1, 0.9)
    for row in range(m.ROWS):
        line, window, *end = np.split(np.flatnonzero(row == ROWS), [row + 1, row + 1 + m.ROWS])
        count = row + 1 if rng.random() < 0.5 else rng.integers(row + 1)
        taken[line[:: rng.choice([1, -1])][:count]] = True
        taken[np.roll(window, -row)[: rng.binomial(m.ROWS, fullness / 2)]] = True
        taken[end[0]] = count > row and rng.random() < 0.5
    return taken ^ (rng.random(len(ROWS)) < 0.04)


def broken_glass(rng: Generator, colours: int) -> tuple[Array, Array]:
    """Where its pieces lie, scattered or in one heap that is out of step with the places, and their colours in runs."""
    count = int(len(m.GLASS_PLACES) * max(rng.uniform(-0.2, 1), 0) ** 2)
    apart = np.linalg.norm(m.GLASS_PLACES - rng.choice(m.GLASS_PLACES), axis=1)
    order = np.argsort(apart + rng.choice([5, 30, 500]) * rng.random(len(apart)))[:count]
    runs = np.cumsum(rng.random(count) < rng.choice([0.05, 0.3, 1]))
    return m.GLASS_PLACES[order] + rng.normal(0, 3.5, 2), rng.integers(colours, size=count + 1)[runs]


def paint(rng: Generator, box: NineRowBox, looks: list[Solid], cloth: Array) -> tuple[PaintedPhoto, Array]:
    shot, taken = PaintedPhoto.of(rng, CORNER, SIZE, steep=rng.random() < 0.3), position(rng)
    shot.cover(cloth, 1.0)
    for sheet, lying in zip(m.SHEETS, box.board(0, BoardScene())[0], strict=True):
        lay(lying.print, shot.plane, tuple(sheet.outline.mean(axis=0)), 0).paint(shot.picture)
    kinds = rng.integers(len(NAMES), size=m.ROWS)[ROWS]
    kinds = np.where(rng.random(len(ROWS)) < 0.06, rng.integers(len(looks), size=len(ROWS)), kinds)
    (broken, colours), own = broken_glass(rng, len(looks)), np.flatnonzero(taken)
    places, kinds, care = np.vstack([PLACES[own], broken]), np.append(kinds[own], colours), rng.uniform(0.3, 1.7)
    loose = np.append(GROUNDS[own] != shapes.CELL, np.ones(len(broken)))[:, None]  # no printed cell guides the hand
    places = places + rng.normal(0, care + 1.5 * loose, places.shape).clip(-3.5 - 1.5 * loose, 3.5 + 1.5 * loose)
    angles = 90 * rng.integers(4, size=len(places)) + rng.normal(0, 5 * care, len(places))
    shot.set_out([PlacedSolid(looks[k], (x, y), a) for k, (x, y), a in zip(kinds, places, angles, strict=True)])
    apart = np.linalg.norm(m.GLASS_PLACES[:, None] - places[len(own) :], axis=2).min(axis=1, initial=m.PITCH)
    return shot, np.append(taken, apart < m.PITCH / 2)


def labelled(taken: Array, photo: Photo) -> list[Array]:
    """Patches, facts and class shares."""
    (shot, white, plane), covered, rng = photo, photo.covered(PLACES), photo.shot.rng
    truth = np.column_stack([taken * (1 - covered), ~taken * (1 - covered), covered])
    # The reader asks about a bare cell only when its flower is unclear, which is likeliest beside something.
    kinds = [GROUNDS == shapes.PAPER, GROUNDS == shapes.GLASS, covered > 0.99, taken | (covered > 0)]
    share = np.select(kinds, [1, 0.7, 0.4, 0.6], 0.15)
    kept = np.flatnonzero(rng.random(len(PLACES)) < np.maximum(share, 0.4 * (_BESIDE @ (taken | (covered > 0)))))
    places = PLACES[kept] + rng.normal(0, rng.choice([0.3, 0.8, 1.8]), (len(kept), 2))
    flat = plane.flatten(shot.picture, CORNER, SIZE, SCALE)
    inputs = shapes.network_inputs(flat, white * rng.uniform(0.6, 1.1), places, plane.lean(places), GROUNDS[kept])
    return [*inputs, truth[kept].astype(np.float32)]


def tables(rng: Generator) -> Iterator[Table]:
    cloth = table_top(rng, (150, 150), 1.0, rng.random() < 0.4)
    box = NineRowBox(rng, 1, words=wording(int(rng.integers(LANGUAGES))) if rng.random() < 0.75 else ENGLISH)
    for own in (False, rng.random() < 0.6):
        looks = [box.look(name) for name in (*NAMES, MARKER)]
        if own:
            shape = rng.uniform(14, 21), rng.uniform(1, 9), rng.choice([9.9, rng.uniform(0.5, 4)])
            looks = [counter(rng, *shape) for _ in looks]
        shot, taken = paint(rng, box, looks, cloth)
        yield shot, partial(labelled, taken)


MIDDLE = (m.BOARD_SIZE[0] / 2, m.BOARD_SIZE[1] / 2)
# Its white pieces run together with the paper when the camera exposes for a dark cloth or a shadow.
examples = Examples(
    tables, MIDDLE, (MIDDLE[0], MIDDLE[1] + 40), (0.1, 0.7), 3, hands=0.65, things=0.3, second_shadow=0.4, burnt=0.38
)
