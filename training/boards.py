"""Labelled patches of classic boards, cut as the reader cuts them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from training.examples import Examples, Photo, Table
from training.photography import PaintedPhoto, tile_set
from vision.arrays import Array
from vision.games.classic import cells
from vision.games.classic import measures as m
from vision.render.box import PlacedSolid, Print, Solid
from vision.render.classic import board_art, tile_art
from vision.render.classic.board_art import BoardArt
from vision.render.classic.box import score_cube
from vision.render.classic.mini import in_its_tray
from vision.render.heaps import gaps
from vision.render.lamp import Reflection
from vision.render.pen import Pen, ink, mix, rounded
from vision.render.sprites import lay
from vision.render.surfaces import table_top

MARKER, EMPTY, COVERED = 5, 6, 7
# How many of each cell's patches are kept from a photograph.
# The wall is hardest, and most so where yellow meets ochre mortar.
SHARES = {"lines": 0.3, "wall": 0.6, "floor": 0.7}
KEPT = np.array([1.0 if (z, m.printed_colour(r, c)) == ("wall", "yellow") else SHARES[z] for z, r, c in m.CELLS])
# The frame's painted shadow runs down the wall's left and along its foot, where it passes for a tile's.
KEPT *= [(1 + (c == 0)) * (1 + (r == 4)) if z == "wall" else 1 for z, r, c in m.CELLS]
FLOOR = np.flatnonzero([zone == "floor" for zone, _, _ in m.CELLS])
MIDDLE = (m.BOARD / 2, m.BOARD / 2)
CUBE = score_cube()
MINI = 0.2  # of the boards
OFF_ITS_CELL = 9.5  # millimetres


def board_print(rng: Generator, art: BoardArt, glazes: dict[str, tile_art.Glaze], design: int, grey: bool) -> Print:
    """The wall's pictures may match the tiles closely, or come from other inks altogether."""
    design += int(rng.random() < 0.3)
    inks, fade = dict(glazes), rng.uniform(-0.1, 0.4)
    if rng.random() < 0.4:
        other = tile_art.glazes(rng)
        inks = other if glazes["red"].body is glazes["red"].pattern else tile_art.patterned(other, rng)
    zooms = {"white": rng.uniform(0.98, 1.2), "yellow": rng.uniform(0.76, 1.02), "black": rng.uniform(0.92, 1.15)}
    wall = {}
    for name in m.COLOURS:
        glaze = tile_art.as_printed(inks[name], rng, fade)
        if name == "yellow":  # its scrolls may be hair-thin, and brown sooner than red
            scrolls = mix(glaze.pattern * rng.uniform(0.7, 1), glaze.body, max(rng.uniform(-0.4, 0.55), 0))
            glaze = replace(glaze, pattern=scrolls)
        wall[name] = tile_art.face(name, glaze, design, rng.uniform(0.3, 2), zooms.get(name, 1))
    board = art.finish(rng, None if grey else wall, rng.uniform(18.4, 19.9), joints=16)
    return weathered(rng, board) if rng.random() < 0.5 else board


def weathered(rng: Generator, board: Print) -> Print:
    """With bolder, broken outlines round the lines' spaces. They pass for the sides of a tile whose top is in glare."""
    u, pen = rng.uniform, Pen(board.size, board_art.SCALE, (0, 0, 0))
    pen.picture = board.picture[..., :3].copy()
    ochre, width = ink(u(8, 42), u(0.25, 0.8), u(0.45, 0.9)), u(0.5, 1.6)
    for at in cells.MIDDLES[[zone == "lines" for zone, _, _ in m.CELLS]]:
        outline = rounded(20, 20, u(0.5, 2), 3) + at + rng.normal(0, 0.25, (12, 2))
        for edge in zip(outline, np.roll(outline, 1, axis=0), strict=True):
            pen.stroke(mix(ochre, (215, 225, 235), u(0, 0.6)), width * u(0.5, 1.3), np.array(edge))
        for _ in range(rng.integers(4)):
            crack = at + rng.uniform(-9, 9, 2) + rng.normal(0, 1.8, (5, 2)).cumsum(axis=0)
            pen.stroke(mix(ochre, (215, 225, 235), u(0, 0.6)), 0.3, crack)
    return Print(pen.cut(), board.size)


