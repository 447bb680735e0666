"""Kill `companion play` at random points, and check that every move that it announced is in the journal.

    python benchmarks/kills.py --kills 200

Each run is the real command on stills of a simulated game (synthetic). After a kill the table has moved on by up to
two pictures, and the next run resumes from the same data folder. A finished game is compared with its truth.
"""

import json
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

import click

from companion.history import Moved, Stood
from companion.history.stored import from_json
from companion.journal.shelf import list_entries, opened, stored_games, stored_history
from companion.records.expectations import game_differences
from companion.records.writing import record_of
from companion.rules import GAMES
from companion.simulation import Simulation, Story
from hardware.pictures import save_picture

SPEED = 2  # pictures a second
LATEST_KILL = 3.0  # seconds after the camera starts
HELD = 2  # times that the first picture is shown, so that it is still there when the table has been found


def run_until_killed(pictures: list[Path], data: Path, rng: Random | None) -> tuple[list[dict[str, Any]], bool]:
    """The moves that one run announced, and whether it was killed. With no `rng` it is left to end."""
    with tempfile.TemporaryDirectory() as folder:
        for number, picture in enumerate([pictures[0]] * HELD + pictures + [pictures[-1]]):
            (Path(folder) / f"{number}.jpg").symlink_to(picture)
        options = ["--camera", folder, "--speed", str(SPEED), "--data-dir", str(data), "--headless", "--json"]
        command = [sys.executable, "-m", "companion", "play", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            assert process.stdout
            moves, timer = [], None
            on_a_move = rng is not None and rng.random() < 0.4  # the moment at which a late write would show
            for event in map(json.loads, process.stdout):
                if event["type"] == "move":
                    moves.append(event)
                    if on_a_move:
                        process.kill()
                if rng and not timer and event["type"] == "camera":
                    timer = threading.Timer(LATEST_KILL * (1 if on_a_move else rng.random()), process.kill)
                    timer.start()
            if timer:
                timer.cancel()
    if process.returncode > 0:
        raise RuntimeError(f"play ended with status {process.returncode}")
    return moves, process.returncode < 0


def missing_moves(announced: list[dict[str, Any]], data: Path) -> int:
    """How many of these are not in the journal, in this order. Opening it also checks that it is sound."""
    games = stored_games(data)
    with opened(data) as connection:
        events = [
            (GAMES[game.summary.game], from_json(entry))
            for game in games
            for entry in list_entries(connection, game.id)
        ]
    stored = (game.move_fields(event.move) for game, event in events if isinstance(event, Moved | Stood) and event.move)
    return sum(not any(fields.items() <= move.items() for fields in stored) for move in announced)


def kill_through_a_game(story: Story, kills: int, rng: Random, folder: Path) -> Counter[str]:
    simulation, pictures, data = Simulation(story), [], folder / "data"
    for number, frame in enumerate(simulation.frames(stills=True)):
        pictures.append(folder / f"{number}.jpg")
        save_picture(pictures[-1], frame.picture())
    truth = simulation.truth(stills=True)
    shown_at = [1] + [int(move["time"]) for round_ in truth["rounds"] for move in round_["moves"]]
    counts: Counter[str] = Counter(games=1)
    announced: list[dict[str, Any]] = []
    start, killed = 0, True
    while killed:
        moves, killed = run_until_killed(pictures[start:], data, rng if counts["kills"] < kills else None)
        announced += moves
        counts.update({"kills": killed, "announced": len(moves), "lost": missing_moves(announced, data)})
        made = len(stored_history(data, 1).turns) if stored_games(data) else 0
        seen = shown_at[min(made, len(shown_at) - 1)] - 1 + (rng.choice([0, 0, 1, 2]) if made else 0)
        start = min(max(start + (rng.random() < 0.4), seen), len(pictures) - 1)
    del truth["faults"]
    differences = list(game_differences(truth, record_of(stored_history(data, 1))))
    for line in differences[:5]:
        click.echo(f"{story.game} seed {story.seed}: {line}", err=True)
    counts["exact"] += not differences
    return counts


@click.command(help=__doc__)
@click.option("--kills", default=200, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(kills: int, seed: int) -> None:
    counts: Counter[str] = Counter()
    rng, games = Random(seed), ["classic", "nine-row", "classic-grey", "sintra"]
    while counts["kills"] < kills:
        story = Story(games[counts["games"] % len(games)], players=2, seed=seed + counts["games"])
        with tempfile.TemporaryDirectory() as folder:
            counts.update(kill_through_a_game(story, kills - counts["kills"], rng, Path(folder)))
        click.echo(
            f"{counts['kills']} kills, {counts['announced']} moves announced, {counts['lost']} lost; "
            f"{counts['exact']} of {counts['games']} games exact at the end"
        )
    sys.exit(1 if counts["lost"] else 0)


if __name__ == "__main__":
    main()
