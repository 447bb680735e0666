"""Simulated games scored from a photo a round: python -m benchmarks.tally [GAMES_OF_EACH] [FIRST_SEED]

Each round is drawn on another table, in other light and from another side. Odd seeds photograph one board at a time.
"""

import sys
from collections.abc import Iterator
from random import Random

import cv2
import numpy as np

from companion.rules import GAMES, Game, Phase, State
from companion.simulation.players import choose
from companion.tally import Sheet, Tally
from companion.tally.looking import look
from vision.arrays import Picture
from vision.render.scene import BoardScene, FactoryScene, Scene
from vision.render.table import SimulatedTable

CONSIDERED = 8  # moves, at each turn
MARGIN = 40.0  # millimetres of table round a board that is photographed alone


def play(game: Game, players: int, rng: Random) -> Iterator[tuple[State, State]]:
    """The end of each round, before the walls are tiled and after."""
    state, size = game.start(game.setup(players)), game.factory_size
    while state.phase is not Phase.OVER:
        tiles = rng.sample(sorted(game.stock(state).elements()), game.to_deal(state))
        state = game.deal(state, [tiles[n * size : (n + 1) * size] for n in range(len(state.factories))])
        while state.phase is Phase.DRAFT:
            moves = game.legal_moves(state)
            state = game.apply(state, choose(game, state, rng, rng.sample(moves, min(len(moves), CONSIDERED))))
        tiling = [step for player in range(players) for step in rng.choice(game.tilings(state, player))]
        yield state, (state := game.end_round(state, tiling))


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


def score(name: str, seed: int) -> tuple[bool, Sheet]:
    """Whether every score is right. A game on the grey wall ends with a photo of the tiled walls."""
    game, rng, tally = GAMES[name], Random(seed), Tally()
    rounds = list(play(game, 2 + seed % 3, rng))
    for state in [before for before, _ in rounds] + [rounds[-1][1]] * game.chooses_columns:
        for picture in pictures(game, state, rng, singly=bool(seed % 2), cubes=seed % 4 < 2):
            if photo := look(picture):
                tally = tally.add(photo)
    sheet = tally.sheet
    wanted = zip(*(after.scores for _, after in rounds), game.final_scores(rounds[-1][1]), strict=True)
    found = zip(*(round_.scores for round_ in sheet.rounds), sheet.final_scores, strict=False)
    return set(wanted) == set(found), sheet


def main(count: int = 4, first: int = 0) -> None:
    for name in ("classic", "classic-grey", "nine-row"):
        for seed in range(first, first + count):
            exact, sheet = score(name, seed)
            figures = f"{len(sheet.questions)} questions, {len(sheet.flags)} flags, {len(sheet.notes)} notes"
            print(f"{name} {seed}: scores {'exact' if exact else 'differ'}, {figures}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
