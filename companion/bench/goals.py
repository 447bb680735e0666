"""Take every measure, and set each beside its goal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, median

import numpy as np

from companion.bench import phones, processes, steps
from companion.errors import CompanionError
from companion.simulation import Restless, Simulation
from companion.simulation.film import write_video
from companion.simulation.simulation import FPS

# A picture in which nothing is ever still: the camera, the light, and a hand on every board.
RESTLESS = frozenset({Restless.SWAY, Restless.SHADOWS, Restless.FIDGET})
RESTLESS_ROUNDS = 2


@dataclass(frozen=True)
class Measure:
    name: str
    value: float | None  # None: it could not be measured here
    unit: str
    most: float | None = None  # the goal, in the same unit; a yardstick has none
    note: str = ""

    @property
    def met(self) -> bool | None:
        return None if self.value is None or self.most is None else bool(self.value <= self.most)


def rows(simulation: Simulation, film: Path, quick: bool) -> Iterator[Measure]:
    """Each row as soon as it is measured. `quick` leaves out the slowest."""
    floor, bare, replay = (processes.measure(name, film) for name in ("pictures", "planes", "replay"))
    yield Measure("Yardstick: decoding to pictures", floor["seconds"], "s")
    yield Measure("Decoding with no colour conversion", bare["seconds"], "s")
    times = f"{replay['seconds'] / floor['seconds']:.2f} times the yardstick"
    yield Measure("A whole replay", replay["seconds"], "s", 1.5 * floor["seconds"], times)
    yield Measure("Peak memory, headless", replay["megabytes"], "MB", 300)

    game = steps.follow(film, simulation)
    scene = steps.busy_scene(simulation)
    picture = simulation.table.draw(scene)
    sift = 1000 * steps.sift(picture)
    yield Measure("Yardstick: one SIFT pass", sift, "ms")
    yield Measure("A frame in which nothing moved, mean", 1000 * mean(game.still), "ms", sift / 1000)
    yield Measure("Reading and judging a move, 95th percentile", 1000 * np.percentile(game.moves, 95), "ms", sift / 20)
    yield Measure("Finding and reading a whole table", 1000 * steps.whole_table(picture), "ms", sift)
    yield Measure("Finding a pushed board, slowest", 1000 * steps.pushed_board(simulation, scene), "ms", sift / 5)
    yield Measure("Three unseen turns, slowest", 1000 * steps.unseen_turns(simulation), "ms", sift / 3)
    delay = median(game.marks.delays) if game.marks.delays else None
    yield Measure("From hand gone to move announced, median", delay, "s", 0.4)
    yield Measure("Moves missed or wrong", game.marks.moves - game.marks.right + game.marks.wrong, "", 0)
    yield from restless_rows(simulation, film.with_stem("restless"), 1 if quick else RESTLESS_ROUNDS)
    if quick:
        return

    yield from phone_rows(film, sift)
    slow, fast = (steps.analysis(simulation, film.with_stem(f"clip-{fps}"), fps) for fps in (5, 30))
    yield Measure("Analysis at 30 frames a second against 5", 100 * fast / slow, "%", 200)
    try:
        screen = processes.measure("screen", film)
    except CompanionError as error:
        yield Measure("Peak memory, with the screen", None, "MB", 450, str(error))
    else:
        yield Measure("Peak memory, with the screen", screen["megabytes"], "MB", 450)
        yield Measure("A still table: drawings a second", screen.get("drawn"), "", 1.2, "the clock is one")
    evening = processes.measure("evening", film)
    stored = f"{evening['games']:.0f} games finished and stored"
    yield Measure("Tenth game against the first: time a frame", 100 * evening["time"], "%", 110, stored)
    yield Measure("Tenth game against the first: memory", 100 * evening["memory"], "%", 110)


def phone_rows(film: Path, sift: float) -> Iterator[Measure]:
    """The start of the film at its own pace, with many pages open. `sift` is the yardstick, in milliseconds."""
    alone, served = (processes.measure(name, film) for name in ("no_pages", "pages"))
    pages, moves = f"{phones.PAGES} pages", f"of {served['moves']:.0f} moves"
    yield Measure(f"{pages}: a move on all of them, slowest", served["delay"], "s", 0.2, moves)
    yield Measure(f"{pages}: a frame in which nothing moved", 1000 * served["still"], "ms", sift / 1000)
    yield Measure(f"{pages}: judging a move, slowest", 1000 * served["move"], "ms", sift / 20)
    yield Measure(f"{pages}: more memory", served["megabytes"] - alone["megabytes"], "MB", 60)


def restless_rows(calm: Simulation, film: Path, rounds: int) -> Iterator[Measure]:
    """Film the same players at a restless table, and measure following that."""
    simulation = Simulation(replace(calm.story, rounds=rounds, restless=RESTLESS))
    write_video(film, simulation.frames(FPS), simulation.film_size, FPS)
    floor = processes.measure("pictures", film)
    yield Measure("Restless yardstick: decoding to pictures", floor["seconds"], "s")
    try:
        replay, marks = processes.measure("replay", film), steps.follow(film, simulation).marks
    except CompanionError as error:
        yield Measure("Restless: a whole replay", None, "s", 2.5 * floor["seconds"], str(error))
        return
    times = f"{replay['seconds'] / floor['seconds']:.2f} times the yardstick"
    yield Measure("Restless: a whole replay", replay["seconds"], "s", 2.5 * floor["seconds"], times)
    yield Measure("Restless: peak memory, headless", replay["megabytes"], "MB", 300)
    yield Measure("Restless: hand gone to move shown, median", median(marks.delays) if marks.delays else None, "s", 0.6)
    yield Measure("Restless: moves missed or wrong", marks.moves - marks.right + marks.wrong, "", 0)
