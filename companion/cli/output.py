"""Writing to a terminal or a pipe."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

import click

CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """One line that cannot move the cursor, recolour the terminal or reorder what follows."""
    return CONTROLS.sub(lambda found: " " if found[0].isspace() else ascii(found[0])[1:-1], text)


def say(text: str = "") -> None:
    click.echo(plain(text))


def say_error(text: str) -> None:
    """A line on standard error, which leaves standard output to the result."""
    with suppress(OSError):  # there is nowhere else to say it
        click.echo(plain(re.sub(r"\s*\n\s*", " ", text.strip())), err=True)


def discard(stream: TextIO) -> None:
    """Send the rest of a stream that cannot be written to nowhere, so that no later flush complains."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())


def say_json(value: object) -> None:
    click.echo(json.dumps(value))


def say_table(rows: Sequence[Sequence[object]], indent: str = "") -> None:
    """Columns, each as wide as its widest entry."""
    cells = [[plain(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say((indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))).rstrip())
