"""Play a film live with the process held to a share of one core, and compare the stored game with the film's truth.

    python benchmarks/throttled.py messy.mp4

The truth is the JSON file beside the film. The process is pinned to one core, and stopped and continued ten times a
second. Decoding the film comes out of the same share.
"""

import json
import os
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import click

from companion.journal.shelf import stored_games, stored_history
from companion.records.expectations import game_differences
from companion.records.writing import record_of

PERIOD_SECONDS = 0.1


def hold_back(process: "subprocess.Popen[str]", share: float) -> None:
    os.sched_setaffinity(process.pid, {max(os.sched_getaffinity(0))})
    while process.poll() is None:
        time.sleep(PERIOD_SECONDS * share)
        process.send_signal(signal.SIGSTOP)
        time.sleep(PERIOD_SECONDS * (1 - share))
        process.send_signal(signal.SIGCONT)


def play_throttled(film: Path, data: Path, share: float) -> list[dict[str, Any]]:
    """The events that `play` printed. Each has `late`: how far the wall clock was ahead of the film's by then."""
    options = [f"--camera={film}", f"--data-dir={data}", "--headless", "--json"]
    command = [sys.executable, "-m", "companion", "play", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        threading.Thread(target=hold_back, args=(process, share), daemon=True).start()
        try:
            events = [json.loads(line) | {"wall": time.monotonic()} for line in process.stdout]
            process.wait()
        finally:
            process.kill()
    began = min(event["wall"] - event["time"] for event in events if event["type"] != "notice")
    return [event | {"late": event["wall"] - began - event["time"]} for event in events]


@click.command(help=__doc__)
@click.argument("film", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--share", default=1 / 3, type=click.FloatRange(0.02, 1), help="Of one core; a third by default.")
def main(film: Path, share: float) -> None:
    truth = json.loads(film.with_suffix(".json").read_text())
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        events = play_throttled(film, Path(folder), share)
        seconds, usage = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
        record = record_of(stored_history(Path(folder), stored_games(Path(folder))[0].id))
    faults = truth.pop("faults")
    differences = list(game_differences(truth, record))
    for line in differences:
        click.echo(line)
    wanted, found = (sum(len(round_["moves"]) for round_ in game["rounds"]) for game in (truth, record))
    late = [event["late"] for event in events if event["type"] == "move"]
    flags, questions = (sum(event["type"] == kind for event in events) for kind in ("flag", "question"))
    click.echo(
        f"{found} moves of {wanted}, {len(differences)} differences, {flags} flags for {len(faults)} faults, "
        f"{questions} questions. From a frame being due to its move being printed: median "
        f"{statistics.median(late):.1f} s, at most {max(late):.1f} s. "
        f"It used {(usage.ru_utime + usage.ru_stime) / seconds:.0%} of a core and {usage.ru_maxrss / 1024:.0f} MB."
    )
    sys.exit(1 if differences else 0)


if __name__ == "__main__":
    main()
