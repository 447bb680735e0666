"""Take every measure, and set each beside its goal."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

import numpy as np

from companion.bench import processes, steps
from companion.errors import CompanionError
from companion.simulation import Simulation


@dataclass(frozen=True)
class Row:
    name: str
    value: float | None  # None: it could not be measured here
    unit: str
    most: float | None = None  # the goal, in the same unit; a yardstick has none
    note: str = ""

    @property
    def met(self) -> bool | None:
        return None if self.value is None or self.most is None else bool(self.value <= self.most)


def rows(simulation: Simulation, film: Path, quick: bool) -> Iterator[Row]:
    """Each row as soon as it is measured. `quick` leaves out the slowest."""
    floor, bare, replay = (processes.measure(name, film) for name in ("pictures", "planes", "replay"))
    yield Row("Yardstick: decoding to pictures", floor["seconds"], "s")
    yield Row("Decoding with no colour conversion", bare["seconds"], "s")
    times = f"{replay['seconds'] / floor['seconds']:.2f} times the yardstick"
    yield Row("A whole replay", replay["seconds"], "s", 1.5 * floor["seconds"], times)
    yield Row("Peak memory, headless", replay["megabytes"], "MB", 300)

    game = steps.follow(film, simulation)
    scene = steps.busy_scene(simulation)
    picture = simulation.table.draw(scene)
    sift = 1000 * steps.sift(picture)
    yield Row("Yardstick: one SIFT pass", sift, "ms")
    yield Row("A frame in which nothing moved, mean", 1000 * mean(game.still), "ms", sift / 1000)
    yield Row("Reading and judging a move, 95th percentile", 1000 * np.percentile(game.moves, 95), "ms", sift / 20)
    yield Row("Finding and reading a whole table", 1000 * steps.whole_table(picture), "ms", sift)
    yield Row("Finding a pushed board, slowest", 1000 * steps.pushed_board(simulation, scene), "ms", sift / 5)
    yield Row("Three unseen turns, slowest", 1000 * steps.unseen_turns(simulation), "ms", sift / 3)
    delay = median(game.marks.delays) if game.marks.delays else None
    yield Row("From hand gone to move announced, median", delay, "s", 0.4)
    yield Row("Moves missed or wrong", game.marks.moves - game.marks.right + game.marks.wrong, "", 0)
    if quick:
        return

    slow, fast = (steps.analysis(simulation, film.with_stem(f"clip-{fps}"), fps) for fps in (5, 30))
    yield Row("Analysis at 30 frames a second against 5", 100 * fast / slow, "%", 200)
    try:
        screen = processes.measure("screen", film)
    except CompanionError as error:
        yield Row("Peak memory, with the screen", None, "MB", 450, str(error))
    else:
        yield Row("Peak memory, with the screen", screen["megabytes"], "MB", 450)
        yield Row("A still table: drawings a second", screen.get("drawn"), "", 1.2, "the clock is one")
    evening = processes.measure("evening", film)
    stored = f"{evening['games']:.0f} games finished and stored"
    yield Row("Tenth game against the first: time a frame", 100 * evening["time"], "%", 110, stored)
    yield Row("Tenth game against the first: memory", 100 * evening["memory"], "%", 110)
