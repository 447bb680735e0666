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
import time
from pathlib import Path

import click

from companion.journal.shelf import stored_games, stored_history
from companion.records.expectations import game_differences
from companion.records.writing import record_of

PERIOD_SECONDS = 0.1


def play_throttled(film: Path, data: Path, share: float) -> str:
    """What `play --json` printed."""
    command = [
        sys.executable,
        "-m",
        "companion",
        "play",
        f"--camera={film}",
        f"--data-dir={data}",
        "--headless",
        "--json",
    ]
    with tempfile.TemporaryFile("w+") as output, subprocess.Popen(command, stdout=output) as process:
        try:
            os.sched_setaffinity(process.pid, {max(os.sched_getaffinity(0))})
            while process.poll() is None:
                time.sleep(PERIOD_SECONDS * share)
                process.send_signal(signal.SIGSTOP)
                time.sleep(PERIOD_SECONDS * (1 - share))
                process.send_signal(signal.SIGCONT)
        finally:
            process.kill()
        output.seek(0)
        return output.read()


@click.command(help=__doc__)
@click.argument("film", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--share", default=1 / 3, type=click.FloatRange(0.02, 1), help="Of one core; a third by default.")
def main(film: Path, share: float) -> None:
    truth = json.loads(film.with_suffix(".json").read_text())
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        events = [json.loads(line) for line in play_throttled(film, Path(folder), share).splitlines()]
        seconds, usage = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
        record = record_of(stored_history(Path(folder), stored_games(Path(folder))[0].id))
    faults = truth.pop("faults")
    differences = list(game_differences(truth, record))
    for line in differences:
        click.echo(line)
    wanted, found = ([move for round_ in game["rounds"] for move in round_["moves"]] for game in (truth, record))
    delays = [ours["time"] - true["time"] for true, ours in zip(wanted, found, strict=False) if not true.get("rushed")]
    flags, questions = (sum(event["type"] == kind for event in events) for kind in ("flag", "question"))
    click.echo(
        f"{len(found)} moves of {len(wanted)}, {len(differences)} differences, {flags} flags for {len(faults)} faults, "
        f"{questions} questions, median delay {statistics.median(delays):.1f} s of film time; "
        f"{seconds:.0f} s for a film of {truth['seconds']:.0f} s, at "
        f"{(usage.ru_utime + usage.ru_stime) / seconds:.0%} of a core and {usage.ru_maxrss / 1024:.0f} MB"
    )
    sys.exit(1 if differences else 0)


if __name__ == "__main__":
    main()
