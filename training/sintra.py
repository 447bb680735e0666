"""Labelled patches of Sintra's boards, cut as the reader cuts them."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from training import people
from training.boards import cut_off
from training.heaps import jumble
from training.photography import PaintedPhoto, any_sintra_box, reprinted
from vision.arrays import Array
from vision.games.sintra import cells
from vision.games.sintra import measures as m
from vision.games.sintra.measures import JOKER
from vision.geometry.plane import Plane, project, rigid
from vision.reading import MARKER
from vision.render.box import PlacedSolid, Print, Solid
from vision.render.hands import arm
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


def photograph(painted: PaintedPhoto, labels: Array, hard: Array, hands: list[Print], thing: Print) -> list[Array]:
    rng, shot = painted.rng, replace(painted, picture=painted.picture.copy(), hidden=painted.hidden.copy())
    if rng.random() < 0.35:
        shot.reach(hands[rng.integers(len(hands))], (rng.uniform(-20, 280), rng.uniform(-20, 280)))
    elif rng.random() < 0.08:
        shot.put(thing, (rng.uniform(-40, 290), rng.uniform(60, 330)))
    white = shot.develop()
    if rng.random() < 0.05:
        cut_off(shot)
    plane = shot.as_measured(MIDDLE, rng.uniform(0.1, 0.9))
    measured = cells.white_of(shot.picture, plane)
    patches = cells.Patches.cut(shot.picture, plane, white if measured is None else measured)
    kept = hard | (rng.random(len(labels)) < 0.65)
    return [column[kept] for column in labelled(shot, plane, patches, labels, cells.MIDDLES)]


def labelled(shot: PaintedPhoto, plane: Plane, patches: cells.Patches, labels: Array, middles: Array) -> list[Array]:
    """Patches, facts and labels, with what a hand hides marked as covered, and half of them seen in a mirror."""
    pictures, facts = patches
    hidden = cv2.blur(plane.flatten(shot.hidden, (0, 0), (m.BOARD[0], middles[:, 1].max() + 20), 1.0), (21, 21))
    columns, rows = middles.round().astype(int).T
    covered = np.clip((hidden[rows, columns] / 255 - 0.15) / 0.3, 0, 1)
    labels = labels.astype(np.float32)
    labels[:, cells.HOLDS] *= 1 - covered[:, None]
    labels[:, cells.COVERED], labels[covered > 0.3, PRINT:] = covered, UNKNOWN
    flipped = shot.rng.random(len(labels)) < 0.5
    pictures[flipped], facts[flipped, 0] = pictures[flipped, :, ::-1], -facts[flipped, 0]
    labels[flipped & (labels[:, MIRRORED] == 0), MIRRORED] = 1
    labels[flipped, ICON] = labels[flipped, ICON][:, [0, 1, 3, 2]]
    return [pictures, facts, labels]


def examples(rng: Generator) -> Iterator[list[Array]]:
    """Endless batches, one a photograph: patches, facts and labels."""
    while True:
        hands = [arm(rng), arm(rng), people.arm(rng), people.arm(rng)]
        thing = people.head(rng) if rng.random() < 0.7 else people.bowl(rng)
        for _ in range(10):
            size = (200, 200)
            cloth = jumble(rng, size, 1.0) if rng.random() < 0.15 else table_top(rng, size, 1.0, rng.random() < 0.4)
            painted = paint(rng, any_sintra_box(rng), cloth)
            yield from (photograph(*painted, hands, thing) for _ in range(2))
