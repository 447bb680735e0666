"""What `read` and `replay` share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.output import say, say_error
from companion.errors import StorageError
from companion.journal.calibration import FILE_NAME, UNCALIBRATED, Calibration, load_calibration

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


def calibration_for(recording: Path, data_dir: Path) -> Calibration:
    return load_calibration(recording) if (recording / FILE_NAME).is_file() else taught_colours(data_dir)


def finish_check(expected: Sequence["Fields"], found: Sequence["Fields"], compare: "Comparison", as_json: bool) -> None:
    """Print what differs, on standard error if standard output holds JSON, and exit 1 if anything does."""
    from companion.records.expectations import differences

    lines = differences(expected, found, compare)
    for line in lines or ["Everything is as expected."]:
        (say_error if as_json else say)(line)
    click.get_current_context().exit(1 if lines else 0)
