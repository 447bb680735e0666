"""Fit `vision.games.sintra.ensemble.WEIGHTS`, by reading stills of simulated messy games.

python -m training.sintra_ensemble examples FOLDER FIRST_SEED GAMES
python -m training.sintra_ensemble fit FOLDER
"""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from companion.simulation import Simulation, Story
from training.sintra_examples import CELLS
from vision.arrays import Array
from vision.games.sintra.board import SintraBoard
from vision.games.sintra.ensemble import SURE, floored
from vision.table import Table

EVERY = 2  # stills


def examples(seed: int) -> Iterator[Array]:
    """Rows of evidence, each followed by whether a piece lay there."""
    simulation = Simulation(Story("sintra", 2 + seed % 3, seed, messy=True))
    drawn, table = simulation.table, None
    for time, scene in list(simulation.scenes(stills=True))[::EVERY]:
        if scene.hands or scene.lens_covered:
            continue
        picture = drawn.draw(scene)
        if (table := table or Table.find(picture, "sintra")) is None:
            return
        table.read(picture, table.seats, time, settled=True)
        middles = drawn.nudged_plane(scene).pixels([drawn.board(seat) for seat in range(len(scene.boards))])
        for seat in table.seats:
            assert isinstance(seat.board, SintraBoard)
            board = scene.boards[min(range(len(middles)), key=lambda at: math.dist(middles[at], seat.reading.at))]
            for index, row in seat.board.evidence.items() if seat.reading.clear else ():
                if CELLS[index][0] == "windows" or ("faces", *CELLS[index][1:]) in board.cells:
                    yield np.append(row, CELLS[index] in board.cells)


def misplaced(rows: Array) -> bool:
    """Where every opinion is as sure as it can be, and wrong, a board has slipped between two stills."""
    return bool((np.abs(rows[:, :3].mean(axis=1) - SURE * (2 * rows[:, -1] - 1)) > 1.8 * SURE).any())


def fit(rows: Array) -> Array:
    """Logistic regression, by Newton's method."""
    evidence, truth, weights = rows[:, :-1], rows[:, -1], np.zeros(rows.shape[1] - 1)
    for _ in range(30):
        p = 1 / (1 + np.exp(-(evidence @ weights).clip(-30, 30)))
        curvature = (evidence.T * p * (1 - p)) @ evidence + 0.01 * np.eye(len(weights))
        weights += np.linalg.solve(curvature, evidence.T @ (truth - p) - 0.01 * weights)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stage", choices=["examples", "fit"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("first", type=int, nargs="?", default=6200)
    parser.add_argument("games", type=int, nargs="?", default=44)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if options.stage == "examples":
        options.folder.mkdir(parents=True, exist_ok=True)
        for seed in range(options.first, options.first + options.games):
            if rows := list(examples(seed)):
                np.save(options.folder / f"{seed}.npy", rows)
        return
    games = [np.load(path) for path in sorted(options.folder.glob("*.npy"))]
    found = np.concatenate([floored(rows) for rows in games if not misplaced(rows)])
    weights, truth = fit(found), found[:, -1] > 0
    print("WEIGHTS:", weights.round(2).tolist())
    for name, odds in (("The first opinion", found[:, 0]), ("All together", found[:, :-1] @ weights)):
        print(f"{name}: {((odds > 0) != truth).sum()} wrong of {len(truth)}")


if __name__ == "__main__":
    main()
