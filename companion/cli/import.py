"""`companion import`."""

from pathlib import Path

import click

from companion.cli.options import data_dir_option
from companion.cli.storing import store
from companion.records.files import read_documents


@click.command("import")
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
@data_dir_option
def command(file: Path, data_dir: Path) -> None:
    """Store records as past games. The same record twice is one game. FILE may be - for standard input."""
    click.get_current_context().exit(0 if store(read_documents(file), data_dir) else 1)
