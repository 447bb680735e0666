"""`companion backup`."""

import sys
from pathlib import Path

import click

from companion.cli.games import say_if_rescue_waits
from companion.cli.options import data_dir_option
from companion.cli.output import say
from companion.errors import InputError, writing
from companion.journal.backup import OWNER_ONLY, make_backup
from companion.journal.shelf import stored_games
from companion.saving import save_whole


@click.command("backup")
@click.argument(
    "out", metavar="OUT.zip", type=click.Path(dir_okay=False, allow_dash=True, readable=False, path_type=Path)
)
@data_dir_option
def command(out: Path, data_dir: Path) -> None:
    """Save the games, settings and calibration as one file, or with - print it. A game may be going on."""
    if not data_dir.is_dir():
        raise InputError(f"There is no folder {data_dir}, so there is nothing to back up.")
    if str(out) == "-" and sys.stdout.isatty():
        raise InputError("A backup is no text. Send it to a file: companion backup - > azul.zip")
    if str(out) != "-" and out.suffix.lower() != ".zip":
        raise InputError(f"A backup is a zip file, so give a name that ends in .zip, not {out.name}.")
    content = make_backup(data_dir)
    say_if_rescue_waits(data_dir)
    if str(out) == "-":
        click.echo(content, nl=False)
        return
    with writing(out):
        save_whole(out, content, OWNER_ONLY)
    say(f"Saved {out}. Games in it: {len(stored_games(data_dir))}.")