def position(rng: Generator, grey: bool) -> Array:
    """A class for each cell. Most are as the rules would have them, and some are not."""
    labels, full = np.full(len(m.CELLS), EMPTY), rng.uniform(0.03, 0.9 if grey else 0.7)
    line_colours, counts, floor = rng.integers(5, size=5), rng.integers(-1, 6, 5), rng.integers(-1, 8)
    for index, (zone, row, column) in enumerate(m.CELLS):
        odd = rng.random() < 0.1
        if zone == "wall" and rng.random() < full:
            labels[index] = rng.integers(5) if grey or odd else (column - row) % 5
        elif zone == "lines" and (row - column < counts[row]) != (rng.random() < 0.1):
            labels[index] = rng.integers(5 + (rng.random() < 0.3)) if odd else line_colours[row]
        elif zone == "floor" and (column < floor) != odd:
            labels[index] = MARKER if rng.random() < 0.2 else rng.integers(5)
    return labels


def set_tiles(rng: Generator, labels: Array, looks: list[Solid], mini: bool) -> tuple[list[PlacedSolid], Array]:
    """Tiles as tidily or as carelessly as one player leaves them, and the middle of each cell's tile."""
    care, drift = rng.uniform(0.3, 2.3) * (0.25 if mini else 1), rng.normal(0, 0.5, 2)
    # Some push the tiles on their floor together, and then they do not keep to its spaces.
    packed, pitch = not mini and rng.random() < 0.35, looks[0].size + rng.uniform(0, 1.6) ** 2
    first = m.FLOOR_X[0] + rng.normal(0, 1.5)
    placed, pieces, middles = np.empty((0, 3)), [], cells.MIDDLES.copy()
    for index in np.flatnonzero(labels != EMPTY):
        zone, _, column = m.CELLS[index]
        spread = (care * 1.2, care + 1.5) if zone == "floor" and not mini else (care, care)
        offsets = (drift + rng.normal(0, spread, (10, 2)) * np.linspace(1.2, 0.2, 10)[:, None]).clip(-5.5, 5.5)
        angles = 90 * rng.integers(4) + rng.normal(0, 1 + 2.5 * care, 10) * (1 + 3 * (rng.random() < 0.04))
        places = np.column_stack([cells.MIDDLES[index] + offsets, angles])
        if packed and zone == "floor":
            places[:] = first + column * pitch, m.FLOOR_Y + 4 * drift[1] + rng.normal(0, 0.7), rng.normal(0, 1.2)
        room = gaps(places, placed, looks[0].size - 1) if len(placed) else np.zeros(1)
        x, y, angle = place = places[np.minimum(room, 0).argmax()]
        placed, middles[index] = np.vstack([placed, place]), (x, y)
        pieces.append(PlacedSolid(looks[labels[index]], (x, y), angle))
    if not mini and rng.random() < 0.4:
        pieces.append(PlacedSolid(CUBE, (rng.uniform(15, 235), m.TRACK_Y[4]), rng.uniform(0, 90)))
    if rng.random() < 0.3:
        pieces += strays(rng, looks, placed)
    return pieces, middles


def strays(rng: Generator, looks: list[Solid], placed: Array) -> list[PlacedSolid]:
    """Tiles that lie on no cell, and throw their shadows on those beside them."""
    found = []
    for place in rng.uniform((8, 85, 0), (245, 212, 360), (int(rng.integers(4, 40)), 3)):
        off_cells = np.abs(cells.MIDDLES - place[:2]).max(axis=1).min() > OFF_ITS_CELL
        if off_cells and (not len(placed) or gaps(place[None], placed, looks[0].size).min() >= 0):
            placed = np.vstack([placed, place])
            found.append(PlacedSolid(looks[rng.integers(len(looks))], (place[0], place[1]), place[2]))
    return found


