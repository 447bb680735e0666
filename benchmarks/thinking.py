"""The referee's speed, alone and while the engine thinks on the same core: python -m benchmarks.thinking [GAME]"""

import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import mean
from threading import Event

import cv2
import numpy as np

from companion.bench import steps
from companion.cli.bench import FPS, PLAYERS, SIZE
from companion.computer.engines import EngineProcess
from companion.rules import GAMES
from companion.simulation import Simulation, Story
from companion.simulation.film import write_video

ROUNDS, THINKING_SECONDS = 2, 1.5


def follow(film: Path, simulation: Simulation) -> str:
    began = time.perf_counter()
    game = steps.follow(film, simulation)
    still, move = 1000 * mean(game.still), 1000 * np.percentile(game.moves, 95)
    return (
        f"a still frame {still:.2f} ms, a move {move:.1f} ms, the film {time.perf_counter() - began:.1f} s by the clock"
    )


def main(name: str = "classic") -> None:
    game, simulation = GAMES[name], Simulation(Story(name, PLAYERS, 1, size=SIZE, rounds=ROUNDS))
    start = game.start(game.shuffled_setup(PLAYERS, Random(1), {}))
    dealt, engine, done = game.deal(start, game.draw(start, Random(1))), EngineProcess(lambda share: None), Event()

    def think() -> None:
        while not done.is_set():
            engine.ask(name, PLAYERS, "analyse", dealt, THINKING_SECONDS)

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as pool:
        write_video(film := Path(folder, "game.mp4"), simulation.frames(FPS), SIZE, FPS)
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        cv2.setNumThreads(1)
        engine.ask(name, PLAYERS, "outlook", dealt)  # so that it has been compiled
        print("Alone:", follow(film, simulation))
        thinking = pool.submit(think)
        try:
            print("While the engine thinks:", follow(film, simulation))
        finally:
            done.set()
        thinking.result()
        engine.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
