"""Measure the engine: python -m benchmarks.engine {simulator,levels,chances,times} [--game GAME] [--games N]"""

import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from random import Random

import click
import numpy as np

from companion.bench.processes import megabytes
from companion.computer.engines import EngineProcess, OwnEngines
from companion.computer.review import reviewing
from companion.engine.answers import LEVELS
from companion.engine.player import Engine
from companion.history import Dealt, Ended, History, Moved, Started, Tiled
from companion.rules import GAMES, Game, Move, Phase, State, Tiling
from companion.simulation.players import choose

FIRST_SEED = 500_000  # training deals from another generator
LONGEST_GAME = 30  # rounds
Player = Callable[[State, Sequence[Tiling], Random], Move | Tiling]
engine_for = OwnEngines().engine


def timed(engine: Engine, limit: dict[str, float], state: State, tiling: Sequence[Tiling], _: Random) -> Move | Tiling:
    return engine.analyse(state, tiling=tiling, **limit).advice[0].decision


def at_level(engine: Engine, level: int, state: State, tiling: Sequence[Tiling], rng: Random) -> Move | Tiling:
    if state.phase is Phase.DRAFT:
        return engine.choose_move(state, level, str(rng.random()))
    return next(own for own in engine.choose_columns(state, state.turn, level, str(state)) if own not in tiling)


def simulated(game: Game, state: State, tiling: Sequence[Tiling], rng: Random) -> Move | Tiling:
    """The simulator has no opinion of columns, so the engine's first look chooses them."""
    if state.phase is Phase.DRAFT:
        return choose(game, state, rng)
    return timed(engine_for(game.name, state.players), {"depth": 1}, state, tiling, rng)


def play(game: Game, players: Sequence[Player], seed: int) -> History:
    bag, rng = Random(seed), Random(seed + 1)
    history = History(Started(0, game.name, game.shuffled_setup(len(players), bag, {})))
    while not history.over:
        state, tiling = history.state, history.tiling
        if state.phase is Phase.DEAL:
            event = Dealt(0, game.draw(state, bag)) if state.round < LONGEST_GAME else Ended(0)
        elif state.phase is Phase.DRAFT:
            event = Moved(0, players[state.turn](state, (), rng))
        else:
            player = next(player for player in range(state.players) if game.tilings(state, player, tiling)[1:])
            own = [each for each in tiling if each.player == player]
            event = Tiled(0, players[player](state._replace(turn=player), own, rng))
        history = history.then(event)
    return history


def shares(history: History) -> list[float]:
    winners = history.result.winners
    return [(player in winners) / len(winners) for player in range(history.players)]


def match(game: Game, own: Player, other: Player, seats: int, games: int) -> str:
    """Each bag is played once from each seat."""
    won = 0.0
    for number in range(games):
        bag, seat = divmod(number, seats)
        won += shares(play(game, [own if at == seat else other for at in range(seats)], FIRST_SEED + bag))[seat]
    return f"{won:g} of {games} ({won / games:.0%})"


def simulator(game: Game, games: int) -> None:
    for seats in (2, 4):
        own = partial(timed, engine_for(game.name, seats), {"seconds": 0.1})
        print(f"{game.name}, {seats} seats: {match(game, own, partial(simulated, game), seats, games)}")


def levels(game: Game, games: int) -> None:
    """The highest is held to 0.1 s a move, which is about what its 1.5 s come to on a Pi."""
    engine = engine_for(game.name, 2)
    lower_levels = (partial(at_level, engine, level) for level in LEVELS[:-1])
    players = partial(simulated, game), *lower_levels, partial(timed, engine, {"seconds": 0.1})
    for level, (lower, higher) in enumerate(pairwise(players), 1):
        count = games if level == LEVELS[-1] else 5 * games  # the others think for milliseconds
        print(
            f"{game.name}, level {level} against {level - 1 or 'the simulator'}: {match(game, higher, lower, 2, count)}"
        )


def chances(game: Game, games: int) -> None:
    """The chance that each decision's search gave each player, against who won."""
    said: list[float] = []

    def noting(state: State, tiling: Sequence[Tiling], _: Random) -> Move | Tiling:
        best = engine_for(game.name, state.players).analyse(state, positions=1000, tiling=tiling).advice[0]
        said.extend(best.outlook.chances)
        return best.decision

    for seats in (2, 3, 4):
        said, won = [], []
        for number in range(count := games * 2 // seats):
            won += shares(play(game, [noting] * seats, FIRST_SEED + number)) * ((len(said) - len(won)) // seats)
        fifths, off = np.minimum(np.array(said) * 5, 4).astype(int), np.array(said) - won
        errors = " ".join(f"{100 * off[fifths == fifth].mean():+.1f}" for fifth in range(5))
        print(f"{game.name}, {seats} seats, {count} games, said less won in each fifth: {errors}")


def times(game: Game, games: int) -> None:
    engine, late, reviews = engine_for(game.name, 2), [], []
    process, began = EngineProcess(lambda share: None), time.perf_counter()
    process.ask(game.name, 2, "outlook", game.start(game.setup(2)))
    ready = time.perf_counter() - began
    for number in range(games):
        history = play(game, [partial(at_level, engine, 2)] * 2, FIRST_SEED + number)
        for turn in history.turns[::3]:
            began = time.perf_counter()
            engine.analyse(turn.before, 0.05)
            late.append(time.perf_counter() - began - 0.05)
        began = time.perf_counter()
        list(reviewing(history, process))
        reviews.append(time.perf_counter() - began)
    memory = megabytes("VmHWM", process.process.pid)
    process.close()
    print(f"{game.name}: ready in {ready:.2f} s, {memory:.0f} MB; the longest of {games} reviews {max(reviews):.2f} s;")
    print(f"    the latest of {len(late)} answers {1000 * max(late):.1f} ms late")


MEASURES = {"simulator": (simulator, 40), "levels": (levels, 20), "chances": (chances, 200), "times": (times, 3)}


@click.command(help=__doc__)
@click.argument("measure", type=click.Choice(list(MEASURES)))
@click.option("--game", "names", type=click.Choice(list(GAMES)), multiple=True)
@click.option("--games", type=int, help="How many to play.")
def main(measure: str, names: tuple[str, ...], games: int | None) -> None:
    run, usual = MEASURES[measure]
    for name in names or GAMES:
        run(GAMES[name], games or usual)


if __name__ == "__main__":
    main()
