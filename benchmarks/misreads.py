"""Where the vision's readings differ from a simulated table: the first step in finding why a game was lost.

python benchmarks/misreads.py classic 4 --messy --view film --save pictures/
"""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
import cv2

from companion.rules import GAMES
from companion.simulation import Simulation, Story
from vision.arrays import Point
from vision.overlay import draw
from vision.reading import EMPTY, PartReading, Reading
from vision.render.scene import BoardScene, Scene
from vision.watcher import Watcher


def heap_errors(name: str, lying: list[str], read: list[str]) -> Iterator[str]:
    missed, invented = Counter(lying) - Counter(read), Counter(read) - Counter(lying)
    if missed or invented:
        yield f"{name}: missed {sorted(missed.elements())}, invented {sorted(invented.elements())}"


def board_errors(name: str, board: BoardScene, part: PartReading, simulation: Simulation) -> Iterator[str]:
    cells = {(zone, row, row + 1 if column < 0 else column): tile for (zone, row, column), tile in board.cells.items()}
    for key in simulation.game.zones:
        zone = part.zones[key]
        if zone.visible.shape[1] != simulation.game.zones[key].columns:
            if zone.visible.all():
                yield from heap_errors(
                    f"{name} {key}", [t for cell, t in cells.items() if cell[0] == key], zone.pieces()
                )
            continue
        for row, column in zip(*zone.visible.nonzero(), strict=True):
            if (read := zone.best(row, column)) != (lying := cells.get((key, row, column), EMPTY)):
                yield f"{name} {key} {row + 1} {column + 1}: {lying} read as {read}"


def errors(simulation: Simulation, scene: Scene, reading: Reading) -> Iterator[str]:
    table, plane = simulation.table, simulation.table.nudged_plane(scene)
    found = reading.game, len(reading.boards), len(reading.factories)
    if found != (simulation.game.name, len(scene.boards), len(scene.factories)):
        yield "found {} with {} boards and {} factories".format(*found)
    if reading.game != simulation.game.name:
        return

    def nearest(part: PartReading, places: list[Point]) -> int:
        return min(range(len(places)), key=lambda index: math.dist(plane.pixels([places[index]])[0], part.at))

    for part in reading.boards:
        if part.time == reading.time or part.clear:
            seat = nearest(part, [table.board(seat) for seat in range(len(scene.boards))])
            yield from board_errors(f"board {seat + 1}", scene.boards[seat], part, simulation)
    for part in reading.factories:
        if part.clear:
            index = nearest(part, [table.factory(index) for index in range(len(scene.factories))])
            lying = [piece.colour for piece in scene.factories[index].pieces]
            yield from heap_errors(f"factory {index + 1}", lying, part.heap.pieces())
    if reading.centre.clear:
        yield from heap_errors("centre", [piece.colour for piece in scene.centre], reading.centre.heap.pieces())
    if not scene.hands and not scene.lens_covered and reading.still:
        for kind, parts in (("board", reading.boards), ("factory", reading.factories), ("centre", [reading.centre])):
            yield from (f"{kind} {n} is not clear, with no hand about" for n, p in enumerate(parts, 1) if not p.clear)


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(list(GAMES)))
@click.argument("seed", type=click.IntRange(0))
@click.option("--messy", is_flag=True)
@click.option("--hard", is_flag=True)
@click.option("--view", type=click.Choice(["stills", "film"]), default="stills", show_default=True)
@click.option("--until", type=float, default=math.inf, help="Stop at this second, or this still.")
@click.option(
    "--save", type=click.Path(file_okay=False, path_type=Path), help="A folder for overlays of the first few."
)
def main(game: str, seed: int, messy: bool, hard: bool, view: str, until: float, save: Path | None) -> None:
    cv2.setNumThreads(1)
    simulation, stills = Simulation(Story(game, 2 + seed % 3, seed, messy, hard=hard)), view == "stills"
    watcher, saved = Watcher(), 0
    spells: dict[str, list[float]] = {}
    for (now, scene), frame in zip(simulation.scenes(stills=stills), simulation.frames(stills=stills), strict=True):
        if now > until:
            break
        if reading := watcher.see(frame):
            wrong = list(errors(simulation, scene, reading))
        else:
            wrong = [] if watcher.reading else ["no board found"]
        if save and saved < 12 and set(wrong) - spells.keys():
            save.mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(save / f"{now:g}.jpg"), draw(frame.picture(), reading) if reading else frame.picture())
            saved += 1
        for error in wrong:
            spells.setdefault(error, []).append(now)
    for error, times in spells.items():
        click.echo(f"{times[0]:g} to {times[-1]:g}, {len(times)} readings: {error}")
    click.echo(f"{len(spells)} different misreadings")


if __name__ == "__main__":
    main()
