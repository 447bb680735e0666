"""Options that several commands share."""

import re
from collections.abc import Callable
from pathlib import Path

import click

from companion.rules import GAMES, SetupError


def _data_dir(ctx: click.Context, parameter: click.Parameter, value: Path | None) -> Path:
    from companion.settings.folders import data_folder

    return value.expanduser() if value else data_folder()


def _house_options(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, object]:
    """The game may not be known yet, so each option is checked by a game that has it."""
    owners = {option.key: game for game in GAMES.values() for option in game.options}
    options: dict[str, object] = {}
    for text in given:
        name, _, value = (part.strip() for part in text.partition("="))
        key = name.lower().replace("-", "_")
        if key not in owners:
            raise click.BadParameter(f"there is no house option {name[:40]!r}. Choose from {', '.join(owners)}")
        numbers = re.fullmatch(r"\[?(\d{1,4}(?: *, *\d{1,4})+)\]?", value)
        options[key] = [int(number) for number in numbers[1].split(",")] if numbers else value
        try:
            owners[key].setup(2, options={key: options[key]})
        except SetupError as error:
            raise click.BadParameter(str(error)) from error
    return options


def _phones(ctx: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    if value:
        from companion.settings.values import host_and_port

        try:
            host_and_port(value)
        except ValueError as error:
            raise click.BadParameter(f"give {error}") from error
    return value


def size_option(default: str, sides: range, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def size(ctx: click.Context, parameter: click.Parameter, text: str) -> tuple[int, int]:
        found = re.fullmatch(r"\s*(\d{1,5})\s*[x×]\s*(\d{1,5})\s*", text.lower())
        if not found or any(int(side) not in sides for side in found.groups()):
            both = "both even and" if sides.step == 2 else "each"
            raise click.BadParameter(
                f"give a width and a height, {both} from {sides[0]} to {sides[-1]}, as in {default}"
            )
        return int(found[1]), int(found[2])

    return click.option("--size", metavar="WxH", default=default, show_default=True, callback=size, help=help)


phones_option = click.option(
    "--phones",
    metavar="[[HOST:]PORT]",
    is_flag=False,
    flag_value="",
    callback=_phones,
    help="Serve the table's page to phones, and show its QR code. Port 0 picks a free one; by default it is 8420.",
)
house_option = click.option(
    "--option",
    "options",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_house_options,
    help="A house option, such as side=B or window_fill=left.",
)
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
store_option = click.option(
    "--store", is_flag=True, help="Keep the game among the past games, with the recording's date."
)
