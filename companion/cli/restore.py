"""`companion restore`."""

from pathlib import Path
from typing import BinaryIO

import click

from companion.cli.options import data_dir_option
from companion.cli.output import say
from companion.errors import InputError
from companion.journal.backup import MOST_BYTES, read_backup, restore_files
from companion.journal.journal import Journal
from companion.presenter.merges import merge_sentences
from companion.presenter.words import Words


@click.command("restore")
@click.argument("file", metavar="BACKUP.zip", type=click.File("rb"))
@click.option("--games-only", is_flag=True, help="Keep the present settings and calibration.")
@data_dir_option
def command(file: BinaryIO, games_only: bool, data_dir: Path) -> None:
    """Bring back the games, settings and calibration of a backup. No stored game is lost. Stop `play` first."""
    name = str(getattr(file, "name", "The input"))
    if len(content := file.read(MOST_BYTES + 1)) > MOST_BYTES:
        raise InputError(f"{name} is too large for a backup: the limit is {MOST_BYTES // 10**6} MB.")
    backup = read_backup(content, name)
    with Journal(data_dir) as journal:
        for line in merge_sentences(Words(), journal.merge(backup.games).report):
            say(line)
        for path, old in restore_files(data_dir, {} if games_only else backup.files):
            say(f"Restored {path}." + (f" The one that was there is now {old.name}." if old else ""))