def paint(
    rng: Generator, board: Print, looks: list[Solid], grey: bool, mini: bool, cloth: Array
) -> tuple[PaintedPhoto, Array, Array]:
    shot, labels = PaintedPhoto.of(rng, (-12, 10), (274, 250)), position(rng, grey)
    reflection = (
        Reflection.any(rng, (rng.uniform(20, 230), rng.uniform(100, 230))) if mini and rng.random() < 0.7 else None
    )
    if mini:
        board = Print(in_its_tray(board.picture, rng, reflection), board.size)
        looks = [replace(look, size=looks[0].size * 0.5 + 11, height=look.height * 0.9) for look in looks]
    shot.cover(cloth, 1.0)
    lay(board, shot.plane, MIDDLE, 0).paint(shot.picture)
    if rng.random() < 0.3:
        shot.glare(rng.choice([0.35, 0.85]))  # card and resin shine at different angles
    pieces, middles = set_tiles(rng, labels, looks, mini)
    shot.set_out(pieces, reflection)
    return shot, labels, middles


def floor_patches(rng: Generator, labels: Array, middles: Array) -> tuple[Array, Array, Array]:
    """Each cell's slide, its class shares, and how far right of the patch's middle its tile stands.

    The reader slides a floor patch left to follow packed tiles. It shows whichever tile is nearest to its middle.
    """
    slides, shares, shifts = np.zeros(len(labels)), np.eye(8)[labels], np.zeros(len(labels))
    tiles = FLOOR[labels[FLOOR] != EMPTY]
    for space, index in enumerate(FLOOR):
        if rng.random() < 0.5:
            slides[index] = rng.uniform(-4 * space, 0)
        apart = middles[tiles, 0] - cells.MIDDLES[index, 0] - slides[index]
        near = np.clip((13 - np.abs(apart)) / 5, 0, 1)
        shares[index] = near @ np.eye(8)[labels[tiles]] + np.eye(8)[EMPTY] * max(1 - near.sum(), 0)
        shares[index] /= shares[index].sum()
        if len(tiles) and near.max() > 0.7:
            shifts[index] = apart[near.argmax()]
    return slides, shares, shifts


def labelled(labels: Array, middles: Array, photo: Photo) -> list[Array]:
    """Patches, facts, and class shares with the direction and size of a shift."""
    rng = photo.shot.rng
    view = cells.CellView.of(photo.picture, photo.plane, photo.white if rng.random() < 0.2 else None)
    slides, shares, shifts = floor_patches(rng, labels, middles)
    covered = photo.covered(cells.MIDDLES + np.outer(slides, (1, 0)), m.TILE_HEIGHT)[:, None]
    truth = shares * (1 - covered) + np.eye(8)[COVERED] * covered
    kept = np.repeat(np.arange(len(labels)), (KEPT + rng.random(len(labels))).astype(int))
    jitter = rng.normal(0, 0.6, len(kept)) * ~np.isin(kept, FLOOR)
    patches, facts = view.network_inputs(kept, slides[kept] + jitter)
    rightwards = view.rightwards(kept) * ((shifts != 0)[:, None] & (covered == 0))[kept]
    answers = np.column_stack([truth[kept], rightwards, shifts[kept] / cells.SHIFT_UNIT])
    return [patches, facts.astype(np.float32), answers.astype(np.float32)]


def tables(rng: Generator) -> Iterator[Table]:
    art, cloth = BoardArt(rng), table_top(rng, (150, 150), 1.0, rng.random() < 0.2)
    for _ in range(3):
        glazes, design, grey = tile_art.glazes(rng), int(rng.integers(1 << 31)), rng.random() < 0.2
        glazes = tile_art.patterned(glazes, rng) if rng.random() < 0.25 else glazes
        board = board_print(rng, art, glazes, design, grey)
        for _ in range(2):
            shot, *truth = paint(rng, board, tile_set(rng, glazes, design), grey, rng.random() < MINI, cloth)
            yield shot, partial(labelled, *truth)


examples = Examples(tables, (125, 170), (165, 120), (0.2, 1.3), second_shadow=0.15, cut_off=0.1, cropped=0.2)
