"""Labelled patches of Sintra's boards, cut as the reader cuts them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from training.examples import Examples, Photo, Table
from training.heaps import jumble
from training.photography import PaintedPhoto, any_sintra_box, reprinted
from vision.arrays import Array
from vision.games.sintra import cells
from vision.games.sintra import measures as m
from vision.games.sintra.measures import JOKER
from vision.geometry.plane import project, rigid
from vision.reading import MARKER
from vision.render.box import PlacedSolid, Print, Solid
from vision.render.sintra.box import SintraBox
from vision.render.sprites import lay
from vision.render.surfaces import table_top

UNKNOWN = -1
# A label's columns: the shares of `cells.HOLDS`, and then these.
PRINT, ICON, MIRRORED = 8, slice(9, 13), 13
MIDDLE = (m.BOARD[0] / 2, m.BOARD[1] / 2)
CLEAR = m.COLOURS.index("clear")


def any_face(rng: Generator) -> tuple[str, ...]:
    """Mostly one from the box, with more than its share of jokers."""
    if rng.random() < 0.2:
        return tuple(m.PRINTS[index] for index in rng.choice([0, 1, 2, 3, 4, 4, 5], m.SPACES))
    return m.FACES[rng.integers(len(m.FACES))]


def any_piece(rng: Generator, printed: str) -> int:
    lawful = printed in m.COLOURS and rng.random() < 0.78
    return m.COLOURS.index(printed) if lawful else min(int(rng.integers(len(m.COLOURS) + 1)), CLEAR)


def any_glaziers(rng: Generator, pawn: Solid, strays: list[Solid]) -> tuple[Array, list[PlacedSolid]]:
    """What stands over each strip, and those things. There are several glaziers, to save pictures."""
    u, holds, standing = rng.uniform, np.full(m.STRIPS, cells.NOTHING), []
    for strip in range(int(rng.integers(3)), m.STRIPS, int(rng.integers(2, 5))):
        x, y = m.place(strip + u(-0.2, 0.2) + rng.normal(0, 0.04), u(-2.25, -1.55) if u() < 0.85 else u(-1.6, -1))
        if u() < 0.85:
            holds[strip] = cells.PAWN
            standing.append(PlacedSolid(pawn, (x, y), u(0, 90)))
        else:
            standing.append(PlacedSolid(strays[rng.integers(len(strays))], (x, y - 12), u(0, 90)))
    return holds, standing


def paint(rng: Generator, box: SintraBox, cloth: Array) -> tuple[PaintedPhoto, Array, Array]:
    """A board in any position, its labels, and which cells are the hard ones."""
    u, size = rng.uniform, (m.BOARD[0] + 40, m.BOARD[1] + 36)
    shot = PaintedPhoto.of(rng, (-20, -26), size, steep=False)
    shot.cover(cloth, 1.0)
    plane = shot.plane.moved(rigid(scale=1 / box.scale))
    holds, labels = np.full(len(cells.CELLS), cells.NOTHING), np.full((len(cells.CELLS), MIRRORED + 1), UNKNOWN, float)
    spots, full, loose = cells.MIDDLES.copy(), u(0.15, 0.7), u(0, 1) ** 2
    if u() < 0.15:
        lay(box.factory, shot.plane, (u(0, m.BOARD[0]), u(-45, -25)), 0).paint(shot.picture)
    artist = int(rng.integers(1 << 31)) if u() < 0.65 else None

    def redrawn(art: Print) -> Print:
        return art if artist is None else reprinted(np.random.default_rng(artist), art)

    palace = box.palace(0, str(rng.choice(["A", "B"])))
    lay(redrawn(palace.print), plane, palace.at, 0).paint(shot.picture)
    for strip in range(m.STRIPS):
        own, face, back = slice(strip * m.SPACES, (strip + 1) * m.SPACES), any_face(rng), any_face(rng)
        labels[own, PRINT] = cells.GAP
        if u() < 0.88:
            neat, turn = box.strip(0, strip, face, back), rng.normal(0, 0.8 * loose)
            x, y = neat.at + loose * np.array([rng.normal(0, 1.3), -abs(rng.normal(0, 2.8))])
            lay(redrawn(neat.print), plane, (x, y), turn).paint(shot.picture)
            spots[own] = (
                project(rigid(x, y, turn) @ rigid(-neat.at[0], -neat.at[1]), spots[own] * box.scale) / box.scale
            )
            labels[own, PRINT] = [m.PRINTS.index(name) for name in face]
            labels[cells.HEADS.start + strip, ICON] = [m.PRINTS.index(name) for name in m.icon(back)[1:]]
            holds[own] = [any_piece(rng, name) if u() < full else cells.NOTHING for name in face]
    holds[cells.FRAMES] = [any_piece(rng, JOKER) if u() < 0.35 else cells.NOTHING for _ in range(2 * m.STRIPS)]
    labels[cells.FRAMES, MIRRORED] = np.where(holds[cells.FRAMES] == cells.NOTHING, 0, UNKNOWN)

    care, drift, pieces = u(0.2, 1.5), rng.normal(0, 0.4, 2), []
    looks = [box.moulded(colour, rng) for colour in (*m.COLOURS, MARKER)]
    looks = [replace(look, size=look.size / box.scale) for look in looks]
    for index in np.flatnonzero(holds < cells.PAWN):
        x, y = spots[index] + drift + rng.normal(0, care, 2)
        turn = 45 + 90 * rng.integers(4) + rng.normal(0, 1 + 3 * care)
        pieces.append(PlacedSolid(looks[holds[index]], (x, y), turn))
    holds[cells.PAWNS], glaziers = any_glaziers(rng, box.pawn(0), looks)
    pieces += glaziers
    if u() < 0.2:
        shot.glare(0.5)
    shot.set_out(pieces)
    labels[:, cells.HOLDS] = np.eye(cells.HOLDS.stop)[holds]
    return shot, labels, (holds == CLEAR) | (holds == cells.PAWN) | np.isin(labels[:, PRINT], (CLEAR, CLEAR + 1))


def some_labelled(labels: Array, hard: Array, photo: Photo) -> list[Array]:
    measured = cells.METER.white(photo.picture, photo.plane)
    patches = cells.Patches.cut(photo.picture, photo.plane, photo.white if measured is None else measured)
    kept = hard | (photo.shot.rng.random(len(labels)) < 0.65)
    return [column[kept] for column in labelled(photo, patches, labels, cells.MIDDLES)]


def labelled(photo: Photo, patches: cells.Patches, labels: Array, middles: Array) -> list[Array]:
    """Patches, facts and labels, with what a hand hides marked as covered, and half of them seen in a mirror."""
    (pictures, facts), covered, labels = patches, photo.covered(middles), labels.astype(np.float32)
    labels[:, cells.HOLDS] *= 1 - covered[:, None]
    labels[:, cells.COVERED], labels[covered > 0.3, PRINT:] = covered, UNKNOWN
    flipped = photo.shot.rng.random(len(labels)) < 0.5
    pictures[flipped], facts[flipped, 0] = pictures[flipped, :, ::-1], -facts[flipped, 0]
    labels[flipped & (labels[:, MIRRORED] == 0), MIRRORED] = 1
    labels[flipped, ICON] = labels[flipped, ICON][:, [0, 1, 3, 2]]
    return [pictures, facts, labels]


def tables(rng: Generator) -> Iterator[Table]:
    for _ in range(10):
        size = (200, 200)
        cloth = jumble(rng, size, 1.0) if rng.random() < 0.15 else table_top(rng, size, 1.0, rng.random() < 0.4)
        shot, *truth = paint(rng, any_sintra_box(rng), cloth)
        yield shot, partial(some_labelled, *truth)


examples = Examples(tables, MIDDLE, (150, 160), (0.1, 0.9), cut_off=0.05)
