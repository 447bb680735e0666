"""More labelled patches of the glazier's places, for Sintra's cell network.

It stands on the bare table, so it is the one thing on a board that has to be told from any cloth. Only the strips'
heads are painted, which is many times quicker than a whole board.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from training import sintra
from training.examples import Examples, Photo, Table
from training.heaps import jumble
from training.photography import PaintedPhoto, any_sintra_box
from vision.arrays import Array, Picture
from vision.boards.light import colours_at
from vision.games.sintra import cells
from vision.games.sintra import measures as m
from vision.geometry.plane import rectangle, rigid
from vision.reading import MARKER
from vision.render import clutter
from vision.render.box import Lying, Print, Solid
from vision.render.sintra.box import SintraBox
from vision.render.sprites import lay
from vision.render.surfaces import table_top

CORNER, SIZE = (-20, -26), (m.BOARD[0] + 40, 96)
SWATCH = rectangle(m.BOARD[0], 12) + np.array([0, 58])  # of the player's colour, since the palace is not painted
ON_SWATCH = np.linspace(SWATCH[[0, 3]].mean(axis=0), SWATCH[[1, 2]].mean(axis=0), 12)[None, 1:-1]


def any_cloth(rng: Generator, colour: Array) -> Picture:
    """Mostly patterned, and now and then with this colour in it."""
    size = (200, 200)
    cloth = jumble(rng, size, 1.2) if rng.random() < 0.15 else table_top(rng, size, 1.2, rng.random() < 0.75)
    if rng.random() < 0.25:
        own = cloth[rng.integers(len(cloth)), rng.integers(len(cloth))]
        cloth = cv2.transform(cloth, np.diag((colour + 20) / (own + 20.0) * rng.uniform(0.8, 1.2)))
    return cloth


def paint(
    rng: Generator, box: SintraBox, strips: list[Lying], strays: list[Solid], mat: Print
) -> tuple[PaintedPhoto, Array]:
    """The heads of these strips with glaziers over some, and the labels of the glazier's places."""
    u, colour = rng.uniform, box.players[0]
    shot = PaintedPhoto.of(rng, CORNER, SIZE, steep=False)
    shot.cover(any_cloth(rng, colour), 1.2)
    if u() < 0.25:
        lay(mat, shot.plane, (u(-100, m.BOARD[0] + 100), u(80, 200)), rng.normal(0, 15)).paint(shot.picture)
    if u() < 0.15:
        lay(box.factory, shot.plane, (u(0, m.BOARD[0]), u(-45, -25)), 0).paint(shot.picture)
    plane = shot.plane.moved(rigid(scale=1 / box.scale))
    for strip in strips:
        if u() < 0.9:
            at = strip.at[0] + rng.normal(0, 0.6), strip.at[1] - abs(rng.normal(0, 1.5))
            lay(strip.print, plane, at, rng.normal(0, 0.3)).paint(shot.picture)
    cv2.fillConvexPoly(shot.picture, shot.plane.pixels(SWATCH).round().astype(np.int32), np.asarray(colour).tolist())
    pawn = box.pawn(0)
    pawn = replace(pawn, size=u(11, 18), height=m.PAWN_HEIGHT * u(0.75, 1.25))
    holds, standing = sintra.any_glaziers(rng, pawn, strays)
    shot.set_out(standing)
    labels = np.full((m.STRIPS, sintra.MIRRORED + 1), sintra.UNKNOWN, float)
    labels[:, cells.HOLDS] = np.eye(cells.HOLDS.stop)[holds]
    return shot, labels


def labelled(labels: Array, photo: Photo) -> list[Array]:
    shot, white, plane = photo
    colour = np.median(colours_at(shot.picture, shot.plane, ON_SWATCH)[0], axis=0)
    patches = cells.Patches.of_glazier(shot.picture, plane, white, colour * shot.rng.normal(1, 0.08))
    return sintra.labelled(photo, patches, labels, cells.MIDDLES[cells.PAWNS])


def tables(rng: Generator) -> Iterator[Table]:
    mat = clutter.place_mat(rng)
    for _ in range(4):
        boxes = [any_sintra_box(rng) for _ in range(2)]
        box = min(boxes, key=lambda box: float(np.ptp(box.players[0])))  # a drab glazier is the hardest to see
        strips = [box.strip(0, strip, sintra.any_face(rng), sintra.any_face(rng)) for strip in range(m.STRIPS)]
        strays = [box.moulded(colour, rng) for colour in (*m.COLOURS, MARKER)]
        for _ in range(12):
            shot, labels = paint(rng, box, strips, strays, mat)
            yield shot, partial(labelled, labels)


examples = Examples(tables, (sintra.MIDDLE[0], 20), (150, 40), (0.1, 0.9), hands=0.2, things=0.0)
