"""Options that several commands share."""

from pathlib import Path

import click

from companion.rules import GAMES


def _data_dir(ctx: click.Context, parameter: click.Parameter, value: Path | None) -> Path:
    from companion.settings.folders import data_folder

    return value.expanduser() if value else data_folder()


data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    callback=_data_dir,
    help="The folder of stored games, settings and taught colours.",
)
game_choice = click.Choice(list(GAMES), case_sensitive=False)
game_option = click.option("--game", type=game_choice, help="The game on the table, instead of working it out.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
expect_option = click.option(
    "--expect",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A result saved earlier with --json. Print what differs, and exit 1 if anything does.",
)
