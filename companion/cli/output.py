"""Writing to a terminal or a pipe."""

import json
import os
import re
from contextlib import suppress
from typing import TextIO

import click

from companion.presenter.terminal.lines import plain


def say(*lines: str) -> None:
    for line in lines:
        click.echo(plain(line))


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
