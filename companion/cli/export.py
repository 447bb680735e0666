"""`companion export`."""

from pathlib import Path

import click

from companion.cli.games import say_if_rescue_waits
from companion.cli.options import data_dir_option
from companion.cli.output import say_error, say_json
from companion.errors import InputError
from companion.journal.shelf import stored_games, stored_history
from companion.records.writing import record_of


@click.command("export")
@click.argument("which", metavar="ID_OR_last")
@click.option("--json", is_flag=True, expose_value=False, help="Changes nothing: a record is always JSON.")
@data_dir_option
def command(which: str, data_dir: Path) -> None:
    """Print a stored game as a record. `companion games` lists the ids."""
    games = {str(past.id): past for past in stored_games(data_dir)}
    if not games:
        say_if_rescue_waits(data_dir)
        raise InputError(f"No games are stored in {data_dir}.")
    past = (games | {"last": [*games.values()][-1]}).get(which.strip().lower().lstrip("#0"))
    if past is None:
        raise InputError(f"There is no game {which[:40]} in {data_dir}. Give `last`, or an id from `companion games`.")
    say_json(record_of(stored_history(data_dir, past.id)))
    if not past.summary.whole:
        say_error(f"Game {past.id} was rescued from a damaged file, and this record stops where its moves were lost.")
