"""Simulated games scored from a photo a round: python -m benchmarks.tally [GAMES_OF_EACH] [FIRST_SEED]

Each round is drawn on another table, in other light and from another side. Odd seeds photograph one board at a time.
"""

import sys
import time
from collections.abc import Iterator
from random import Random

import cv2
import numpy as np

from benchmarks.evenings import play
from companion.history import Keeping
from companion.match import Match
from companion.rules import GAMES, Game, State
from companion.tally.looking import look
from vision.arrays import Picture
from vision.render.scene import BoardScene, FactoryScene, Scene
from vision.render.table import SimulatedTable

MARGIN = 40.0  # millimetres of table round a board that is photographed alone


def pictures(game: Game, state: State, rng: Random, singly: bool, cubes: bool) -> Iterator[Picture]:
    table = SimulatedTable(game.name, state.players, len(state.factories), rng.randrange(10**6))
    boards = [BoardScene(game.cells(state, p), state.scores[p] * cubes) for p in range(state.players)]
    first = rng.randrange(state.players)
    scene = Scene((*boards[first:], *boards[:first]), (FactoryScene(),) * len(state.factories))
    picture = table.draw(scene)
    if not singly:
        yield np.ascontiguousarray(np.rot90(picture, rng.randrange(4)))
    for seat in rng.sample(range(state.players), state.players * singly):
        reach = float(np.hypot(*table.box.board_size)) / 2 + MARGIN
        around = np.add(table.board(seat), 0.8 * reach * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))
        left, top, width, height = cv2.boundingRect(table.plane.pixels(around).clip(0).astype(np.float32))
        yield np.ascontiguousarray(picture[top : top + height, left : left + width])


def score(name: str, seed: int, seconds: list[float]) -> tuple[bool, Match]:
    """Whether every score is right. A game on the grey wall ends with a photo of the tiled walls.

    `seconds` gains the processor time in which each photo was read and counted.
    """
    game, rng, match = GAMES[name], Random(seed), Match()
    rounds = list(play(game, 2 + seed % 3, rng))
    match.new_game(name, 2, keeping=Keeping.PHOTOS)
    for state in [round_.turns[-1] for round_ in rounds] + [rounds[-1].after] * game.chooses_columns:
        for picture in pictures(game, state, rng, singly=bool(seed % 2), cubes=seed % 4 < 2):
            began = time.process_time()
            if photo := look(picture):
                match.add_photos(photo)
            seconds.append(time.process_time() - began)
    result = match.history.result
    wanted = zip(*(round_.after.scores for round_ in rounds), game.final_scores(rounds[-1].after), strict=True)
    return set(wanted) == set(zip(*match.history.recount.scores, result.scores if result else (), strict=False)), match


def main(count: int = 4, first: int = 0) -> None:
    cv2.setNumThreads(1)
    for name in ("classic", "classic-grey", "nine-row"):
        for seed in range(first, first + count):
            exact, match = score(name, seed, seconds := [])
            figures = f"{len(match.ledger.unanswered)} questions, {len(match.flags)} flags"
            figures += ", provisional" * match.provisional
            figures += f"; {len(seconds)} photos, of which the first took {seconds[0]:.2f} s"
            figures += f", the last {seconds[-1]:.2f} s and the slowest {max(seconds):.2f} s"
            print(f"{name} {seed}: scores {'exact' if exact else 'differ'}, {figures}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
