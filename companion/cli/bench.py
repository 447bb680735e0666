"""`companion bench`."""

import os
import platform
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import click

from companion.cli.options import game_choice, json_option
from companion.cli.output import say, say_error, say_json
from companion.errors import InputError
from companion.games import COMMONEST_GAME

PLAYERS, SIZE, FPS = 4, (2304, 1296), 5.0
VERDICTS = {True: "met", False: "MISSED", None: ""}


def amount(value: float, unit: str) -> str:
    return f"{value:.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


@click.command("bench")
@click.option("--game", type=game_choice, default=COMMONEST_GAME, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option("--quick", is_flag=True, help="Leave out the phones, the faster film, the screen and ten games.")
@json_option
def command(game: str, seed: int, quick: bool, as_json: bool) -> None:
    """Measure, on one core, how fast this machine follows a simulated game for four."""
    if sys.platform != "linux":
        raise InputError("The benchmark needs Linux, to hold itself to one core and to read its memory.")
    import cv2

    from companion.bench.goals import rows
    from companion.simulation import Simulation, Story
    from companion.simulation.film import write_video

    with tempfile.TemporaryDirectory() as folder:
        say_error(f"Filming a simulated game of {game}. That and the measures take some minutes.")
        simulation, film = Simulation(Story(game, PLAYERS, seed, size=SIZE)), Path(folder) / "game.mp4"
        write_video(film, simulation.frames(FPS), SIZE, FPS)
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        cv2.setNumThreads(1)
        machine = f"{platform.machine()}, Python {platform.python_version()}, OpenCV {cv2.__version__}"
        say_error(f"{simulation.count(FPS)} synthetic frames of {SIZE[0]}x{SIZE[1]}; one core of {machine}.")
        for row in rows(simulation, film, quick):
            if as_json:
                say_json(asdict(row) | {"met": row.met})
                continue
            value = "not measured" if row.value is None else amount(row.value, row.unit)
            goal = "" if row.most is None else f"at most {amount(row.most, row.unit)}"
            say(f"{row.name:45}{value:14}{goal:19}{VERDICTS[row.met]:8}{row.note}".rstrip())
