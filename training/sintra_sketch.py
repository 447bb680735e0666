"""Average many of our Sintra boards into the sketch that finds one: `python -m training.sintra_sketch OUT.png`."""

import sys

import cv2
import numpy as np
from numpy.random import Generator

from training.sintra import any_face
from vision.arrays import Array
from vision.games.sintra import measures as m
from vision.games.sintra import sketch
from vision.geometry.plane import Plane, rigid
from vision.render.lamp import TableLamp
from vision.render.sintra.box import SintraBox
from vision.render.solids import stand
from vision.render.sprites import lay

BOARDS = 48
MARGIN = 20  # millimetres of table round each


def one_board(rng: Generator, glazed: bool) -> Array:
    box = SintraBox(rng, 1)
    picture = np.full((round(m.BOARD[1]) + 2 * MARGIN, round(m.BOARD[0]) + 2 * MARGIN, 3), rng.integers(256), np.uint8)
    pose = rigid(MARGIN, MARGIN, scale=1 / box.scale)
    plane, lamp = Plane(pose, np.append(rng.normal(0, 0.3, 2), 0)), TableLamp.any(rng)
    strips = [box.strip(0, strip, any_face(rng), any_face(rng)) for strip in range(0 if glazed else m.STRIPS)]
    for lying in (box.palace(0, str(rng.choice(["A", "B"]))), *strips):
        lay(lying.print, plane, lying.at, 0).paint(picture)
    for window, frame in np.ndindex(m.STRIPS if glazed else 0, 2):
        stand(box.look(str(rng.choice(m.COLOURS))), plane, box.cell(0, ("windows", window, frame)), 45, lamp).paint(
            picture
        )
    return sketch.relief(picture, rigid(MARGIN, MARGIN))


def main(out: str) -> None:
    rng = np.random.default_rng(0)
    mean = np.vstack([np.mean([one_board(rng, glazed) for _ in range(BOARDS)], axis=0) for glazed in (False, True)])
    cv2.imwrite(out, (128 + 127 * mean / np.abs(mean).max()).round().astype(np.uint8))


if __name__ == "__main__":
    main(*sys.argv[1:])
