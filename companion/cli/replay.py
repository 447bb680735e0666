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
    from companion.loop.status import Status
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
    from companion.records.expectations import game_differences, load_expected
    from hardware.recordings import open_recording

    expected = load_expected(expect, game_differences, "replay") if expect else None
    games = games_in(source, recording := open_recording(source), game, options, data_dir, explain, names)
    for history, record in games:
        if as_json:
            say_json(record)
        elif expected is None:
            say_game(history, record)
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


def why_no_game(status: "Status") -> str:
    from companion.presenter.sentences import sentence

    if status.gap:
        return sentence(status.gap)
    if status.reading is None:
        return sentence(status.advice[0]) if status.advice else "Every player's board must be in view."
    seen = f"Boards in view: {len(status.reading.boards)}; factories: {len(status.reading.factories)}."
    return f"{seen} A game starts when two to four boards and all their factories are in view, and tiles are dealt."


def say_game(history: "History", record: "Fields") -> None:
    from companion.cli.results import say_scores
    from companion.presenter.sentences import sentence

    lines = [
        (turn.time, sentence(turn, history.names, game=history.game.name) + " (worked out, not seen)" * turn.inferred)
        for turn in history.turns
    ]
    for round_ in history.rounds:
        dealt = 0.0 if round_.deal_index is None else history.entries[round_.deal_index].step.time
        lines.append((dealt - 0.001, f"Round {round_.number + 1}"))
    for flag in record["flags"]:
        end = "It was not put right." if flag["cleared"] is None else f"Cleared at {flag['cleared']:.1f}."
        lines.append((flag["time"], f"Flag: {flag['message']} {end}"))
    lines += [(question["time"], f"Question: {question['message']}") for question in record["questions"]]
    for gap in record["gaps"]:
        end = "It was not followed again." if gap["until"] is None else f"It was followed again at {gap['until']:.1f}."
        lines.append((gap["time"], f"Gap: {gap['message']} {end}"))
    say(f"{history.game.name}, {history.players} players")
    for when, text in sorted(lines, key=lambda line: line[0]):
        say(f"{max(when, 0):7.1f}  {text}")
    say()
    say_scores(history)
    if record["provisional"]:
        say(f"  Provisional. {record['provisional_because']}")
