"""Only the rows of `companion bench` with 20 pages open: python benchmarks/phones.py [GAME]"""

import os
import sys
import tempfile
from itertools import takewhile
from pathlib import Path

import cv2

from companion.bench import goals, phones, steps
from companion.cli.bench import FPS, PLAYERS, SIZE, VERDICTS, amount
from companion.simulation import Simulation, Story
from companion.simulation.film import write_video


def main(game: str = "classic") -> None:
    simulation = Simulation(Story(game, PLAYERS, 1, size=SIZE))
    with tempfile.TemporaryDirectory() as folder:
        frames = takewhile(lambda frame: frame.time <= phones.FILM_SECONDS, simulation.frames(FPS))
        write_video(film := Path(folder, "game.mp4"), frames, SIZE, FPS)
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        cv2.setNumThreads(1)
        sift = 1000 * steps.sift(simulation.table.draw(steps.busy_scene(simulation)))
        for row in goals.phone_rows(film, sift):
            figures = (amount(figure or 0, row.unit) for figure in (row.value, row.most))
            print("{:52}{:12}at most {:12}{:8}{}".format(row.name, *figures, VERDICTS[row.met], row.note))


if __name__ == "__main__":
    main(*sys.argv[1:])
