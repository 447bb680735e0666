"""Labelled patches of classic boards, cut as the reader cuts them."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from training.photography import Shot, tile_set
from vision.arrays import Array
from vision.games.classic import cells
from vision.games.classic import measures as m
from vision.render.box import Look, Print, Standing
from vision.render.classic import tile_art
from vision.render.classic.board_art import BoardArt
from vision.render.classic.box import score_cube
from vision.render.hands import arm
from vision.render.heaps import gaps
from vision.render.sprites import lay
from vision.render.surfaces import table_top

MARKER, EMPTY, COVERED = 5, 6, 7
# The share of each cell's patches that is kept. The wall is hardest, and most so where yellow meets ochre mortar.
KEPT = np.array([(1.0 if m.printed_colour(r, c) == "yellow" else 0.6) if z == "wall" else 0.35 for z, r, c in m.CELLS])
MIDDLE = (m.BOARD / 2, m.BOARD / 2)
CUBE = score_cube()


def board_print(rng: Generator, art: BoardArt, glazes: dict[str, tile_art.Glaze], design: int, grey: bool) -> Print:
    """The wall's pictures may match the tiles closely, or come from other inks altogether."""
    design += int(rng.random() < 0.3)
    inks, fade = tile_art.glazes(rng) if rng.random() < 0.4 else glazes, rng.uniform(-0.05, 0.4)
    zooms = {"white": rng.uniform(0.98, 1.2), "yellow": rng.uniform(0.76, 1.02), "black": rng.uniform(0.92, 1.15)}
    wall = {}
    for name in m.COLOURS:
        glaze = tile_art.as_printed(inks[name], rng, fade)
        wall[name] = tile_art.face(name, glaze, design, rng.uniform(0.3, 2), zooms.get(name, 1))
    return art.finish(rng, None if grey else wall, rng.uniform(18.4, 19.9), joints=16)


def position(rng: Generator, grey: bool) -> Array:
    """A class for each cell. Most are as the rules would have them, and some are not."""
    labels, full = np.full(len(m.CELLS), EMPTY), rng.uniform(0.03, 0.75)
    line_colours, counts, floor = rng.integers(5, size=5), rng.integers(-1, 6, 5), rng.integers(-1, 7)
    for index, (zone, row, column) in enumerate(m.CELLS):
        odd = rng.random() < 0.1
        if zone == "wall" and rng.random() < full:
            labels[index] = rng.integers(5) if grey or odd else (column - row) % 5
        elif zone == "lines" and (row - column < counts[row]) != (rng.random() < 0.1):
            labels[index] = rng.integers(6) if odd else line_colours[row]
        elif zone == "floor" and (column < floor) != odd:
            labels[index] = MARKER if rng.random() < 0.4 else rng.integers(5)
    return labels


def set_tiles(rng: Generator, labels: Array, looks: list[Look]) -> list[Standing]:
    """Tiles as tidily or as carelessly as one player leaves them."""
    care, drift, squeeze = rng.uniform(0.3, 2.3), rng.normal(0, 0.5, 2), rng.uniform(0, 3) * (rng.random() < 0.3)
    placed, pieces = np.empty((0, 3)), []
    for index in np.flatnonzero(labels != EMPTY):
        zone, _, column = m.CELLS[index]
        spread = (care * 1.2, care + 1.5) if zone == "floor" else (care, care)
        offsets = (drift + rng.normal(0, spread, (10, 2)) * np.linspace(1.2, 0.2, 10)[:, None]).clip(-5.5, 5.5)
        offsets[:, 0] -= min(squeeze * column, 5) * (zone == "floor")
        angles = 90 * rng.integers(4) + rng.normal(0, 1 + 2.5 * care, 10) * (1 + 3 * (rng.random() < 0.04))
        places = np.column_stack([cells.MIDDLES[index] + offsets, angles])
        room = gaps(places, placed, looks[0].size - 1) if len(placed) else np.zeros(1)
        x, y, angle = place = places[np.minimum(room, 0).argmax()]
        placed = np.vstack([placed, place])
        pieces.append(Standing(looks[labels[index]], (x, y), angle))
    if rng.random() < 0.4:
        pieces.append(Standing(CUBE, (rng.uniform(15, 235), m.TRACK_Y[4]), rng.uniform(0, 90)))
    return pieces


def paint(rng: Generator, board: Print, looks: list[Look], grey: bool, cloth: Array) -> tuple[Shot, Array]:
    shot, labels = Shot.of(rng, (-12, 10), (274, 250)), position(rng, grey)
    shot.cover(cloth, 1.0)
    lay(board, shot.plane, MIDDLE, 0).paint(shot.picture)
    if rng.random() < 0.25:
        shot.glare(0.35)  # card and resin shine at different angles
    shot.set_out(set_tiles(rng, labels, looks))
    return shot, labels


def photograph(painted: Shot, labels: Array, hand: Print) -> list[Array]:
    rng, shot = painted.rng, replace(painted, picture=painted.picture.copy(), hidden=painted.hidden.copy())
    if rng.random() < 0.3:
        shot.reach(hand, (rng.uniform(-60, 310), rng.uniform(60, 280)))
    white = shot.develop()
    if rng.random() < 0.04:  # off the picture's edge
        edge = np.s_[:, : int(rng.uniform(0.1, 0.35) * shot.hidden.shape[1])]
        beyond = edge if rng.random() < 0.5 else np.s_[int(rng.uniform(0.7, 0.95) * len(shot.hidden)) :]
        shot.picture[beyond], shot.hidden[beyond] = 0, 255
    plane = shot.as_measured(MIDDLE, rng.uniform(0.2, 1.3))
    cut = cells.cut_cells(shot.picture, plane, white if rng.random() < 0.2 else None)
    hidden = cv2.blur(plane.flatten(shot.hidden, cells.CORNER, cells.SIZE, 1.0, m.TILE_HEIGHT), (19, 19))
    columns, rows = np.round(cells.MIDDLES - cells.CORNER).astype(int).T
    covered = np.clip((hidden[rows, columns] / 255 - 0.15) / 0.3, 0, 1)
    truth = np.eye(8)[labels] * (1 - covered[:, None]) + np.eye(8)[COVERED] * covered[:, None]
    kept = np.flatnonzero(rng.random(len(labels)) < KEPT)
    patches, facts = cells.network_inputs(cut.patches[kept], cut.leans[kept], kept)
    return [patches, facts.astype(np.float32), truth[kept].astype(np.float32)]


def examples(rng: Generator) -> Iterator[list[Array]]:
    """Endless batches of patches, facts and class shares: one batch a photograph."""
    while True:
        art, cloth = BoardArt(rng), table_top(rng, (150, 150), 1.0, rng.random() < 0.2)
        for _ in range(2):
            glazes, design, grey = tile_art.glazes(rng), int(rng.integers(1 << 31)), rng.random() < 0.22
            board, hand = board_print(rng, art, glazes, design, grey), arm(rng)
            for _ in range(2):
                shot, labels = paint(rng, board, tile_set(rng, glazes, design), grey, cloth)
                yield from (photograph(shot, labels, hand) for _ in range(2))
