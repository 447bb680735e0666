"""`companion replay`."""

import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.checking import calibration_for, finish_check
from companion.cli.options import data_dir_option, expect_option, game_option, house_option, json_option, store_option
from companion.cli.output import say, say_error, say_json
from companion.errors import InputError

if TYPE_CHECKING:
    from companion.history import History
    from companion.records.writing import Fields
    from hardware.frames import Frame
    from hardware.recordings import Recording

PROGRESS_SECONDS = 5.0  # between lines of progress where there is no terminal to draw a bar on


@click.command("replay")
@click.argument("source", metavar="VIDEO_OR_FOLDER", type=click.Path(path_type=Path))
@json_option
@game_option
@house_option
@click.option("--name", "names", metavar="NAME", multiple=True, help="A player's name, in the order of play.")
@store_option
@expect_option
@data_dir_option
@click.option("--explain", is_flag=True, help="On standard error, give the hypotheses behind each decision.")
def command(
    source: Path,
    as_json: bool,
    game: str | None,
    options: dict[str, object],
    names: tuple[str, ...],
    store: bool,
    expect: Path | None,
    data_dir: Path,
    explain: bool,
) -> None:
    """Follow a recorded game from a video or a folder of stills."""
    from companion.presenter.terminal.game import replay_lines
    from companion.records.expectations import game_differences, load_expected
    from hardware.recordings import open_recording

    expected = load_expected(expect, game_differences, "replay") if expect else None
    games = games_in(source, recording := open_recording(source), game, options, data_dir, explain, names)
    for history, record in games:
        if as_json:
            say_json(record)
        elif expected is None:
            say(*replay_lines(history, record))
    if store:
        from companion.cli.storing import store_recorded

        store_recorded([record for _, record in games], getattr(recording, "files", [source]), data_dir)
    if expected is not None:
        finish_check(expected, [record for _, record in games], game_differences, as_json)


def games_in(
    source: Path,
    recording: "Recording",
    game: str | None,
    options: "Fields",
    data_dir: Path,
    explain: bool = False,
    names: Sequence[str] = (),
) -> "list[tuple[History, Fields]]":
    from companion.history import Renamed
    from companion.presenter.terminal.game import why_no_game
    from companion.reporting.replay import follow, report

    calibration = calibration_for(source, data_dir)
    statuses = follow(with_progress(recording), game, calibration, options, say_explanation if explain else None)
    games = []
    for status in statuses:
        if history := status.history:
            if len(names) > history.players:
                raise InputError(f"There are {len(names)} names, and {source} shows {history.players} players.")
            history = history.then(Renamed(history.time, tuple(names)))
            games.append((history, report(history, status)))
    if not games:
        raise InputError(f"No game was found in {source}. {why_no_game(statuses[-1])}")
    return games


def say_explanation(text: str) -> None:
    for line in text.splitlines():
        click.echo(line, err=True)


def with_progress(recording: "Recording") -> Iterator["Frame"]:
    if sys.stderr.isatty():
        from tqdm import tqdm

        yield from tqdm(recording, total=recording.count, unit=" frames", delay=1.0, leave=False)
        return
    due = time.monotonic() + PROGRESS_SECONDS
    for number, frame in enumerate(recording):
        if time.monotonic() >= due:
            due = time.monotonic() + PROGRESS_SECONDS
            share = f" of {recording.count} ({min(number / recording.count, 0.99):.0%})" if recording.count else ""
            say_error(f"Frame {number}{share}")
        yield frame
