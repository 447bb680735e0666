"""What `read` and `replay` share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.output import say, say_error
from companion.errors import StorageError
from companion.journal.calibration import UNCALIBRATED, Calibration, load_calibration

if TYPE_CHECKING:
    from companion.records.expectations import Comparison
    from companion.records.writing import Fields


def taught_colours(data_dir: Path) -> Calibration:
    """Dragged corners belong to the live camera, but people's counters look the same in any picture."""
    try:
        return Calibration(palette=load_calibration(data_dir).palette)
    except StorageError as error:
        say_error(f"{error} Going on without it.")
        return UNCALIBRATED


def finish_check(expected: Sequence["Fields"], found: Sequence["Fields"], compare: "Comparison", as_json: bool) -> None:
    """Print what differs, on standard error if standard output holds JSON, and exit 1 if anything does."""
    lines = [f"games: expected {len(expected)}, found {len(found)}"] if len(expected) != len(found) else []
    for number, pair in enumerate(zip(expected, found, strict=False), 1):
        lines += [f"game {number}, " * (len(expected) > 1) + line for line in compare(*pair)]
    for line in lines or ["Everything is as expected."]:
        (say_error if as_json else say)(line)
    click.get_current_context().exit(1 if lines else 0)
